//! Sorts a plan's lines into kinds, keeping byte offsets so that a value can be rewritten in place.
//!
//! A Markdown parser is too strict here: it reads an indented label as code, and the line above a `---`
//! as a heading, and a fence left open swallows the rest of the file.

use std::ops::Range;

use super::field::{Field, MAX_NAME_CHARS, Name};

/// Stands in for each byte of a comment.
pub(super) const HIDDEN: char = '\0';
const EMPHASIS: [char; 3] = ['*', '_', '`'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// Holds a comment and nothing else.
    Comment,
    Text,
    Heading(usize),
    /// A thematic break, or the underline of a heading.
    Rule,
    Fence,
    Code,
}

#[derive(Debug)]
pub(super) struct Line {
    pub kind: Kind,
    /// The whole line, less its ending.
    pub span: Range<usize>,
    /// What the line says, less markers and the name of a field.
    pub value: Range<usize>,
    pub name: Option<Name>,
    /// The name is followed by a colon or the like, so a value can stand on this line.
    pub has_separator: bool,
    pub indent: usize,
    pub is_bullet: bool,
    pub in_front_matter: bool,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Blank | Kind::Comment)
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, HIDDEN | '\u{feff}' | '\u{200b}')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_start_matches(is_space).trim_end_matches(is_space)
}

/// The line ending that `text` uses first.
pub(super) fn ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// Adds `block`, written with LF, after a blank line and with the line ending of `text`.
pub(super) fn append(text: &str, block: &str) -> String {
    let ending = ending(text);
    let tail = &text[text.trim_end_matches(['\r', '\n']).len()..];
    let missing = if trim(text).is_empty() { 0 } else { 2 - tail.matches(ending).take(2).count() };
    [text, &ending.repeat(missing), &block.replace('\n', ending)].concat()
}

/// Where `part`, a slice of `whole`, lies in it.
fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The lines of `text`, and `text` with its comments hidden, byte for byte.
pub(super) fn scan(text: &str) -> (String, Vec<Line>) {
    let mut lines = split(text);
    let visible = hide_comments_and_mark_code(text, &mut lines);
    mark_front_matter(&visible, &mut lines);
    let mut context = Context::default();
    for at in 0..lines.len() {
        let next = lines.get(at + 1).filter(|next| next.kind == Kind::Text);
        let next = next.map_or("", |next| trim(&visible[next.span.clone()]));
        context.classify(&visible, &mut lines[at], next);
    }
    (visible, lines)
}

fn split(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let length = text.as_bytes()[start..].iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let end = length.map_or(text.len(), |length| start + length);
        let content = trim(&text[start..end]);
        lines.push(Line {
            kind: if content.is_empty() { Kind::Blank } else { Kind::Text },
            span: start..end,
            value: range_in(text, content),
            name: None,
            has_separator: false,
            indent: text[start..end]
                .trim_start_matches('\u{feff}')
                .chars()
                .take_while(|c| c.is_whitespace())
                .count(),
            is_bullet: false,
            in_front_matter: false,
        });
        start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines
}

fn fence_of(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    Some(&line[..line.len() - info.len()]).filter(|fence| fence.len() >= 3 && !info.contains(mark))
}

/// A fence or comment that never closes hides nothing. None is looked for after it, which keeps this linear.
fn hide_comments_and_mark_code(text: &str, lines: &mut [Line]) -> String {
    let mut visible = String::with_capacity(text.len());
    let (mut fences_close, mut comments_close) = (true, true);
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let span = line.span.clone();
        if let Some(fence) = fence_of(&text[line.value.clone()]).filter(|_| visible.len() <= span.start) {
            let closes = |line: &Line| {
                let content = &text[line.value.clone()];
                content.starts_with(fence) && fence_of(content) == Some(content)
            };
            let length = fences_close.then(|| lines[at + 1..].iter().position(closes)).flatten();
            fences_close = length.is_some();
            let last = length.map_or(at, |length| at + 1 + length);
            lines[at..=last].iter_mut().for_each(|line| line.kind = Kind::Code);
            (lines[at].kind, lines[last].kind) = (Kind::Fence, Kind::Fence);
            at = last + 1;
            continue;
        }
        let mut in_code = false;
        for offset in span.start.max(visible.len())..span.end {
            match text.as_bytes()[offset] {
                _ if offset < visible.len() => {}
                b'`' => in_code = !in_code,
                b'<' if !in_code && comments_close && text[offset..].starts_with("<!--") => {
                    let length = text[offset + 2..].find("-->").map(|length| length + "<!-->".len());
                    comments_close = length.is_some();
                    visible.push_str(&text[visible.len()..offset]);
                    visible.extend(std::iter::repeat_n(HIDDEN, length.unwrap_or(0)));
                }
                _ => {}
            }
        }
        at += 1;
    }
    visible.push_str(&text[visible.len()..]);
    visible
}

