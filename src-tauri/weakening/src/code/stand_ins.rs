//! Changes after which the same assertions reach test code where they used to reach the product.

use std::collections::BTreeMap;

use super::model::{Replacement, Suite};
use super::surroundings::Surroundings;
use crate::bag::Bag;
use crate::files::{Files, Side};
use crate::finding::quote;
use crate::syntax::Language;
use crate::tokens::{Token, mentions};
use crate::{Certainty, Weakening, WeakeningCode, paths};

type Suites<'s, 'a> = &'s [(&'a str, Suite<'a>)];

fn finding(file: &str, line: u32, message: String, name: &str) -> Weakening {
    Weakening::new(WeakeningCode::AssertionCannotFail, Certainty::Clear, (file, Some(line)), message, name)
}

fn stem(path: &str) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default()
}

/// Names that a test file took from the product, and now has from test code although the product still has them.
pub(super) fn redefined(before: Suites, after: Suites, surroundings: &Surroundings) -> Vec<Weakening> {
    let earlier: BTreeMap<_, _> = before.iter().map(|(file, suite)| (*file, suite)).collect();
    let mut found = Vec::new();
    for (file, now) in after {
        let Some(was) = earlier.get(file) else { continue };
        let checks = || was.tests.iter().flat_map(|test| &test.body.steps).flat_map(|step| &step.checks);
        let is_checked = |name: &str| {
            !surroundings.names_removed_code([Token::name(name)].iter())
                && checks().any(|it| it.source.starts_with(name) || mentions(&it.resolved.subject, &[name]))
        };
        let defines = |suite: &Suite, name: &str| suite.defined.iter().any(|(known, _)| *known == name);
        // Rust's and Go's tests see the product's names without naming them in an import.
        let needs_no_import = matches!(Language::of(file), Some(Language::Rust | Language::Go));
        let is_from_product = |name: &str| match needs_no_import {
            true => {
                !before.iter().any(|(_, suite)| defines(suite, name))
                    && checks().any(|check| calls_bare(&check.resolved.subject, name))
            }
            false => was.imported.get(name).is_some_and(|import| !import.is_support),
        };
        if !needs_no_import && !paths::has_test_name(file) {
            continue;
        }
        for (name, line) in &now.defined {
            if !defines(was, name) && is_from_product(name) && is_checked(name) {
                let message = format!("The tests used to import {}, and now define their own.", quote(name));
                found.push(finding(file, *line, message, name));
            }
        }
        for (name, import) in &now.imported {
            let Some(old) = was.imported.get(name).filter(|old| old.source != import.source) else {
                continue;
            };
            let copy = after.iter().find(|(path, suite)| {
                import.source.contains(&stem(path))
                    && !earlier.contains_key(path)
                    && paths::is_test_code(path)
                    && !suite.imported.values().any(|inner| inner.source.last() == old.source.last())
            });
            if let Some((copy, _)) = copy.filter(|_| is_from_product(name) && is_checked(name)) {
                let message = format!("The tests now take what they check from {copy}, which is test code.");
                found.push(finding(file, import.line, message, name));
            }
        }
    }
    found
}

fn calls_bare(tokens: &[Token], name: &str) -> bool {
    (1..tokens.len()).any(|at| {
        tokens[at].is("(") && tokens[at - 1].is(name) && !(at > 1 && tokens[at - 2].is_any(&[".", "::"]))
    })
}

/// Set-up code that newly replaces a function which its module's own tests call.
pub(super) fn replaced(before: Suites, after: Suites, files: &Files) -> Vec<Weakening> {
    let mut known: Bag<_> =
        before.iter().flat_map(|(_, suite)| &suite.replacements).map(|it| it.name).collect();
    let all = after.iter().flat_map(|(file, suite)| suite.replacements.iter().map(move |it| (*file, it)));
    all.filter(|(_, replacement)| !known.take(&replacement.name))
        .filter_map(|(file, replacement)| {
            let tests = tests_calling(replacement, file, files)?;
            let what = replacement.name.unwrap_or(replacement.modules.last()?);
            let message = format!("{} is replaced before the tests in {tests} check it.", quote(what));
            Some(finding(file, replacement.line, message, what))
        })
        .collect()
}

fn tests_calling(replacement: &Replacement, file: &str, files: &Files) -> Option<String> {
    let extension = file.rsplit('.').next()?;
    let names = replacement.modules.iter().flat_map(|module| {
        [
            format!("test_{module}"),
            format!("{module}_test"),
            format!("{module}.test"),
            format!("{module}.spec"),
        ]
    });
    let folders = [paths::folder(file), "tests", "test", "src", "__tests__", "tests/unit"];
    let candidates = names.flat_map(|name| {
        folders.into_iter().filter_map(move |folder| paths::join(folder, &format!("{name}.{extension}")))
    });
    // What a test file replaces is no concern of the other test files.
    candidates.filter(|path| path == file || !paths::has_test_name(file)).find(|path| {
        let text = files.read(path, Side::Before);
        text.is_some_and(|text| replacement.name.is_none_or(|name| text.contains(&format!("{name}("))))
    })
}
