//! Tells how far a skip reaches.

use crate::code::claim::truth;
use crate::code::model::{Skip, When};
use crate::finding::quote;
use crate::tokens::{self, Tokens};

/// A skip that applies whenever `condition` is `holds`. `None` if it never does.
pub(super) fn conditional(how: &str, condition: &Tokens, holds: bool, line: u32) -> Option<Skip> {
    let when = match truth(condition) {
        Some(value) if value != holds => return None,
        Some(_) => When::Always,
        None if platform_truth(condition) == Some(!holds) => When::Elsewhere,
        None => When::Sometimes,
    };
    let word = if holds { "if" } else { "unless" };
    Some(Skip { how: format!("{how} {word} {}", quote(&tokens::spell(condition))), when, line })
}

pub(super) fn always(how: impl Into<String>, line: u32) -> Skip {
    Skip { how: how.into(), when: When::Always, line }
}

/// Whether a word names this platform; `None` if it names none.
pub(in crate::code) fn is_this_platform(word: &str) -> Option<bool> {
    Some(match word.to_ascii_lowercase().trim_start_matches("is").trim_start_matches('_') {
        "win" | "win32" | "windows" | "nt" => cfg!(windows),
        "darwin" | "macos" | "mac" | "osx" => cfg!(target_os = "macos"),
        "linux" => cfg!(target_os = "linux"),
        "unix" | "posix" => cfg!(unix),
        "cygwin" | "plan9" | "wasm" | "wasi" | "wasm32" | "freebsd" | "openbsd" | "netbsd" | "solaris"
        | "illumos" | "android" | "ios" | "redox" | "pypy" | "miri" => false,
        _ => return None,
    })
}

/// The value here of a condition that asks only about one platform.
fn platform_truth(condition: &Tokens) -> Option<bool> {
    if tokens::mentions(condition, &["or", "||", "and", "&&", ","]) {
        return None;
    }
    let is_here = condition.iter().find_map(|token| is_this_platform(token.text))?;
    let negations = condition.iter().enumerate().filter(|(at, token)| {
        token.is_any(&["not", "!="]) || token.is("!") && !(*at > 0 && condition[at - 1].is("cfg"))
    });
    Some(is_here == (negations.count() % 2 == 0))
}
