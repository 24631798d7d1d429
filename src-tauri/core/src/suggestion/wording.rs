//! When two texts say the same, and names for what is made of them.

use std::collections::BTreeSet;

use sprag_gates::Command;

use crate::{note::terms, text};

/// Of a text, the part that is compared and that a rule quotes.
pub const RULE_BYTES: usize = 600;

pub fn topics(text: &str) -> BTreeSet<String> {
    terms::topics(&text::clip(text, RULE_BYTES)).into_iter().collect()
}

/// At least half of their words, on average, are shared, and that is more than one word.
pub fn alike(one: &BTreeSet<String>, other: &BTreeSet<String>) -> bool {
    let shared = one.intersection(other).count();
    (shared > 1 || (shared == 1 && one == other)) && 4 * shared >= one.len() + other.len()
}

/// A name that is safe for a file on every platform.
pub fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let words =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| (2..16).contains(&word.len()));
    match Vec::from_iter(words.take(4)).as_slice() {
        words @ [_, _, ..] => words.join("-"),
        words => format!("{}-{}", words.first().unwrap_or(&"learned"), &sprag_log::hash(text)[..4]),
    }
}

pub fn unused_name(command: &Command, taken: &mut BTreeSet<String>) -> String {
    let plain = slug(&command.to_string());
    let names = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}-{number}")));
    names.into_iter().find(|name| taken.insert(name.clone())).unwrap_or(plain)
}
