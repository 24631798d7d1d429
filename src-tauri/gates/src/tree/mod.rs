//! A project's files: their digest, the fingerprint of a gate's inputs, and how they differ from git or a baseline.

mod baseline;
mod cache;
mod diff;
mod disk;
mod error;
mod folder;
mod git;
mod inputs;
mod manifest;
mod pattern;
mod scan;
mod scope;
mod stamp;
mod store;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use gix::bstr::ByteSlice;
use sha2::{Digest, Sha256};

pub use self::baseline::{Accuracy, Baseline, Comparison, Content};
pub use self::diff::{Diff, DiffLine, FileDiff, FileStatus, Hunk, LineKind, Omission};
use self::disk::Disk;
use self::error::Result;
pub use self::error::TreeError;
use self::git::Repo;
pub use self::git::{GitDirs, GitEnv};
pub use self::inputs::{Fingerprint, Inputs, Review};
use self::inputs::{Matches, Selection};
pub use self::manifest::Changes;
pub use self::pattern::Dialect;
use self::scan::Scan;
use self::scope::Scope;

type Hash = [u8; 32];

/// Takes out of `plan.md` what must not move the digest.
pub type PlanFilter = fn(&[u8]) -> Vec<u8>;

const PLAN: &[u8] = b"plan.md";

#[derive(Clone, Debug, Default)]
pub struct TreeOptions {
    /// Where hashes are kept between runs. With none, every file is read and nothing is written.
    pub cache_dir: Option<PathBuf>,
    /// Applies to the digest and to baselines. Fingerprints see the plan as it is.
    pub plan_filter: Option<PlanFilter>,
    pub git_env: GitEnv,
}

/// One look at a project's files. Each is read at most once; to see later changes, [`Tree::reopen`] it.
pub struct Tree {
    disk: Disk,
    options: TreeOptions,
    scope: OnceLock<Scope>,
    scan: OnceLock<Scan>,
    digest: OnceLock<String>,
    matched: Mutex<Vec<(Selection, Arc<Matches>)>>,
}

impl Tree {
    /// Looks at nothing yet, so that a fingerprint walks only what its patterns can match.
    pub fn open(root: &Path, options: &TreeOptions) -> Self {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.into());
        let cache_file = options.cache_dir.as_ref().map(|folder| root.join(folder).join("files"));
        Self::on(Disk::open(root, cache_file), options.clone())
    }

    /// Looks at every file that the digest covers, now.
    pub fn scan(root: &Path, options: &TreeOptions) -> Result<Self> {
        let tree = Self::open(root, options);
        tree.scanned()?;
        Ok(tree)
    }

    /// A new look, which reads again only the files whose size, times or inode have moved.
    pub fn reopen(&self) -> Self {
        Self::on(self.disk.reopen(), self.options.clone())
    }

    /// A new scan, and what changed since this one.
    pub fn rescan(&self) -> Result<(Self, Changes)> {
        let before = &self.scanned()?.manifest;
        let tree = self.reopen();
        let changes = tree.scanned()?.manifest.changes_since(before);
        Ok((tree, changes))
    }

    /// Roughly how long it takes to look again at all that this tree has seen.
    pub fn reopen_cost(&self) -> Duration {
        Duration::from_micros(self.disk.files_seen() as u64)
    }

    pub fn root(&self) -> &Path {
        self.disk.root()
    }

    /// The SHA-256, in hex, of the path, mode and content of every file that counts.
    pub fn digest(&self) -> Result<&str> {
        once(&self.digest, || Ok(self.scanned()?.manifest.hash())).map(String::as_str)
    }

    /// The files that the digest covers.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        Ok(self.scanned()?.manifest.paths())
    }

    /// What a checkout of the index lacks: the topmost ignored files and folders, and nested repositories.
    pub fn ignored_paths(&self) -> Result<Vec<PathBuf>> {
        let scan = self.scanned()?;
        let nested = scan.nested.iter().map(|repo| &repo.mount[..repo.mount.len() - 1]);
        let paths = scan.ignored.iter().map(Vec::as_slice).chain(nested);
        let topmost = paths.filter(|path| !scan.nested.iter().any(|repo| path.starts_with(&repo.mount)));
        Ok(topmost.map(|path| path.to_path_lossy().into_owned()).collect())
    }

    /// The commit that is checked out: none without git, or before the first commit.
    pub fn head(&self) -> Result<Option<String>> {
        let Some(repo) = self.repo()? else { return Ok(None) };
        Ok(repo.head()?.map(|commit| commit.to_string()))
    }

    pub fn git_dirs(&self) -> Option<GitDirs> {
        Some(self.repo().ok()??.dirs.clone())
    }

    /// A setting such as `core.hooksPath`, from the repository's config or else the user's.
    pub fn git_config(&self, key: &str) -> Option<String> {
        self.repo().ok()??.setting(key, &self.options.git_env)
    }

    fn on(disk: Disk, options: TreeOptions) -> Self {
        let (scope, scan, digest, matched) = Default::default();
        Self { disk, options, scope, scan, digest, matched }
    }

    fn scope(&self) -> Result<&Scope> {
        once(&self.scope, || Scope::of_root(self.root(), &self.options))
    }

    fn repo(&self) -> Result<Option<&Arc<Repo>>> {
        Ok(self.scope()?.repo.as_ref())
    }

    /// Whether a file at this path is, or would be, part of the digest.
    pub fn would_count(&self, path: &str) -> Result<bool> {
        self.scope()?.clone().would_count(self.root(), path)
    }

    fn scanned(&self) -> Result<&Scan> {
        once(&self.scan, || scan::walk(self, b"", self.scope()?.clone()))
    }
}

/// Replaces `path`, so that no reader sees a part of `bytes`. It does not wait for the disk.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let create = || tempfile::NamedTempFile::new_in(folder);
    let mut file = create().or_else(|_| std::fs::create_dir_all(folder).and_then(|()| create()))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn sha256(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes).into()
}

fn text(path: &[u8]) -> String {
    String::from_utf8_lossy(path).into_owned()
}
