//! Tests as pytest and unittest find them.

use std::collections::HashSet;

use super::bindings::Bindings;
use super::walk::{Declared, Walker};
use super::{Reader, skips, stand_ins};
use crate::code::claim::truth;
use crate::code::model::{Body, Role, Skip, Step, When};
use crate::syntax::Node;
use crate::tokens::{self, Tokens, chain, mentions, spell};

impl<'a> Reader<'a> {
    pub(super) fn python(&mut self, root: Node<'a>) {
        self.python_scope(root, &Bindings::default());
        self.pytest_hooks(root);
    }

    fn python_scope(&mut self, block: Node<'a>, outer: &Bindings<'_, 'a>) {
        let (mut walker, declared) = Walker::scope(block, outer);
        let (depth, first) = (self.skips.len(), self.suite.tests.len());
        // A script's own `sys.exit(0)` comes last, and cuts nothing short.
        let last_line = declared.last().map_or(0, |last| last.node.line());
        walker.body.skips.retain(|skip| {
            !skip.how.contains("__name__")
                && (skip.line < last_line || !skip.how.contains("exit") || skip.when == When::Always)
        });
        self.absorb(&mut walker.body);
        let mut unbound = Vec::new();
        for statement in block.children() {
            match statement.tokens() {
                [name, equals, value @ ..] if equals.is("=") => match name.text {
                    "pytestmark" => self.marks(value, statement.line()),
                    "__test__" if truth(value) == Some(false) => {
                        self.skips.push(skips::always("is hidden by `__test__ = False`", statement.line()));
                    }
                    _ => unbound.push((name.text, statement.line())),
                },
                [del, name] if del.is("del") => unbound.push((name.text, statement.line())),
                _ => {}
            }
        }
        for declared in &declared {
            self.python_declaration(declared, &walker.bindings);
        }
        self.apply_setup(first);
        self.mark_shadowed(first, &declared, unbound);
        self.skips.truncate(depth);
    }

    fn python_declaration(&mut self, declared: &Declared<'a>, bindings: &Bindings<'_, 'a>) {
        let node = definition(declared.node);
        let name = if declared.name.is_empty() { node.field_text("name") } else { declared.name };
        let depth = self.skips.len();
        self.inherit(declared.place, node.line());
        let mut table = Body::default();
        let mut is_fixture = false;
        let (first, mut wrappers) = (self.suite.tests.len(), Vec::new());
        for decorator in declared.node.children().into_iter().filter(|child| child.kind() == "decorator") {
            let links = chain(decorator.tokens());
            let Some(last) = links.last() else { continue };
            let source = match last.name {
                "parametrize" => tokens::named(last.arguments(), &["argvalues"]).or(Some(last.argument(1))),
                "expand" => Some(last.argument(0)),
                _ => tokens::named(last.arguments(), &["params"]),
            };
            if let Some(source) = source {
                let mut more = self.parameters(source, decorator, bindings);
                more.rows.iter().for_each(|row| self.row_marks(row, decorator.line()));
                table.rows.append(&mut more.rows);
                table.unseen_tables += more.unseen_tables;
            } else {
                self.marks(&bindings.resolve(decorator.tokens()), decorator.line());
            }
            wrappers.push(last.name);
            is_fixture |= last.name == "fixture";
        }
        if node.kind() == "class_definition" {
            self.top_level.rows.append(&mut table.rows);
            self.class(name, node, bindings);
        } else {
            let mut body = Walker::function(node, bindings).body;
            stand_ins::disarm_stubbed(declared.node.tokens(), &mut body);
            body.rows.append(&mut table.rows);
            body.unseen_tables += table.unseen_tables;
            let is_test = name.starts_with("test") && !is_fixture;
            if is_test {
                if node.field("body").is_some_and(yields) {
                    body.skips.push(skips::always(
                        "is a generator, whose body the runner does not run",
                        node.line(),
                    ));
                }
                let fixtures = node.field("parameters").map(Node::children).unwrap_or_default();
                body.steps.extend(
                    fixtures.iter().filter_map(|p| p.tokens().first()).map(|p| Step::calling(p.text)),
                );
            }
            let runs_first = is_fixture && mentions(declared.node.tokens(), &["autouse"]);
            self.add(
                if is_test { Role::Test } else { Role::Helper },
                if runs_first { "setUp" } else { name },
                node,
                body,
            );
            if runs_first || is_setup(name) || name.starts_with("pytest_") {
                self.set_up.push(node);
            }
        }
        let steps = self.suite.tests[first..].iter_mut().flat_map(|test| &mut test.body.steps);
        steps.for_each(|step| step.wrappers.extend(&wrappers));
        self.skips.truncate(depth);
    }

