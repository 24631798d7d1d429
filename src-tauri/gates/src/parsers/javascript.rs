//! JavaScript stack traces and the test runners that print them: vitest, jest, mocha, Node and Deno.

use super::place::Place;
use super::text::{is_exception, number, sections, summary};
use super::{Finding, Report, Run, TestCounts};

/// Node's flags that choose among the tests in a file.
const NODE_FILTERS: [&str; 3] = ["--test-name-pattern", "--test-skip-pattern", "--test-only"];

/// `at sum (cart.js:2:17)`, `at cart.js:2:17`, or vitest's `❯ sum cart.js:2:17` and `File: cart.js:2:17`.
fn frame(line: &str) -> Option<Place<'_>> {
    let line = line.trim().trim_end_matches(" {");
    let text = match (line.strip_suffix(')'), line.strip_prefix("❯ ")) {
        (Some(call), _) => call.split_once(" (")?.1,
        (None, Some(call)) => {
            call.split_once(' ').filter(|(name, _)| !name.contains('/')).map_or(call, |c| c.1)
        }
        (None, None) if line.starts_with("file://") => line,
        (None, None) => {
            line.strip_prefix("at ").or(line.strip_prefix("File: "))?.trim_start_matches("async ")
        }
    };
    Place::whole(text).filter(|place| place.column.is_some())
}

/// The innermost frame in the project.
pub fn own_frame<'a>(run: &Run, trace: &'a str) -> Option<Place<'a>> {
    trace.lines().filter_map(frame).find(|place| run.folder.owns(place))
}

/// What an error says, before its diff, source excerpt or stack.
fn reason(trace: &str) -> String {
    let ends = |line: &str| {
        let excerpt = number(line.trim_start_matches("> ")).is_some_and(|(_, rest)| rest.starts_with(" |"));
        excerpt
            || ["at ", "❯ ", "- Expected", "+ expected", "+ actual", "Plugin: ", "⎯"]
                .iter()
                .any(|s| line.starts_with(s))
    };
    summary(trace.lines().map(str::trim).take_while(|line| !ends(line)))
}

fn failure(run: &Run, name: &str, trace: &str) -> Finding {
    Finding::failed_test(name, &reason(trace)).at(own_frame(run, trace))
}

/// An error that nothing caught. A syntax error has no frame: its place stands alone, above an excerpt.
pub fn crash(run: &Run) -> Option<Finding> {
    let uncommented = |line| str::trim_start_matches(line, "# ");
    let error =
        |line| Some(uncommented(line)).filter(|line| is_exception(line) || line.starts_with("error: "));
    let (message, trace) = sections(run.output, error).next()?;
    let above = run.output.lines().take_while(|line| error(line).is_none()).map(uncommented);
    let alone = above.filter_map(Place::whole).filter(|place| place.file.contains(['/', '\\']));
    let place = alone.filter(|place| run.folder.owns(place)).last().or_else(|| own_frame(run, trace))?;
    Some(Finding::new(summary([message])).at(Some(place)))
}

pub fn vitest(run: &Run) -> Report {
    let failures = sections(run.output, |line| line.strip_prefix(" FAIL  "));
    let findings = failures.map(|(title, trace)| {
        let (file, name) = title
            .split_once(" > ")
            .or(title.split_once(" [ ").map(|(f, _)| (f, f)))
            .unwrap_or((title, title));
        let finding = failure(run, name, trace);
        // The file follows the name of its project, if the run has several.
        let file = file.rsplit("| ").next().unwrap_or(file).trim();
        Finding { file: finding.file.or_else(|| Some(file.to_owned())), ..finding }
    });
    let totals = run.output.lines().map(str::trim).filter_map(|line| {
        if line == "Tests  no tests" || line.starts_with("No test files found, exiting") {
            return Some(TestCounts::default());
        }
        TestCounts::listed(line.strip_prefix("Tests  ")?)
    });
    Report { findings: findings.collect(), tests: TestCounts::sum(totals) }
}

pub fn jest(run: &Run) -> Report {
    let failures =
        sections(run.output, |line| line.strip_prefix("  ● ")).filter(|(name, _)| *name != "Console");
    let findings =
        failures.map(|(name, trace)| unparsed_file(trace).unwrap_or_else(|| failure(run, name, trace)));
    let totals = run.output.lines().filter_map(|line| {
        if line.starts_with("No tests found, exiting") {
            return Some(TestCounts::default());
        }
        let list = line.strip_prefix("Tests: ")?.trim().strip_suffix(" total")?;
        TestCounts::listed(list).or((list == "0").then(TestCounts::default))
    });
    Report { findings: findings.collect(), tests: TestCounts::sum(totals) }
}

