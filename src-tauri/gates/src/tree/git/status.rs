//! How the working files differ from the index and from a commit.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use gix::bstr::ByteSlice;
use gix::index;
use gix::index::entry::{Flags, Stage, stat::Time};

use super::objects::{SUBMODULE, read_blob};
use super::{Blob, Committed, Repo};
use crate::tree::error::{Result, TreeError};
use crate::tree::folder::Kind;
use crate::tree::manifest::{Changes, LINK, Record};
use crate::tree::stamp::{self, Stamp, nanos_since_epoch};
use crate::tree::{Tree, text};

/// A larger file that git's index does not vouch for is taken to differ, unread.
const MAX_COMPARED: u64 = 64 << 20;

impl Tree {
    /// The files that are staged, changed or untracked, less deleted ones, in path order.
    pub fn changed_paths(&self) -> Result<Vec<PathBuf>> {
        let repo = self.repo()?.ok_or(TreeError::NoRepository)?;
        let committed =
            repo.head()?.map(|head| Committed::read(self, head)).transpose()?.flatten().unwrap_or_default();
        let mut changed = Vec::new();
        for file in self.scanned()?.manifest.records() {
            let staged = self.repo_of(file.path)?.staged(file.path)?.map(Blob::staged);
            match committed.files.get(file.path) {
                Some(blob) if staged == Some(*blob) && self.holds(file, blob)? => {}
                _ => changed.push(file.path),
            }
        }
        changed.sort_unstable();
        Ok(changed.into_iter().map(|path| path.to_path_lossy().into_owned()).collect())
    }

    /// From the index to the working files. When empty, a commit would hold exactly what is on disk.
    pub fn unstaged(&self) -> Result<Changes> {
        let repo = self.repo()?.ok_or(TreeError::NoRepository)?;
        let mut staged: HashMap<_, _> =
            committable(repo, repo.index()?).filter(|(path, _)| !path.starts_with(b".sprag/")).collect();
        let mut changes = Changes::default();
        for file in self.scanned()?.manifest.records() {
            match staged.remove(file.path) {
                None if self.repo_of(file.path)?.mount.is_empty() => changes.added.push(text(file.path)),
                Some(entry) if !self.holds(file, &Blob::staged(entry))? => {
                    changes.modified.push(text(file.path))
                }
                _ => {}
            }
        }
        changes.removed = staged.keys().map(|path| text(path)).collect();
        Ok(changes.sorted())
    }

