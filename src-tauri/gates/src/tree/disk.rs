//! One view of the file system: each folder is listed, and each file hashed, at most once and only on demand.
//!
//! Paths are bytes, relative to the root, with `/` between names. A folder's path ends in `/`, or is empty.

use std::borrow::Cow;
use std::collections::BTreeMap;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use gix::bstr::ByteSlice;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::cache::{self, Cache};
use super::error::{Result, TreeError};
use super::folder::{Entry, FILES_WORTH_THREADS, Folder, Kind, is_out_of_reach};
use super::stamp::{Stamp, nanos_since_epoch};
use super::{Hash, lock, sha256, write_atomically};

/// Opening a file costs about as much as hashing this many bytes.
const OPEN_COST: u64 = 8192;

type Folders = BTreeMap<Vec<u8>, Arc<Folder>>;

pub(super) struct Disk {
    root: PathBuf,
    cache_file: Option<PathBuf>,
    opened_at: i64,
    cache: Mutex<Arc<Cache>>,
    folders: Mutex<Folders>,
    /// The listings of the view before this one, which are quicker to confirm than to make again.
    earlier: Folders,
    files_seen: AtomicUsize,
    /// The hashing, in bytes, that a rewritten cache would spare the next scan.
    unsaved_work: AtomicU64,
}

impl Disk {
    pub fn open(root: PathBuf, cache_file: Option<PathBuf>) -> Self {
        let cache = cache_file.as_deref().map(Cache::load).unwrap_or_default();
        Self::with_cache(root, cache_file, Arc::new(cache), Folders::new())
    }

    fn with_cache(root: PathBuf, cache_file: Option<PathBuf>, cache: Arc<Cache>, earlier: Folders) -> Self {
        Self {
            root,
            cache_file,
            opened_at: nanos_since_epoch(SystemTime::now()),
            cache: Mutex::new(cache),
            folders: Mutex::default(),
            earlier,
            files_seen: AtomicUsize::new(0),
            unsaved_work: AtomicU64::new(0),
        }
    }

    /// A new view that starts from the hashes of this one.
    pub fn reopen(&self) -> Self {
        self.save();
        let (cache, folders) = (lock(&self.cache).clone(), lock(&self.folders).clone());
        Self::with_cache(self.root.clone(), self.cache_file.clone(), cache, folders)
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
            if at + 1 < items.len() && self.files_seen() > FILES_WORTH_THREADS {
                done.extend(items[at..].par_iter().map(&work).collect::<Result<Vec<U>>>()?);
                break;
            }
            done.push(work(item)?);
        }
        Ok(done)
    }

    pub fn list(&self, path: &[u8]) -> Result<Arc<Folder>> {
        if let Some(folder) = lock(&self.folders).get(path) {
            return Ok(folder.clone());
        }
        let location = self.locate(path);
        let folder = match self.earlier.get(path) {
            Some(folder) if folder.is_unchanged(&location) => folder.clone(),
            _ => {
                let mut folder =
                    Folder::read(path, &location, self.opened_at).map_err(TreeError::reading(&location))?;
                let cache = lock(&self.cache).clone();
                folder.recall(cache.files_in(path));
                Arc::new(folder)
            }
        };
        self.files_seen.fetch_add(folder.entries.len(), Relaxed);
        Ok(lock(&self.folders).entry(path.to_vec()).or_insert(folder).clone())
    }

    pub fn files_seen(&self) -> usize {
        self.files_seen.load(Relaxed)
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
            _ => hash_file(&location, entry.stamp.size),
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
        if self.files_seen() > FILES_WORTH_THREADS {
            // Freeing a large tree takes milliseconds, which nobody needs to wait for.
            let folders = (std::mem::take(&mut *lock(&self.folders)), std::mem::take(&mut self.earlier));
            rayon::spawn(move || drop(folders));
        }
    }
}

/// Whether a listing of one of the folder's ancestors shows that it no longer exists.
fn is_gone(listed: &Folders, mut folder: &[u8]) -> bool {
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

pub(super) fn path_bytes(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if cfg!(windows) { bytes.replace(b"\\", b"/") } else { bytes.to_vec() }
}

fn link_text(location: &Path) -> io::Result<Vec<u8>> {
    fs::read_link(location).map(|target| path_bytes(&target))
}

/// Knowing the `size` spares a small file a large buffer and a second read.
pub(super) fn hash_file(location: &Path, size: u64) -> io::Result<Hash> {
    let mut file = File::open(location)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; size.clamp(1023, 64 * 1024) as usize + 1];
    let mut total = 0;
    loop {
        let length = match file.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            other => other?,
        };
        hasher.update(&buffer[..length]);
        total += length as u64;
        if length == 0 || (length < buffer.len() && total == size) {
            return Ok(hasher.finalize().into());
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
