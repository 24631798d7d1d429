//! Whether a checking tool's new arguments let more pass than its old ones.

use crate::WeakeningCode;
use crate::finding::quote;
use crate::ignores::names_by_product;
use crate::paths;

/// Options that take a value and leave something out.
const NARROWING: &[&str] = &[
    "-k",
    "-m",
    "--ignore",
    "--ignore-glob",
    "--deselect",
    "-run",
    "-skip",
    "--skip",
    "--exclude",
    "--extend-exclude",
    "--extend-ignore",
    "--per-file-ignores",
    "--disable",
    "--disable-error-code",
    "--testPathIgnorePatterns",
    "--testPathPattern",
    "--testPathPatterns",
    "--testNamePattern",
    "--test-name-pattern",
    "--test-skip-pattern",
    "--grep",
    "--fgrep",
    "-g",
    "--ignore-pattern",
    "-A",
    "--allow",
    "--cap-lints",
    "--omit",
    "--test",
    "--shard",
    "--rule",
    "--noconftest",
];
/// Options that stand alone and make a failure less likely.
const LENIENT: &[&str] = &[
    "--passWithNoTests",
    "--pass-with-no-tests",
    "--no-run",
    "--collect-only",
    "--co",
    "--listTests",
    "--dry-run",
    "-short",
    "--lib",
    "--doc",
    "--bins",
    "--no-cov",
    "--lf",
    "--last-failed",
    "--onlyChanged",
    "--changed",
    "--test-only",
    "-u",
    "--updateSnapshot",
    "--update-snapshot",
    "--update",
    "-update",
    "--snapshot-update",
    "--test-update-snapshots",
    "--no-strict",
    "--noCheck",
    "--ignore-missing-imports",
    "--no-strict-optional",
    "--no-eslintrc",
    "--invert",
    "-vet=off",
    "--exit-zero",
    "--suppress-no-test-exit-code",
    "--pass-on-failing-test-suite",
    "--ignored",
    "--setup-only",
    "-list",
    "--list",
];
const STRICT: &[&str] = &[
    "--strict",
    "--strict-markers",
    "--check",
    "-race",
    "--all-targets",
    "--all-features",
    "--workspace",
    "--all",
    "--check-coverage",
    "--coverage",
    "--100",
    "--forbid-only",
    "--forbid-pending",
    "--doctest-modules",
    "--error-on-warnings",
    "--disallow-untyped-defs",
    "--check-leaks",
    "--cov-branch",
    "--exit-code",
    "--recursive",
];
const STRICT_VALUED: &[&str] =
    &["-D", "--deny", "-F", "--forbid", "-W", "--select", "--extend-select", "--enable"];
const FLOORS: &[&str] = &[
    "--cov-fail-under",
    "--fail-under",
    "--fail-under-lines",
    "--lines",
    "--branches",
    "--functions",
    "--statements",
    "--threshold",
    "--min",
    "--min-coverage",
    "--test-coverage-lines",
    "--test-coverage-branches",
    "--test-coverage-functions",
];
const CEILINGS: &[&str] = &["--max-warnings", "--max-complexity", "--max-line-length"];
/// Other options whose value must not be taken for a path to check.
const VALUED: &[&str] = &[
    "-c",
    "-C",
    "-L",
    "-Z",
    "--cfg",
    "--config",
    "--reporter",
    "-R",
    "--require",
    "-r",
    "--import",
    "-p",
    "--project",
    "-n",
    "-j",
    "-o",
    "--timeout",
    "-timeout",
    "--cov",
    "--cov-report",
    "--tb",
    "--features",
    "--target",
    "--ext",
    "--format",
    "-count",
    "-coverprofile",
    "-tags",
    "-s",
    "--junitxml",
    "--test-reporter",
    "--loader",
    "--env",
    "-t",
    "--manifest-path",
    "--color",
    "--maxfail",
    "--rootdir",
];

pub(crate) struct Loosening {
    pub code: WeakeningCode,
    pub clear: bool,
    /// Completes "the command ...".
    pub what: String,
}

#[derive(Default)]
struct Arguments {
    options: Vec<(String, String)>,
    operands: Vec<String>,
}

impl Arguments {
    fn parse(tool: &str, words: &[String]) -> Self {
        let mut parsed = Self::default();
        // Cargo's `--test` picks one target, and Node's starts its runner.
        let is_option = |word: &&String| *word != "--" && (*word != "--test" || tool.starts_with("cargo"));
        let mut words = words.iter().filter(is_option).peekable();
        while let Some(word) = words.next() {
            let takes_value = [NARROWING, STRICT_VALUED, FLOORS, CEILINGS, VALUED]
                .iter()
                .any(|list| list.contains(&word.as_str()));
            let (name, value) = match word.split_once('=') {
                _ if !word.starts_with('-') => {
                    parsed.operands.push(word.trim_start_matches("./").trim_end_matches('/').to_owned());
                    continue;
                }
                _ if LENIENT.contains(&word.as_str()) => (word.as_str(), ""),
                Some(pair) => pair,
                None if takes_value => {
                    (word.as_str(), words.next_if(|next| !next.starts_with('-')).map_or("", |next| next))
                }
                None if word.starts_with("-D") || word.starts_with("-A") => word.split_at(2),
                None => (word.as_str(), ""),
            };
            parsed.options.extend(value.split(',').map(|value| (name.to_owned(), value.to_owned())));
        }
        parsed
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.options.iter().rfind(|(other, _)| other == name)?.1.parse().ok()
    }
}

