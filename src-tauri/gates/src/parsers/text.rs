//! Cutting output into pieces. Nothing here compiles a pattern, and all of it is linear in its input.

use std::borrow::Cow;

use anstream::adapter::strip_str;

const SUMMARY_LINES: usize = 4;
const SUMMARY_CHARS: usize = 300;

/// The output without a byte order mark, terminal escapes or carriage returns.
pub fn plain(output: &str) -> Cow<'_, str> {
    let output = output.trim_start_matches('\u{feff}');
    if !output.contains('\x1b') && !output.contains('\r') {
        return Cow::Borrowed(output);
    }
    let mut plain = String::with_capacity(output.len());
    // Line by line, so that an escape that never ends hides no more than its line.
    for line in output.lines().flat_map(|line| line.split('\r')) {
        plain.extend(strip_str(line));
        plain.push('\n');
    }
    Cow::Owned(plain)
}

/// Splits the digits off the start of `text`.
pub fn number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// Each line that `heading` accepts, with the text from there to the next such line.
pub fn sections<'a, H>(
    text: &'a str,
    heading: impl Fn(&'a str) -> Option<H>,
) -> impl Iterator<Item = (H, &'a str)> {
    let mut offset = 0;
    let mut headings = text
        .split_inclusive('\n')
        .filter_map(move |line| {
            let start = offset;
            offset += line.len();
            Some((heading(line.trim_end())?, start, offset))
        })
        .peekable();
    std::iter::from_fn(move || {
        let (title, _, body) = headings.next()?;
        let end = headings.peek().map_or(text.len(), |(_, start, _)| *start);
        Some((title, &text[body..end]))
    })
}

/// The first few lines that say something, as one short line.
pub fn summary<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let lines = lines.into_iter().map(str::trim).filter(|line| !line.is_empty());
    let mut joined = lines.take(SUMMARY_LINES).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = joined.char_indices().nth(SUMMARY_CHARS) {
        joined.replace_range(end.., "…");
    }
    joined
}

/// Whether a line opens as an exception does: `TypeError: …`, `AssertionError [ERR_ASSERTION]: …`.
pub fn is_exception(line: &str) -> bool {
    let name = line.trim_start().split([':', ' ']).next().unwrap_or_default();
    name.ends_with("Error") || name.ends_with("Exception")
}
