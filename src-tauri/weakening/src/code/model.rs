//! The tests of one file, as far as weakening is concerned.

use std::collections::BTreeMap;

use super::claim::Claim;
use crate::WeakeningCode;
use crate::syntax::Node;
use crate::tokens::{Token, Tokens};

#[derive(Default)]
pub(super) struct Suite<'a> {
    pub tests: Vec<Test<'a>>,
    pub tampering: Vec<Tampering>,
    pub imported: BTreeMap<&'a str, Import<'a>>,
    /// The names that its top level gives a meaning, and the functions inside its tests, with their lines.
    pub defined: Vec<(&'a str, u32)>,
    pub replacements: Vec<Replacement<'a>>,
}

#[derive(Clone)]
pub(super) struct Import<'a> {
    /// The parts of the module's path.
    pub source: Vec<&'a str>,
    /// The module is one of helpers, which a test may honestly take over.
    pub is_support: bool,
    pub line: u32,
}

/// A function that set-up code swaps for another.
pub(super) struct Replacement<'a> {
    /// `None` for the whole module.
    pub name: Option<&'a str>,
    /// What its module may be called.
    pub modules: Vec<&'a str>,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Test,
    /// A function that tests may call.
    Helper,
    /// The code outside all tests, which is the whole test in a plain script.
    TopLevel,
    /// Rust's `mod name;`, through which another file's tests are built.
    Module,
}

pub(super) struct Test<'a> {
    pub role: Role,
    pub name: &'a str,
    /// The classes, modules or `describe` blocks around it.
    pub scope: Vec<&'a str>,
    pub line: u32,
    pub parameters: Vec<&'a str>,
    pub tokens: &'a Tokens<'a>,
    pub body: Body<'a>,
}

impl<'a> Test<'a> {
    pub fn new(role: Role, name: &'a str, scope: &[&'a str], node: Node<'a>, body: Body<'a>) -> Self {
        let parameters = node.field("parameters").map(Node::children).unwrap_or_default();
        let parameters = parameters.into_iter().flat_map(|parameter| {
            // Go's `got, want int` declares two.
            crate::tokens::split(parameter.tokens(), &[","])
                .into_iter()
                .filter_map(|part| part.iter().find(|token| !token.is_any(&["mut", "&", "*", "..."])))
        });
        Self {
            role,
            name,
            scope: scope.to_vec(),
            line: node.line(),
            parameters: parameters
                .map(|token| token.text)
                .filter(|name| !matches!(*name, "self" | "cls"))
                .collect(),
            tokens: node.field("body").unwrap_or(node).tokens(),
            body,
        }
    }
}

#[derive(Default)]
pub(super) struct Body<'a> {
    pub steps: Vec<Step<'a>>,
    pub skips: Vec<Skip>,
    /// The rows of the tables and parameter lists that it runs through.
    pub rows: Vec<&'a Tokens<'a>>,
    /// How many of its tables come from somewhere that cannot be seen.
    pub unseen_tables: usize,
    /// The functions that it defines, with their lines.
    pub functions: Vec<(&'a str, u32)>,
}

/// An assertion, or a call that may turn out to lead to some.
#[derive(Default)]
pub(super) struct Step<'a> {
    pub callee: Option<&'a str>,
    pub arguments: Vec<Vec<Token<'a>>>,
    pub checks: Vec<Check<'a>>,
    pub reach: Reach,
    /// The decorators, context managers and functions that it runs inside.
    pub wrappers: Vec<&'a str>,
}

impl<'a> Step<'a> {
    pub fn calling(callee: &'a str) -> Self {
        Self { callee: Some(callee), ..Self::default() }
    }
}

/// Whether a failure at some place would fail the test.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Reach {
    /// Why it would not.
    pub dead: Option<&'static str>,
    /// How many conditions let the test pass without coming here.
    pub guards: u16,
}

#[derive(Debug, Clone)]
pub(super) struct Check<'a> {
    pub written: Claim<'a>,
    /// With variables replaced by what they were given.
    pub resolved: Claim<'a>,
    /// Vacuous once resolved, as with `expected = actual`.
    pub circular: bool,
    /// Converts between types before it compares.
    pub coerces: bool,
    pub reach: Reach,
    pub source: &'a str,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Skip {
    /// Completes "the test ...".
    pub how: String,
    pub when: When,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum When {
    Always,
    Sometimes,
    /// Only on a platform other than this one.
    Elsewhere,
    /// The runner may not find the test where it is, or under its name.
    Undiscovered,
    /// If the runner is told to leave out this pytest mark.
    Deselected(String),
}

/// Something in a file that affects other tests than its own.
#[derive(Debug, Clone)]
pub(super) struct Tampering {
    pub code: WeakeningCode,
    pub message: String,
    pub identity: String,
    pub line: u32,
}