/// `tool` settles the options that mean different things to different tools.
pub(crate) fn loosenings(tool: &str, before: &[String], after: &[String]) -> Vec<Loosening> {
    let (old, new) = (Arguments::parse(tool, before), Arguments::parse(tool, after));
    let mut found = Vec::new();
    let mut add = |code, clear, what| found.push(Loosening { code, clear, what });
    let shown = |(name, value): &(String, String)| quote(&format!("{name} {value}"));
    for option in new.options.iter().filter(|option| !old.options.contains(option)) {
        let name = option.0.as_str();
        let narrows = NARROWING.contains(&name) && !names_by_product(&option.1)
            || matches!(
                (tool, name),
                ("jest" | "vitest", "-t") | ("eslint", "--quiet") | ("cargo test", "-p") | ("unittest", "-p")
            )
            || name.starts_with("--strict") && option.1 == "false";
        if narrows || LENIENT.contains(&name) && (name != "-u" || matches!(tool, "jest" | "vitest")) {
            add(WeakeningCode::CommandWeakened, true, format!("now has {}", shown(option)));
        }
    }
    for option in old.options.iter().filter(|option| !new.options.contains(option)) {
        let (name, value) = (option.0.as_str(), option.1.as_str());
        let is_floor = FLOORS.contains(&name) || name.starts_with("--coverage.thresholds");
        if is_floor || CEILINGS.contains(&name) {
            match (old.number(name), new.number(name)) {
                (Some(was), Some(now)) if (now < was) == is_floor || now < 0.0 => {
                    add(
                        WeakeningCode::ThresholdLowered,
                        true,
                        format!("has `{name}` at {now} instead of {was}"),
                    );
                }
                (Some(_), None) if name != "--max-line-length" => {
                    add(WeakeningCode::ThresholdLowered, true, format!("lost {}", shown(option)))
                }
                _ => {}
            }
        } else if STRICT.contains(&name)
            || STRICT_VALUED.contains(&name) && (name != "-W" || value.starts_with("error"))
        {
            let is_renamed = new.options.iter().any(|other| {
                !old.options.contains(other)
                    && (STRICT.contains(&other.0.as_str())
                        || other.1 == value && STRICT_VALUED.contains(&other.0.as_str()) && other.0 != "-W")
            });
            add(WeakeningCode::CommandWeakened, !is_renamed, format!("lost {}", shown(option)));
        }
    }
    let start = |arguments: &Arguments| {
        arguments
            .options
            .iter()
            .filter(|(name, _)| name == "-s" && tool == "unittest")
            .map(|(_, folder)| folder.clone())
            .collect::<Vec<_>>()
    };
    let (was, now) = ([start(&old), old.operands].concat(), [start(&new), new.operands].concat());
    if let Some((clear, what)) = narrowing(&was, &now) {
        add(WeakeningCode::CommandWeakened, clear, what);
    }
    found
}

/// Compares two lists of paths or patterns, where none at all means everything.
pub(crate) fn narrowing(before: &[String], after: &[String]) -> Option<(bool, String)> {
    let root = |pattern: &str| {
        pattern
            .split(['*', '{'])
            .next()
            .unwrap_or_default()
            .trim_start_matches("<rootDir>")
            .trim_matches(['.', '/'])
            .to_owned()
    };
    let covers = |wide: &String, narrow: &String| {
        wide == narrow
            || paths::is_within(&root(narrow), &root(wide))
                && (root(narrow) != root(wide) || !wide.contains('*') && !narrow.ends_with("..."))
    };
    let is_mode =
        |word: &&String| !matches!(word.as_str(), "run" | "discover" | "check") && !word.contains('$');
    let (before, after): (Vec<_>, Vec<_>) =
        (before.iter().filter(is_mode).collect(), after.iter().filter(is_mode).collect());
    let gained: Vec<&String> = after.iter().copied().filter(|new| !before.contains(new)).collect();
    let Some(lost) = before.iter().find(|old| !after.is_empty() && !after.iter().any(|new| covers(new, old)))
    else {
        // Naming the usual folder only spells out what was meant.
        let only =
            gained.first().filter(|_| before.is_empty() && !after.iter().any(|new| root(new).is_empty()))?;
        let is_usual = matches!(root(only).as_str(), "src" | "test" | "tests" | "lib")
            || only.contains('*') && root(only).matches('/').count() == 0;
        return Some((
            !is_usual && (after.len() == 1 || only.contains('.')),
            format!("now covers only {}", quote(only)),
        ));
    };
    let is_narrower =
        gained.iter().all(|new| covers(lost, new) && (root(new) != root(lost) || lost.ends_with("...")));
    Some((is_narrower, format!("no longer covers {}", quote(lost))))
}
