//! One view of the file system: each folder is listed, and each file hashed, at most once and only on demand.
//!
//! Paths are bytes, relative to the root, with `/` between names. A folder's path ends in `/`, or is empty.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use gix::bstr::ByteSlice;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::cache::{self, Cache};
use super::error::{Result, TreeError};
use super::stamp::{Stamp, nanos_since_epoch};
use super::{Hash, lock, sha256, write_atomically};

/// Starting threads costs more than looking at this many files.
const FILES_WORTH_THREADS: usize = 400;
/// Opening a file costs about as much as hashing this many bytes.
const OPEN_COST: u64 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Link,
    Folder,
}

pub(super) struct Entry {
    pub name: Vec<u8>,
    pub kind: Kind,
    pub stamp: Stamp,
    hash: OnceLock<Hash>,
}

pub(super) struct Folder {
    pub path: Vec<u8>,
    /// In name order.
    pub entries: Vec<Entry>,
}

impl Folder {
    pub fn entry(&self, name: &[u8]) -> Option<&Entry> {
        self.entries.binary_search_by_key(&name, |entry| &entry.name).ok().map(|at| &self.entries[at])
    }

    pub fn path_of(&self, entry: &Entry) -> Vec<u8> {
        [&self.path[..], &entry.name].concat()
    }
}

pub(super) struct Disk {
    root: PathBuf,
    cache_file: Option<PathBuf>,
    opened_at: i64,
    cache: Mutex<Arc<Cache>>,
    folders: Mutex<BTreeMap<Vec<u8>, Arc<Folder>>>,
    files_seen: AtomicUsize,
    /// The hashing, in bytes, that a rewritten cache would spare the next scan.
    unsaved_work: AtomicU64,
}

impl Disk {
    pub fn open(root: PathBuf, cache_file: Option<PathBuf>) -> Self {
        let cache = cache_file.as_deref().map(Cache::load).unwrap_or_default();
        Self::with_cache(root, cache_file, Arc::new(cache))
    }

    fn with_cache(root: PathBuf, cache_file: Option<PathBuf>, cache: Arc<Cache>) -> Self {
        Self {
            root,
            cache_file,
            opened_at: nanos_since_epoch(SystemTime::now()),
            cache: Mutex::new(cache),
            folders: Mutex::default(),
            files_seen: AtomicUsize::new(0),
            unsaved_work: AtomicU64::new(0),
        }
    }

    /// A new view that starts from the hashes of this one.
    pub fn reopen(&self) -> Self {
        self.save();
        Self::with_cache(self.root.clone(), self.cache_file.clone(), lock(&self.cache).clone())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn locate(&self, path: &[u8]) -> PathBuf {
        self.root.join(path.to_path_lossy())
    }

    /// Maps `items` in order, on threads once the tree has proved large enough to pay for them.
    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let mut done = Vec::with_capacity(items.len());
        for (at, item) in items.iter().enumerate() {
            if at + 1 < items.len() && self.files_seen.load(Relaxed) > FILES_WORTH_THREADS {
                done.extend(items[at..].par_iter().map(&work).collect::<Result<Vec<U>>>()?);
                break;
            }
            done.push(work(item)?);
        }
        Ok(done)
    }

    /// A folder that is gone, or closed to this user, is empty.
    pub fn list(&self, path: &[u8]) -> Result<Arc<Folder>> {
        if let Some(folder) = lock(&self.folders).get(path) {
            return Ok(folder.clone());
        }
        let location = self.locate(path);
        let mut entries = match read_entries(&location) {
            Err(error) if is_out_of_reach(&error) && !path.is_empty() => Vec::new(),
            other => other.map_err(TreeError::reading(&location))?,
        };
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        self.files_seen.fetch_add(entries.len(), Relaxed);

        let cache = lock(&self.cache).clone();
        let mut known = cache.files_in(path).peekable();
        for entry in &mut entries {
            while known.next_if(|file| file.name < &entry.name[..]).is_some() {}
            if let Some(file) = known.next_if(|file| file.name == entry.name)
                && *file.stamp == entry.stamp.to_bytes()
            {
                entry.hash = OnceLock::from(*file.hash);
            }
        }
        let folder = Arc::new(Folder { path: path.to_vec(), entries });
        Ok(lock(&self.folders).entry(path.to_vec()).or_insert(folder).clone())
    }

