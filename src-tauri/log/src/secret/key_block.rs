//! Private keys in PEM, OpenSSH, PGP and PuTTY form. A header alone is only prose about a key.

use memchr::memmem;

use super::Hit;
use super::value::{is_base64, probe, run};

const RULE: &str = "a private key";
const MIN_BODY: usize = 16;
const HEADER_FIELDS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];

/// Where the previous line left off.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) enum KeyBlock {
    #[default]
    Outside,
    AfterHeader,
    InBody,
}

impl KeyBlock {
    pub fn scan(&mut self, line: &[u8], hits: &mut Vec<Hit>) {
        if *self != KeyBlock::Outside && !line.is_empty() {
            self.scan_body(line, hits);
        }
        if line.starts_with(b"Private-Lines: ") {
            *self = KeyBlock::AfterHeader;
        }
        let mut at = 0;
        while let Some(start) = header_end(line, at) {
            // In JSON or a variable the whole key is on one line.
            let is_inline = |byte: u8| is_base64(byte) || b"\\ :,-".contains(&byte);
            let rest = &line[start..];
            let body = run(&rest[..memmem::find(rest, b"-----").unwrap_or(rest.len())], is_inline);
            at = start + body.len();
            if body.split(|&byte| !is_base64(byte)).any(is_body) {
                hits.push(Hit { range: start..at, rule: RULE });
            }
            *self =
                if line[at..].starts_with(b"-----END") { KeyBlock::Outside } else { KeyBlock::AfterHeader };
        }
    }

    /// A body line may be quoted, indented, or follow a log's prefix.
    fn scan_body(&mut self, line: &[u8], hits: &mut Vec<Hit>) {
        let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
        if *self == KeyBlock::AfterHeader && HEADER_FIELDS.into_iter().any(has) {
            return;
        }
        let content = &line[..memmem::find(line, b"-----END").unwrap_or(line.len())];
        let end = content.iter().rposition(|byte| !b"\"'`,;+\\ ".contains(byte)).map_or(0, |at| at + 1);
        let end = if content[..end].ends_with(b"\\n") { end - 2 } else { end };
        let end = end + run(&content[end..], is_base64).len();
        let start = content[..end].iter().rposition(|&byte| !is_base64(byte)).map_or(0, |at| at + 1);
        let word = &content[start..end];
        let is_last = *self == KeyBlock::InBody && !word.is_empty() && word.len().is_multiple_of(4);
        if is_body(word) || is_last {
            hits.push(Hit { range: start..end, rule: RULE });
        }
        *self =
            if is_body(word) && content.len() == line.len() { KeyBlock::InBody } else { KeyBlock::Outside };
    }
}

fn is_body(word: &[u8]) -> bool {
    word.len() >= MIN_BODY && word[1..].iter().any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// Where the first private key header from `from` on ends.
fn header_end(line: &[u8], from: usize) -> Option<usize> {
    let mut dashes = memchr::memchr_iter(b'-', &line[from..]).map(|at| from + at + 1);
    dashes.find_map(|at| {
        let label = run(probe(line[at..].strip_prefix(b"BEGIN ")?), |byte| !matches!(byte, b'-' | b'\\'));
        let end = at + "BEGIN ".len() + label.len();
        memmem::find(label, b"PRIVATE KEY").map(|_| end + run(&line[end..], |byte| byte == b'-').len())
    })
}
