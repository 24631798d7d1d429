//! Python tracebacks, unittest, ruff and mypy.

use super::place::Place;
use super::rust::arrow;
use super::text::{number, sections, summary};
use super::{Finding, Report, Run, TestCounts};

/// `  File "cart.py", line 6, in mean`
pub fn frame(line: &str) -> Option<Place<'_>> {
    let (file, rest) = line.trim_start().strip_prefix("File \"")?.split_once("\", line ")?;
    Some(Place { file, line: number(rest)?.0, column: None })
}

/// The exception that ends a traceback, and the innermost frame in the project.
pub fn traceback<'a>(run: &Run, text: &'a str) -> Option<(String, Option<Place<'a>>)> {
    let (_, after_frames) = sections(text, frame).last()?;
    let exception = after_frames.lines().find(|line| !line.starts_with(' '));
    Some((summary(exception), text.lines().filter_map(frame).rfind(|place| run.folder.owns(place))))
}

pub fn unittest(run: &Run) -> Report {
    let blocks =
        sections(run.output, |line| (line.len() >= 70 && line.bytes().all(|b| b == b'=')).then_some(()));
    let findings = blocks.filter_map(|(_, block)| {
        let (outcome, test) = block.lines().next()?.split_once(": ")?;
        matches!(outcome, "FAIL" | "ERROR" | "UNEXPECTED SUCCESS").then_some(())?;
        let (reason, place) = traceback(run, block).unwrap_or_default();
        Some(Finding::failed_test(test.split(' ').next()?, &reason).at(place))
    });
    Report { findings: findings.collect(), tests: unittest_counts(run.output) }
}

fn unittest_counts(output: &str) -> Option<TestCounts> {
    let mut suites = Vec::new();
    let (mut seen_to_pass, mut above) = (0, ["", ""]);
    let mut lines = output.lines();
    while let Some(line) = lines.next() {
        // Cargo ends its lines alike, but starts them with `test `.
        seen_to_pass += usize::from(line.ends_with(" ... ok") && !line.starts_with("test "));
        if let Some(total) = tests_started(line) {
            let verdict = lines.clone().find(|line| !line.is_empty()).unwrap_or_default();
            let count = |label: &str| {
                let mut items = verdict.split(['(', ',']);
                items.find_map(|item| number(item.trim_start().strip_prefix(label)?)).map_or(0, |(n, _)| n)
            };
            if above[0].bytes().all(|mark| b".sxuEF".contains(&mark)) {
                seen_to_pass += above[0].matches('.').count();
            }
            let skipped = count("skipped=").saturating_add(count("expected failures="));
            let failed = count("failures=").saturating_add(count("errors=")).min(total);
            // Skipped classes and subtests count as skips but not in the total, so subtracting can undershoot.
            let passed = u32::try_from(std::mem::take(&mut seen_to_pass)).unwrap_or(total).min(total);
            suites.push(TestCounts {
                ran: total.saturating_sub(skipped).max(passed).max(failed),
                failed,
                skipped,
            });
        }
        above = [above[1], line];
    }
    TestCounts::sum(suites)
}

/// `Ran 4 tests in 0.001s`
fn tests_started(line: &str) -> Option<u32> {
    let (total, rest) = number(line.strip_prefix("Ran ")?)?;
    let time = rest.strip_prefix(" tests in ").or(rest.strip_prefix(" test in "))?;
    time.strip_suffix('s')?.parse::<f32>().ok().map(|_| total)
}

fn is_python(place: &Place) -> bool {
    place.file.ends_with(".py") || place.file.ends_with(".pyi")
}

/// Ruff's full and concise formats. The concise one is also flake8's.
pub fn ruff(run: &Run) -> Report {
    let above = std::iter::once("").chain(run.output.lines());
    let findings = run.output.lines().zip(above).filter_map(|(line, above)| {
        if let Some(file) = line.strip_prefix("Would reformat: ") {
            return Some(Finding { file: Some(file.to_owned()), ..Finding::new("not formatted") });
        }
        let (place, text) = arrow(line).map(|place| (place, above)).or_else(|| {
            let (place, rest) = Place::leading(line).filter(|(place, _)| place.column.is_some())?;
            Some((place, rest.strip_prefix(": ")?))
        })?;
        let (label, message) = text.split_once(' ')?;
        let numbered = label.starts_with(char::is_uppercase) && label.ends_with(|c: char| c.is_ascii_digit());
        let named = label.strip_suffix(':').filter(|name| !matches!(*name, "error" | "warning" | "note"));
        let code = numbered.then_some(label).or(named).filter(|_| is_python(&place))?;
        Some(Finding::new(message.trim_start_matches("[*] ")).at(Some(place)).coded(Some(code)))
    });
    findings.collect()
}

/// `cart.py:9: error: Name "totl" is not defined  [name-defined]`
pub fn mypy(run: &Run) -> Report {
    let findings = run.output.lines().filter_map(|line| {
        let (place, rest) = Place::leading(line).filter(|(place, _)| is_python(place))?;
        // `--show-error-end` adds two more numbers.
        let text =
            rest.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit()).strip_prefix(" error: ")?;
        let coded = text.strip_suffix(']').and_then(|text| text.rsplit_once("  ["));
        let (message, code) = coded.map_or((text, None), |(message, code)| (message, Some(code)));
        Some(Finding::new(message).at(Some(place)).coded(code))
    });
    findings.collect()
}
