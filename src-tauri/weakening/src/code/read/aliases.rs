//! Assertion functions that a file knows under names of its own.

use super::bindings::Bindings;
use crate::tokens::{self, Kind, Link, Token, Tokens, mentions};

const DOT: Token = Token { text: ".", kind: Kind::Symbol };
const ASSERT: Token = Token::name("assert");
/// Stands before Node's `assert` where it was not imported in its strict mode.
const LEGACY: Token = Token::name("legacy");

/// Whether the call compares with `==`, for which `"1"` equals `1`.
pub(super) fn coerces(links: &[Link]) -> bool {
    matches!(links, [mode, _, call] if mode.name == LEGACY.text && matches!(call.name, "equal" | "deepEqual"))
}

/// Reads an import, or an assignment that may be a `require`.
pub(super) fn note_import<'a>(bindings: &mut Bindings<'_, 'a>, names: &Tokens<'a>, source: &Tokens<'a>) {
    let Some(module) = source.iter().find(|token| token.kind == Kind::Text) else { return };
    let library = match module.text.trim_start_matches("node:") {
        "assert" if !mentions(source, &["strict"]) => vec![LEGACY, DOT, ASSERT],
        "assert" | "assert/strict" | "uvu/assert" => vec![ASSERT],
        path if path.ends_with("testify/assert") || path.ends_with("testify/require") => vec![ASSERT],
        _ => return,
    };
    for part in tokens::split(names, &[","]) {
        match part {
            [open, ..] if open.is("{") => note_members(bindings, part, &library),
            [.., name] => bindings.alias(name.text, library.clone()),
            [] => {}
        }
    }
}

/// `{ strictEqual: eq, throws }`.
fn note_members<'a>(bindings: &mut Bindings<'_, 'a>, pattern: &Tokens<'a>, library: &Tokens<'a>) {
    for member in tokens::split(tokens::inside(pattern, 0), &[","]) {
        let (own, given) = (member[0], member[member.len() - 1]);
        let meaning = match own.text {
            "strict" => vec![ASSERT],
            "default" => library.to_vec(),
            _ => [library, &[DOT, own]].concat(),
        };
        bindings.alias(given.text, meaning);
    }
}

/// `eq = self.assertEqual`, `const { ok } = assert` and `is := assert.New(t)`.
pub(super) fn note_assignment<'a>(bindings: &mut Bindings<'_, 'a>, target: &Tokens<'a>, value: &Tokens<'a>) {
    let is_path = value.iter().all(|token| token.kind == Kind::Name || token.is_any(&[".", "::"]));
    match (target, value) {
        (_, [require, open, ..]) if require.is("require") && open.is("(") => {
            note_import(bindings, target, value)
        }
        ([name], [library, _, new, ..]) if library.is_any(&["assert", "require"]) && new.is("New") => {
            bindings.alias(name.text, vec![ASSERT]);
        }
        _ if is_path && value.iter().any(|token| token.text.starts_with("assert") || token.is("raises")) => {
            let meaning = bindings.unaliased(value).unwrap_or_else(|| value.to_vec());
            match target {
                [name] => bindings.alias(name.text, meaning),
                [open, ..] if open.is("{") => note_members(bindings, target, &meaning),
                _ => {}
            }
        }
        _ => {}
    }
}
