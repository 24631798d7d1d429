//! The TypeScript compiler, plain and `--pretty`.

use super::place::Place;
use super::text::number;
use super::{Finding, Report, Run};

pub fn read(run: &Run) -> Report {
    run.output.lines().map(str::trim).filter_map(|line| plain(line).or_else(|| pretty(line))).collect()
}

/// `a.ts(3,9): error TS2304: …`, or the same without a place.
fn plain(line: &str) -> Option<Finding> {
    let placed = line.match_indices("): error TS").find_map(|(end, _)| {
        let start = line[..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == ',');
        let file = start.strip_suffix('(').filter(|file| !file.is_empty())?;
        let (row, column) = line[start.len()..end].split_once(',')?;
        let (row, column) = (row.parse().ok()?, column.parse().ok()?);
        let error = error(&line[end + "): ".len()..])?;
        Some(Finding { file: Some(file.to_owned()), line: Some(row), column: Some(column), ..error })
    });
    placed.or_else(|| error(line))
}

/// `a.ts:3:9 - error TS2304: …`
fn pretty(line: &str) -> Option<Finding> {
    let (place, rest) = Place::leading(line)?;
    Some(error(rest.strip_prefix(" - ")?)?.at(Some(place)))
}

fn error(text: &str) -> Option<Finding> {
    let coded = text.strip_prefix("error ")?;
    let (_, rest) = number(coded.strip_prefix("TS")?)?;
    Some(Finding::new(rest.strip_prefix(": ")?).coded(Some(&coded[..coded.len() - rest.len()])))
}
