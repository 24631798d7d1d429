//! File hashes from earlier scans, in one file that is used as it was read, without parsing.
//!
//! After a header and a checksum comes one block per folder: its path, then the name, stamp and hash
//! of each of its files, in name order. A path, a block and a name are each preceded by their length.

use std::ops::Range;
use std::path::Path;

use super::Hash;
use super::stamp::Stamp;

const HEADER: &[u8] = b"sprag files 1\n";
const BODY_START: usize = HEADER.len() + 4;

#[derive(Default)]
pub(super) struct Cache {
    bytes: Vec<u8>,
    /// Each folder's path and block, in path order.
    folders: Vec<(Range<usize>, Range<usize>)>,
}

pub(super) struct CachedFile<'a> {
    pub name: &'a [u8],
    pub stamp: &'a [u8; Stamp::BYTES],
    pub hash: &'a Hash,
}

impl Cache {
    /// A missing or damaged file is an empty cache.
    pub fn load(path: &Path) -> Self {
        let is_whole = |bytes: &Vec<u8>| {
            bytes.starts_with(HEADER)
                && bytes
                    .get(BODY_START..)
                    .is_some_and(|body| bytes[HEADER.len()..BODY_START] == checksum(body))
        };
        std::fs::read(path).ok().filter(is_whole).and_then(Self::index).unwrap_or_default()
    }

    /// `folders` must come in path order.
    pub fn build<'a>(folders: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Self {
        let mut bytes = [HEADER, &[0; 4]].concat();
        for (path, block) in folders {
            push_sized(&mut bytes, path);
            push_sized(&mut bytes, block);
        }
        let sum = checksum(&bytes[BODY_START..]);
        bytes[HEADER.len()..BODY_START].copy_from_slice(&sum);
        Self::index(bytes).unwrap_or_default()
    }

    fn index(bytes: Vec<u8>) -> Option<Self> {
        let mut folders = Vec::new();
        let mut at = BODY_START;
        while at < bytes.len() {
            let path = sized_at(&bytes, at)?;
            let block = sized_at(&bytes, path.end)?;
            at = block.end;
            folders.push((path, block));
        }
        Some(Self { bytes, folders })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn folders(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.folders.iter().map(|(path, block)| (&self.bytes[path.clone()], &self.bytes[block.clone()]))
    }

    pub fn files_in(&self, folder: &[u8]) -> impl Iterator<Item = CachedFile<'_>> {
        let found = self.folders.binary_search_by_key(&folder, |(path, _)| &self.bytes[path.clone()]);
        let mut block = found.map_or(&[][..], |at| &self.bytes[self.folders[at].1.clone()]);
        std::iter::from_fn(move || {
            let name = sized_at(block, 0)?;
            let (stamp, rest) = block[name.end..].split_first_chunk()?;
            let (hash, rest) = rest.split_first_chunk()?;
            let file = CachedFile { name: &block[name], stamp, hash };
            block = rest;
            Some(file)
        })
    }
}

pub(super) fn push_file(block: &mut Vec<u8>, name: &[u8], stamp: Stamp, hash: &Hash) {
    push_sized(block, name);
    block.extend_from_slice(&stamp.to_bytes());
    block.extend_from_slice(hash);
}

fn push_sized(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

fn sized_at(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let (length, rest) = bytes.get(at..)?.split_first_chunk()?;
    let length = u32::from_le_bytes(*length) as usize;
    (length <= rest.len()).then(|| at + 4..at + 4 + length)
}

fn checksum(body: &[u8]) -> [u8; 4] {
    crc32fast::hash(body).to_le_bytes()
}
