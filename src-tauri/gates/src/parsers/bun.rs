//! `bun test`, and the fast-check failures that it may print.

use super::place::Place;
use super::{Finding, Report, Run, TestCounts};

/// How far above a `(fail)` line its stack is looked for.
const LINES_ABOVE: usize = 12;

pub fn read(run: &Run) -> Report {
    let mut findings = Vec::new();
    let mut nearest = None;
    for (index, line) in run.output.lines().enumerate() {
        if let Some(name) = failed_test(line.trim()) {
            let mut finding = Finding::failed_test(name, "");
            if let Some((_, Place { file, line, .. })) = nearest.filter(|(at, _)| index - at <= LINES_ABOVE) {
                (finding.file, finding.line) = (Some(file.to_owned()), Some(line));
            }
            findings.push(finding);
        }
        nearest = frame(line).map(|place| (index, place)).or(nearest);
    }
    findings.extend(fast_check(run.output));
    Report { findings, tests: counts(run.output) }
}

fn failed_test(line: &str) -> Option<&str> {
    let name = line.strip_prefix("(fail)")?.strip_prefix(char::is_whitespace)?.trim_start();
    let untimed = name.strip_suffix("s]").and_then(|name| {
        let (name, time) = name.strip_suffix('m').unwrap_or(name).rsplit_once('[')?;
        let is_time = !time.is_empty() && time.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        name.strip_suffix(char::is_whitespace).filter(|_| is_time)
    });
    Some(untimed.map_or(name, str::trim_end))
}

fn frame(line: &str) -> Option<Place<'_>> {
    line.split('(').skip(1).find_map(|rest| {
        let place = Place::whole(rest.split_once(')')?.0)?;
        let (_, extension) = place.file.rsplit_once('.')?;
        let extension = extension.strip_prefix(['c', 'm']).unwrap_or(extension);
        (place.column.is_some() && matches!(extension, "js" | "jsx" | "ts" | "tsx")).then_some(place)
    })
}

fn counts(output: &str) -> Option<TestCounts> {
    if !output.lines().any(|line| line.starts_with("Ran ") && line.contains(" across ")) {
        let none_found = output.contains("bun test v") && output.contains("No tests found!");
        return none_found.then(TestCounts::default);
    }
    TestCounts::sum(output.lines().filter_map(|line| {
        let (count, label) = line.trim().split_once(' ')?;
        matches!(label, "pass" | "fail" | "skip" | "todo").then_some(())?;
        TestCounts::labelled(count.parse().ok()?, label)
    }))
}

pub fn fast_check(output: &str) -> Option<Finding> {
    const LABEL: &str = "Counterexample:";
    let example = output
        .match_indices(LABEL)
        .find(|(start, _)| *start == 0 || output[..*start].ends_with('\n'))
        .map(|(start, _)| output[start + LABEL.len()..].trim_start().lines().next().unwrap_or_default());
    let replay = output.match_indices('{').find_map(|(brace, _)| replay(&output[brace + 1..]));
    if example.is_none() && replay.is_none() {
        return None;
    }
    let example = example.filter(|text| !text.is_empty()).map(|text| format!("counterexample {text}"));
    let parts: Vec<_> = example.into_iter().chain(replay).collect();
    Some(Finding::new(format!("fast-check: {}", parts.join(", "))))
}

fn replay(text: &str) -> Option<String> {
    let value = text.trim_start().strip_prefix("seed:")?.trim_start();
    let digits = value.strip_prefix('-').unwrap_or(value);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let seed = &value[..value.len() - rest.len()];
    let quoted = rest.strip_prefix(',')?.trim_start().strip_prefix("path:")?.trim_start();
    let (path, _) = quoted.strip_prefix('"')?.split_once('"')?;
    (rest.len() < digits.len() && !path.is_empty())
        .then(|| format!("replay with {{ seed: {seed}, path: \"{path}\" }}"))
}
