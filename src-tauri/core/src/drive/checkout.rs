//! Carrying the log between two checkouts of one project, without a commit.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::{Project, Result, error::At, project::LOG};

/// All of these are written once and named by their content, so adding the missing ones is a whole merge.
/// The log goes last, after what its entries refer to.
const SHARED: [&str; 4] = [".sprag/local/baselines", ".sprag/local/output", ".sprag/blobs", LOG];

impl Project {
    /// Gives the checkout at `to` every entry that only the one at `from` has. Nothing is replaced or removed.
    pub fn carry_log(from: &Path, to: &Path) -> Result<()> {
        for folder in SHARED {
            let mut files = Vec::new();
            missing(&from.join(folder), &to.join(folder), &mut files).at(from)?;
            // If this is cut short, no entry has arrived ahead of those that it follows.
            files.sort_by_cached_key(|(file, _)| file.metadata().and_then(|it| it.modified()).ok());
            for (file, copy) in files {
                copy_whole(&file, &copy, &to.join(".sprag/local")).at(&copy)?;
            }
        }
        Ok(())
    }
}

fn missing(from: &Path, to: &Path, files: &mut Vec<(PathBuf, PathBuf)>) -> io::Result<()> {
    if !from.is_dir() {
        return Ok(());
    }
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, copy) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            missing(&entry.path(), &copy, files)?;
        } else if kind.is_file() && !entry.file_name().to_string_lossy().starts_with('.') && !copy.exists() {
            files.push((entry.path(), copy));
        }
    }
    Ok(())
}

fn copy_whole(file: &Path, copy: &Path, scratch: &Path) -> io::Result<()> {
    fs::create_dir_all(scratch)?;
    fs::create_dir_all(copy.parent().unwrap_or(scratch))?;
    let whole = tempfile::NamedTempFile::new_in(scratch)?.into_temp_path();
    match fs::copy(file, &whole) {
        // Old output and baselines are pruned at any time.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        copied => copied.and_then(|_| Ok(whole.persist(copy)?)),
    }
}
