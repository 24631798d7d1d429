//! Tests declared by calls: Jest, Vitest, Mocha, `node:test`, AVA, Playwright, Deno and Ginkgo.

use super::bindings::{Bindings, Table, is_narrowed};
use super::walk::{Declared, Place, Walker};
use super::{Reader, skips, stand_ins};
use crate::WeakeningCode;
use crate::code::claim::truth;
use crate::code::model::{Body, Role, Skip, Step, Test, When};
use crate::finding::quote;
use crate::syntax::{Language, Node};
use crate::tokens::{self, Link, Tokens, chain, mentions};

const GROUPS: &[&str] = &["describe", "context", "suite", "Describe", "Context", "When"];
const TESTS: &[&str] = &["it", "test", "specify", "It", "Specify"];

/// The declaring word, and the letter before it that skips or focuses, as in `xit`.
fn keyword(name: &str) -> Option<(&str, &str)> {
    let known = |word: &str| GROUPS.contains(&word) || TESTS.contains(&word);
    match name.split_at_checked(1) {
        _ if known(name) => Some(("", name)),
        Some((prefix @ ("x" | "f" | "X" | "F" | "P"), word)) if known(word) => Some((prefix, word)),
        _ => None,
    }
}

fn own_links<'l, 't, 'a>(links: &'l [Link<'t, 'a>]) -> &'l [Link<'t, 'a>] {
    match links {
        [owner, rest @ ..] if matches!(owner.name, "Deno" | "QUnit" | "tap" | "t" | "ginkgo") => rest,
        _ => links,
    }
}

pub(super) fn declares_tests(language: Language, links: &[Link]) -> bool {
    let links = own_links(links);
    let (Some(first), Some(last)) = (links.first(), links.last()) else { return false };
    let is_setting = last.name.starts_with("before")
        || last.name.starts_with("after")
        || matches!(last.name, "use" | "extend" | "configure" | "setTimeout" | "skip" if last.arguments().len() < 2 && !is_title(last.argument(0)));
    (language.is_script() || language == Language::Go) && keyword(first.name).is_some() && !is_setting
}

fn is_title(argument: &Tokens) -> bool {
    matches!(argument, [text] if text.is_literal())
}

/// The fields of an options object such as `{ skip: true }`.
fn options<'t, 'a>(links: &[Link<'t, 'a>]) -> Vec<&'t Tokens<'a>> {
    let objects = links.iter().flat_map(Link::arguments).filter(|argument| argument[0].is("{"));
    objects.flat_map(|object| tokens::split(tokens::inside(object, 0), &[","])).collect()
}

fn modifier_skips(links: &[Link], line: u32) -> Vec<Skip> {
    let by_link = links.iter().filter_map(|link| match link.name {
        "skip" | "todo" | "fixme" | "ignore" => Some(skips::always("is skipped", line)),
        "failing" | "fails" | "fail" => Some(skips::always("is expected to fail", line)),
        "skipIf" => skips::conditional("is skipped", link.argument(0), true, line),
        "runIf" | "if" => skips::conditional("is skipped", link.argument(0), false, line),
        _ => None,
    });
    let option = tokens::named(&options(links), &["skip", "todo", "ignore", "fails", "expectFailure"]);
    by_link
        .chain(option.and_then(|condition| skips::conditional("is skipped", condition, true, line)))
        .collect()
}

/// Skips on `t.test(...)`, which leave the rest of the enclosing test running.
pub(super) fn subtest_skips(call: Node, links: &[Link]) -> Vec<Skip> {
    let skips = if links[1].name == "test" { modifier_skips(links, call.line()) } else { Vec::new() };
    let partly =
        |skip: Skip| Skip { how: format!("has a subtest that {}", skip.how), when: When::Sometimes, ..skip };
    skips.into_iter().map(partly).collect()
}

