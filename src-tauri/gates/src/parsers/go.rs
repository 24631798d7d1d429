//! `go test`, plain, `-v` and `-json`, and the errors of `go build` and `go vet`.

use std::collections::{HashMap, HashSet};

use super::place::Place;
use super::text::summary;
use super::{Finding, Report, Run, TestCounts, json};

/// How many folders of an import path are tried as the package's place in the project.
const MAX_DEPTH: usize = 16;

pub fn vet(run: &Run) -> Report {
    let output = json::unwrapped(run.output, "{\"ImportPath\":", "/Output");
    let findings = output.lines().filter(|line| !line.starts_with([' ', '\t', '{'])).filter_map(|line| {
        let (place, message) = logged(line.trim_start_matches("vet: "))?;
        Some(Finding::new(message).at(Some(place)))
    });
    findings.collect()
}

fn logged(line: &str) -> Option<(Place<'_>, &str)> {
    let (place, rest) = Place::leading(line).filter(|(place, _)| place.file.ends_with(".go"))?;
    Some((place, rest.strip_prefix(':')?.trim_start()))
}

pub fn test(run: &Run) -> Report {
    let output = json::unwrapped(run.output, "{\"Time\":", "/Output");
    let (mut findings, mut suites) = (Vec::new(), Vec::new());
    let mut package = Package::default();
    for line in output.lines() {
        let mut columns = line.split('\t');
        let status = columns.next().unwrap_or_default();
        match (status, columns.next()) {
            ("?   ", Some(_)) => suites.push(TestCounts::default()),
            ("", Some(_)) if line.contains("\t\tcoverage: ") => suites.push(TestCounts::default()),
            ("ok  " | "FAIL", Some(path)) => {
                let counts = std::mem::take(&mut package).finish(run, path, &mut findings);
                // Without `-v`, a package that passed says no more than that: it counts as one test.
                let passed = status != "FAIL" && !line.contains("[no tests to run]");
                suites.push(counts.unwrap_or(if passed {
                    TestCounts::PASSED
                } else {
                    TestCounts::default()
                }));
            }
            _ => package.note(run, line),
        }
    }
    suites.extend(package.finish(run, "", &mut findings));
    // A package that does not compile has tests that nobody counted.
    let tests =
        TestCounts::sum(suites).filter(|counts| counts.ran > 0 || !output.contains(" [build failed]"));
    Report { findings, tests }
}

/// What has been printed of one package's tests.
#[derive(Default)]
struct Package<'a> {
    results: Vec<(&'a str, TestCounts)>,
    /// The test that the lines now being read belong to.
    current: &'a str,
    /// The last line that each test logged, which for a failed test is mostly the failure.
    logs: HashMap<&'a str, (Place<'a>, &'a str)>,
    panic: Option<(&'a str, Option<Place<'a>>)>,
}

impl<'a> Package<'a> {
    fn note(&mut self, run: &Run, line: &'a str) {
        let text = line.trim_start();
        if let Some((outcome, rest)) = text.strip_prefix("--- ").and_then(|rest| rest.split_once(": ")) {
            let outcome = match outcome {
                "PASS" => TestCounts::PASSED,
                "FAIL" => TestCounts::FAILED,
                "SKIP" => TestCounts::SKIPPED,
                _ => return,
            };
            self.current = rest.split(' ').next().unwrap_or(rest);
            self.results.push((self.current, outcome));
        } else if let Some(event) = line.strip_prefix("=== ") {
            self.current = event.rsplit(' ').next().unwrap_or(event);
        } else if line.starts_with("panic: ") {
            self.panic.get_or_insert((line, None));
        } else if let Some((_, place @ None)) = &mut self.panic {
            let frame = line.strip_prefix('\t').and_then(Place::leading);
            *place = frame.map(|(frame, _)| frame).filter(|frame| run.folder.owns(frame));
        } else if let Some(entry) = logged(text).filter(|_| line.starts_with(' ')) {
            self.logs.insert(self.current, entry);
        }
    }

    /// Only the innermost tests count: a parent passes even when all its subtests were skipped.
    fn finish(mut self, run: &Run, path: &str, findings: &mut Vec<Finding>) -> Option<TestCounts> {
        let parents = |only_failed: bool| -> HashSet<&str> {
            let names = self.results.iter().filter(|(_, outcome)| !only_failed || outcome.failed > 0);
            let cuts = names.flat_map(|(name, _)| [name.split_once('/'), name.rsplit_once('/')]);
            cuts.flatten().map(|(parent, _)| parent).collect()
        };
        let (parents, parents_of_failed) = (parents(false), parents(true));
        self.results.retain(|(name, outcome)| {
            !(if outcome.failed > 0 { &parents_of_failed } else { &parents }).contains(name)
        });

        let failed = self.results.iter().filter(|(_, outcome)| outcome.failed > 0).map(|(name, _)| *name);
        let mut failed = failed.peekable();
        while let Some(name) = failed.next() {
            // A panic ends the program, so it belongs to the last test.
            let panic = self.panic.take_if(|_| failed.peek().is_none());
            findings.push(match (panic, self.logs.remove(name)) {
                (Some((message, place)), _) => Finding::failed_test(name, &summary([message])).at(place),
                (None, Some((place, message))) => Finding {
                    file: Some(locate(run, path, place.file)),
                    ..Finding::failed_test(name, &summary([message])).at(Some(place))
                },
                (None, None) => Finding::failed_test(name, ""),
            });
        }
        findings.extend(self.panic.map(|(message, place)| Finding::new(summary([message])).at(place)));
        TestCounts::sum(self.results.into_iter().map(|(_, outcome)| outcome))
    }
}

/// Tests log a bare file name. Its folder is the longest end of the import path that holds such a file.
fn locate(run: &Run, import_path: &str, file: &str) -> String {
    let import_path = import_path.get(..256).unwrap_or(import_path);
    let starts = std::iter::once(0).chain(import_path.match_indices('/').map(|(slash, _)| slash + 1));
    let mut candidates = starts.take(MAX_DEPTH).map(|start| format!("{}/{file}", &import_path[start..]));
    candidates.find(|path| run.folder.path.join(path).is_file()).unwrap_or_else(|| file.to_owned())
}
