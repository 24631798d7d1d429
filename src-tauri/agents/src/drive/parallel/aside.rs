//! Ignored files that an agent made do not land, so no proof may rest on them.

use std::{fs, io, path::PathBuf};

use sprag_core::{Error, Result};
use tempfile::TempDir;

use super::worktree::Worktree;

/// Every checkout makes these for itself, as it does folders that are tagged as caches.
const MADE_ANYWHERE: &[&str] = &[".sprag", ".venv", "__pycache__", "node_modules", "venv"];

/// Files that were moved out of a worktree. They are never deleted.
pub struct Aside {
    pub paths: Vec<String>,
    pub folder: PathBuf,
    top: PathBuf,
}

impl Worktree<'_> {
    pub fn set_aside_ignored(&self) -> Result<Option<Aside>> {
        let top = self.checkout.top.clone();
        let mut paths = self.checkout.ignored()?;
        paths.retain(|path| {
            !self.record.prepared.contains(path)
                && !path.split('/').any(|part| MADE_ANYWHERE.contains(&part))
                && !top.join(path).join("CACHEDIR.TAG").exists()
        });
        if paths.is_empty() {
            return Ok(None);
        }
        let set_aside = || {
            let beside = top.parent().unwrap_or(&top);
            let folder = TempDir::with_prefix_in(format!("{}-ignored-", self.id), beside)?.keep();
            paths.iter().try_for_each(|path| shift(top.join(path), folder.join(path))).map(|()| folder)
        };
        let folder = set_aside().map_err(|cause| Error::disk(&top, cause))?;
        Ok(Some(Aside { paths, folder, top }))
    }
}

impl Aside {
    /// What the checks have made afresh meanwhile stays, and its earlier version stays aside.
    pub fn put_back(&self) -> Result<()> {
        let (free, taken): (Vec<_>, Vec<_>) = self.paths.iter().partition(|it| !self.top.join(it).exists());
        let moved = free.iter().try_for_each(|path| shift(self.folder.join(path), self.top.join(path)));
        let tidied =
            moved.and_then(|()| if taken.is_empty() { fs::remove_dir_all(&self.folder) } else { Ok(()) });
        tidied.map_err(|cause| Error::disk(&self.folder, cause))
    }
}

fn shift(from: PathBuf, to: PathBuf) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::rename(from, to)
}