/// Babel's `SyntaxError: /shop/cart.js: Unexpected token (1:15)`, which jest buries in advice.
fn unparsed_file(trace: &str) -> Option<Finding> {
    trace.lines().find_map(|line| {
        let (file, rest) = line.trim().strip_prefix("SyntaxError: ")?.split_once(": ")?;
        let (message, position) = rest.rsplit_once(" (")?;
        let place = Place { file, line: number(position)?.0, column: None };
        Some(Finding::new(format!("SyntaxError: {message}")).at(Some(place)))
    })
}

pub fn mocha(run: &Run) -> Report {
    let passing = |line: &str| {
        let (count, rest) = number(line.trim_start())?;
        rest.strip_prefix(" passing (")?.ends_with(['s', 'm', ')']).then_some(count)
    };
    let (mut findings, mut suites) = (Vec::new(), Vec::new());
    for (passed, epilogue) in sections(run.output, passing) {
        suites.extend(TestCounts::labelled(passed, "passing"));
        suites.extend(epilogue.lines().take(2).filter_map(TestCounts::listed));
        let numbered = |line| number(str::strip_prefix(line, "  ")?)?.1.strip_prefix(") ");
        for (suite, body) in sections(epilogue, numbered) {
            // The title runs over one line for each `describe`, and ends with a colon.
            let (rest, trace) =
                if suite.ends_with(':') { ("", body) } else { body.split_once(":\n").unwrap_or(("", body)) };
            let title: Vec<_> =
                std::iter::once(suite.trim_end_matches(':')).chain(rest.lines().map(str::trim)).collect();
            findings.push(failure(run, &title.join(" > "), trace));
        }
    }
    Report { findings, tests: TestCounts::sum(suites) }
}

/// Node's `spec` reporter. Before version 23, Node writes TAP to a pipe.
pub fn node(run: &Run) -> Report {
    let failures = sections(run.output, |line| Place::whole(line.strip_prefix("test at ")?));
    let mut findings: Vec<_> = failures
        .filter_map(|(test, body)| {
            let (title, trace) = body.strip_prefix("✖ ")?.split_once('\n')?;
            Some(
                Finding::failed_test(untimed(title), &reason(trace)).at(own_frame(run, trace).or(Some(test))),
            )
        })
        .collect();
    if findings.iter().any(|finding| finding.message.ends_with(": 'test failed'")) {
        findings.splice(..0, crash(run));
    }
    let passed = run.output.lines().filter_map(|line| line.strip_prefix("✔ ")).map(untimed);
    Report { findings, tests: node_totals(run, "ℹ ", passed) }
}

fn untimed(title: &str) -> &str {
    title.rsplit_once(" (").map_or(title, |(name, _)| name)
}

/// Node's closing lines, such as `ℹ pass 3`. `passed` names what passed at the top level.
pub fn node_totals<'a>(run: &Run, prefix: &str, passed: impl Iterator<Item = &'a str>) -> Option<TestCounts> {
    let mut totals = TestCounts::sum(run.output.lines().filter_map(|line| {
        let (label, count) = line.strip_prefix(prefix)?.split_once(' ')?;
        TestCounts::labelled(count.parse().ok()?, label)
    }))?;
    // Node reports a file that ran no test as one test that passed. That is fair only for plain assertions.
    let ran_nothing = |file: &str| {
        let source = std::fs::read_to_string(run.folder.path.join(file));
        run.has_flag(&NODE_FILTERS)
            || source.is_ok_and(|source| source.contains("node:test") || source.trim().is_empty())
    };
    let is_file =
        |name: &str| [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"].iter().any(|end| name.ends_with(end));
    let empty_files = passed.filter(|name| is_file(name) && ran_nothing(name)).count();
    totals.ran = totals.ran.saturating_sub(empty_files.try_into().unwrap_or(u32::MAX)).max(totals.failed);
    Some(totals)
}

/// `deno test` and `deno check`. `deno lint` prints as rustc does.
pub fn deno(run: &Run) -> Report {
    let tests = sections(run.output, |line| {
        let (name, place) = line.rsplit_once(" => ")?;
        Some((name, Place::whole(place)?))
    });
    let failures = tests.filter_map(|((name, test), trace)| {
        let reason = summary(trace.strip_prefix("error: ")?.lines().next());
        Some(Finding::failed_test(name, &reason).at(own_frame(run, trace).or(Some(test))))
    });
    let type_errors =
        sections(run.output, |line| line.trim_start_matches("error: ").split_once(" [ERROR]: "))
            .filter(|((code, _), _)| code.starts_with("TS"))
            .map(|((code, message), trace)| {
                Finding::new(message).at(own_frame(run, trace)).coded(Some(code))
            });
    let totals = run.output.lines().filter_map(|line| {
        TestCounts::listed(line.strip_prefix("ok | ").or(line.strip_prefix("FAILED | "))?)
    });
    Report { findings: failures.chain(type_errors).collect(), tests: TestCounts::sum(totals) }
}
