//! The files at one moment, to compare later work with: a commit, and whatever differed from it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::SystemTime;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::error::Result;
use super::git::{Blob, Committed};
use super::manifest::{Changes, EXECUTABLE, FILE, LINK, Manifest, Record};
use super::store::Store;
use super::{Hash, PLAN, Tree, sha256, text};

const MAX_LISTED_PATHS: usize = 64;
/// A larger file is neither copied nor shown.
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_COPIED_BYTES: u64 = 64 << 20;
const MAX_COPIED_FILES: usize = 10_000;

/// Small enough for the permanent log, and enough to find what changed when the local store is gone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Baseline {
    pub digest: String,
    pub commit: Option<String>,
    /// The paths that differed from the commit (all of them, without one), each with a short hash,
    /// or null if it was deleted. Null as a whole when there were more than 64.
    pub differing: Option<BTreeMap<String, Option<String>>>,
}

/// How far a [`Comparison`] can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Accuracy {
    Exact,
    /// The changes are those since the baseline's commit: what was uncommitted at the time is not known.
    SinceCommit,
    /// Something changed, but neither the store nor the commit is here to say what. The lists hold
    /// only what the baseline itself shows, which may be nothing.
    Unknown,
}

/// A file on one side of a [`Comparison`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Absent,
    Bytes(Vec<u8>),
    /// The baseline's own version is lost. This is the one in its commit.
    FromCommit(Vec<u8>),
    TooLarge,
    Lost,
}

impl Baseline {
    pub fn capture(tree: &Tree, store_dir: &Path) -> Result<Self> {
        let (store, manifest) = (Store(store_dir), &tree.scanned()?.manifest);
        let (digest, head) = (tree.digest()?.to_owned(), tree.head()?);
        let committed = read_commit(tree, head.as_deref())?;
        let commit = head.filter(|_| committed.is_some());
        let (differing, deleted) = differences(tree, committed.as_ref().unwrap_or(&Committed::default()))?;

        copy(tree, &store, &differing)?;
        if !store.has(&digest) {
            store.put(&digest, &manifest.to_bytes())?;
        }
        let listed = differing.iter().map(|file| (text(file.path), Some(short_hash(file.mode, file.hash))));
        let listed = listed.chain(deleted.iter().map(|path| (text(path), None)));
        let differing = (differing.len() + deleted.len() <= MAX_LISTED_PATHS).then(|| listed.collect());
        Ok(Self { digest, commit, differing })
    }

    /// What changed between this baseline and `tree`, whether or not it has been committed since.
    pub fn compare<'a>(&'a self, tree: &'a Tree, store_dir: &'a Path) -> Result<Comparison<'a>> {
        let store = Store(store_dir);
        let mut comparison = Comparison {
            changes: Changes::default(),
            accuracy: Accuracy::Exact,
            baseline: self,
            tree,
            old_files: None,
            committed: OnceCell::new(),
            store,
        };
        let manifest = &tree.scanned()?.manifest;
        let index =
            |manifest: &Manifest| manifest.records().map(|file| (text(file.path), *file.hash)).collect();
        if tree.digest()? == self.digest {
            return Ok(comparison);
        }
        if let Some(old) = comparison.store.manifest(&self.digest) {
            comparison.changes = manifest.changes_since(&old);
            comparison.old_files = Some(index(&old));
        } else {
            (comparison.changes, comparison.accuracy) = comparison.rebuild()?;
        }
        Ok(comparison)
    }

    /// Whether it rests on a commit that this repository lacks, and has no local copy either.
    pub fn is_out_of_reach(&self, tree: &Tree, store_dir: &Path) -> Result<bool> {
        let is_copied = Store(store_dir).has(&self.digest);
        Ok(!is_copied && self.commit.is_some() && read_commit(tree, self.commit.as_deref())?.is_none())
    }

    /// Deletes from `store_dir` what was written before `before` and is needed by none of `keep`.
    pub fn prune<'a>(store_dir: &Path, keep: impl IntoIterator<Item = &'a Self>, before: SystemTime) {
        Store(store_dir).prune(keep, before);
    }
}

pub struct Comparison<'a> {
    pub changes: Changes,
    pub accuracy: Accuracy,
    baseline: &'a Baseline,
    tree: &'a Tree,
    store: Store<'a>,
    /// The baseline's hashes, when the store still has them.
    old_files: Option<HashMap<String, Hash>>,
    committed: OnceCell<Option<Committed>>,
}

