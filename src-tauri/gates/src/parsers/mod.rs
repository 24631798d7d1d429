//! Turns what a tool printed into findings and test counts.

mod biome;
mod bun;
mod choose;
mod eslint;
mod generic;
mod go;
mod javascript;
mod json;
mod junit;
mod place;
mod pytest;
mod python;
mod report;
mod rust;
mod tap;
#[cfg(test)]
mod tests;
mod text;
mod tsc;
mod workspace;

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use self::place::Folder;
pub use self::report::{Finding, Report, TestCounts};
use crate::Command;

/// An output format. The first six are hyperfixer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Parser {
    Raw,
    Tsc,
    BunTest,
    FastCheck,
    EslintJson,
    FindingsJson,
    #[serde(alias = "clippy")]
    Cargo,
    CargoTest,
    Nextest,
    Pytest,
    Unittest,
    Ruff,
    Mypy,
    GoTest,
    GoVet,
    Vitest,
    Jest,
    Mocha,
    NodeTest,
    Deno,
    Eslint,
    Biome,
    Junit,
    Sarif,
    Tap,
    Generic,
}

/// What a parser has to go on.
struct Run<'a> {
    /// Free of colour and carriage returns.
    output: &'a str,
    /// The words of the command.
    words: Vec<&'a str>,
    folder: Folder<'a>,
}

impl Run<'_> {
    fn has_flag(&self, flags: &[&str]) -> bool {
        self.words.iter().any(|word| flags.contains(word))
    }
}

impl Parser {
    fn read(self, run: &Run) -> Report {
        match self {
            Self::Raw => Report::default(),
            Self::Tsc => tsc::read(run),
            Self::BunTest => bun::read(run),
            Self::FastCheck => bun::fast_check(run.output).into_iter().collect(),
            Self::EslintJson => eslint::json(run),
            Self::FindingsJson => json::findings(run),
            Self::Cargo => rust::cargo(run),
            Self::CargoTest => rust::cargo_test(run),
            Self::Nextest => rust::nextest(run),
            Self::Pytest => pytest::read(run),
            Self::Unittest => python::unittest(run),
            Self::Ruff => python::ruff(run),
            Self::Mypy => python::mypy(run),
            Self::GoTest => go::test(run),
            Self::GoVet => go::vet(run),
            Self::Vitest => javascript::vitest(run),
            Self::Jest => javascript::jest(run),
            Self::Mocha => javascript::mocha(run),
            Self::NodeTest => javascript::node(run),
            Self::Deno => javascript::deno(run),
            Self::Eslint => eslint::stylish(run),
            Self::Biome => biome::read(run),
            Self::Junit => junit::read(run),
            Self::Sarif => json::sarif(run),
            Self::Tap => tap::read(run),
            Self::Generic => generic::read(run),
        }
    }

    /// These give hyperfixer's findings and no others, even when that is none.
    fn is_hyperfixers(self) -> bool {
        use Parser::*;
        matches!(self, Raw | Tsc | BunTest | FastCheck | EslintJson | FindingsJson)
    }
}

/// Reads the findings and test counts in `output`, which `command` printed while it ran in `cwd`.
///
/// `parser` decides the findings only. Tests are counted for every runner that shows in the output.
pub fn read(parser: Option<Parser>, command: &Command, output: &str, cwd: &Path) -> Report {
    if output.is_empty() {
        return Report::default();
    }
    let output = text::plain(output);
    read_run(parser, &Run { output: &output, words: command.words(), folder: Folder::new(cwd) })
}

/// The best guess at why a command failed, for the hint of a run that has no findings.
pub fn likely_cause(output: &str, cwd: &Path) -> Option<Finding> {
    let output = text::plain(output);
    let run = Run { output: &output, words: Vec::new(), folder: Folder::new(cwd) };
    let first = read_run(None, &run).findings.into_iter().next();
    first.or_else(|| Some(tidy(generic::likely_cause(&run)?, &run.folder)))
}

fn read_run(named: Option<Parser>, run: &Run) -> Report {
    let tasks = workspace::tasks(run.output);
    if tasks.is_empty() {
        return read_task(named, run);
    }
    let mut whole = Report::default();
    let mut uncounted = false;
    for task in &tasks {
        let folder = run.folder.path.join(task.folder.unwrap_or_default());
        let report = read_task(
            named,
            &Run { output: &task.output, words: run.words.clone(), folder: Folder::new(&folder) },
        );
        uncounted |= report.tests.is_none() && task.announced;
        whole.tests = TestCounts::sum(whole.tests.into_iter().chain(report.tests));
        whole.findings.extend(report.findings.into_iter().map(|mut finding| {
            if let (Some(file), Some(_)) = (&mut finding.file, task.folder) {
                *file = run.folder.shorten(&folder.join(&file).to_string_lossy());
            }
            finding
        }));
    }
    // A package whose runner is unknown may well have run tests.
    whole.tests = whole.tests.filter(|tests| tests.ran > 0 || !uncounted);
    whole
}

fn read_task(named: Option<Parser>, run: &Run) -> Report {
    let mut reports: Vec<_> =
        choose::parsers(run, named).into_iter().map(|parser| (parser, parser.read(run))).collect();

    let counts = |junit: bool| {
        let chosen = reports.iter().filter(|(parser, _)| (*parser == Parser::Junit) == junit);
        TestCounts::sum(chosen.filter_map(|(_, report)| report.tests))
    };
    // A JUnit report beside a runner's own summary is the same tests again, unless that summary is empty.
    let tests = counts(false).filter(|counts| counts.ran > 0).or(counts(true)).or(counts(false));

    let decisive = reports.iter().position(|(parser, report)| {
        Some(*parser) == named && (parser.is_hyperfixers() || !report.findings.is_empty())
    });
    let findings = match decisive {
        Some(index) => reports.swap_remove(index).1.findings,
        None => {
            let all: Vec<_> = reports.into_iter().flat_map(|(_, report)| report.findings).collect();
            distinct(if all.is_empty() && tests.is_none() { generic::read(run).findings } else { all })
        }
    };
    Report { findings: findings.into_iter().map(|finding| tidy(finding, &run.folder)).collect(), tests }
}

/// Tools repeat themselves: cargo for each target, jest in its closing summary.
fn distinct(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let mut first = findings.iter().map(|finding| seen.insert(finding)).collect::<Vec<_>>().into_iter();
    findings.retain(|_| first.next() == Some(true));
    findings
}

fn tidy(mut finding: Finding, folder: &Folder) -> Finding {
    finding.file = finding.file.map(|file| folder.shorten(&file));
    // JSON, XML and URLs can spell a terminal escape in plain characters.
    for text in
        [Some(&mut finding.message), finding.file.as_mut(), finding.code.as_mut()].into_iter().flatten()
    {
        text.retain(|c| !c.is_control() || c == '\n' || c == '\t');
    }
    finding
}