fn mark_front_matter(text: &str, lines: &mut [Line]) {
    let content = |line: &Line| trim(&text[line.span.clone()]);
    let [open, first, ..] = &*lines else { return };
    let is_key = content(first).starts_with(char::is_alphanumeric) && content(first).contains([':', '=']);
    if matches!(content(open), "---" | "+++")
        && is_key
        && let Some(length) = lines[1..].iter().position(|line| content(line) == content(open))
    {
        lines[..length + 2].iter_mut().for_each(|line| line.in_front_matter = true);
    }
}

/// What the lines above say about the next one.
#[derive(Default)]
struct Context {
    /// The line above is text, so this one continues a paragraph.
    in_paragraph: bool,
    /// The field that was just named and has no value yet.
    awaited: Option<Field>,
    under_field_heading: bool,
    underlines_headings: bool,
}

impl Context {
    fn classify(&mut self, text: &str, line: &mut Line, next: &str) {
        let content = trim(&text[line.span.clone()]);
        match line.kind {
            Kind::Blank if text[line.span.start..].starts_with(HIDDEN) => line.kind = Kind::Comment,
            Kind::Text if content.is_empty() => line.kind = Kind::Comment,
            Kind::Text if is_rule(content) => line.kind = Kind::Rule,
            Kind::Text => {
                self.classify_text(text, line, content, next);
                self.awaited = line.name.filter(|_| line.value.is_empty()).map(|name| name.field);
            }
            _ => {}
        }
        if let Kind::Heading(_) = line.kind {
            self.under_field_heading = line.name.is_some();
        }
        self.in_paragraph = line.kind == Kind::Text;
    }

    fn classify_text(&mut self, text: &str, line: &mut Line, content: &str, next: &str) {
        let (item, is_bullet) = strip_bullet(content);
        let mut content = item;
        if let Some((level, title)) = hashed_heading(item).filter(|_| !line.in_front_matter) {
            (line.kind, content) = (Kind::Heading(level), title);
        } else if let Some(level) = self.underlined_heading(item, is_bullet, next)
            && !line.in_front_matter
        {
            line.kind = Kind::Heading(level);
            self.underlines_headings = true;
        } else {
            line.is_bullet = is_bullet;
        }
        let labelled = label(content);
        line.has_separator = labelled.is_some();
        let named = labelled.or_else(|| {
            let name = Name::of(content)?;
            (line.kind != Kind::Text || self.stands_as_label(content, name, is_bullet))
                .then_some((name, &content[content.len()..]))
        });
        line.name = named.map(|(name, _)| name);
        line.value = range_in(text, unwrap(named.map_or(content, |(_, value)| value)));
    }

    /// People put `---` under a value to draw a line, so dashes make a heading only where one is likely.
    fn underlined_heading(&self, content: &str, is_bullet: bool, next: &str) -> Option<usize> {
        let underline = |mark| next.len() >= 2 && next.bytes().all(|byte| byte == mark);
        let level = [b'=', b'-'].into_iter().position(underline)? + 1;
        let is_labelled = label(content).is_some_and(|(_, value)| !value.is_empty());
        let is_likely = level == 1 || self.underlines_headings || self.awaited.is_none();
        let is_heading = Name::of(content).is_some() || (!is_bullet && !self.in_paragraph && is_likely);
        (is_heading && !is_labelled).then_some(level)
    }