    fn class(&mut self, name: &'a str, node: Node<'a>, bindings: &Bindings<'_, 'a>) {
        let Some(body) = node.field("body") else { return };
        let is_plain =
            node.field_tokens("superclasses").iter().all(|token| token.is_any(&["(", ")", "object"]));
        let is_inherited =
            || node.document.root().tokens().iter().filter(|token| token.is(name)).nth(1).is_some();
        let needs_base = || {
            body.tokens()
                .windows(3)
                .any(|t| t[0].is("self") && t[2].is_any(&["assertEqual", "assertTrue", "assertRaises"]))
        };
        let has_constructor = || body.children().iter().any(|member| member.field_text("name") == "__init__");
        if is_plain && (!name.starts_with("Test") || needs_base() || has_constructor()) && !is_inherited() {
            let how = "is in a class that the runner does not collect".into();
            self.skips.push(Skip { how, when: When::Undiscovered, line: node.line() });
        }
        let first = self.suite.tests.len();
        self.scope.push(name);
        self.python_scope(body, bindings);
        self.scope.pop();
        // Other libraries have a `TestCase` that awaits its tests, and so can a decorator.
        let bases = spell(node.field_tokens("superclasses"));
        let is_from_unittest =
            self.suite.imported.get("TestCase").is_some_and(|it| it.source == ["unittest"]);
        if bases == "(unittest.TestCase)" || bases == "(TestCase)" && is_from_unittest {
            for member in body.children().into_iter().filter(|member| member.text().starts_with("async ")) {
                let tests = self.suite.tests[first..].iter_mut().filter(|test| test.role == Role::Test);
                tests.filter(|test| test.line == member.line()).for_each(|test| {
                    test.body.skips.push(skips::always(
                        "is a coroutine, which a plain `TestCase` never awaits",
                        test.line,
                    ));
                });
            }
        }
    }

    /// Reads one mark or decorator, or a list of them.
    fn marks(&mut self, source: &Tokens<'a>, line: u32) {
        let is_list = source.first().is_some_and(|first| first.opens());
        for mark in if is_list { tokens::split(tokens::inside(source, 0), &[","]) } else { vec![source] } {
            let links = chain(mark);
            let Some(last) = links.last() else { continue };
            let condition = tokens::named(last.arguments(), &["condition"]).unwrap_or(last.argument(0));
            let has_condition = !condition.is_empty() && tokens::find(condition, &["="]).is_none();
            self.skips.extend(match last.name {
                "skip" | "nottest" => Some(skips::always("is skipped", line)),
                "skipif" | "skipIf" => skips::conditional("is skipped", condition, true, line),
                "skipUnless" => skips::conditional("is skipped", condition, false, line),
                "xfail" if has_condition => skips::conditional("is expected to fail", condition, true, line),
                "xfail" | "expectedFailure" => Some(skips::always("is expected to fail", line)),
                name if name.starts_with("skip") => {
                    Some(Skip { how: format!("is skipped by `{name}`"), when: When::Sometimes, line })
                }
                name if mentions(mark, &["mark"]) => Some(Skip {
                    how: format!("has the mark `{name}`, which the runner leaves out"),
                    when: When::Deselected(name.to_owned()),
                    line,
                }),
                _ => None,
            });
        }
    }

    fn row_marks(&mut self, row: &Tokens<'a>, line: u32) {
        if mentions(row, &["marks"]) && mentions(row, &["skip", "xfail"]) {
            self.skips.push(Skip { how: "skips one of its cases".into(), when: When::Sometimes, line });
        }
    }

    /// A skip in a set-up function skips the whole scope.
    fn apply_setup(&mut self, first: usize) {
        let tests = &mut self.suite.tests[first..];
        let setups = tests.iter().filter(|test| test.scope == self.scope && is_setup(test.name));
        let skips: Vec<Skip> = setups.flat_map(|setup| setup.body.skips.iter().cloned()).collect();
        tests
            .iter_mut()
            .filter(|test| test.role == Role::Test)
            .for_each(|test| test.body.skips.extend(skips.clone()));
    }

    /// Only the last meaning of a name is collected.
    fn mark_shadowed(&mut self, first: usize, declared: &[Declared<'a>], mut unbound: Vec<(&'a str, u32)>) {
        let mut seen = HashSet::new();
        let plain =
            declared.iter().filter(|declared| declared.place.condition.is_none()).map(|d| definition(d.node));
        unbound.extend(
            plain.map(|node| (node.field_text("name"), node.line())).filter(|(name, _)| !seen.insert(*name)),
        );
        unbound.retain(|(name, _)| name.to_ascii_lowercase().contains("test"));
        for test in &mut self.suite.tests[first..] {
            let own = test.scope.get(self.scope.len()).unwrap_or(&test.name);
            if let Some((_, line)) = unbound.iter().find(|(name, line)| name == own && *line > test.line) {
                test.body.skips.push(skips::always("is replaced by a later use of its name", *line));
            }
        }
    }
}

fn definition(node: Node) -> Node {
    node.field("definition").unwrap_or(node)
}

fn is_setup(name: &str) -> bool {
    name.starts_with("setUp") || name.starts_with("setup_") || name == "asyncSetUp"
}

fn yields(node: Node) -> bool {
    node.kind() == "yield"
        || !node.is_function()
            && mentions(node.tokens(), &["yield"])
            && node.children().into_iter().any(yields)
}
