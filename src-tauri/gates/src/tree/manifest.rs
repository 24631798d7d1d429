//! A list of files, in the form that is hashed and stored: for each, its path, a zero byte,
//! its mode in two bytes, and the SHA-256 of its content.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use gix::bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Hash, sha256, text};

pub(super) const REGULAR: u16 = 0o100_000;
pub(super) const FILE: u16 = REGULAR | 0o644;
pub(super) const EXECUTABLE: u16 = REGULAR | 0o755;
pub(super) const LINK: u16 = 0o120_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Record<'a> {
    pub path: &'a [u8],
    pub mode: u16,
    pub hash: &'a Hash,
}

/// Records of one folder, so that threads can fill their own and nothing is copied to join them.
#[derive(Debug, Default)]
pub(super) struct Chunk {
    bytes: Vec<u8>,
    write_marks: Vec<u64>,
    hash: OnceLock<Hash>,
}

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes && self.write_marks == other.write_marks
    }
}

// This lets an `Arc` see that it is compared with itself.
impl Eq for Chunk {}

impl Chunk {
    pub fn for_files(folder: &[u8], count: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(count * (folder.len() + 52)),
            write_marks: Vec::with_capacity(count),
            hash: OnceLock::new(),
        }
    }

    pub fn push(&mut self, folder: &[u8], name: &[u8], mode: u16, hash: &Hash, write_mark: u64) {
        self.bytes.extend_from_slice(folder);
        self.bytes.extend_from_slice(name);
        self.bytes.push(0);
        self.bytes.extend_from_slice(&mode.to_be_bytes());
        self.bytes.extend_from_slice(hash);
        self.write_marks.push(write_mark);
    }

    pub fn hash(&self) -> &Hash {
        self.hash.get_or_init(|| sha256(&self.bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut bytes = &self.bytes[..];
        std::iter::from_fn(move || {
            let (path, rest) = bytes.split_at(bytes.find_byte(0)?);
            let (mode, rest) = rest[1..].split_first_chunk()?;
            let (hash, rest) = rest.split_first_chunk()?;
            bytes = rest;
            Some(Record { path, mode: u16::from_be_bytes(*mode), hash })
        })
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Manifest {
    pub chunks: Vec<Arc<Chunk>>,
}

impl Manifest {
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { chunks: vec![Chunk { bytes, ..Chunk::default() }.into()] }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.chunks.iter().map(|chunk| chunk.bytes()).collect::<Vec<_>>().concat()
    }

    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        self.chunks.iter().for_each(|chunk| hasher.update(&chunk.bytes));
        hex::encode(hasher.finalize())
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.chunks.iter().flat_map(|chunk| chunk.records())
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.records().map(|file| file.path.to_path_lossy().into_owned()).collect()
    }

    /// A stored manifest has no write marks.
    fn marked_records(&self) -> impl Iterator<Item = (Record<'_>, Option<&u64>)> {
        self.chunks.iter().flat_map(|chunk| {
            chunk.records().enumerate().map(|(at, record)| (record, chunk.write_marks.get(at)))
        })
    }

    pub fn changes_since(&self, before: &Self) -> Changes {
        let mut changes = Changes::default();
        if self == before {
            return changes;
        }
        let mut old: HashMap<_, _> = before.marked_records().map(|old| (old.0.path, (old, false))).collect();
        for (record, mark) in self.marked_records() {
            let Some(((old, old_mark), seen)) = old.get_mut(record.path) else {
                changes.added.push(text(record.path));
                continue;
            };
            *seen = true;
            if *old != record {
                changes.modified.push(text(record.path));
            } else if old_mark.is_some() && *old_mark != mark {
                changes.touched.push(text(record.path));
            }
        }
        changes.removed =
            old.into_iter().filter(|(_, (_, seen))| !seen).map(|(path, _)| text(path)).collect();
        changes.sorted()
    }
}

/// How one set of files differs from an earlier one. Paths are sorted and relative to the root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    pub added: Vec<String>,
    pub modified: Vec<String>,
    pub removed: Vec<String>,
    /// Files that were written to and ended as they began. They are not counted as changed.
    pub touched: Vec<String>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.paths().next().is_none()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.added.iter().chain(&self.modified).chain(&self.removed).map(String::as_str)
    }

    pub(super) fn sorted(mut self) -> Self {
        for paths in [&mut self.added, &mut self.modified, &mut self.removed, &mut self.touched] {
            paths.sort_unstable();
            paths.dedup();
        }
        self
    }
}
