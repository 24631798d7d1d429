//! Output of a tool that no parser knows.

use super::place::Place;
use super::text::{is_exception, summary};
use super::{Finding, Report, Run, javascript, python};

/// How wrappers and runtimes say that something else failed.
const NOISE: [&str; 14] = [
    "make: ",
    "make[",
    "npm error",
    "npm ERR!",
    "npm notice",
    "ELIFECYCLE",
    "error Command failed",
    "error: script \"",
    "info Visit ",
    "Node.js v",
    "exit status ",
    "note: ",
    "at ",
    "> ",
];

/// Lines of the form `file:line[:column]: message`, with warnings last and without notes.
pub fn read(run: &Run) -> Report {
    let mut report: Report = run.output.lines().filter_map(|line| located(run, line)).collect();
    report.findings.sort_by_key(|finding| finding.message.starts_with("warning"));
    report
}

fn located(run: &Run, line: &str) -> Option<Finding> {
    let (place, rest) = Place::leading(line.trim_start())?;
    // Stack frames are indented too, but have no colon after the place.
    let indented = line.starts_with([' ', '\t']);
    let message = rest.strip_prefix(':').or(rest.strip_prefix(' ').filter(|_| !indented))?.trim();
    // Clock times, addresses and sentences also have numbers after colons.
    let (_, extension) = place.file.rsplit_once('.')?;
    let is_file = extension.starts_with(char::is_alphabetic)
        && extension.chars().all(char::is_alphanumeric)
        && !place.file.contains("://")
        && (!place.file.contains([' ', '\t', '"', '[', '=']) || run.folder.path.join(place.file).is_file());
    (is_file && !message.is_empty() && !message.starts_with("note:"))
        .then(|| Finding::new(summary([message.trim_start_matches("error: ")])).at(Some(place)))
}

/// A crash with its place, else the last line that speaks of an error, else the last that says anything.
pub fn likely_cause(run: &Run) -> Option<Finding> {
    let traceback = python::traceback(run, run.output).filter(|(message, _)| !message.is_empty());
    let crash = traceback.map(|(message, place)| Finding::new(message).at(place));
    crash.or_else(|| javascript::crash(run)).or_else(|| {
        let lines =
            || run.output.lines().rev().map(str::trim).filter(|line| line.contains(char::is_alphanumeric));
        let own_words = || lines().filter(|line| !NOISE.iter().any(|noise| line.starts_with(noise)));
        let is_error = |line: &&str| {
            is_exception(line) || ["error", "ERROR", "fatal"].iter().any(|s| line.starts_with(s))
        };
        let line = own_words().take(20).find(is_error).or_else(|| own_words().next());
        // With nothing but a wrapper's words, its first line is the one that names the trouble.
        let line = line.or_else(|| lines().rfind(|line| !line.starts_with("> ")))?;
        Some(Finding::new(summary([line])))
    })
}