impl Comparison<'_> {
    /// A file as it was at the baseline.
    pub fn old(&self, path: &str) -> Result<Content> {
        let is_in = |paths: &[String]| paths.binary_search_by_key(&path, String::as_str).is_ok();
        if is_in(&self.changes.added) {
            return Ok(Content::Absent);
        }
        if !is_in(&self.changes.modified) && !is_in(&self.changes.removed) {
            return if self.accuracy == Accuracy::Unknown { Ok(Content::Lost) } else { self.current(path) };
        }
        let hash = self.old_files.as_ref().and_then(|files| files.get(path));
        if let Some(bytes) = hash.and_then(|hash| self.store.get(&hex::encode(hash))) {
            return Ok(Content::Bytes(bytes));
        }
        if let Some(bytes) = self.committed_later(path)? {
            return Ok(Content::Bytes(bytes));
        }
        let blob = self.committed()?.and_then(|commit| Some((commit, commit.files.get(path.as_bytes())?)));
        let Some(bytes) = blob.and_then(|(commit, blob)| commit.content(blob, MAX_FILE_BYTES)) else {
            return Ok(if self.current(path)? == Content::TooLarge {
                Content::TooLarge
            } else {
                Content::Lost
            });
        };
        let [stored, with_crlf] = checkouts(self.tree, path.as_bytes(), bytes);
        let was_clean = self.baseline.differing.as_ref().is_some_and(|listed| !listed.contains_key(path));
        Ok(match hash {
            Some(hash) if sha256(&stored) == *hash => Content::Bytes(stored),
            Some(hash) if sha256(&with_crlf) == *hash => Content::Bytes(with_crlf),
            None if was_clean => match self.current(path)? {
                Content::Bytes(now) if now.contains_str("\r\n") && !stored.contains(&b'\r') => {
                    Content::Bytes(with_crlf)
                }
                _ => Content::Bytes(stored),
            },
            _ => Content::FromCommit(stored),
        })
    }

    /// A file as it is now. One that is on disk but has become ignored is absent.
    pub fn current(&self, path: &str) -> Result<Content> {
        if self.changes.removed.binary_search_by_key(&path, String::as_str).is_ok() {
            return Ok(Content::Absent);
        }
        read(self.tree, path.as_bytes())
    }

    /// What was uncommitted at the baseline has usually been committed since, and is known by its hash.
    fn committed_later(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let listed = self.baseline.differing.as_ref().and_then(|listed| listed.get(path)?.as_deref());
        let (Some(listed), Some(repo)) = (listed, self.tree.repo()?) else { return Ok(None) };
        let versions = repo.recent_versions(path, self.baseline.commit.as_deref(), MAX_FILE_BYTES)?;
        let mut checked_out = versions.flat_map(|bytes| checkouts(self.tree, path.as_bytes(), bytes));
        Ok(checked_out.find(|bytes| listed.starts_with(&short_hash(FILE, &sha256(bytes)))))
    }

    fn committed(&self) -> Result<Option<&Committed>> {
        if self.committed.get().is_none() {
            let _ = self.committed.set(read_commit(self.tree, self.baseline.commit.as_deref())?);
        }
        Ok(self.committed.get().and_then(Option::as_ref))
    }

    /// Finds the changes from the commit and the baseline's own list.
    fn rebuild(&self) -> Result<(Changes, Accuracy)> {
        let (nothing_committed, nothing_listed) = (Committed::default(), BTreeMap::new());
        let listed = self.baseline.differing.as_ref();
        let committed = match (self.committed()?, &self.baseline.commit, listed) {
            (None, None, Some(_)) => Some(&nothing_committed),
            (committed, ..) => committed,
        };
        let mut accuracy = match (committed, listed) {
            (None, _) => Accuracy::Unknown,
            (Some(_), None) => Accuracy::SinceCommit,
            (Some(_), Some(_)) => Accuracy::Exact,
        };
        let listed = listed.unwrap_or(&nothing_listed);

        let mut changes = Changes::default();
        if let Some(committed) = committed {
            let (differing, deleted) = differences(self.tree, committed)?;
            for file in differing.into_iter().filter(|file| !listed.contains_key(&text(file.path))) {
                let existed = committed.files.contains_key(file.path);
                if existed { &mut changes.modified } else { &mut changes.added }.push(text(file.path));
            }
            changes
                .removed
                .extend(deleted.iter().map(|path| text(path)).filter(|path| !listed.contains_key(path)));
        }
        let files = self.tree.scanned()?.manifest.records();
        let now: HashMap<_, _> = files.map(|file| (text(file.path), file)).collect();
        for (path, then) in listed {
            match (then, now.get(path).map(|file| short_hash(file.mode, file.hash))) {
                (None, Some(_)) => changes.added.push(path.clone()),
                (Some(_), None) => changes.removed.push(path.clone()),
                (Some(then), Some(now)) if *then != now => changes.modified.push(path.clone()),
                _ => {}
            }
        }
        // The digest has moved, so an empty list of changes since the commit would hide something.
        if accuracy == Accuracy::SinceCommit && changes.is_empty() {
            accuracy = Accuracy::Unknown;
        }
        Ok((changes.sorted(), accuracy))
    }
}