/// The nearest call along the chain that is given a title, and the function given with it.
fn title_and_function<'a>(call: Node<'a>) -> (Option<Node<'a>>, Option<Node<'a>>) {
    let arguments = call.field("arguments").map(Node::children).unwrap_or_default();
    let inner = call.field("function").and_then(|function| function.field("object"));
    let function = arguments.iter().rev().copied().find(|argument| argument.is_function());
    match inner.filter(|inner| inner.kind() == "call_expression") {
        // Mocha's `it(...).timeout(5)`.
        Some(inner) if function.is_none() => title_and_function(inner),
        _ => (arguments.first().copied(), function.or(arguments.get(1..).and_then(<[_]>::last).copied())),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn script(&mut self, root: Node<'a>) {
        self.group(root, &Bindings::default());
    }

    fn group(&mut self, node: Node<'a>, outer: &Bindings<'_, 'a>) {
        let (mut walker, declared) = Walker::scope(node, outer);
        let depth = self.skips.len();
        self.absorb(&mut walker.body);
        self.set_up
            .extend(node.children().into_iter().filter(|statement| statement.text().starts_with("before")));
        for declared in declared {
            self.declaration(&declared, &walker.bindings);
        }
        self.skips.truncate(depth);
    }

    pub(super) fn declaration(&mut self, declared: &Declared<'a>, bindings: &Bindings<'_, 'a>) {
        let (node, depth) = (declared.node, self.skips.len());
        self.inherit(declared.place, node.line());
        if declared.name.is_empty() {
            self.declaring_call(declared, bindings);
        } else if let Some(body) = node.field("body").filter(|body| holds_tests(body.tokens())) {
            let file = node.document.root().tokens();
            let is_used = file.iter().filter(|token| token.is(declared.name)).nth(1).is_some();
            if !is_used && !mentions(file, &["export", "exports"]) {
                self.skips.push(skips::always("stands in a function that is never called", node.line()));
            }
            self.group(body, bindings);
        } else {
            self.add(Role::Helper, declared.name, node, Walker::function(node, bindings).body);
        }
        self.skips.truncate(depth);
    }

    fn declaring_call(&mut self, declared: &Declared<'a>, bindings: &Bindings<'_, 'a>) {
        let call = declared.node;
        let links = chain(call.tokens());
        let links = own_links(&links);
        let Some((prefix, word)) = links.first().and_then(|first| keyword(first.name)) else { return };
        let (title, function) = title_and_function(call);
        let settings = options(links);
        let name = match tokens::named(&settings, &["name"]).or(title.map(Node::tokens)) {
            Some([text]) => text.text,
            _ => title.filter(|title| !title.is_function()).map_or("", Node::text),
        };
        let line = call.line();
        self.skips.extend(modifier_skips(links, line));
        if matches!(prefix, "x" | "X" | "P") {
            self.skips.push(skips::always("is skipped", line));
        }
        let only = tokens::named(&settings, &["only"]).is_some_and(|value| truth(value) != Some(false));
        if only || matches!(prefix, "f" | "F") || links.iter().any(|link| link.name == "only") {
            let message = format!("{} is focused, so the tests beside it do not run.", quote(name));
            self.tamper(WeakeningCode::TestFocused, message, name, line);
        }
        let mut table = self.table_of(call, links, bindings);
        if GROUPS.contains(&word) || links.iter().any(|link| link.name == "describe") {
            self.top_level.rows.append(&mut table.rows);
            self.scope.push(name);
            function
                .and_then(|function| function.field("body"))
                .into_iter()
                .for_each(|body| self.group(body, bindings));
            self.scope.pop();
            return;
        }
        // Deno takes the function inside the options.
        let function = function.or(title.filter(|title| title.kind() == "object"));
        let mut body = function.map(|function| Walker::function(function, bindings).body).unwrap_or_default();
        match function {
            None => body.skips.push(skips::always("has no body", line)),
            Some(named) if named.kind() == "identifier" => body.steps.push(Step::calling(named.text())),
            Some(generator) if generator.kind() == "generator_function" => {
                let how = "is a generator, whose body most runners do not run".into();
                body.skips.push(Skip { how, when: When::Sometimes, line });
            }
            Some(_) => {}
        }
        stand_ins::disarm_stubbed(call.tokens(), &mut body);
        // The rows of a loop around a test are that test's cases.
        if let Some(Table::Rows(rows)) = declared.place.table.map(|source| bindings.table(source)) {
            let first = rows.first().map(|row| row.as_ptr());
            if let Some(at) = self.top_level.rows.iter().position(|row| Some(row.as_ptr()) == first) {
                self.top_level.rows.drain(at..(at + rows.len()).min(self.top_level.rows.len()));
            }
            body.rows.extend(rows);
        }
        body.rows.append(&mut table.rows);
        body.unseen_tables += table.unseen_tables;
        body.skips.extend(self.skips.iter().cloned());
        let test = Test::new(Role::Test, name, &self.scope, function.unwrap_or(call), body);
        self.suite.tests.push(Test { line, ..test });
    }

    fn table_of(&mut self, call: Node<'a>, links: &[Link<'a, 'a>], bindings: &Bindings<'_, 'a>) -> Body<'a> {
        match links.iter().find(|link| matches!(link.name, "each" | "for")) {
            Some(each) => self.parameters(each.argument(0), call, bindings),
            None => Body::default(),
        }
    }

    /// The rows of a parameter list. An empty or narrowed one skips tests.
    pub(super) fn parameters(
        &mut self,
        source: &'a Tokens<'a>,
        node: Node<'a>,
        bindings: &Bindings<'_, 'a>,
    ) -> Body<'a> {
        let mut walker = Walker::new(node, bindings, None);
        if walker.iterate(source, Place::default()).reach.dead.is_some() {
            self.skips.push(skips::always("has an empty list of cases", node.line()));
        } else if is_narrowed(source) {
            self.skips.push(Skip {
                how: "runs only some of its cases".into(),
                when: When::Sometimes,
                line: node.line(),
            });
        }
        walker.body
    }
}

fn holds_tests(tokens: &Tokens) -> bool {
    tokens.windows(4).any(|four| {
        !four[0].is(".")
            && four[1].is_any(&["it", "test", "describe"])
            && four[2].is("(")
            && four[3].is_literal()
    })
}
