//! One folder's names and stamps.

use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::Hash;
use super::cache::CachedFile;
use super::manifest::Chunk;
use super::stamp::Stamp;

/// Starting threads costs more than looking at this many files.
pub(super) const FILES_WORTH_THREADS: usize = 400;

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
    pub hash: OnceLock<Hash>,
}

pub(super) struct Folder {
    pub path: Vec<u8>,
    /// In name order.
    pub entries: Vec<Entry>,
    /// The records of all its files, shared by the gates that read them all.
    pub all_inputs: OnceLock<Arc<Chunk>>,
    /// The folder's own stamp, if it and those of its files were old enough to be trusted.
    settled_stamp: Option<Stamp>,
}

impl Folder {
    /// A folder that is gone, or closed to this user, is empty, unless it is the root.
    pub fn read(path: &[u8], location: &Path, moment: i64) -> io::Result<Self> {
        let listing =
            fs::metadata(location).and_then(|own| Ok((Some(Stamp::of(&own)), read_entries(location)?)));
        let (stamp, mut entries) = match listing {
            Err(error) if is_out_of_reach(&error) && !path.is_empty() => (None, Vec::new()),
            other => other?,
        };
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let are_files_settled = entries.iter().all(|entry| entry.stamp.is_settled_at(moment));
        let settled_stamp = stamp.filter(|stamp| are_files_settled && stamp.is_settled_at(moment));
        Ok(Self { path: path.to_vec(), entries, all_inputs: OnceLock::new(), settled_stamp })
    }

    /// Takes over the hashes of the `known` files, given in name order, whose stamps have not moved.
    pub fn recall<'a>(&mut self, known: impl Iterator<Item = CachedFile<'a>>) {
        let mut entries = self.entries.iter_mut().peekable();
        for file in known {
            while let Some(entry) = entries.next_if(|entry| entry.name[..] <= *file.name) {
                if entry.stamp.to_bytes() == *file.stamp && entry.name == file.name {
                    entry.hash = OnceLock::from(*file.hash);
                    break;
                }
            }
        }
    }

    pub fn is_unchanged(&self, location: &Path) -> bool {
        self.settled_stamp.is_some_and(|own| has_stamps(location, own, &self.entries))
    }

    pub fn entry(&self, name: &[u8]) -> Option<&Entry> {
        self.entries.binary_search_by_key(&name, |entry| &entry.name).ok().map(|at| &self.entries[at])
    }

    pub fn path_of(&self, entry: &Entry) -> Vec<u8> {
        [&self.path[..], &entry.name].concat()
    }
}

#[cfg(unix)]
fn has_stamps(location: &Path, own: Stamp, entries: &[Entry]) -> bool {
    use rustix::fs::{AtFlags, Mode, OFlags, fstat, open, statat};
    let Ok(folder) = open(location, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()) else { return false };
    let is_same = |entry: &Entry| {
        entry.kind == Kind::Folder
            || statat(&folder, &entry.name[..], AtFlags::SYMLINK_NOFOLLOW)
                .is_ok_and(|now| Stamp::of_stat(&now) == entry.stamp)
    };
    let are_files_same = || match entries.len() > FILES_WORTH_THREADS {
        true => entries.par_iter().all(is_same),
        false => entries.iter().all(is_same),
    };
    fstat(&folder).is_ok_and(|now| Stamp::of_stat(&now) == own) && are_files_same()
}

/// On Windows a listing carries the stamps, so making a new one is the quickest way to see them.
#[cfg(not(unix))]
fn has_stamps(_location: &Path, _own: Stamp, _entries: &[Entry]) -> bool {
    false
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

pub(super) fn is_out_of_reach(error: &io::Error) -> bool {
    const LOCKED_ON_WINDOWS: [Option<i32>; 2] = [Some(32), Some(33)];
    matches!(
        error.kind(),
        ErrorKind::NotFound
            | ErrorKind::PermissionDenied
            | ErrorKind::NotADirectory
            | ErrorKind::IsADirectory
    ) || (cfg!(windows) && LOCKED_ON_WINDOWS.contains(&error.raw_os_error()))
}
