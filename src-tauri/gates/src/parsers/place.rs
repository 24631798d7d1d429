//! Positions in source files, as tools spell them, and their paths as seen from the gate's folder.

use std::cell::OnceCell;
use std::path::Path;

use percent_encoding::percent_decode_str;

use super::text::number;

#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: Option<u32>,
}

impl<'a> Place<'a> {
    /// Reads text that is `file:line` or `file:line:column` and nothing else.
    pub fn whole(text: &'a str) -> Option<Self> {
        Self::leading(text).and_then(|(place, rest)| rest.is_empty().then_some(place))
    }

    /// Splits `file:line[:column]` off the start of `text`.
    pub fn leading(text: &'a str) -> Option<(Self, &'a str)> {
        let (colon, (line, rest)) =
            text.match_indices(':').find_map(|(colon, _)| Some((colon, number(&text[colon + 1..])?)))?;
        let (column, rest) = match rest.strip_prefix(':').and_then(number) {
            Some((column, rest)) => (Some(column), rest),
            None => (None, rest),
        };
        (colon > 0).then_some((Self { file: &text[..colon], line, column }, rest))
    }
}

/// The folder that a command ran in.
pub struct Folder<'a> {
    pub path: &'a Path,
    /// Tools print the folder with its links resolved. Finding that out costs system calls.
    resolved: OnceCell<Option<String>>,
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, resolved: OnceCell::new() }
    }

    /// `file` as a path, relative if it lies in this folder.
    pub fn shorten(&self, file: &str) -> String {
        let given = self.path.to_string_lossy();
        let windows = has_drive(&given) || given.starts_with(r"\\");
        let spell = |path: &str| match windows {
            true => path.trim_start_matches(r"\\?\").replace('\\', "/"),
            false => path.to_owned(),
        };
        let file = match file.strip_prefix("file://") {
            Some(url) => {
                let path = percent_decode_str(url).decode_utf8_lossy();
                spell(path.strip_prefix('/').filter(|rest| has_drive(rest)).unwrap_or(&path))
            }
            None => spell(file),
        };
        if !is_absolute(&file) {
            return file;
        }
        let below = |folder: &str| {
            let folder = spell(folder);
            let folder = folder.trim_end_matches('/');
            let (head, rest) = file.split_at_checked(folder.len())?;
            let same = !folder.is_empty() && (head == folder || windows && head.eq_ignore_ascii_case(folder));
            rest.strip_prefix('/').filter(|_| same).map(str::to_owned)
        };
        let resolve = || Some(self.path.canonicalize().ok()?.to_string_lossy().into_owned());
        below(&given).or_else(|| below(self.resolved.get_or_init(resolve).as_deref()?)).unwrap_or(file)
    }

    /// Whether a stack frame is in the project's own code, not in a runtime or a dependency.
    pub fn owns(&self, place: &Place) -> bool {
        let file = self.shorten(place.file);
        !is_absolute(&file)
            && !file.contains([':', '<'])
            && !file.split('/').any(|part| matches!(part, ".." | "node_modules" | "site-packages"))
    }
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}
