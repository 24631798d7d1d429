//! The project's files as a commit holds them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use gix::bstr::ByteSlice;
use gix::objs::FindExt;
use gix::odb::{Handle, Header};
use gix::{ObjectId, index};

use super::Repo;
use crate::tree::Tree;
use crate::tree::error::Result;
use crate::tree::manifest::{EXECUTABLE, FILE, LINK};

pub(super) const SUBMODULE: u16 = 0o160_000;
const MAX_RECENT_COMMITS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tree) struct Blob {
    pub mode: u16,
    pub id: ObjectId,
}

impl Blob {
    pub(super) fn staged(entry: &index::Entry) -> Self {
        Self { mode: entry.mode.bits() as u16, id: entry.id }
    }
}

/// A commit's files, with those of the submodules that are checked out.
#[derive(Default)]
pub(in crate::tree) struct Committed {
    pub files: HashMap<Vec<u8>, Blob>,
    stores: Vec<Handle>,
}

impl Committed {
    /// `None` when the repository does not hold the commit, as in a shallow clone.
    pub fn read(tree: &Tree, commit: ObjectId) -> Result<Option<Self>> {
        let Some(repo) = tree.repo()? else { return Ok(None) };
        let mut committed = Self::default();
        if !committed.add(repo, commit)? {
            return Ok(None);
        }
        for nested in &tree.scanned()?.nested {
            let link = committed.files.get(&nested.mount[..nested.mount.len() - 1]);
            if let Some(&Blob { mode: SUBMODULE, id }) = link {
                committed.add(nested, id)?;
            }
        }
        committed.files.retain(|path, blob| blob.mode != SUBMODULE && !path.starts_with(b".sprag/"));
        Ok(Some(committed))
    }

    /// `None` when the blob is larger than `limit`, or absent, as in a partial clone.
    pub fn content(&self, blob: &Blob, limit: u64) -> Option<Vec<u8>> {
        self.stores.iter().find_map(|store| read_blob(store, blob, limit))
    }

    fn add(&mut self, repo: &Arc<Repo>, commit: ObjectId) -> Result<bool> {
        let store = repo.objects()?;
        if commit.kind() != repo.hash_kind || store.try_header(&commit).map_err(repo.fault())?.is_none() {
            return Ok(false);
        }
        let mut buffer = Vec::new();
        let top = store.find_commit(&commit, &mut buffer).map_err(repo.fault())?.tree();
        let index = repo.index()?;
        // With nothing staged, the index is the commit's list of files and no tree needs unpacking.
        let is_indexed = index.tree().is_some_and(|tree| tree.id == top && tree.num_entries.is_some());
        if is_indexed && !index.is_sparse() {
            self.files.extend(repo.staged_entries(index).map(|(path, entry)| (path, Blob::staged(entry))));
        } else {
            self.unpack(repo, &store, top)?;
        }
        self.stores.push(store);
        Ok(true)
    }

    fn unpack(&mut self, repo: &Repo, store: &Handle, top: ObjectId) -> Result<()> {
        let (mut pending, mut buffer) = (vec![(Vec::new(), top)], Vec::new());
        while let Some((folder, id)) = pending.pop() {
            for entry in store.find_tree(&id, &mut buffer).map_err(repo.fault())?.entries {
                let mut path = [&folder[..], entry.filename.as_bytes()].concat();
                if entry.mode.is_tree() {
                    path.push(b'/');
                    let within = path.strip_prefix(&repo.prefix[..]);
                    if within.is_some_and(|path| path != b".sprag/") || repo.prefix.starts_with(&path) {
                        pending.push((path, entry.oid.to_owned()));
                    }
                } else if let Some(path) = path.strip_prefix(&repo.prefix[..]) {
                    let mode = match entry.mode {
                        mode if mode.is_commit() => SUBMODULE,
                        mode if mode.is_link() => LINK,
                        mode if mode.is_executable() => EXECUTABLE,
                        _ => FILE,
                    };
                    self.files
                        .insert([&repo.mount[..], path].concat(), Blob { mode, id: entry.oid.to_owned() });
                }
            }
        }
        Ok(())
    }
}

impl Repo {
    pub(super) fn objects(&self) -> Result<Handle> {
        gix::odb::at(self.dirs.common_dir.join("objects"), self.hash_kind).map_err(self.fault())
    }

    /// Each version of a file of the project in the latest commits, back to the commit `since`.
    pub(in crate::tree) fn recent_versions(
        &self,
        path: &str,
        since: Option<&str>,
        limit: u64,
    ) -> Result<impl Iterator<Item = Vec<u8>> + use<>> {
        let (store, path) = (self.objects()?, [&self.prefix[..], path.as_bytes()].concat());
        let since = since.and_then(|commit| ObjectId::from_hex(commit.as_bytes()).ok());
        let (mut pending, mut seen) = (VecDeque::from_iter(self.head()?), HashSet::<_>::from_iter(since));
        let (mut blobs, mut buffer, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(id) = pending.pop_front().filter(|_| seen.len() < MAX_RECENT_COMMITS) {
            let Some(commit) = seen.insert(id).then(|| store.find_commit(&id, &mut buffer).ok()).flatten()
            else {
                continue;
            };
            pending.extend(commit.parents());
            let top = commit.tree();
            drop(commit);
            let entry = store
                .find_tree_iter(&top, &mut buffer)
                .ok()
                .and_then(|tree| tree.lookup_entry(&store, &mut scratch, path.split_str("/")).ok()?);
            let blob = entry.map(|entry| Blob { mode: FILE, id: entry.oid });
            blobs.extend(blob.filter(|blob| !blobs.contains(blob)));
        }
        Ok(blobs.into_iter().filter_map(move |blob| read_blob(&store, &blob, limit)))
    }
}

pub(super) fn read_blob(store: &Handle, blob: &Blob, limit: u64) -> Option<Vec<u8>> {
    let size = if blob.id.is_empty_blob() { 0 } else { store.try_header(&blob.id).ok()??.size() };
    if size > limit {
        return None;
    }
    store.find_blob(&blob.id, &mut Vec::new()).ok().map(|found| found.data.to_vec())
}
