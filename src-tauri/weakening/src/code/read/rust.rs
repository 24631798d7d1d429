//! Tests as `cargo test` finds them.

use super::bindings::Bindings;
use super::walk::{Place, Walker};
use super::{Reader, callbacks, skips};
use crate::code::claim::{Claim, Relation};
use crate::code::model::{Body, Role, Skip, When};
use crate::finding::quote;
use crate::paths;
use crate::syntax::Node;
use crate::tokens::{self, Tokens, chain, mentions};

/// What an item's attributes say about it.
#[derive(Default)]
struct Attributes<'a> {
    is_test: bool,
    only_for_tests: bool,
    should_panic: Option<(Node<'a>, &'a Tokens<'a>)>,
    rows: Vec<&'a Tokens<'a>>,
}

impl<'a> Reader<'a> {
    pub(super) fn rust(&mut self, root: Node<'a>) {
        self.items(root, &Bindings::default(), paths::is_test_code(self.path));
    }

    fn items(&mut self, list: Node<'a>, outer: &Bindings<'_, 'a>, in_tests: bool) {
        let mut constants = Walker::new(list, outer, None);
        let items = list.children();
        for constant in items.iter().filter(|item| matches!(item.kind(), "const_item" | "static_item")) {
            constants.walk(*constant, Place::default());
        }
        let start = self.skips.len();
        let (mut depth, mut attributes) = (start, Attributes::default());
        for item in items {
            match item.kind() {
                "inner_attribute_item" => {
                    self.attribute(item, &mut Attributes::default());
                    depth = self.skips.len();
                }
                "attribute_item" => self.attribute(item, &mut attributes),
                _ => {
                    let attributes = std::mem::take(&mut attributes);
                    self.item(item, &constants.bindings, in_tests || attributes.only_for_tests, attributes);
                    self.skips.truncate(depth);
                }
            }
        }
        self.skips.truncate(start);
    }

    fn item(
        &mut self,
        item: Node<'a>,
        bindings: &Bindings<'_, 'a>,
        in_tests: bool,
        attributes: Attributes<'a>,
    ) {
        let name = item.field_text("name");
        match (item.kind(), item.field("body")) {
            ("mod_item" | "impl_item", Some(body)) => {
                self.scope.push(name);
                self.items(body, bindings, in_tests || name == "tests");
                self.scope.pop();
            }
            ("mod_item", None) if in_tests || name.contains("test") => {
                self.add(Role::Module, name, item, Body::default())
            }
            ("function_item", _) if attributes.is_test || in_tests => {
                let mut walker = Walker::function(item, bindings);
                walker.body.rows.extend(attributes.rows);
                if let Some((attribute, message)) = attributes.should_panic {
                    // Any failed assertion in such a test is the panic that it waits for.
                    let asserts = walker
                        .body
                        .steps
                        .iter_mut()
                        .filter(|step| step.callee.is_some_and(|name| name.contains("assert")));
                    asserts.for_each(|step| {
                        step.reach.dead = Some("`should_panic` turns its failure into a pass")
                    });
                    let mut checks = walker.body.steps.iter().flat_map(|step| &step.checks);
                    let panics = checks.any(|check| check.written == Claim::new(Relation::Unknown, &[], &[]));
                    walker.claim(
                        attribute,
                        vec![Claim::new(Relation::Raises, &[], message)],
                        Place::default().dead_if(panics, "the test itself panics"),
                    );
                }
                self.add(if attributes.is_test { Role::Test } else { Role::Helper }, name, item, walker.body);
            }
            ("macro_definition", _) if in_tests => {
                let mut walker = Walker::new(item, bindings, None);
                item.children()
                    .into_iter()
                    .for_each(|rule| callbacks::walk_macro(&mut walker, rule, Place::default()));
                self.add(Role::Helper, name, item, walker.body);
            }
            ("macro_invocation", _) => self.generated(item, bindings, in_tests),
            ("expression_statement", _) => {
                let calls = item.children().into_iter().filter(|child| child.kind() == "macro_invocation");
                calls.for_each(|call| self.generated(call, bindings, in_tests));
            }
            _ => {}
        }
    }

