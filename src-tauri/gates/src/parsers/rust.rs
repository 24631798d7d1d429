//! rustc, clippy and rustfmt through cargo, the built-in test harness, and nextest.

use std::collections::{HashMap, HashSet};

use super::place::Place;
use super::text::{number, sections, summary};
use super::{Finding, Report, Run, TestCounts, json};

/// Errors that only say that something before them failed.
const CLOSING_WORDS: [&str; 6] = [
    "could not compile",
    "aborting due to",
    "test failed",
    "test run failed",
    "doctest failed",
    "build failed",
];

pub fn cargo(run: &Run) -> Report {
    let output = json::unwrapped(run.output, "{\"reason\":", "/message/rendered");
    let (mut errors, mut warnings, mut failed) = (Vec::new(), Vec::new(), false);
    for (Heading { is_error, code, message, place }, body) in sections(&output, heading) {
        failed |= is_error;
        // A later arrow belongs to a note.
        let mut opening = body.lines().take_while(|line| line.starts_with(' '));
        let place = place.or_else(|| opening.find_map(arrow));
        let closing = CLOSING_WORDS.iter().any(|words| message.starts_with(words))
            || number(message).is_some_and(|(_, rest)| rest.starts_with(" target"));
        if place.is_none() && (closing || !is_error) {
            continue;
        }
        let lint = body.lines().find_map(|line| line.split_once("/rust-clippy/")?.1.split_once('#'));
        let lint = lint.map(|(_, name)| format!("clippy::{name}"));
        let finding = Finding::new(message).at(place).coded(code.or(lint.as_deref()));
        if is_error { errors.push(finding) } else { warnings.push(finding) }
    }
    // Warnings are not why a run failed, so they must not stand in for an error that was not found.
    if failed && errors.is_empty() {
        warnings.clear();
    }
    errors.into_iter().chain(output.lines().filter_map(unformatted)).chain(warnings).collect()
}

struct Heading<'a> {
    is_error: bool,
    code: Option<&'a str>,
    message: &'a str,
    place: Option<Place<'a>>,
}

/// `error[E0308]: mismatched types`, after a place in the short format.
fn heading(line: &str) -> Option<Heading<'_>> {
    let short =
        Place::leading(line).filter(|(place, _)| place.file.ends_with(".rs") && !place.file.contains(' '));
    let (place, line) = match short {
        Some((place, rest)) => (Some(place), rest.strip_prefix(": ")?),
        None => (None, line),
    };
    let (label, message) = line.split_once(": ")?;
    let (level, code) = match label.strip_suffix(']').and_then(|label| label.split_once('[')) {
        Some((level, code)) => (level, Some(code)),
        None => (label, None),
    };
    matches!(level, "error" | "warning").then_some(Heading {
        is_error: level == "error",
        code,
        message,
        place,
    })
}

/// ` --> src/lib.rs:7:5`, which ruff has borrowed.
pub fn arrow(line: &str) -> Option<Place<'_>> {
    Place::whole(line.trim().strip_prefix("--> ")?)
}

fn unformatted(line: &str) -> Option<Finding> {
    let place = Place::whole(line.strip_prefix("Diff in ")?.strip_suffix(':')?)?;
    Some(Finding::new("not formatted").at(Some(place)).coded(Some("rustfmt")))
}

pub fn cargo_test(run: &Run) -> Report {
    let captured = |line| str::strip_prefix(line, "---- ")?.strip_suffix(" stdout ----");
    let mut captured: HashMap<_, _> = sections(run.output, captured).collect();
    // With `--nocapture`, a panic is tied to its test only by the name of the thread.
    let mut panics: HashMap<_, _> =
        sections(run.output, panic).map(|((thread, place), rest)| (thread, (place, rest))).collect();
    let lists = sections(run.output, |line| (line == "failures:").then_some(()));
    let names = lists.flat_map(|(_, list)| list.lines().map_while(|line| line.strip_prefix("    ")));
    let findings = names.map(|name| match (captured.remove(name), panics.remove(name)) {
        (Some(body), _) => failure(name, body),
        (None, Some((place, rest))) => Finding::failed_test(name, &reason(rest)).at(place),
        (None, None) => Finding::failed_test(name, ""),
    });
    Report { findings: findings.collect(), tests: harness_counts(run.output) }
}

fn harness_counts(output: &str) -> Option<TestCounts> {
    let result = |line: &str| TestCounts::listed(line.strip_prefix("test result: ")?.split_once(". ")?.1);
    let suites: Vec<_> = output.lines().filter_map(result).collect();
    let started = output.lines().map(str::trim_start).filter(|line| {
        line.starts_with("Doc-tests ")
            || line.starts_with("Running ") && line.ends_with(')') && line.contains("deps")
    });
    // A test program with its own harness reports nothing that can be counted, yet it ran.
    let all_reported = started.count() <= suites.len();
    TestCounts::sum(suites).filter(|counts| counts.ran > 0 || all_reported)
}

pub fn nextest(run: &Run) -> Report {
    let mut seen = HashSet::new();
    let findings = sections(run.output, status)
        .filter(|((failed, test), _)| *failed && seen.insert(*test))
        .map(|((_, test), body)| failure(test.rsplit(' ').next().unwrap_or(test), body));
    let totals = run.output.lines().filter_map(|line| {
        TestCounts::listed(line.trim_start().strip_prefix("Summary [")?.split_once(" run: ")?.1)
    });
    Report { findings: findings.collect(), tests: TestCounts::sum(totals) }
}

/// `FAIL [   0.125s] (3/3) cart tests::sums` gives `(true, "cart tests::sums")`.
fn status(line: &str) -> Option<(bool, &str)> {
    let (status, rest) = line.trim_start().split_once(" [")?;
    let (_, test) = rest.split_once("s] ")?;
    let test = test.split_once(") ").map_or(test, |(_, test)| test);
    let failed =
        ["FAIL", "TIMEOUT", "ABORT"].iter().any(|word| status.ends_with(word)) || status.starts_with("SIG");
    (!status.contains(char::is_lowercase)).then_some((failed, test))
}

fn failure(name: &str, body: &str) -> Finding {
    // A doc test panics at a line of the program made from it, so its name is the better guide.
    let example = name.split_once(" - ").and_then(|(file, rest)| {
        Some(Place { file, line: number(rest.rsplit_once("(line ")?.1)?.0, column: None })
    });
    match sections(body, panic).last() {
        Some(((_, place), rest)) => Finding::failed_test(name, &reason(rest)).at(example.or(place)),
        None => {
            let says_why =
                |line: &&str| ["Error: ", "error", "note: test "].iter().any(|s| line.starts_with(s));
            Finding::failed_test(name, &summary(body.lines().map(str::trim).find(says_why))).at(example)
        }
    }
}

/// `thread 'tests::sums' (21) panicked at src/lib.rs:13:9:`
fn panic(line: &str) -> Option<(&str, Option<Place<'_>>)> {
    let (thread, rest) = line.trim_start().strip_prefix("thread '")?.split_once('\'')?;
    Some((thread, Place::whole(rest.split_once(" panicked at ")?.1.trim_end_matches(':'))))
}

fn reason(after_panic: &str) -> String {
    let ends = |line: &str| line.is_empty() || line.starts_with("note: ") || line == "stack backtrace:";
    summary(after_panic.lines().map(str::trim).take_while(|line| !ends(line)))
}
