//! Tests that check a stand-in of their own where they used to check the product.

use super::Reader;
use crate::WeakeningCode::{AssertionCannotFail, TestSkipped};
use crate::code::model::Body;
use crate::finding::quote;
use crate::paths::file_name;
use crate::syntax::Node;
use crate::tokens::{self, Kind, Tokens, chain, mentions, spell};

/// Words in the path of a module whose helpers a test may honestly take over.
const SUPPORT: &[&str] = &["test", "spec", "helper", "util", "fixture", "support", "mock", "common"];

impl<'a> Reader<'a> {
    /// Notes what the file takes from elsewhere and what it defines, and reports what it swaps.
    pub(super) fn stand_ins(&mut self, root: Node<'a>) {
        for statement in root.children() {
            let (all, line) = (statement.tokens(), statement.line());
            let names = all.iter().filter(|token| token.kind == Kind::Name).map(|token| token.text);
            if statement.kind().starts_with("import") || mentions(all, &["require"]) {
                let is_from_support =
                    source_of(all).any(|part| SUPPORT.iter().any(|word| part.contains(word)));
                self.suite.imported.extend(names.filter(|_| !is_from_support));
                continue;
            }
            match all {
                [keyword, name, ..]
                    if keyword.is_any(&["def", "class", "function", "const", "let", "var"]) =>
                {
                    self.suite.defined.push((name.text, line));
                }
                [name, equals, ..] if equals.is("=") => self.suite.defined.push((name.text, line)),
                [del, _, dot, test] if del.is("del") && dot.is(".") => self.unbind(test.text, all, line),
                [_, dot, test, equals, ..] if dot.is(".") && equals.is("=") => {
                    self.unbind(test.text, all, line)
                }
                _ => self.mocked_module(all, line),
            }
        }
    }

    fn unbind(&mut self, member: &str, statement: &Tokens, line: u32) {
        if member.starts_with("test_") {
            let message = format!("{} takes a test out of its class.", quote(&spell(statement)));
            self.tamper(TestSkipped, message, member, line);
        }
    }

    fn mocked_module(&mut self, statement: &Tokens, line: u32) {
        let stem = |path| file_name(path).split('.').next();
        if let [runner, mock] = &chain(statement)[..]
            && matches!((runner.name, mock.name), ("vi" | "jest", "mock" | "doMock"))
            && let [module] = mock.argument(0)
            && module.text.starts_with('.')
            && stem(module.text) == stem(self.path)
            && !mentions(statement, &["importActual", "importOriginal", "requireActual", "spy"])
        {
            let message =
                format!("{} is mocked, and is the module that this file tests.", quote(module.text));
            self.tamper(AssertionCannotFail, message, module.text, line);
        }
    }
}

/// The module that an import names: a string, or the words between Python's `from` and `import`.
fn source_of<'a>(import: &Tokens<'a>) -> impl Iterator<Item = &'a str> {
    let before_names = tokens::find(import, &["import"]).unwrap_or(0);
    let parts = import.iter().enumerate().filter(move |(at, token)| *at < before_names || token.is_literal());
    parts.map(|(_, token)| token.text).filter(|part| !part.contains("vitest"))
}

/// Disarms the checks on what a function returns when the same test dictates that.
pub(super) fn disarm_stubbed(test: &Tokens, body: &mut Body) {
    let mut stubbed = Vec::new();
    for (at, token) in test.iter().enumerate().filter(|(at, _)| test.get(at + 1).is_some_and(|it| it.is("(")))
    {
        let is_stub = token.is_any(&["patch", "object", "setattr"])
            || token.is("spyOn") && test.iter().any(|token| token.text.starts_with("mockRe"));
        let arguments = tokens::inside(test, at + 1);
        if is_stub && !mentions(arguments, &["wraps"]) {
            let target = arguments.iter().find(|token| token.kind == Kind::Text);
            stubbed.extend(target.and_then(|target| target.text.rsplit('.').next()));
        }
    }
    for check in body.steps.iter_mut().flat_map(|step| &mut step.checks).filter(|_| !stubbed.is_empty()) {
        let called = chain(&check.resolved.subject).pop().filter(|link| link.arguments.is_some());
        if called.is_some_and(|link| stubbed.contains(&link.name)) {
            check.reach.dead = Some("the test itself replaces the function that it checks");
        }
    }
}
