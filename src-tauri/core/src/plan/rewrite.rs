//! Writes Current Stage into a plan, and takes it out of the content digest.

use super::field::Field;
use super::lines::{self, Kind};
use super::outline::{Outline, Section};

/// `text` with `stage_title` as its Current Stage. Only the old value is replaced, together with a remark
/// on its line, which was about the old stage. An absent field is added at the end.
pub fn with_stage(text: &str, stage_title: &str) -> String {
    let outline = Outline::of(text);
    let sections = || outline.sections(Field::CurrentStage);
    let filled = sections().find_map(|section| outline.first_value(section));
    let placeholder = || outline.values(sections().next()?).next();
    if let Some(at) = filled.or_else(placeholder) {
        let value = &outline.lines[at].value;
        return [&text[..value.start], stage_title, &text[value.end..]].concat();
    }
    match sections().next() {
        Some(section) => fill(text, &outline, section, stage_title),
        None if outline.is_short_form() => lines::append(text, &format!("Current Stage: {stage_title}\n")),
        None => lines::append(text, &format!("## Current Stage\n\n{stage_title}\n")),
    }
}

/// The plan as the content digest sees it: the same whatever its Current Stage, and different after any
/// other change. Bytes that are not text are returned as they are.
pub fn without_stage(bytes: &[u8]) -> Vec<u8> {
    // Writing one fixed value, where cutting the field out might seem simpler, also makes a plan that lacks
    // the field equal to the same plan once it has been added.
    str::from_utf8(bytes).map_or_else(|_| bytes.to_vec(), |text| with_stage(text, "\0").into_bytes())
}

/// Gives a value to a field that has only its name.
fn fill(text: &str, outline: &Outline, section: &Section, stage_title: &str) -> String {
    let mut at = section.lines.start;
    let line = &outline.lines[at];
    if line.kind == Kind::Text && line.has_separator {
        let (before, after) = text.split_at(line.value.start);
        return [before, " ", stage_title, after].concat();
    }
    let kind_below = |at: usize| outline.lines.get(at + 1).map_or(Kind::Blank, |line| line.kind);
    if line.kind != Kind::Text && kind_below(at) == Kind::Rule {
        at += 1;
    }
    // The end of the line itself may lie inside a comment.
    let span = &outline.lines[at].span;
    let end = span.start + outline.visible[span.clone()].trim_end_matches(lines::HIDDEN).len();
    let ending = lines::ending(text);
    let gap = if kind_below(at) == Kind::Blank { "" } else { ending };
    [&text[..end], ending, ending, stage_title, gap, &text[end..]].concat()
}
