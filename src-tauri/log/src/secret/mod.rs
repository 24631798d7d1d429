//! Keeps secrets out of the log, which is permanent and gets pushed.
//!
//! Every write passes through here, so the matchers are written out and nothing is compiled at run time.

mod context;
mod key_block;
mod name;
mod stream;
#[cfg(test)]
mod tests;
mod value;
mod vendor;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use memchr::memmem::Finder;

use key_block::KeyBlock;
pub use stream::Masker;

/// What stands in for a secret.
pub const MASK: &str = "[masked]";

/// A secret was found. This never holds its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// What kind it is, as a phrase for a message, such as "a GitHub token".
    pub rule: &'static str,
}

struct Hit {
    range: Range<usize>,
    rule: &'static str,
}

/// Finds secrets by their shape, by the words before them, and by the values in an environment.
#[derive(Clone, Default)]
pub struct Secrets {
    known: Vec<Finder<'static>>,
}

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Secrets").finish_non_exhaustive()
    }
}

impl Secrets {
    /// Remembers the values of secret-looking variables, and the passwords in any variable's URL.
    pub fn new(environment: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Secrets {
        let mut known = Vec::new();
        for (name, value) in environment {
            let value = value.as_ref();
            let passwords =
                value.match_indices("://").filter_map(|(at, _)| context::url(value.as_bytes(), at));
            // Output is masked line by line, so a value of several lines is remembered so too.
            let lines = name::of_variable(name.as_ref()).then(|| value.split(['\r', '\n']).map(str::trim));
            let parts = lines.into_iter().flatten().chain(passwords.map(|hit| &value[hit.range]));
            known.extend(
                parts.filter(|part| value::is_distinctive(part)).map(|part| Finder::new(part).into_owned()),
            );
        }
        Secrets { known }
    }

    /// The first secret in `text`.
    pub fn find(&self, text: &str) -> Option<Found> {
        self.scan(text.as_bytes(), &mut KeyBlock::default()).first().map(|hit| Found { rule: hit.rule })
    }

    /// `text` with [`MASK`] in place of each secret.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let hits = self.scan(text.as_bytes(), &mut KeyBlock::default());
        if hits.is_empty() { text.into() } else { masked_text(text, 0..text.len(), &hits).into() }
    }

    /// A command with its secrets masked, also where a flag and its value are separate arguments.
    pub fn mask_argv(&self, argv: &[String]) -> Vec<String> {
        let line = argv.join(" ");
        let hits = self.scan(line.as_bytes(), &mut KeyBlock::default());
        let mut start = 0;
        let mask = |(at, argument): (usize, &String)| {
            let range = start..start + argument.len();
            start = range.end + 1;
            if at > 0 && context::is_flag_value(&argv[at - 1], argument) {
                return MASK.to_owned();
            }
            masked_text(&line, range, &hits)
        };
        argv.iter().enumerate().map(mask).collect()
    }

    /// A masker for one stream of output.
    pub fn stream(&self) -> Masker {
        Masker::new(self.clone())
    }

    /// Every secret in `text`, in order and without overlaps. No rule but `key_block` looks across lines.
    fn scan(&self, text: &[u8], key_block: &mut KeyBlock) -> Vec<Hit> {
        let mut hits = Vec::new();
        let mut start = 0;
        for line in text.split_inclusive(is_line_end) {
            let content = line.trim_ascii_end();
            let first = hits.len();
            key_block.scan(content, &mut hits);
            scan_line(content, &mut hits);
            for hit in &mut hits[first..] {
                hit.range = start + hit.range.start..start + hit.range.end;
            }
            start += line.len();
        }
        for finder in &self.known {
            let hit =
                |at| Hit { range: at..at + finder.needle().len(), rule: "the value of a secret variable" };
            hits.extend(finder.find_iter(text).map(hit));
        }
        hits.sort_by_key(|hit| hit.range.start);
        hits.dedup_by(|next, kept| {
            let overlaps = next.range.start <= kept.range.end;
            if overlaps {
                kept.range.end = kept.range.end.max(next.range.end);
            }
            overlaps
        });
        hits
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn scan_line(line: &[u8], hits: &mut Vec<Hit>) {
    // Each family skips what it has matched, which keeps the scan linear.
    let (mut shape_end, mut context_end) = (0, 0);
    for (at, byte) in line.iter().enumerate() {
        let starts_word = byte.is_ascii_alphanumeric() && starts_word(&line[..at]);
        if starts_word
            && at >= shape_end
            && let Some(hit) = vendor::token(line, at)
        {
            shape_end = hit.range.end;
            hits.push(hit);
        }
        if at >= context_end
            && let Some(hit) = context::secret_after(line, at, starts_word)
        {
            context_end = hit.range.end;
            hits.push(hit);
        }
    }
}

/// Whether a word can begin after `before`: escapes and colour codes end in a letter or digit too.
fn starts_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'2' | b'3', _] => true,
        [.., b'0'..=b'9' | b'[', b'm'] => before.iter().rev().take(24).any(|&byte| byte == 0x1b),
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

/// The part `range` of `text`, masked.
fn masked(text: &[u8], range: Range<usize>, hits: &[Hit]) -> Vec<u8> {
    let mut output = Vec::with_capacity(range.len());
    let mut at = range.start;
    let first = hits.partition_point(|hit| hit.range.end <= range.start);
    for hit in hits[first..].iter().take_while(|hit| hit.range.start < range.end) {
        output.extend_from_slice(&text[at..hit.range.start.max(at)]);
        output.extend_from_slice(MASK.as_bytes());
        at = hit.range.end.min(range.end);
    }
    output.extend_from_slice(&text[at..range.end]);
    output
}

fn masked_text(text: &str, range: Range<usize>, hits: &[Hit]) -> String {
    String::from_utf8_lossy(&masked(text.as_bytes(), range, hits)).into_owned()
}
