//! Biome's default reporter.

use super::place::Place;
use super::text::{number, sections};
use super::{Finding, Report, Run};

pub fn read(run: &Run) -> Report {
    let blocks = sections(run.output, |line| Some(line.strip_suffix('━')?.trim_end_matches('━').trim()));
    let mut problems: Vec<_> = blocks.filter_map(|(heading, body)| problem(heading, body)).collect();
    problems.sort_by_key(|(is_error, _)| !is_error);
    problems.into_iter().map(|(_, finding)| finding).collect()
}

fn problem(heading: &str, body: &str) -> Option<(bool, Finding)> {
    // The closing block, which only says that there were errors, names no file.
    let (place, rule) = heading.trim_end_matches("FIXABLE").trim_end().rsplit_once(' ')?;
    let (sign, message) = body.trim_start().lines().next()?.split_once(' ')?;
    let is_error = matches!(sign, "×" | "✖");
    (is_error || matches!(sign, "!" | "⚠" | "i" | "ℹ")).then_some(())?;
    let message = if rule == "format" { "not formatted" } else { message };
    let finding = Finding::new(message).coded(Some(rule));
    let finding = match Place::whole(place) {
        Some(place) => finding.at(Some(place)),
        None => {
            let changed = body.lines().find(|row| row.contains("│ - ") || row.contains("│ + "));
            let line = changed.and_then(|row| Some(number(row.trim_start())?.0));
            Finding { file: Some(place.to_owned()), line, ..finding }
        }
    };
    Some((is_error, finding))
}