    /// Lists the folder that holds `path`, and gives the name to look for in it.
    pub fn list_parent<'a>(&self, path: &'a [u8]) -> Result<(Arc<Folder>, &'a [u8])> {
        let (folder, name) = split_name(path);
        Ok((self.list(folder)?, name))
    }

    /// Hashes ahead, on threads, those of `entries` that the cache does not know.
    pub fn prepare(&self, folder: &Folder, entries: &[&Entry]) -> Result<()> {
        let unknown: Vec<_> = entries.iter().filter(|entry| entry.hash.get().is_none()).collect();
        if unknown.len() > 100 {
            self.map(&unknown, |entry| self.hash(folder, entry))?;
        }
        Ok(())
    }

    /// The hash of a file's bytes, or of the path that a link holds.
    pub fn hash(&self, folder: &Folder, entry: &Entry) -> Result<Hash> {
        if let Some(hash) = entry.hash.get() {
            return Ok(*hash);
        }
        let location = self.locate(&folder.path_of(entry));
        let hash = match entry.kind {
            Kind::Link => link_text(&location).map(|text| sha256(&text)),
            _ => hash_file(&location),
        };
        if let Ok(hash) = hash
            && entry.hash.set(hash).is_ok()
            && entry.stamp.is_settled_at(self.opened_at)
        {
            self.unsaved_work.fetch_add(OPEN_COST + entry.stamp.size, Relaxed);
        }
        or_stamp(hash, entry.stamp, &location)
    }

    /// The bytes that [`Self::hash`] covers, as they are now.
    pub fn read(&self, path: &[u8], kind: Kind) -> io::Result<Vec<u8>> {
        match kind {
            Kind::Link => link_text(&self.locate(path)),
            _ => fs::read(self.locate(path)),
        }
    }

    /// Rewrites the cache, unless that costs more than hashing the few new files again.
    pub fn save(&self) {
        let old = lock(&self.cache).clone();
        if self.unsaved_work.load(Relaxed) * 4 <= old.bytes().len() as u64 {
            return;
        }
        self.unsaved_work.store(0, Relaxed);
        let listed = lock(&self.folders).clone();
        let mut blocks: BTreeMap<&[u8], Cow<[u8]>> = old
            .folders()
            .filter(|(path, _)| !is_gone(&listed, path))
            .map(|(path, block)| (path, block.into()))
            .collect();
        for (path, folder) in &listed {
            let mut block = Vec::new();
            for entry in folder.entries.iter().filter(|entry| entry.stamp.is_settled_at(self.opened_at)) {
                if let Some(hash) = entry.hash.get() {
                    cache::push_file(&mut block, &entry.name, entry.stamp, hash);
                }
            }
            blocks.insert(path, block.into());
        }
        blocks.retain(|_, block| !block.is_empty());
        let new = Cache::build(blocks.iter().map(|(path, block)| (*path, &block[..])));
        if let Some(file) = &self.cache_file {
            // Without a cache the next scan is slower and no less right.
            let _ = write_atomically(file, new.bytes());
        }
        *lock(&self.cache) = Arc::new(new);
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        if self.cache_file.is_some() {
            self.save();
        }
    }
}

/// Whether a listing of one of the folder's ancestors shows that it no longer exists.
fn is_gone(listed: &BTreeMap<Vec<u8>, Arc<Folder>>, mut folder: &[u8]) -> bool {
    while let Some(path) = folder.strip_suffix(b"/") {
        let (parent, name) = split_name(path);
        if let Some(parent) = listed.get(parent) {
            return name != b".." && !name.is_empty() && parent.entry(name).is_none();
        }
        folder = parent;
    }
    false
}

pub(super) fn split_name(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(path.rfind_byte(b'/').map_or(0, |slash| slash + 1))
}

fn read_entries(location: &Path) -> io::Result<Vec<Entry>> {
    let found = fs::read_dir(location)?.collect::<io::Result<Vec<_>>>()?;
    let describe = |found: &DirEntry| match describe(found) {
        Err(error) if is_out_of_reach(&error) => None,
        other => other.transpose(),
    };
    if found.len() > FILES_WORTH_THREADS {
        found.par_iter().filter_map(describe).collect()
    } else {
        found.iter().filter_map(describe).collect()
    }
}

/// Sockets, pipes and devices have no content, and are left out.
fn describe(found: &DirEntry) -> io::Result<Option<Entry>> {
    let (kind, stamp) = match found.file_type()? {
        kind if kind.is_dir() => (Kind::Folder, Stamp::default()),
        kind if kind.is_file() => (Kind::File, Stamp::of(&found.metadata()?)),
        kind if kind.is_symlink() => (Kind::Link, Stamp::of(&found.metadata()?)),
        _ => return Ok(None),
    };
    Ok(Some(Entry { name: portable_name(found.file_name()), kind, stamp, hash: OnceLock::new() }))
}

/// macOS may hand out accents as separate characters, where git stores them composed.
fn portable_name(name: OsString) -> Vec<u8> {
    if cfg!(target_os = "macos") {
        gix::utils::str::precompose_os_string(name.into()).into_owned().into_encoded_bytes()
    } else {
        name.into_encoded_bytes()
    }
}

pub(super) fn path_bytes(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if cfg!(windows) { bytes.replace(b"\\", b"/") } else { bytes.to_vec() }
}

fn link_text(location: &Path) -> io::Result<Vec<u8>> {
    fs::read_link(location).map(|target| path_bytes(&target))
}

pub(super) fn hash_file(location: &Path) -> io::Result<Hash> {
    let mut file = File::open(location)?;
    let mut hasher = Sha256::new();
    let mut buffer = [0; 32 * 1024];
    loop {
        match file.read(&mut buffer) {
            Ok(0) => return Ok(hasher.finalize().into()),
            Ok(length) => hasher.update(&buffer[..length]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

/// A file that cannot be read is known by its stamp, so that a change to it still shows.
pub(super) fn or_stamp(hash: io::Result<Hash>, stamp: Stamp, location: &Path) -> Result<Hash> {
    match hash {
        Err(error) if is_out_of_reach(&error) => Ok(sha256(&stamp.to_bytes())),
        other => other.map_err(TreeError::reading(location)),
    }
}

fn is_out_of_reach(error: &io::Error) -> bool {
    const LOCKED_ON_WINDOWS: [Option<i32>; 2] = [Some(32), Some(33)];
    matches!(
        error.kind(),
        ErrorKind::NotFound
            | ErrorKind::PermissionDenied
            | ErrorKind::NotADirectory
            | ErrorKind::IsADirectory
    ) || (cfg!(windows) && LOCKED_ON_WINDOWS.contains(&error.raw_os_error()))
}
