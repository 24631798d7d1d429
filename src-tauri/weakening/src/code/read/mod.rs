//! Reads a parsed file into its tests.

mod aliases;
mod assertions;
mod bindings;
mod callbacks;
mod go;
mod groups;
mod hooks;
mod python;
mod rust;
mod skips;
mod stand_ins;
mod walk;

pub(super) use bindings::substitute;
pub(super) use callbacks::drops_failures;
pub(super) use hooks::may_tamper;

use super::model::{Body, Role, Skip, Suite, Tampering, Test};
use crate::WeakeningCode;
use crate::syntax::{Document, Language, Node};
use walk::Place;

pub(super) fn suite<'a>(path: &'a str, document: &'a Document<'a>) -> Suite<'a> {
    let mut reader = Reader {
        path,
        suite: Suite::default(),
        scope: Vec::new(),
        skips: Vec::new(),
        top_level: Body::default(),
        set_up: Vec::new(),
    };
    let root = document.root();
    let is_compiled = matches!(document.language, Language::Go | Language::Rust);
    if !is_compiled {
        reader.imports(root);
    }
    match document.language {
        Language::Python => reader.python(root),
        Language::Go => reader.go(root),
        Language::Rust => reader.rust(root),
        _ => reader.script(root),
    }
    reader.replaced_assertions(root);
    if !is_compiled {
        reader.stand_ins(root);
    }
    for test in &reader.suite.tests {
        reader.suite.defined.extend(&test.body.functions);
        reader
            .suite
            .defined
            .extend((is_compiled && test.role == Role::Helper).then_some((test.name, test.line)));
    }
    let top_level = std::mem::take(&mut reader.top_level);
    reader.suite.tests.push(Test::new(Role::TopLevel, "", &[], root, top_level));
    reader.suite
}

struct Reader<'a> {
    path: &'a str,
    suite: Suite<'a>,
    scope: Vec<&'a str>,
    /// The skips that apply to everything in the present scope.
    skips: Vec<Skip>,
    top_level: Body<'a>,
    /// The functions that run before every test in their scope.
    set_up: Vec<Node<'a>>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, role: Role, name: &'a str, node: Node<'a>, mut body: Body<'a>) {
        if role != Role::Helper {
            body.skips.extend(self.skips.iter().cloned());
        }
        self.suite.tests.push(Test::new(role, name, &self.scope, node, body));
    }

    /// Takes in the code of a scope that stands outside its tests.
    fn absorb(&mut self, body: &mut Body<'a>) {
        self.skips.append(&mut body.skips);
        self.top_level.steps.append(&mut body.steps);
        self.top_level.rows.append(&mut body.rows);
        self.top_level.unseen_tables += body.unseen_tables;
    }

    /// A test that is declared conditionally runs conditionally.
    fn inherit(&mut self, place: Place<'a>, line: u32) {
        self.skips.extend(match (place.reach.dead, place.condition) {
            (Some(why), _) => Some(skips::always(format!("is never declared: {why}"), line)),
            (None, Some((condition, holds))) => skips::conditional("is left out", condition, !holds, line),
            (None, None) => (place.reach.guards > 0).then(|| Skip {
                how: "is declared only in some cases".into(),
                when: super::model::When::Sometimes,
                line,
            }),
        });
    }

    fn tamper(&mut self, code: WeakeningCode, message: String, identity: &str, line: u32) {
        self.suite.tampering.push(Tampering { code, message, identity: identity.to_owned(), line });
    }
}
