//! The changed files as text, and the project as it was and as it is.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::{Input, paths, snapshots};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

pub(crate) struct File<'a> {
    pub path: &'a str,
    before: Option<Cow<'a, str>>,
    after: Option<Cow<'a, str>>,
    /// Changed, but handed in without its bytes.
    unloaded: bool,
}

impl File<'_> {
    pub fn text(&self, side: Side) -> Option<&str> {
        if side == Side::Before { self.before.as_deref() } else { self.after.as_deref() }
    }

    /// Empty where the file does not exist.
    pub fn before(&self) -> &str {
        self.text(Side::Before).unwrap_or_default()
    }

    pub fn after(&self) -> &str {
        self.text(Side::After).unwrap_or_default()
    }

    pub fn is_new(&self) -> bool {
        self.before.is_none() && !self.unloaded
    }

    pub fn is_removed(&self) -> bool {
        self.after.is_none() && !self.unloaded
    }

    /// Whether the change can alter what the product does, and so what its tests should expect.
    pub fn changes_product(&self) -> bool {
        let path = self.path;
        let has_inline_tests = path.ends_with(".rs") && self.before().contains("#[cfg(test)]");
        if has_inline_tests && !paths::is_test_code(path) {
            return self.before().split("#[cfg(test)]").next() != self.after().split("#[cfg(test)]").next();
        }
        // A test's input data decides what it should expect, just as the product does.
        let is_test_code = paths::is_test_code(path) && crate::syntax::Language::of(path).is_some();
        !(is_test_code || paths::is_prose(path) || snapshots::is_snapshot(path) || path.ends_with("ignore"))
    }
}

pub(crate) struct Files<'a> {
    pub changed: Vec<File<'a>>,
    by_path: HashMap<&'a str, usize>,
    read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

impl<'a> Files<'a> {
    pub fn new(input: &'a Input) -> Self {
        let files = input.changes.iter().map(|change| File {
            path: &change.path,
            before: change.before.as_deref().map(decode),
            after: change.after.as_deref().map(decode),
            unloaded: change.before.is_none() && change.after.is_none(),
        });
        let mut changed: Vec<File> =
            files.filter(|file| file.unloaded || file.before != file.after).collect();
        changed.sort_by_key(|file| file.path);
        let by_path = changed.iter().enumerate().map(|(index, file)| (file.path, index)).collect();
        Self { changed, by_path, read: input.read }
    }

    pub fn get(&self, path: &str) -> Option<&File<'a>> {
        self.by_path.get(path).map(|index| &self.changed[*index])
    }

    /// Any file of the project, changed or not.
    pub fn read(&self, path: &str, side: Side) -> Option<Cow<'_, str>> {
        match self.get(path).filter(|file| !file.unloaded) {
            Some(file) => file.text(side).map(Cow::Borrowed),
            None => (self.read)(path).map(|bytes| Cow::Owned(decode(&bytes).into_owned())),
        }
    }

    pub fn product_changed(&self) -> bool {
        self.changed.iter().any(File::changes_product)
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes));
    if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n")) } else { text }
}

/// The line, counted from 1, on which `needle` first stands.
pub(crate) fn line_of(text: &str, needle: &str) -> Option<u32> {
    text.find(needle).map(|offset| line_at(text, offset))
}

pub(crate) fn line_at(text: &str, offset: usize) -> u32 {
    text.as_bytes()[..offset].iter().filter(|byte| **byte == b'\n').count() as u32 + 1
}
