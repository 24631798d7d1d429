//! Judging what is being committed or pushed, rather than the working files.

mod dependencies;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use self::dependencies::Checkout;
use crate::pipeline::OnProgress;
use crate::tree::{GitDirs, Tree, TreeError};
use crate::{Cancel, Checker, Error, Result, Verdict, git};

#[derive(Clone, Debug)]
pub enum Snapshot {
    /// The index. During `git commit -a` it is a temporary file, which git names in `GIT_INDEX_FILE`.
    Staged {
        index_file: Option<PathBuf>,
    },
    Commit(String),
}

impl Checker {
    /// Runs in place when the working files equal the snapshot, and else in a temporary checkout.
    /// The person's files and index are only read.
    pub fn check_snapshot(
        &self,
        snapshot: &Snapshot,
        cancel: &Cancel,
        progress: OnProgress<'_>,
    ) -> Result<Verdict> {
        let dirs = self.tree().git_dirs().ok_or(TreeError::NoRepository)?;
        self.options.state.create()?;
        let scratch =
            tempfile::Builder::new().prefix("sprag-").tempdir().map_err(Error::io("the temporary folder"))?;
        let (index, head) = match snapshot {
            Snapshot::Staged { index_file } => {
                // Git names it from the top of the repository, where hooks start.
                let named = index_file.as_ref().map(|file| dirs.work_tree.join(file));
                (named.unwrap_or_else(|| dirs.git_dir.join("index")), self.tree().head()?)
            }
            Snapshot::Commit(revision) => {
                let index = scratch.path().join("index");
                let commit = self.read_commit(revision, &index)?;
                (index, Some(commit))
            }
        };
        let mut options = self.options.tree_options(&self.environment);
        options.git_env.index_file = Some(index.clone());
        let mut tree = Tree::open(&self.root, &options);
        if tree.unstaged()?.is_empty() {
            drop(tree);
            return self.check(cancel, progress);
        }

        let real = |path: &Path| path.canonicalize().map_err(Error::io(path));
        let (top, root) = (real(&dirs.work_tree)?, real(&self.root)?);
        let prefix = root.strip_prefix(&top).unwrap_or(Path::new(""));
        if root != top {
            // Gates may reach for the project's neighbours.
            options.cache_dir = None;
            tree = Tree::open(&top, &options);
        }
        // Some tools take a project's name from its folder.
        let checkout = scratch.path().join("checkout").join(top.file_name().unwrap_or_default());
        let project: PathBuf = checkout.join(prefix).components().collect();
        fs::create_dir_all(&project).map_err(Error::io(&project))?;
        tree.export_staged(&checkout)?;
        let copy = Checkout { top: &top, folder: &checkout };
        let linked = copy.link_ignored(&tree, &self.options.state)?;
        lend_history(&checkout, &dirs, &index, head, &linked).map_err(Error::io(&checkout))?;

        let mut there = match self.reread(&project) {
            Ok(there) if !there.detected || self.detected => there,
            // The config is not part of the snapshot.
            Ok(_) | Err(Error::ConfigMissing(_)) => {
                let mut there = self.clone();
                there.root = project;
                there
            }
            Err(error) => return Err(error),
        };
        there.options.use_cache = false;
        copy.redirect(&mut there.environment, &linked);
        there.check(cancel, progress)
    }

    fn read_commit(&self, revision: &str, index: &Path) -> Result<String> {
        let revision = format!("{revision}^{{commit}}");
        let commit = git::ask(
            &self.root,
            &self.environment,
            &["rev-parse", "--verify", "--end-of-options", &revision],
        )?;
        let mut environment = self.environment.clone();
        environment.set("GIT_INDEX_FILE", index);
        git::ask(&self.root, &environment, &["-c", "core.splitIndex=false", "read-tree", &commit])?;
        Ok(commit)
    }
}

/// Gives the checkout a repository of its own that borrows the real one's objects, so that gates
/// can ask git and cannot harm it.
fn lend_history(
    checkout: &Path,
    dirs: &GitDirs,
    index: &Path,
    head: Option<String>,
    linked: &[PathBuf],
) -> io::Result<()> {
    let git = checkout.join(".git");
    for folder in ["objects/info", "refs", "info"] {
        fs::create_dir_all(git.join(folder))?;
    }
    if head.as_ref().is_some_and(|commit| commit.len() == 64) {
        fs::write(
            git.join("config"),
            "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n",
        )?;
    }
    fs::write(git.join("HEAD"), head.unwrap_or_else(|| "ref: refs/heads/main".into()) + "\n")?;
    let objects = std::path::absolute(dirs.common_dir.join("objects"))?;
    fs::write(git.join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes())?;
    // A rule such as `node_modules/` does not match a link.
    let rules = linked.iter().map(|path| format!("/{}\n", path.display()));
    fs::write(git.join("info/exclude"), rules.collect::<String>())?;
    if index.exists() {
        fs::copy(index, git.join("index"))?;
    }
    Ok(())
}