fn read_commit(tree: &Tree, commit: Option<&str>) -> Result<Option<Committed>> {
    let Some(id) = commit.and_then(|commit| ObjectId::from_hex(commit.as_bytes()).ok()) else {
        return Ok(None);
    };
    Committed::read(tree, id)
}

/// The files that `committed` lacks or holds otherwise, and its paths that are gone.
fn differences<'a>(tree: &'a Tree, committed: &Committed) -> Result<(Vec<Record<'a>>, Vec<Vec<u8>>)> {
    let scan = tree.scanned()?;
    let is_same_plan = |file: Record, blob: &Blob| {
        let plans = committed.content(blob, MAX_FILE_BYTES).map(|bytes| checkouts(tree, PLAN, bytes));
        file.mode == blob.mode
            && plans.is_some_and(|plans| scan.plan.as_ref().is_some_and(|plan| plans.contains(plan)))
    };
    let mut gone: HashMap<_, _> = committed.files.iter().map(|(path, blob)| (&path[..], blob)).collect();
    let mut differing = Vec::new();
    for file in scan.manifest.records() {
        match gone.remove(file.path) {
            Some(blob) if tree.holds(file, blob)? || (file.path == PLAN && is_same_plan(file, blob)) => {}
            _ => differing.push(file),
        }
    }
    let mut deleted = Vec::new();
    for path in gone.into_keys() {
        if !tree.is_left_out(path)? {
            deleted.push(path.to_vec());
        }
    }
    Ok((differing, deleted))
}

/// Copies the smallest files first, until a limit is reached.
fn copy(tree: &Tree, store: &Store, files: &[Record]) -> Result<()> {
    let mut sized = Vec::with_capacity(files.len());
    for file in files {
        let (folder, name) = tree.disk.list_parent(file.path)?;
        sized.extend(folder.entry(name).map(|entry| (entry.stamp.size, file)));
    }
    sized.sort_by_key(|&(size, _)| size);
    let mut total = 0;
    for (size, file) in sized.into_iter().take(MAX_COPIED_FILES) {
        total += size;
        if size > MAX_FILE_BYTES || total > MAX_COPIED_BYTES {
            break;
        }
        let name = hex::encode(file.hash);
        if !store.has(&name)
            && let Content::Bytes(bytes) = read(tree, file.path)?
            && sha256(&bytes) == *file.hash
        {
            store.put(&name, &bytes)?;
        }
    }
    Ok(())
}

fn read(tree: &Tree, path: &[u8]) -> Result<Content> {
    if let Some(plan) = tree.scanned()?.plan.as_ref().filter(|_| path == PLAN) {
        return Ok(Content::Bytes(plan.clone()));
    }
    let (folder, name) = tree.disk.list_parent(path)?;
    Ok(match folder.entry(name) {
        None => Content::Absent,
        Some(entry) if entry.stamp.size > MAX_FILE_BYTES => Content::TooLarge,
        Some(entry) => tree.disk.read(path, entry.kind).map_or(Content::Lost, Content::Bytes),
    })
}

/// A blob as the digest would see it when checked out as it is, and with CRLF line endings.
fn checkouts(tree: &Tree, path: &[u8], blob: Vec<u8>) -> [Vec<u8>; 2] {
    let with_crlf = blob.replace(b"\n", b"\r\n");
    [blob, with_crlf].map(|bytes| match tree.options.plan_filter {
        Some(filter) if path == PLAN => filter(&bytes),
        _ => bytes,
    })
}

fn short_hash(mode: u16, hash: &Hash) -> String {
    let kind = match mode {
        EXECUTABLE => "*",
        LINK => "@",
        _ => "",
    };
    format!("{}{kind}", hex::encode(&hash[..8]))
}
