//! The Test Anything Protocol, with the details that Node's runner and tape add to it.

use super::place::Place;
use super::text::{number, sections, summary};
use super::{Finding, Report, Run, TestCounts, javascript};

struct Point<'a> {
    indent: usize,
    name: &'a str,
    outcome: TestCounts,
}

pub fn read(run: &Run) -> Report {
    let (mut findings, mut outcomes, mut passed_at_top) = (Vec::new(), Vec::new(), Vec::new());
    let (mut previous_indent, mut crashed) = (0, false);
    for (Point { indent, name, outcome }, details) in sections(run.output, point) {
        // Subtests come first, indented. The point that follows them only sums them up.
        let is_parent = previous_indent > indent;
        previous_indent = indent;
        if !is_parent {
            outcomes.push(outcome);
        }
        if indent == 0 && !is_parent && outcome == TestCounts::PASSED {
            passed_at_top.push(name);
        }
        if outcome.failed > 0 && (!is_parent || findings.is_empty()) {
            let place = javascript::own_frame(run, details)
                .or_else(|| Place::whole(field(details, "location").next()?));
            let reason = summary(field(details, "error").chain(field(details, "message")));
            crashed |= field(details, "exitCode").next().is_some();
            findings.push(Finding::failed_test(name, &reason).at(place));
        }
    }
    if crashed {
        findings.splice(..0, javascript::crash(run));
    }
    findings.extend(run.output.lines().find(|line| line.starts_with("Bail out!")).map(Finding::new));

    let planned = |line: &str| {
        let (count, rest) = number(line.strip_prefix("1..")?)?;
        (rest.is_empty() || rest.starts_with(" #")).then_some(count)
    };
    let tests = if run.output.contains("\n# duration_ms ") || run.output.contains("\n# suites ") {
        javascript::node_totals(run, "# ", passed_at_top.into_iter())
    } else {
        match run.output.lines().filter_map(planned).max() {
            Some(0) => Some(TestCounts::sum(outcomes).unwrap_or_default()),
            Some(_) => TestCounts::sum(outcomes),
            None => TestCounts::sum(outcomes).filter(|_| run.output.contains("TAP version ")),
        }
    };
    Report { findings, tests }
}

/// `not ok 2 - sums # TODO`
fn point(line: &str) -> Option<Point<'_>> {
    let text = line.trim_start_matches(' ');
    let (outcome, rest) = match text.strip_prefix("not ok") {
        Some(rest) => (TestCounts::FAILED, rest),
        None => (TestCounts::PASSED, text.strip_prefix("ok")?),
    };
    // Go and Deno also start lines with `ok`.
    if !(rest.is_empty() || rest.starts_with(' ')) || rest.starts_with("  \t") || rest.starts_with(" | ") {
        return None;
    }
    let (name, directive) = rest.split_once(" #").unwrap_or((rest, ""));
    let directive = directive.trim_start().get(..4).unwrap_or_default();
    let excused = ["skip", "todo"].iter().any(|word| directive.eq_ignore_ascii_case(word));
    let name = name.trim();
    let unnumbered = number(name).map_or(name, |(_, rest)| rest).trim_start_matches([' ', '-']);
    Some(Point {
        indent: line.len() - text.len(),
        name: if unnumbered.is_empty() { name } else { unnumbered },
        outcome: if excused { TestCounts::SKIPPED } else { outcome },
    })
}

/// The lines of one value in a point's YAML block.
fn field<'a>(details: &'a str, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = details.lines();
    let found =
        lines.find_map(|line| Some((indent(line), line.trim_start().strip_prefix(key)?.strip_prefix(": ")?)));
    let (depth, value) = found.unwrap_or((usize::MAX, "|"));
    let unquoted = ['\'', '"'].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
    let inline = (!value.starts_with(['|', '>'])).then(|| unquoted.unwrap_or(value));
    inline.into_iter().chain(lines.take_while(move |line| indent(line) > depth))
}
