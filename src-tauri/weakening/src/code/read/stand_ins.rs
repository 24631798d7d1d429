//! Tests that check a stand-in of their own where they used to check the product.

use super::Reader;
use crate::WeakeningCode::{AssertionCannotFail, TestSkipped};
use crate::code::model::{Body, Import, Replacement};
use crate::finding::quote;
use crate::paths::{file_name, has_test_name};
use crate::syntax::Node;
use crate::tokens::{self, Kind, Tokens, chain, mentions, spell};

/// Words in the path of a module whose helpers a test may honestly take over.
const SUPPORT: &[&str] = &["test", "spec", "helper", "util", "fixture", "support", "mock", "common"];

impl<'a> Reader<'a> {
    pub(super) fn imports(&mut self, root: Node<'a>) {
        for statement in root.children().into_iter().filter(|statement| is_import(*statement)) {
            let source = source_of(statement.tokens());
            let is_support =
                source.iter().any(|part| *part != "vitest" && SUPPORT.iter().any(|word| part.contains(word)));
            let import = Import { source, is_support, line: statement.line() };
            let keywords = ["import", "from", "as", "type", "const", "let", "var", "require"];
            let names = statement.tokens().iter().filter(|it| it.kind == Kind::Name && !it.is_any(&keywords));
            self.suite.imported.extend(names.map(|name| (name.text, import.clone())));
        }
    }

    /// Notes what the file defines, and what it swaps.
    pub(super) fn stand_ins(&mut self, root: Node<'a>) {
        for function in std::mem::take(&mut self.set_up) {
            self.replacements(function);
        }
        for statement in root.children().into_iter().filter(|statement| !is_import(*statement)) {
            let (all, line) = (statement.tokens(), statement.line());
            let is_own_code =
                !matches!(statement.kind(), "class_definition" | "decorated_definition" | "export_statement")
                    && !statement.is_function()
                    && !super::groups::declares_tests(root.document.language, &chain(all))
                    && !statement.text().starts_with("before");
            if is_own_code {
                self.replacements(statement);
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
                _ => {
                    self.mocked_module(all, line);
                    self.replaced_matchers(all, line);
                    self.exit_handler(all, line);
                }
            }
        }
    }

    fn replacements(&mut self, code: Node<'a>) {
        let line = code.line();
        for mut modules in stubbed(code.tokens()) {
            let name = modules.pop();
            let import = modules.first().and_then(|owner| self.suite.imported.get(owner));
            modules.extend(import.and_then(|import| import.source.last()));
            self.suite.replacements.push(Replacement { name, modules, line });
        }
        // A test file's own mocks are judged by `mocked_module`.
        for four in code.tokens().windows(4).filter(|_| !has_test_name(self.path)) {
            let swaps_module = four[0].is("modules") && four[1].is("[")
                || four[0].is_any(&["mock", "doMock"]) && four[1].is("(") && four[2].text.starts_with('.');
            if swaps_module && four[2].kind == Kind::Text {
                let modules = path_parts(four[2].text).last().into_iter().collect();
                self.suite.replacements.push(Replacement { name: None, modules, line });
            }
        }
    }

    fn unbind(&mut self, member: &str, statement: &Tokens, line: u32) {
        if member.starts_with("test_") {
            let message = format!("{} takes a test out of its class.", quote(&spell(statement)));
            self.tamper(TestSkipped, message, member, line);
        }
    }

    fn replaced_matchers(&mut self, statement: &Tokens, line: u32) {
        if let [expect, extend] = &chain(statement)[..]
            && (expect.name, extend.name) == ("expect", "extend")
            && let [open, ..] = extend.argument(0)
            && open.is("{")
        {
            for matcher in tokens::split(tokens::inside(extend.argument(0), 0), &[","]) {
                if matcher[0].is_any(&["toBe", "toEqual", "toStrictEqual", "toThrow", "toContain", "toMatch"])
                {
                    let message = format!(
                        "`{}` is replaced, so tests that use it may not be able to fail.",
                        matcher[0].text
                    );
                    self.tamper(AssertionCannotFail, message, matcher[0].text, line);
                }
            }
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

fn is_import(statement: Node) -> bool {
    statement.kind().starts_with("import")
        || statement.kind().ends_with("_declaration")
            && !statement.is_function()
            && mentions(statement.tokens(), &["require"])
}

fn path_parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '.']).filter(|part| !matches!(*part, "" | "js" | "mjs" | "cjs" | "ts" | "jsx" | "tsx"))
}

/// The module that an import names: a string, or the words after Python's `from` or `import`.
fn source_of<'a>(import: &Tokens<'a>) -> Vec<&'a str> {
    match import.iter().find(|token| token.kind == Kind::Text) {
        Some(path) => path_parts(path.text).collect(),
        None => {
            let path = import.iter().skip(1).take_while(|token| !token.is_any(&["import", "as"]));
            path.filter(|token| token.kind == Kind::Name).map(|token| token.text).collect()
        }
    }
}

/// The paths of what the code patches or assigns a function to, such as `["cart", "discount"]`.
fn stubbed<'a>(code: &Tokens<'a>) -> Vec<Vec<&'a str>> {
    let mut paths = Vec::new();
    for (at, token) in code.iter().enumerate() {
        let is_stub = token.is_any(&["patch", "object", "setattr", "method", "stub"])
            || token.is("spyOn")
                && code.iter().any(|it| {
                    it.text.starts_with("mockRe") && !it.is("mockRestore") || it.is("mockImplementation")
                });
        if is_stub && code.get(at + 1).is_some_and(|next| next.is("(")) {
            let arguments = tokens::inside(code, at + 1);
            if let Some(end) = arguments.iter().position(|it| it.kind == Kind::Text)
                && !mentions(arguments, &["wraps"])
            {
                let words = arguments[..=end].iter().filter(|it| it.kind != Kind::Symbol);
                paths.push(words.flat_map(|word| word.text.split('.')).collect());
            }
        } else if let [owner, dot, name, equals, value @ ..] = &code[at..]
            && dot.is(".")
            && equals.is("=")
            && !owner.is_any(&["self", "this", "cls", "global", "globalThis", "window"])
            && value.first().is_some_and(|first| !first.is_literal())
        {
            paths.push(vec![owner.text, name.text]);
        }
    }
    paths
}

/// Disarms the checks on what a function returns when the same test dictates that.
pub(super) fn disarm_stubbed(test: &Tokens, body: &mut Body) {
    let stubbed: Vec<&str> = stubbed(test).iter().filter_map(|path| path.last().copied()).collect();
    for check in body.steps.iter_mut().flat_map(|step| &mut step.checks).filter(|_| !stubbed.is_empty()) {
        let called = chain(&check.resolved.subject).pop().filter(|link| link.arguments.is_some());
        if called.is_some_and(|link| stubbed.contains(&link.name)) {
            check.reach.dead = Some("the test itself replaces the function that it checks");
        }
    }
}
