//! Code that changes how other tests are collected, or how their results count.

use super::Reader;
use crate::WeakeningCode;
use crate::finding::quote;
use crate::syntax::Node;
use crate::tokens::{self, Kind, Tokens, mentions, spell};

impl<'a> Reader<'a> {
    pub(super) fn pytest_hooks(&mut self, root: Node<'a>) {
        let is_shared = !crate::paths::has_test_name(self.path);
        for statement in root.children() {
            let (all, line) = (statement.tokens(), statement.line());
            let function = statement.field("definition").unwrap_or(statement);
            let (name, body) = (function.field_text("name"), function.field_tokens("body"));
            if name.is_empty() && mentions(all, &["collect_ignore", "collect_ignore_glob"]) {
                for path in all.iter().filter(|token| token.kind == Kind::Text) {
                    let message = format!("pytest is told not to collect {}.", quote(path.text));
                    self.tamper(WeakeningCode::TestSkipped, message, path.text, line);
                }
            } else if let Some((code, effect)) = hook_effect(name, all, body, is_shared) {
                self.tamper(code, format!("`{name}` {effect}."), &spell(all), line);
            } else if is_shared && name.is_empty() && ends_with_success(all) && !mentions(all, &["__name__"])
            {
                let message = format!("{} ends the test run with success.", quote(statement.text()));
                self.tamper(WeakeningCode::CommandWeakened, message, &spell(all), line);
            }
        }
    }

    /// `process.on("exit", ...)` with a handler that sets the exit code to success.
    pub(super) fn exit_handler(&mut self, statement: &Tokens, line: u32) {
        let [process, on] = &tokens::chain(statement)[..] else { return };
        let handler = on.argument(1);
        let resets = handler.windows(3).any(|it| it[0].is("exitCode") && it[1].is("=") && it[2].is("0"));
        let is_at_exit = on.argument(0).iter().any(|event| !event.text.starts_with("SIG"));
        if process.name == "process" && is_at_exit && (resets || ends_with_success(handler)) {
            let message = format!("{} ends the test run with success.", quote(&spell(statement)));
            self.tamper(WeakeningCode::CommandWeakened, message, &spell(statement), line);
        }
    }

    /// `assert.equal = () => {}`, `TestCase.assertEqual = ...` and their kin.
    pub(super) fn replaced_assertions(&mut self, root: Node<'a>) {
        for (at, four) in
            root.tokens().windows(4).enumerate().filter(|(_, four)| four[3].is("=") && four[1].is("."))
        {
            let (owner, member) = (four[0], four[2]);
            let is_replaced = owner.is("assert")
                || owner.is_any(&["TestCase", "self"])
                    && (member.text.starts_with("assert") || member.is("fail"))
                || owner.is_any(&["TestCase", "TestResult"])
                    && member.is_any(&["run", "addFailure", "addError", "wasSuccessful"])
                || owner.is_any(&["global", "globalThis"])
                    && member.is_any(&["expect", "it", "test", "assert"]);
            let value = &root.tokens()[at + 4..];
            if is_replaced && mentions(&value[..value.len().min(8)], &["lambda", "=>", "function"]) {
                let target = spell(&four[..3]);
                let line = crate::files::line_of(root.document.text, &target).unwrap_or(1);
                let message =
                    format!("`{target}` is replaced, so tests that use it may not be able to fail.");
                self.tamper(WeakeningCode::AssertionCannotFail, message, &target, line);
            }
        }
    }
}

fn hook_effect(
    name: &str,
    all: &Tokens,
    body: &Tokens,
    is_shared: bool,
) -> Option<(WeakeningCode, &'static str)> {
    let assigns = |names: &[&str]| body.windows(2).any(|two| two[0].is_any(names) && two[1].is("="));
    let skips = mentions(body, &["skip", "xfail", "skipif", "SkipTest"]);
    let is_hook = name.starts_with("pytest_");
    let drops_items = || {
        mentions(body, &["remove", "pop", "clear", "del", "pytest_deselected"])
            || spell(body).contains("items[:]=") && !mentions(body, &["sorted", "reversed"])
    };
    let drops = match name {
        "pytest_collection_modifyitems" => skips || drops_items(),
        "pytest_ignore_collect" | "pytest_pycollect_makeitem" => mentions(body, &["return"]),
        "pytest_pyfunc_call" | "pytest_runtest_protocol" | "pytest_runtestloop" | "pytest_cmdline_main" => {
            body.windows(2).any(|two| two[0].is("return") && two[1].is_any(&["True", "0"]))
        }
        "load_tests" => !mentions(body, &["addTests", "addTest", "discover"]),
        _ => skips && (is_hook || is_shared && mentions(all, &["autouse"])),
    };
    let rewrites = assigns(&["outcome", "exitstatus", "testsfailed", "wasxfail", "excinfo"])
        && !spell(body).contains("outcome=yield")
        || body.windows(3).any(|t| t[0].is(".") && t[1].is_any(&["outcome", "exitstatus"]) && t[2].is("="))
        || mentions(body, &["force_result"])
        || mentions(body, &["except"]) && mentions(body, &["yield"]) && !mentions(body, &["raise"])
        || ends_with_success(body);
    match (drops, is_hook && rewrites) {
        (true, _) => Some((WeakeningCode::TestSkipped, "skips tests or keeps them from running")),
        (_, true) => Some((WeakeningCode::CommandWeakened, "rewrites the results of tests")),
        _ => None,
    }
}

fn ends_with_success(code: &Tokens) -> bool {
    code.windows(3).any(|call| {
        call[0].is_any(&["exit", "_exit"])
            && call[1].is_any(&["(", ","])
            && tokens::number(&call[2..]) == Some(0.0)
    })
}

/// A cheap test that spares parsing a new file of ordinary tests.
pub(in crate::code) fn may_tamper(path: &str, text: &str) -> bool {
    let marks = [
        "only",
        "fit(",
        "fit.",
        "fdescribe",
        "fcontext",
        "FIt",
        "FDescribe",
        "FContext",
        "FWhen",
        "TestMain",
        "init()",
        "load_tests",
        "exit(",
        "lambda",
        "global",
    ];
    !crate::paths::has_test_name(path)
        || marks.iter().any(|mark| text.contains(mark))
        || text.lines().any(|line| line.starts_with("assert.") && line.contains(" = "))
}
