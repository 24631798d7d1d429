//! Which parsers are worth running on a command's output.

use super::{Parser, Run};

/// A parser, the programs that call for it, and text that shows in its tool's output.
///
/// Findings come out in this order, so a failed test leads the hint and a compiler's warnings do not.
pub const SIGNS: &[(Parser, &[&str], &[&str])] = &[
    (Parser::CargoTest, &[], &["test result: "]),
    (Parser::Nextest, &["nextest"], &["Summary ["]),
    (
        Parser::Pytest,
        &["pytest", "py.test"],
        &["[100%]", "no tests ran", "ed in ", " deselected", "= ERRORS =", "= FAILURES =", "= test session"],
    ),
    (Parser::Unittest, &["unittest"], &[" test in ", " tests in "]),
    (Parser::GoTest, &[], &["ok  \t", "?   \t", "FAIL\t", "--- FAIL: ", "\tcoverage: ", "\"Action\":"]),
    (Parser::Vitest, &["vitest"], &["Test Files ", "No test files found"]),
    (Parser::Jest, &["jest"], &["Tests: ", "No tests found, "]),
    (Parser::Mocha, &["mocha"], &[" passing ("]),
    (Parser::BunTest, &[], &["bun test v", "(fail) ", " across "]),
    (Parser::NodeTest, &[], &["ℹ tests "]),
    (Parser::Deno, &["deno"], &[" passed | ", " failed | ", " [ERROR]: "]),
    (Parser::Tap, &[], &["TAP version ", "1..", "# tests "]),
    (Parser::Junit, &[], &["<testsuite"]),
    (Parser::FastCheck, &[], &["Counterexample:"]),
    (Parser::Tsc, &["tsc"], &["error TS"]),
    (Parser::Mypy, &["mypy", "dmypy"], &[".py:", ".pyi:"]),
    (Parser::Ruff, &["ruff", "flake8"], &[".py:", ".pyi:", "Would reformat: "]),
    (Parser::GoVet, &[], &[".go:"]),
    (Parser::Biome, &["biome"], &["━━━"]),
    (Parser::EslintJson, &["eslint"], &["\"filePath\""]),
    (Parser::Eslint, &["eslint"], &[" problem (", " problems ("]),
    (Parser::Sarif, &[], &["\"runs\""]),
    (Parser::Cargo, &["cargo", "rustc", "rustfmt"], &["--> ", "Diff in ", "could not compile"]),
];

pub fn parsers(run: &Run, named: Option<Parser>) -> Vec<Parser> {
    let programs: Vec<_> = run.words.iter().map(|word| program(word)).collect();
    let shown = SIGNS.iter().filter(|(parser, names, marks)| {
        Some(*parser) != named
            && (names.iter().any(|name| programs.contains(name))
                || marks.iter().any(|mark| run.output.contains(mark)))
    });
    named.into_iter().chain(shown.map(|(parser, ..)| *parser)).collect()
}

fn program(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.trim_end_matches(".exe").trim_end_matches(".cmd")
}
