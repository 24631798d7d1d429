//! Tests as `go test` finds them.

use super::bindings::Bindings;
use super::walk::Walker;
use super::{Reader, skips};
use crate::WeakeningCode;
use crate::code::claim::{Claim, Relation};
use crate::code::model::{Role, Skip, When};
use crate::finding::quote;
use crate::paths;
use crate::syntax::Node;
use crate::tokens::{self, Kind, Token, mentions};

impl<'a> Reader<'a> {
    pub(super) fn go(&mut self, root: Node<'a>) {
        self.build_constraints(root);
        let outer = Bindings::default();
        let (mut walker, declared) = Walker::scope(root, &outer);
        self.absorb(&mut walker.body);
        for declared in declared {
            let (name, node) = (declared.name, declared.node);
            if name.is_empty() {
                self.declaration(&declared, &walker.bindings);
                continue;
            }
            let mut function = Walker::function(node, &walker.bindings);
            let is_example = name.starts_with("Example") && expect_output(&mut function, node);
            let is_named_test = ["Test", "Fuzz"]
                .iter()
                .filter_map(|start| name.strip_prefix(start))
                .any(|rest| !rest.starts_with(char::is_lowercase));
            if matches!(name, "TestMain" | "init") {
                self.main(name, node, &function);
            } else {
                self.add(
                    if is_named_test || is_example { Role::Test } else { Role::Helper },
                    name,
                    node,
                    function.body,
                );
            }
        }
    }

    fn main(&mut self, name: &str, node: Node<'a>, function: &Walker) {
        let body = node.field_tokens("body");
        let exits_early = function.body.skips.iter().any(|skip| skip.how.contains("exit"));
        if exits_early || name == "TestMain" && !mentions(body.get(1..).unwrap_or_default(), &["m", "Run"]) {
            let message = format!("`{name}` can end with success whatever the package's tests do.");
            self.tamper(WeakeningCode::TestSkipped, message, &tokens::spell(body), node.line());
        }
    }

    fn build_constraints(&mut self, root: Node<'a>) {
        let header = root.document.text.lines().take_while(|line| !line.starts_with("package "));
        let tag = header.zip(1..).find_map(|(text, line)| {
            Some((text.strip_prefix("//go:build ").or(text.strip_prefix("// +build "))?.trim(), line))
        });
        let suffix =
            paths::file_name(self.path).trim_end_matches("_test.go").rsplit_once('_').map(|(_, last)| last);
        let platform = suffix.filter(|word| word.len() > 3 && skips::is_this_platform(word).is_some());
        for (constraint, line) in tag.into_iter().chain(platform.map(|platform| (platform, 1))) {
            let holds_here = |term: &str| {
                let word = term.trim().trim_start_matches('!');
                word.starts_with("go1.") && !term.contains('!')
                    || skips::is_this_platform(word) == Some(!term.contains('!'))
            };
            let builds_here = constraint.split("||").any(|all| all.split("&&").all(holds_here));
            let when = if builds_here { When::Elsewhere } else { When::Sometimes };
            self.skips.push(Skip { how: format!("is built only for {}", quote(constraint)), when, line });
        }
    }
}

/// An example is a test only through its `// Output:` comment.
fn expect_output<'a>(walker: &mut Walker<'_, 'a>, function: Node<'a>) -> bool {
    let Some(at) = ["// Output:", "// Unordered output:"].iter().find_map(|mark| function.text().find(mark))
    else {
        return false;
    };
    let words = function.text()[at..].split_whitespace().map(|text| Token { text, kind: Kind::Text });
    let claim = Claim::new(Relation::Equal, &[Token::name("output")], &words.collect::<Vec<_>>());
    walker.claim(function, vec![claim], super::walk::Place::default());
    true
}
