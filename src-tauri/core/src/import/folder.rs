//! The folder that is imported from. Nothing outside it is read, since what is read goes into a shared log.

use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
};

use crate::{Error, ErrorCode, Result, document, project::read_up_to};

pub(super) struct Folder {
    /// Empty when the data was piped in.
    root: PathBuf,
    skipped: RefCell<Vec<String>>,
}

impl Folder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), skipped: RefCell::default() }
    }

    pub fn none() -> Self {
        Self::new(Path::new(""))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.is_absolute() && self.root.join(path).exists()
    }

    fn resolve(&self, path: &str) -> Option<PathBuf> {
        let real = dunce::canonicalize(self.root.join(path)).ok().filter(|_| self.root.is_absolute())?;
        if !real.starts_with(&self.root) {
            self.skip(format!("{path} leads out of the folder, so it was not read."));
            return None;
        }
        Some(real)
    }

    /// With `\n` for line endings, whatever its encoding. None if there is no such file.
    pub fn text(&self, path: &str) -> Result<Option<String>> {
        let Some(file) = self.resolve(path).filter(|file| file.is_file()) else { return Ok(None) };
        read_up_to(&file, document::MAX_BYTES)?.map(|bytes| document::text(path, &bytes)).transpose()
    }

    /// For one file among many: if it is absent or no text, it is empty, and the rest goes on.
    pub fn page(&self, path: &str) -> Result<String> {
        match self.text(path) {
            Err(Error { code: ErrorCode::BadInput, message, .. }) => {
                self.skip(message);
                Ok(String::new())
            }
            text => text.map(Option::unwrap_or_default),
        }
    }

    /// The names in a folder, in order.
    pub fn list(&self, path: &str) -> Vec<String> {
        let items = self.resolve(path).and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
        let mut names =
            Vec::from_iter(items.flatten().map(|item| item.file_name().to_string_lossy().into_owned()));
        names.sort();
        names
    }

    fn skip(&self, why: String) {
        self.skipped.borrow_mut().push(why);
    }

    pub fn take_skipped(&self) -> Vec<String> {
        self.skipped.take()
    }
}