    /// Writes the staged files into `destination`. Those that are the same on disk are copied from there,
    /// and so keep the line endings and large-file content of the checkout.
    pub fn export_staged(&self, destination: &Path) -> Result<()> {
        let repo = self.repo()?.ok_or(TreeError::NoRepository)?;
        let store = repo.objects()?;
        let on_disk: HashMap<_, _> =
            self.scanned()?.manifest.records().map(|file| (file.path, file)).collect();
        let mut links = HashSet::new();
        for (path, entry) in committable(repo, repo.whole_index()?) {
            let (relative, blob) = (path.to_path_lossy(), Blob::staged(entry));
            let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_)));
            if !is_plain || relative.ancestors().any(|folder| links.contains(folder)) {
                return Err(repo.fault()(format!("the index holds the unsafe path {}", relative.display())));
            }
            let target = destination.join(&relative);
            fs::create_dir_all(target.parent().unwrap_or(destination))
                .map_err(TreeError::writing(&target))?;
            let written = match on_disk.get(&path[..]) {
                Some(&file) if blob.mode != LINK && self.holds(file, &blob)? => {
                    fs::copy(self.disk.locate(&path), &target).map(drop)
                }
                _ => {
                    let missing =
                        || repo.fault()(format!("the staged content of {} is missing", text(&path)));
                    write_blob(&target, &read_blob(&store, &blob, u64::MAX).ok_or_else(missing)?, blob.mode)
                }
            };
            written.map_err(TreeError::writing(&target))?;
            if blob.mode == LINK {
                links.insert(relative.into_owned());
            }
        }
        Ok(())
    }

    /// Whether `file` is what git would store as `blob`.
    pub(in crate::tree) fn holds(&self, file: Record, blob: &Blob) -> Result<bool> {
        let (folder, name) = self.disk.list_parent(file.path)?;
        let Some(found) = folder.entry(name).filter(|_| file.mode == blob.mode) else { return Ok(false) };
        let repo = self.repo_of(file.path)?;
        let staged = repo.staged(file.path)?.filter(|entry| entry.stage() == Stage::Unconflicted);
        let indexed_at = nanos_since_epoch(SystemTime::from(repo.index()?.timestamp()));
        if let Some(entry) = staged.filter(|entry| vouches_for(entry, found.stamp, indexed_at)) {
            return Ok(entry.id == blob.id);
        }
        if found.stamp.size > MAX_COMPARED {
            return Ok(false);
        }
        let Ok(bytes) = self.disk.read(file.path, found.kind) else { return Ok(false) };
        let is_blob = |bytes: &[u8]| {
            gix::objs::compute_hash(repo.hash_kind, gix::objs::Kind::Blob, bytes)
                .is_ok_and(|id| id == blob.id)
        };
        // The index has a file's size as it was checked out, which shows whether git made these line endings.
        let may_be_converted =
            found.kind == Kind::File && staged.is_some_and(|entry| entry.stat.size == bytes.len() as u32);
        Ok(is_blob(&bytes) || (may_be_converted && is_blob(&bytes.replace(b"\r\n", b"\n"))))
    }

    /// Whether a sparse checkout leaves `path` out on purpose.
    pub(in crate::tree) fn is_left_out(&self, path: &[u8]) -> Result<bool> {
        let repo = self.repo_of(path)?;
        let mut ends = path
            .find_iter(b"/")
            .map(|slash| slash + 1)
            .chain([path.len()])
            .filter(|&end| end > repo.mount.len());
        ends.try_fold(false, |found, end| {
            Ok(found
                || repo.staged(&path[..end])?.is_some_and(|entry| entry.flags.contains(Flags::SKIP_WORKTREE)))
        })
    }

    fn repo_of(&self, path: &[u8]) -> Result<&Repo> {
        let nested = self.scanned()?.nested.iter().rfind(|repo| path.starts_with(&repo.mount));
        Ok(nested.or(self.repo()?).ok_or(TreeError::NoRepository)?)
    }
}

/// The files of the index that a commit would hold, less those outside a sparse checkout.
fn committable<'a>(
    repo: &'a Repo,
    index: &'a index::File,
) -> impl Iterator<Item = (Vec<u8>, &'a index::Entry)> {
    let is_present =
        |path: &[u8]| repo.dirs.work_tree.join([&repo.prefix[..], path].concat().to_path_lossy()).is_file();
    repo.staged_entries(index).filter(move |(path, entry)| {
        Blob::staged(entry).mode != SUBMODULE
            && matches!(entry.stage(), Stage::Unconflicted | Stage::Ours)
            && !entry.flags.contains(Flags::INTENT_TO_ADD)
            && (!entry.flags.contains(Flags::SKIP_WORKTREE) || is_present(path))
    })
}

/// Whether git saw the file with this stamp, and long enough before it wrote the index to be sure of it.
fn vouches_for(entry: &index::Entry, stamp: Stamp, indexed_at: i64) -> bool {
    let nanos = |time: Time| stamp::nanos(time.secs.into(), time.nsecs.into());
    let is_same_inode = nanos(entry.stat.ctime) == stamp.changed && entry.stat.ino == stamp.inode as u32;
    entry.stat.size == stamp.size as u32
        && nanos(entry.stat.mtime) == stamp.modified
        && (is_same_inode || !cfg!(unix))
        && stamp.modified.max(stamp.changed) < indexed_at
}

#[cfg(unix)]
fn write_blob(target: &Path, bytes: &[u8], mode: u16) -> std::io::Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};
    if mode == LINK {
        return symlink(bytes.to_path_lossy(), target);
    }
    fs::write(target, bytes)?;
    fs::set_permissions(target, fs::Permissions::from_mode(u32::from(mode & 0o777)))
}

/// A link becomes a file that holds its path, as in git's own checkouts on Windows.
#[cfg(not(unix))]
fn write_blob(target: &Path, bytes: &[u8], _mode: u16) -> std::io::Result<()> {
    fs::write(target, bytes)
}
