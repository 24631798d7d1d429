//! ESLint, as JSON and in its default layout.

use serde_json::Value;

use super::json::{first_with_findings, items, position};
use super::text::{number, sections};
use super::{Finding, Report, Run};

const ERROR: u8 = 2;

pub fn json(run: &Run) -> Report {
    first_with_findings(run.output, |files| items(files).flat_map(json_file).collect())
}

fn json_file(entry: &Value) -> Vec<Finding> {
    let Some(file) = entry["filePath"].as_str() else { return Vec::new() };
    let mut problems: Vec<_> = items(&entry["messages"]).collect();
    problems.sort_by_key(|problem| problem["severity"] != ERROR);
    let read = |problem: &Value| {
        let finding = finding(file, problem["message"].as_str()?, problem["ruleId"].as_str());
        Some(Finding { line: position(&problem["line"]), column: position(&problem["column"]), ..finding })
    };
    problems.into_iter().filter_map(read).collect()
}

pub fn stylish(run: &Run) -> Report {
    let files = sections(run.output, |line| line.starts_with(|c: char| c != ' ').then_some(line));
    let rows = files.flat_map(|(file, rows)| rows.lines().filter_map(move |row| stylish_row(file, row)));
    let mut problems: Vec<_> = rows.collect();
    problems.sort_by_key(|(is_error, _)| !is_error);
    problems.into_iter().map(|(_, finding)| finding).collect()
}

/// `  2:1  error  Unexpected 'debugger' statement  no-debugger`
fn stylish_row(file: &str, row: &str) -> Option<(bool, Finding)> {
    let (line, rest) = number(row.trim())?;
    let (column, rest) = number(rest.strip_prefix(':')?)?;
    let (severity, rest) = rest.trim_start().split_once(' ')?;
    matches!(severity, "error" | "warning").then_some(())?;
    let finding = match rest.trim_start().rsplit_once("  ") {
        Some((message, rule)) => finding(file, message.trim_end(), Some(rule)),
        None => finding(file, rest.trim_start(), None),
    };
    Some((severity == "error", Finding { line: Some(line), column: Some(column), ..finding }))
}

fn finding(file: &str, message: &str, rule: Option<&str>) -> Finding {
    let message = match rule {
        None | Some("") => message.to_owned(),
        Some(rule) => format!("{message} ({rule})"),
    };
    Finding { file: Some(file.to_owned()), ..Finding::new(message).coded(rule) }
}