    /// Tests written inside a macro, as with `proptest!`, or made by one from a name and values.
    fn generated(&mut self, call: Node<'a>, bindings: &Bindings<'_, 'a>, in_tests: bool) {
        let Some(tree) = call.children().pop() else { return };
        if !mentions(tree.tokens(), &["fn"]) {
            if let ([_, name, comma, ..], true) = (tree.tokens(), in_tests)
                && comma.is_any(&[",", ":"])
            {
                let mut walker = Walker::new(call, bindings, None);
                walker.claim(
                    call,
                    vec![Claim::new(Relation::Unknown, &tree.tokens()[3..], &[])],
                    Place::default(),
                );
                self.add(Role::Test, name.text, call, walker.body);
            }
            return;
        }
        let (mut name, mut is_test, depth) = (None, false, self.skips.len());
        for part in tree.children() {
            match part.tokens() {
                [open, word, ..] if open.is("[") && word.is("test") => is_test = true,
                [open, word, ..] if open.is("[") && word.is("ignore") => {
                    self.skips.push(skips::always("is ignored", part.line()))
                }
                [word] if is_test && name.is_none() => name = Some(word.text),
                [open, ..] if open.is("{") => {
                    if let Some(name) = name.take() {
                        let mut walker = Walker::new(part, bindings, None);
                        callbacks::walk_macro(&mut walker, part, Place::default());
                        self.add(Role::Test, name, part, walker.body);
                    }
                    is_test = false;
                    self.skips.truncate(depth);
                }
                _ => {}
            }
        }
    }

    fn attribute(&mut self, node: Node<'a>, attributes: &mut Attributes<'a>) {
        let Some(open) = tokens::find(node.tokens(), &["["]) else { return };
        let content = tokens::inside(node.tokens(), open);
        let links = chain(content);
        let (Some(first), Some(last), line) = (links.first(), links.last(), node.line()) else { return };
        match (first.name, last.name) {
            ("ignore", _) => self.skips.push(skips::always("is ignored", line)),
            ("should_panic", _) => {
                attributes.should_panic = Some((
                    node,
                    content.last_chunk::<2>().map_or(&[], |end| {
                        end.iter().position(tokens::Token::is_literal).map_or(&[][..], |at| &end[at..=at])
                    }),
                ));
            }
            ("cfg", _) => {
                attributes.only_for_tests |= mentions(content, &["test"]);
                self.skips.extend(cfg_skip("is built only if", first.argument(0), false, line));
            }
            ("cfg_attr", _) if mentions(first.argument(1), &["ignore", "should_panic"]) => {
                self.skips.extend(cfg_skip("is ignored if", first.argument(0), true, line));
            }
            ("cfg_attr", _) if mentions(first.argument(1), &["test"]) => {
                attributes.is_test = true;
                self.skips.extend(cfg_skip("is a test only if", first.argument(0), false, line));
            }
            ("case", _) | (_, "test_case") => {
                attributes.is_test = true;
                attributes.rows.push(&content[last.at + 1..]);
            }
            (_, name) => attributes.is_test |= name.ends_with("test") || name == "quickcheck",
        }
    }
}

/// The skip that applies whenever a `cfg` predicate is `skips_when`.
fn cfg_skip(how: &str, predicate: &Tokens, skips_when: bool, line: u32) -> Option<Skip> {
    let when = match (cfg_truth(predicate, false, 8), cfg_truth(predicate, true, 8)) {
        (Some(value), _) if value != skips_when => return None,
        (Some(_), _) => When::Always,
        (None, Some(value)) if value != skips_when => When::Elsewhere,
        (None, _) => When::Sometimes,
    };
    Some(Skip { how: format!("{how} {}", quote(&tokens::spell(predicate))), when, line })
}

/// A predicate's value in a test build, on any platform or on this one.
fn cfg_truth(predicate: &Tokens, here: bool, depth: usize) -> Option<bool> {
    let (links, depth) = (chain(predicate), depth.checked_sub(1)?);
    let first = links.first()?;
    let values: Vec<_> = first.arguments().iter().map(|inner| cfg_truth(inner, here, depth)).collect();
    let decide = |decisive: bool| match values.contains(&Some(decisive)) {
        true => Some(decisive),
        false => values.iter().all(Option::is_some).then_some(!decisive),
    };
    match first.name {
        "test" | "true" => Some(true),
        "false" | "FALSE" => Some(false),
        "not" => values.first()?.map(|value| !value),
        "all" => decide(false),
        "any" => decide(true),
        "feature" => None,
        _ => skips::is_this_platform(predicate.last()?.text).filter(|_| here),
    }
}
