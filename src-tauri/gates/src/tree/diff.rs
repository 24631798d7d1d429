//! A comparison as lines, for people to read.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

use super::baseline::{Accuracy, Comparison, Content};
use super::error::Result;

const MAX_FILES: usize = 2_000;
const MAX_LINES: usize = 20_000;
const MAX_LINE_BYTES: usize = 2_000;
const CONTEXT_LINES: usize = 3;
/// Past this, the file in hand gets a correct but longer diff, and later files get none.
const TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    pub accuracy: Accuracy,
    /// In path order.
    pub files: Vec<FileDiff>,
    /// Changed files beyond the first 2,000, which are not listed.
    pub unlisted_files: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct FileDiff {
    pub path: String,
    pub status: FileStatus,
    pub added: u32,
    pub removed: u32,
    /// Empty, with nothing omitted, when only the mode changed or the file is empty.
    pub hunks: Vec<Hunk>,
    pub omitted: Option<Omission>,
    /// The baseline's version is lost, and the old side is the one in its commit.
    pub against_commit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum FileStatus {
    Added,
    Modified,
    Removed,
}

/// Why a file's lines are not shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Omission {
    Binary,
    /// Over 1 MiB.
    TooLarge,
    /// One side can no longer be read.
    Unavailable,
    /// The diff would pass 20,000 lines, or has taken two seconds.
    OverLimit,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct DiffLine {
    pub kind: LineKind,
    pub old_number: Option<u32>,
    pub new_number: Option<u32>,
    /// Without its line ending. Past 2,000 bytes it is cut, and ends in `…`.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum LineKind {
    Context,
    Added,
    Removed,
}

impl Comparison<'_> {
    pub fn diff(&self) -> Result<Diff> {
        let groups = [
            (&self.changes.added, FileStatus::Added),
            (&self.changes.modified, FileStatus::Modified),
            (&self.changes.removed, FileStatus::Removed),
        ];
        let mut paths: Vec<_> = groups
            .into_iter()
            .flat_map(|(paths, status)| paths.iter().map(move |path| (path, status)))
            .collect();
        paths.sort_unstable_by_key(|&(path, _)| path);

        let deadline = Instant::now() + TIME_LIMIT;
        let (mut files, mut lines_left) = (Vec::new(), MAX_LINES);
        for &(path, status) in paths.iter().take(MAX_FILES) {
            let mut file = FileDiff {
                path: path.clone(),
                status,
                added: 0,
                removed: 0,
                hunks: Vec::new(),
                omitted: None,
                against_commit: false,
            };
            file.omitted = if Instant::now() < deadline {
                file.fill(self.old(path)?, self.current(path)?, deadline, &mut lines_left).err()
            } else {
                Some(Omission::OverLimit)
            };
            files.push(file);
        }
        Ok(Diff { accuracy: self.accuracy, unlisted_files: (paths.len() - files.len()) as u32, files })
    }
}

impl FileDiff {
    fn fill(
        &mut self,
        old: Content,
        new: Content,
        deadline: Instant,
        lines_left: &mut usize,
    ) -> std::result::Result<(), Omission> {
        self.against_commit = matches!(old, Content::FromCommit(_));
        let (new, old) = (text_bytes(new)?, text_bytes(old)?);
        let diff = TextDiff::configure().deadline(deadline).diff_lines(&old[..], &new[..]);
        let groups = diff.grouped_ops(CONTEXT_LINES);
        let changes = |group| <[_]>::iter(group).flat_map(|operation| diff.iter_changes(operation));

        let mut lines = 0;
        for change in groups.iter().flat_map(|group| changes(group)) {
            self.added += u32::from(change.tag() == ChangeTag::Insert);
            self.removed += u32::from(change.tag() == ChangeTag::Delete);
            lines += 1;
        }
        *lines_left = lines_left.checked_sub(lines).ok_or(Omission::OverLimit)?;
        self.hunks = groups.iter().map(|group| Hunk { lines: changes(group).map(line).collect() }).collect();
        Ok(())
    }
}

fn text_bytes(content: Content) -> std::result::Result<Vec<u8>, Omission> {
    match content {
        Content::Absent => Ok(Vec::new()),
        Content::Bytes(bytes) | Content::FromCommit(bytes) if bytes.contains(&0) => Err(Omission::Binary),
        Content::Bytes(bytes) | Content::FromCommit(bytes) => Ok(bytes),
        Content::TooLarge => Err(Omission::TooLarge),
        Content::Lost => Err(Omission::Unavailable),
    }
}

fn line(change: similar::Change<&[u8]>) -> DiffLine {
    let whole = String::from_utf8_lossy(change.value());
    let whole = whole.trim_end_matches(['\r', '\n']);
    let shown = &whole[..whole.floor_char_boundary(MAX_LINE_BYTES)];
    DiffLine {
        kind: match change.tag() {
            ChangeTag::Equal => LineKind::Context,
            ChangeTag::Insert => LineKind::Added,
            ChangeTag::Delete => LineKind::Removed,
        },
        old_number: change.old_index().map(|at| at as u32 + 1),
        new_number: change.new_index().map(|at| at as u32 + 1),
        text: if shown.len() < whole.len() { format!("{shown}…") } else { shown.into() },
    }
}
