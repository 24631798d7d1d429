//! Which files count: git's ignore rules and index, as they apply inside one folder.

use std::path::Path;
use std::sync::Arc;

use gix::bstr::ByteSlice;
use gix::glob::pattern::Case;
use gix::glob::{Pattern, wildmatch};

use super::TreeOptions;
use super::disk::Disk;
use super::error::Result;
use super::folder::{Folder, Kind};
use super::git::{GitEnv, Repo};

/// Left behind by running tests or opening a folder. They count only when git tracks them.
pub(super) const LITTER: [&[u8]; 3] = [b"__pycache__", b".DS_Store", b".hyperfixer"];

/// Stands in for git's own exclude files. A `.gitignore` can take any of these back with `!`.
const IGNORED_WITHOUT_GIT: &[u8] = b"node_modules\ntarget/\n.venv/\nvenv/\n*.pyc\n*.egg-info/\n.pytest_cache/\n\
    .mypy_cache/\n.ruff_cache/\n.hypothesis/\n.tox/\n.coverage\n.next/\n.svelte-kit/\n.turbo/\n.gradle/\n.idea/\n\
    .hg/\n.svn/\n.jj/\nThumbs.db\n*.swp\n~$*\n.~lock.*#\n";

/// The patterns of one ignore file.
struct Rules {
    patterns: Vec<Pattern>,
    /// The length of the path of the folder that they are relative to.
    base: usize,
    weaker: Option<Arc<Rules>>,
}

#[derive(Clone)]
pub(super) struct Scope {
    pub repo: Option<Arc<Repo>>,
    /// The folder's path from the top of its repository.
    path: Vec<u8>,
    rules: Option<Arc<Rules>>,
    is_ignored: bool,
}

impl Scope {
    /// The scope of a project's root. A repository that ignores the whole project is not its repository.
    pub fn of_root(root: &Path, options: &TreeOptions) -> Result<Self> {
        if let Some(mut repo) = Repo::discover(root, &options.git_env) {
            repo.index_cache = options.cache_dir.as_ref().map(|folder| root.join(folder).join("git-index"));
            let (prefix, mut location) = (repo.prefix.clone(), repo.dirs.work_tree.clone());
            let mut scope = Self::of_repo(repo);
            for name in prefix.split_str("/").filter(|name| !name.is_empty()) {
                scope.add_file(&location.join(".gitignore"));
                scope = scope.child(name);
                location.push(name.to_path_lossy());
            }
            if !scope.is_ignored || scope.holds_tracked_files()? {
                return Ok(scope);
            }
        }
        let mut scope = Self { repo: None, path: Vec::new(), rules: None, is_ignored: false };
        scope.add_rules(IGNORED_WITHOUT_GIT);
        Ok(scope)
    }

    fn of_repo(repo: Repo) -> Self {
        let files = repo.exclude_files.clone();
        let mut scope = Self { repo: Some(Arc::new(repo)), path: Vec::new(), rules: None, is_ignored: false };
        files.iter().for_each(|file| scope.add_file(file));
        scope
    }

    /// Takes in what `folder` itself brings: its `.gitignore`, and its repository if it is the top of one.
    /// Another checkout of the same repository is somebody else's work, and has no scope.
    pub fn enter(mut self, disk: &Disk, folder: &Folder, env: &GitEnv) -> Option<Self> {
        if !folder.path.is_empty()
            && folder.entry(b".git").is_some()
            && let Some(nested) = Repo::nested(&disk.locate(&folder.path), &folder.path, env)
        {
            if self.repo.as_ref().is_some_and(|outer| outer.shares_history_with(&nested)) {
                return None;
            }
            self = Self::of_repo(nested);
        }
        if let Some(file) = folder.entry(b".gitignore").filter(|entry| entry.kind == Kind::File) {
            self.add_file(&disk.locate(&folder.path_of(file)));
        }
        Some(self)
    }

    /// The scope of a subfolder, unless nothing in it can count.
    pub fn descend(&self, name: &[u8]) -> Result<Option<Self>> {
        let child = self.child(name);
        Ok((!child.is_ignored || child.holds_tracked_files()?).then_some(child))
    }

    /// `path` is scratch space, kept by the caller to spare an allocation for each file.
    pub fn counts(&self, name: &[u8], path: &mut Vec<u8>) -> Result<bool> {
        path.clone_from(&self.path);
        path.extend_from_slice(name);
        if !self.ignores(path, false) {
            return Ok(true);
        }
        self.repo.as_ref().map_or(Ok(false), |repo| repo.tracks(path))
    }

    /// Whether a file at `path` would count, without a look at any other.
    pub fn would_count(mut self, root: &Path, path: &str) -> Result<bool> {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut location = root.to_owned();
        self.add_file(&location.join(".gitignore"));
        for folder in folders.split_terminator('/') {
            self = self.child(folder.as_bytes());
            location.push(folder);
            self.add_file(&location.join(".gitignore"));
        }
        self.counts(name.as_bytes(), &mut Vec::new())
    }

    fn child(&self, name: &[u8]) -> Self {
        let mut path = [&self.path[..], name].concat();
        let is_ignored = self.ignores(&path, true);
        path.push(b'/');
        Self { repo: self.repo.clone(), path, rules: self.rules.clone(), is_ignored }
    }

    fn holds_tracked_files(&self) -> Result<bool> {
        self.repo.as_ref().map_or(Ok(false), |repo| repo.tracks_folder(&self.path))
    }

    fn ignores(&self, path: &[u8], is_folder: bool) -> bool {
        if self.is_ignored || LITTER.contains(&&path[self.path.len()..]) {
            return true;
        }
        let case = if self.repo.as_ref().is_some_and(|repo| repo.ignores_case) {
            Case::Fold
        } else {
            Case::Sensitive
        };
        std::iter::successors(self.rules.as_deref(), |rules| rules.weaker.as_deref())
            .find_map(|rules| {
                let name_start = Some(self.path.len() - rules.base).filter(|&start| start > 0);
                rules.patterns.iter().rfind(|pattern| {
                    let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
                    let path = path[rules.base..].as_bstr();
                    pattern.matches_repo_relative_path(path, name_start, Some(is_folder), case, mode)
                })
            })
            .is_some_and(|pattern| !pattern.is_negative())
    }

    fn add_file(&mut self, file: &Path) {
        if file.is_file()
            && let Ok(bytes) = std::fs::read(file)
        {
            self.add_rules(&bytes);
        }
    }

    fn add_rules(&mut self, bytes: &[u8]) {
        let patterns: Vec<_> = gix::ignore::parse(bytes, false).map(|(pattern, ..)| pattern).collect();
        if !patterns.is_empty() {
            self.rules = Some(Arc::new(Rules { patterns, base: self.path.len(), weaker: self.rules.take() }));
        }
    }
}
