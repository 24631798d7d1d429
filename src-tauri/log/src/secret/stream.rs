//! Masks output that arrives in chunks.

use super::{KeyBlock, Secrets, is_line_end, masked};

/// An unfinished line is held back until it is this long.
const MAX_HELD: usize = 256 << 10;
/// How much of a longer line is then still held, so that a secret of up to this size is seen whole.
const LOOK_AHEAD: usize = 32 << 10;
/// How much of what was let out is kept, for the name before a value.
const LOOK_BEHIND: usize = 1 << 10;

/// Masks one stream. It lets out whole lines, so where the chunks end makes no difference.
pub struct Masker {
    secrets: Secrets,
    key_block: KeyBlock,
    held: Vec<u8>,
    /// How much of `held` has been let out already.
    released: usize,
}

impl Masker {
    pub(super) fn new(secrets: Secrets) -> Masker {
        Masker { secrets, key_block: KeyBlock::default(), held: Vec::new(), released: 0 }
    }

    /// Takes the next chunk and returns what is now safe to keep.
    #[must_use]
    pub fn push(&mut self, chunk: &[u8]) -> Vec<u8> {
        let (lines, rest) = chunk.split_at(chunk.iter().rposition(is_line_end).map_or(0, |at| at + 1));
        let mut output = Vec::new();
        if !lines.is_empty() {
            self.held.extend_from_slice(lines);
            output = self.finish();
        }
        self.held.extend_from_slice(rest);
        if self.held.len() > MAX_HELD {
            output.extend(self.release_part_of_line());
        }
        output
    }

    /// Returns the rest, once the stream has ended.
    #[must_use]
    pub fn finish(&mut self) -> Vec<u8> {
        let hits = self.secrets.scan(&self.held, &mut self.key_block);
        let output = masked(&self.held, self.released..self.held.len(), &hits);
        self.held.clear();
        self.released = 0;
        output
    }

    fn release_part_of_line(&mut self) -> Vec<u8> {
        let hits = self.secrets.scan(&self.held, &mut self.key_block.clone());
        let cut = self.held.len() - LOOK_AHEAD;
        let cut = hits.iter().find(|hit| hit.range.contains(&cut)).map_or(cut, |hit| hit.range.end);
        let output = masked(&self.held, self.released..cut, &hits);
        self.held.drain(..cut - LOOK_BEHIND);
        self.released = LOOK_BEHIND;
        output
    }
}