    /// Whether a name alone on its line, with no colon, opens a field.
    fn stands_as_label(&self, content: &str, name: Name, is_bullet: bool) -> bool {
        let could_be_stage = name.is_alias || name.field == Field::Mvp;
        if could_be_stage && self.awaited.is_some_and(Field::is_stage) {
            return false;
        }
        let is_bold = content.starts_with("**") || content.starts_with("__");
        let is_unmistakable = !name.is_alias && content.contains([' ', '-']) && !is_bullet;
        is_unmistakable || (is_bold && !self.under_field_heading)
    }
}

fn is_rule(line: &str) -> bool {
    let only = |mark| line.chars().all(|c| c == mark || c == ' ');
    line.len() >= 2 && ['-', '=', '*', '_', '+'].into_iter().any(only)
}

/// Takes quote marks, a bullet or number, and a checkbox off the front.
fn strip_bullet(line: &str) -> (&str, bool) {
    let line = line.trim_start_matches(|c| c == '>' || is_space(c));
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_digits.len() < line.len() {
        after_digits.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+', '•', '–', '·'])
    };
    match rest.filter(|rest| rest.starts_with(is_space)).map(trim) {
        Some(item) => {
            let ticked = ["[ ] ", "[x] ", "[X] "].iter().find_map(|checkbox| item.strip_prefix(checkbox));
            (ticked.map_or(item, trim), true)
        }
        None => (line, false),
    }
}

fn hashed_heading(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches('#');
    let level = line.len() - rest.len();
    // `##Product` is a heading; `#1 priority` and `#tag` are not.
    let is_heading = match level {
        1 => rest.starts_with(is_space) || Name::of(rest).is_some() || label(rest).is_some(),
        level => (2..=6).contains(&level),
    };
    let unclosed = rest.trim_end_matches('#');
    is_heading.then(|| (level, trim(if unclosed.ends_with(' ') { unclosed } else { rest })))
}

/// Splits `Name: value`, or a table row, where the name is a field's.
fn label(line: &str) -> Option<(Name, &str)> {
    if let Some(row) = line.strip_prefix('|') {
        let (name, rest) = row.split_once('|')?;
        let (value, more) = rest.split_once('|').unwrap_or((rest, ""));
        let name = Name::of(trim(name)).filter(|name| !name.is_alias && more.is_empty())?;
        return Some((name, trim(value)));
    }
    let separators = line.char_indices().take(MAX_NAME_CHARS + 1).filter(|&(at, c)| match c {
        ':' | '：' | '=' | '—' => true,
        '-' | '–' => line[..at].ends_with(' '),
        _ => false,
    });
    let (name, text, mut value) = separators.take(2).find_map(|(at, separator)| {
        let name = Name::of(&line[..at]).filter(|name| !name.is_alias || matches!(separator, ':' | '：'))?;
        Some((name, &line[..at], &line[at + separator.len_utf8()..]))
    })?;
    // Emphasis that opened before the name closes after the colon, or after the value.
    let words = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let lead = text[..text.len() - words.len()].trim_end();
    let opener = &lead[lead.trim_end_matches(EMPHASIS).len()..];
    if !opener.is_empty() && !words.trim_end().ends_with(EMPHASIS) {
        value = value.strip_prefix(opener).or_else(|| value.strip_suffix(opener)).unwrap_or(value);
    }
    let content = trim(value);
    Some((name, if content.is_empty() { &value[..0] } else { content }))
}

/// Takes off emphasis or quotes that enclose the whole of `value`.
fn unwrap(mut value: &str) -> &str {
    while let Some(mark) = value.chars().next().filter(|c| EMPHASIS.contains(c) || matches!(c, '"' | '\'')) {
        let inner = value.trim_matches(mark);
        if !value.ends_with(mark) || inner.contains(mark) || trim(inner).is_empty() {
            break;
        }
        value = trim(inner);
    }
    value
}
