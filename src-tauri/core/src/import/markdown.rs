//! Just enough Markdown for the other tools' files: headings, lists, tables and front matter.

use yaml_rust2::parser::{Event, Parser};

pub(super) struct Part {
    /// 0 for what precedes the first heading.
    pub level: usize,
    pub heading: String,
    /// Without comments.
    pub body: String,
    /// Without code blocks too.
    pub prose: Vec<String>,
}

impl Part {
    pub fn is(&self, heading: &str) -> bool {
        self.heading.eq_ignore_ascii_case(heading)
    }

    /// Each list item, with the lines that continue it.
    pub fn items(&self) -> Vec<String> {
        let (mut items, mut open) = (Vec::<String>::new(), false);
        for line in &self.prose {
            match (item(line), items.last_mut()) {
                (Some(text), _) => items.push(text.into()),
                (None, Some(last)) if open && line.starts_with([' ', '\t']) => {
                    *last += &format!(" {}", line.trim())
                }
                _ => {
                    open = false;
                    continue;
                }
            }
            open = true;
        }
        items
    }

    /// The cells of its table, below the header.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let rows = self.prose.iter().filter_map(|line| line.trim().strip_prefix('|')).skip(2);
        rows.map(|row| row.split('|').map(|cell| cell.trim().to_owned()).collect()).collect()
    }
}

pub(super) fn parts(text: &str) -> Vec<Part> {
    let new = |level, heading: &str| Part {
        level,
        heading: heading.into(),
        body: String::new(),
        prose: Vec::new(),
    };
    let (mut parts, mut part) = (Vec::new(), new(0, ""));
    let (mut fence, mut in_comment) = (None, false);
    for line in text.lines() {
        let mark = ["```", "~~~"].into_iter().find(|mark| !in_comment && line.trim_start().starts_with(mark));
        if fence.is_some() || mark.is_some() {
            fence = if fence.is_none() { mark } else { fence.filter(|_| fence != mark) };
            part.body.extend([line, "\n"]);
            continue;
        }
        let line = without_comments(line, &mut in_comment);
        let level = line.bytes().take_while(|byte| *byte == b'#').count();
        if level > 0 && line[level..].starts_with(char::is_whitespace) {
            parts.push(std::mem::replace(&mut part, new(level, line[level..].trim().trim_end_matches(':'))));
        } else {
            part.body.extend([&line, "\n"]);
            part.prose.push(line);
        }
    }
    parts.push(part);
    parts.iter_mut().for_each(|part| part.body = part.body.trim().into());
    parts
}

/// A comment goes on to later lines only if it began its own, so that a mention of `<!--` hides nothing.
fn without_comments(mut line: &str, in_comment: &mut bool) -> String {
    let mut kept = String::new();
    loop {
        if *in_comment {
            let Some((_, rest)) = line.split_once("-->") else { return kept };
            (line, *in_comment) = (rest, false);
        }
        match line.split_once("<!--") {
            Some((before, rest)) if before.trim().is_empty() || rest.contains("-->") => {
                kept += before;
                (line, *in_comment) = (rest, true);
            }
            _ => return kept + line,
        }
    }
}

fn item(line: &str) -> Option<&str> {
    let line = line.trim();
    let numbered = line.trim_start_matches(|it: char| it.is_ascii_digit());
    let rest = if numbered.len() < line.len() {
        numbered.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+'])
    };
    rest?.strip_prefix(char::is_whitespace).map(str::trim)
}

/// Whether a list item's box is ticked, and its text.
pub(super) fn checkbox(item: &str) -> Option<(bool, &str)> {
    let (mark, text) = item.strip_prefix('[')?.split_once(']')?;
    (mark.trim().chars().count() <= 1 && !text.starts_with('('))
        .then(|| (mark.trim().eq_ignore_ascii_case("x"), text.trim()))
}

/// The value of the first line that reads `Label: value`.
pub(super) fn labelled<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let pairs = text.lines().filter_map(|line| item(line).unwrap_or(line).split_once(':'));
    pairs.into_iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(label)).map(|(_, value)| value.trim())
}

/// YAML that is read one key at a time, so that one invalid value spoils no other.
pub(super) struct Yaml<'a>(pub &'a str);

impl<'a> Yaml<'a> {
    /// A file's front matter, and the rest of it.
    pub fn front_matter(text: &'a str) -> (Self, &'a str) {
        let split = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
        split.map_or((Self(""), text), |(front, body)| (Self(front), body))
    }

    /// The scalars under a top-level key, as they were written: `2.10` stays `2.10`.
    pub fn all(&self, key: &str) -> Vec<String> {
        let mut lines = self.0.lines();
        let Some(first) = lines.find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))
        else {
            return Vec::new();
        };
        let below = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-']));
        let value = Vec::from_iter([first].into_iter().chain(below)).join("\n");
        let block = format!("key:{value}");
        let (mut parser, mut scalars) = (Parser::new_from_str(&block), Vec::new());
        loop {
            match parser.next_token() {
                Ok((Event::StreamEnd, _)) => break,
                Ok((Event::Scalar(scalar, ..), _)) => scalars.push(scalar.trim().to_owned()),
                Ok(_) => {}
                Err(_) => {
                    let lines = value.lines().map(|line| item(line).unwrap_or(line.trim()).to_owned());
                    scalars = [key.into()].into_iter().chain(lines).collect();
                    break;
                }
            }
        }
        scalars.into_iter().skip(1).filter(|it| !matches!(it.as_str(), "" | "~" | "null")).collect()
    }

    pub fn one(&self, key: &str) -> Option<String> {
        self.all(key).into_iter().next()
    }
}

/// Text that is nothing but a list gives its items, and any other stays whole.
pub(super) fn criteria(text: &str) -> Vec<String> {
    let is_list = text.lines().all(|line| line.is_empty() || item(line).is_some() || line.starts_with(' '));
    let items = Vec::from_iter(parts(text).iter().flat_map(Part::items));
    if !is_list || items.is_empty() {
        return Vec::from_iter((!text.is_empty()).then(|| text.into()));
    }
    items.iter().map(|item| checkbox(item).map_or(item.as_str(), |(_, text)| text).into()).collect()
}
