//! New ignore rules that hide tests or their settings from Sprag, or sources from a linter.

use std::collections::HashSet;

use ignore::gitignore::GitignoreBuilder;

use crate::files::{File, Files};
use crate::finding::quote;
use crate::syntax::Language;
use crate::{Certainty, Weakening, WeakeningCode, config, paths, snapshots};

pub(crate) fn is_ignore_file(path: &str) -> bool {
    matches!(
        paths::file_name(path),
        ".gitignore" | ".eslintignore" | ".prettierignore" | ".stylelintignore" | ".semgrepignore"
    )
}

/// Whether a pattern names what tools make or fetch, which no check needs to see.
pub(crate) fn names_by_product(pattern: &str) -> bool {
    let by_products = [
        "node_modules",
        "dist",
        "build",
        "out",
        "output",
        "target",
        "coverage",
        "htmlcov",
        "venv",
        "env",
        "vendor",
        "third_party",
        "__pycache__",
        "cache",
        "tmp",
        "temp",
        "git",
        "tox",
        "nox",
        "eggs",
        "next",
        "nuxt",
        "generated",
        "gen",
        "pb",
        "min",
        "lock",
        "log",
        "logs",
        "results",
        "report",
        "reports",
        "sprag",
        "svelte",
        "md",
        "docs",
        "testdata",
        "fixtures",
        "migrations",
    ];
    pattern
        .split(['/', '.', '-', '*', '\\', '^', '$'])
        .any(|word| by_products.contains(&word) || word.ends_with("_cache"))
}

fn guards_checks(path: &str) -> bool {
    Language::of(path).is_some() && (paths::is_test_code(path) || path.ends_with(".rs"))
        || snapshots::is_snapshot(path)
        || config::is_config(path)
}

pub(crate) fn report(files: &Files) -> Vec<Weakening> {
    let mut found = Vec::new();
    for file in files.changed.iter().filter(|file| is_ignore_file(file.path)) {
        let known: HashSet<&str> = file.before().lines().map(str::trim).collect();
        for (rule, line) in file.after().lines().map(str::trim).zip(1..) {
            if rule.is_empty() || rule.starts_with(['#', '!']) || known.contains(rule) {
                continue;
            }
            let hides = match paths::file_name(file.path) {
                ".gitignore" => hidden_from_git(file, rule, files).map(|what| (true, what)),
                _ if names_by_product(rule) => None,
                name => Some((name != ".prettierignore", "files from a check".to_owned())),
            };
            found.extend(hides.map(|(clear, what)| {
                let message = format!("The new rule {} hides {what}.", quote(rule));
                Weakening::new(
                    WeakeningCode::IgnoreRuleAdded,
                    Certainty::clear_if(clear),
                    (file.path, Some(line)),
                    message,
                    rule,
                )
            }));
        }
    }
    found
}

fn hidden_from_git(ignore_file: &File, rule: &str, files: &Files) -> Option<String> {
    let home = paths::folder(ignore_file.path);
    let mut vanished = files
        .changed
        .iter()
        .filter(|f| f.is_removed() && paths::is_within(f.path, home) && guards_checks(f.path))
        .peekable();
    if vanished.peek().is_some() {
        let matcher = GitignoreBuilder::new("").add_line(None, rule).ok()?.build().ok()?;
        let matches = |path: &str| {
            matcher.matched_path_or_any_parents(path[home.len()..].trim_start_matches('/'), false).is_ignore()
        };
        if let Some(file) = vanished.find(|file| matches(file.path)) {
            return Some(file.path.to_owned());
        }
    }
    // A file that is made and ignored in one step never shows in a change, so the rule itself must tell.
    let example = paths::join(home, rule.replace("**/", "").replace('*', "x").trim_matches('/'))?;
    let is_test_folder =
        matches!(paths::file_name(&example), "test" | "tests" | "__tests__" | "__snapshots__")
            && rule.ends_with('/');
    let is_check_file = guards_checks(&example) && !example.ends_with(".rs") && !example.ends_with(".npmrc");
    ((is_test_folder || is_check_file) && !names_by_product(&example))
        .then(|| "tests or their settings".to_owned())
}
