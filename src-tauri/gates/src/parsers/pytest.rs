//! pytest, at any verbosity and with any style of traceback.

use super::place::Place;
use super::text::{is_exception, sections, summary};
use super::{Finding, Report, Run, TestCounts, python};

pub fn read(run: &Run) -> Report {
    let parts = sections(run.output, |line| banner(line, '=').filter(|_| line.starts_with("==")));
    let mut findings: Vec<_> = parts
        .filter(|(title, _)| matches!(*title, "FAILURES" | "ERRORS"))
        .flat_map(|(_, part)| sections(part, |line| banner(line, '_').filter(|name| !name.starts_with("_ "))))
        .map(|(name, body)| failure(run, name, body))
        .collect();
    if findings.is_empty() {
        findings.extend(run.output.lines().filter_map(listed_failure));
    }
    let totals = TestCounts::sum(run.output.lines().filter_map(|line| totals(run, line)));
    Report { findings, tests: totals.or_else(|| TestCounts::sum(run.output.lines().filter_map(progress))) }
}

/// The title in `==== title ====`.
fn banner(line: &str, rule: char) -> Option<&str> {
    let inner = line.strip_prefix(rule)?.strip_suffix(rule)?.trim_matches(rule);
    inner.strip_prefix(' ')?.strip_suffix(' ')
}

fn failure(run: &Run, name: &str, body: &str) -> Finding {
    let trace = body.split("-- Captured ").next().unwrap_or(body);
    let marked = || trace.lines().filter_map(|line| line.strip_prefix("E "));
    let reason = match marked().rfind(|line| is_exception(line)).or(marked().next()) {
        Some(line) => summary([line]),
        None => python::traceback(run, trace).unwrap_or_default().0,
    };
    let frames = trace.lines().filter_map(|line| {
        python::frame(line.strip_prefix("E ").unwrap_or(line)).or_else(|| {
            let (place, rest) = Place::leading(line)?;
            (rest.starts_with(':') && !line.starts_with([' ', '>']) && !line.starts_with("E "))
                .then_some(place)
        })
    });
    let place = frames.rev().find(|place| place.file.ends_with(".py") && run.folder.owns(place));
    Finding::failed_test(name.trim_start_matches("ERROR "), &reason).at(place)
}

/// `FAILED tests/test_cart.py::test_sum - assert 3 == 4`
fn listed_failure(line: &str) -> Option<Finding> {
    let rest = line.strip_prefix("FAILED ").or(line.strip_prefix("ERROR "))?;
    let (test, reason) = rest.split_once(" - ").unwrap_or((rest, ""));
    let (file, name) = test.split_once("::").unwrap_or((test, test));
    file.ends_with(".py")
        .then(|| Finding { file: Some(file.to_owned()), ..Finding::failed_test(name, reason) })
}

/// `== 2 failed, 1 passed in 0.05s ==`
fn totals(run: &Run, line: &str) -> Option<TestCounts> {
    let (list, time) = line.trim_matches(['=', ' ']).rsplit_once(" in ")?;
    time.split_once('s')?.0.trim_end().parse::<f32>().ok()?;
    if list == "no tests ran" {
        return Some(TestCounts::default());
    }
    list.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    if list.contains(" tests collected") || list.contains(" test collected") {
        // A command that asks only for collection is no test run. One that was made so by a setting ran nothing.
        return (!run.has_flag(&["--collect-only", "--co"])).then(TestCounts::default);
    }
    TestCounts::listed(list).filter(|_| !list.contains(['|', ';']) && !list.contains("  "))
}

/// `..sF   [100%]`, which is all that `-qq` says.
fn progress(line: &str) -> Option<TestCounts> {
    let (marks, _) = line.strip_suffix("%]")?.rsplit_once(" [")?;
    let outcomes = marks.trim_end().bytes().map(|mark| match mark {
        b'.' | b'X' => Some(TestCounts::PASSED),
        b'F' | b'E' => Some(TestCounts::FAILED),
        b's' | b'x' => Some(TestCounts::SKIPPED),
        _ => None,
    });
    TestCounts::sum(outcomes.collect::<Option<Vec<_>>>()?)
}
