//! Reads a repository through gix's plumbing. Nothing here writes to it or runs a program that it names.

mod config;
mod lean_index;
mod objects;
mod status;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gix::bstr::ByteSlice;
use gix::{ObjectId, index};

use self::config::Config;
pub use self::config::GitEnv;
pub(super) use self::objects::{Blob, Committed};
use super::disk::path_bytes;
use super::error::{Result, TreeError};

/// Where a checkout keeps its parts. In a linked worktree, `common_dir` belongs to the main one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GitDirs {
    pub work_tree: PathBuf,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
}

impl GitDirs {
    pub fn at(work_tree: &Path) -> Option<Self> {
        use gix::discover::path::{from_gitdir_file, from_plain_file};
        let mut git_dir = work_tree.join(".git");
        if git_dir.metadata().ok()?.is_file() {
            git_dir = from_gitdir_file(&git_dir).ok()?;
        }
        let common_dir = match from_plain_file(&git_dir.join("commondir")) {
            Some(relative) => git_dir.join(relative.ok()?).canonicalize().ok()?,
            None => git_dir.clone(),
        };
        git_dir.join("HEAD").is_file().then(|| Self { work_tree: work_tree.into(), git_dir, common_dir })
    }
}

pub(super) struct Repo {
    pub dirs: GitDirs,
    /// The project's root as a folder of this repository; empty unless the repository is larger.
    pub prefix: Vec<u8>,
    /// This repository as a folder of the project; empty unless it is nested.
    pub mount: Vec<u8>,
    /// The user's and the repository's own ignore files, weakest first.
    pub exclude_files: Vec<PathBuf>,
    pub ignores_case: bool,
    pub keeps_modes: bool,
    pub keeps_links: bool,
    has_reftable: bool,
    hash_kind: gix::hash::Kind,
    index_file: PathBuf,
    /// A folder for the index's lean copy.
    pub index_cache: Option<PathBuf>,
    index: OnceLock<std::result::Result<index::File, String>>,
    whole_index: OnceLock<std::result::Result<index::File, String>>,
}

impl Repo {
    pub fn discover(root: &Path, env: &GitEnv) -> Option<Self> {
        let real = root.canonicalize().ok()?;
        let real = gix::path::strip_verbatim_prefix_on_windows(&real);
        let mut repo = Self::open(real.ancestors().find_map(GitDirs::at)?, env);
        repo.prefix = path_bytes(real.strip_prefix(&repo.dirs.work_tree).ok()?);
        if !repo.prefix.is_empty() {
            repo.prefix.push(b'/');
        }
        if let Some(file) = &env.index_file {
            repo.index_file = repo.dirs.work_tree.join(file);
        }
        Some(repo)
    }

    pub fn nested(location: &Path, mount: &[u8], env: &GitEnv) -> Option<Self> {
        Some(Self { mount: mount.to_vec(), ..Self::open(GitDirs::at(location)?, env) })
    }

    fn open(dirs: GitDirs, env: &GitEnv) -> Self {
        let config = Config::read(&dirs, env);
        let is_sha256 = config.text("extensions.objectFormat").is_some_and(|format| format == "sha256");
        Self {
            prefix: Vec::new(),
            mount: Vec::new(),
            exclude_files: config
                .user_ignore_file()
                .into_iter()
                .chain([dirs.common_dir.join("info/exclude")])
                .collect(),
            ignores_case: config.flag("core.ignoreCase").unwrap_or(false),
            keeps_modes: cfg!(unix) && config.flag("core.fileMode").unwrap_or(true),
            keeps_links: config.flag("core.symlinks").unwrap_or(cfg!(unix)),
            has_reftable: config.text("extensions.refStorage").is_some_and(|format| format == "reftable"),
            hash_kind: if is_sha256 { gix::hash::Kind::Sha256 } else { gix::hash::Kind::Sha1 },
            index_file: dirs.git_dir.join("index"),
            index_cache: None,
            index: OnceLock::new(),
            whole_index: OnceLock::new(),
            dirs,
        }
    }

    pub fn setting(&self, key: &str, env: &GitEnv) -> Option<String> {
        Config::read(&self.dirs, env).text(key)
    }

    pub fn shares_history_with(&self, other: &Self) -> bool {
        self.dirs.common_dir.canonicalize().ok() == other.dirs.common_dir.canonicalize().ok()
    }

    /// `None` before the first commit, and where branches are kept in a reftable, which gix cannot read.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        use gix::refs::{Target, file::Store};
        const MAX_SYMBOLIC_REFS: usize = 5;
        if self.has_reftable {
            return Ok(None);
        }
        let GitDirs { git_dir, common_dir, .. } = self.dirs.clone();
        let store = Store::for_linked_worktree(git_dir, common_dir, self.hash_kind);
        let mut reference = store.try_find_loose("HEAD").map_err(self.fault())?.map(|head| head.target);
        for _ in 0..MAX_SYMBOLIC_REFS {
            match reference {
                None => return Ok(None),
                Some(Target::Object(commit)) => return Ok(Some(commit)),
                Some(Target::Symbolic(name)) => {
                    reference =
                        store.try_find(name.as_bstr()).map_err(self.fault())?.map(|found| found.target);
                }
            }
        }
        Err(self.fault()("HEAD leads to no commit"))
    }

    /// The log's entries may be left out of it.
    fn index(&self) -> Result<&index::File> {
        self.index.get_or_init(|| self.read_lean_index()).as_ref().map_err(self.fault())
    }

    fn whole_index(&self) -> Result<&index::File> {
        self.whole_index.get_or_init(|| self.read_index(&self.index_file)).as_ref().map_err(self.fault())
    }

    /// `path` starts at the top of the repository.
    pub fn tracks(&self, path: &[u8]) -> Result<bool> {
        Ok(self.index()?.entry_index_by_path(path.as_bstr()).is_ok())
    }

    /// Whether `folder`, which starts at the top of the repository, holds tracked files or is a submodule.
    pub fn tracks_folder(&self, folder: &[u8]) -> Result<bool> {
        let holds_files =
            self.index()?.prefixed_entries(folder.as_bstr()).is_some_and(|entries| !entries.is_empty());
        Ok(holds_files || self.tracks(folder.strip_suffix(b"/").unwrap_or(folder))?)
    }

    /// The index entry of a path of the project.
    pub fn staged(&self, path: &[u8]) -> Result<Option<&index::Entry>> {
        let path = [&self.prefix[..], &path[self.mount.len()..]].concat();
        Ok(self.index()?.entry_by_path(path.as_bstr()))
    }

    /// The index entries that lie in the project, with their paths in it.
    fn staged_entries<'a>(
        &'a self,
        index: &'a index::File,
    ) -> impl Iterator<Item = (Vec<u8>, &'a index::Entry)> {
        let entries = index.prefixed_entries(self.prefix.as_bstr()).unwrap_or_default();
        entries
            .iter()
            .map(move |entry| ([&self.mount[..], &entry.path(index)[self.prefix.len()..]].concat(), entry))
    }

    fn fault<E: Display>(&self) -> impl FnOnce(E) -> TreeError {
        move |error| TreeError::Git { path: self.dirs.git_dir.clone(), reason: error.to_string() }
    }
}
