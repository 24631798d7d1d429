//! The Markdown that agents read: a marked block in their instructions, and a skill.

use sprag_core::plan::with_agents_block;

const START: &str = "<!-- sprag:install -->";
const END: &str = "<!-- /sprag:install -->";
const SKILL: &str = include_str!("SKILL.md");
const SKILL_MARK: &str = "<!-- Written by `sprag install`.";

/// `init` writes the same words, and its block is left alone.
pub fn with_instructions(text: &str) -> String {
    match with_agents_block(Some(text)).and(with_agents_block(None)) {
        Some(body) => with_block(text, body.trim()),
        None => text.into(),
    }
}

pub fn with_import(text: &str) -> String {
    let imports = text.split_whitespace().any(|word| matches!(word, "@AGENTS.md" | "@./AGENTS.md"));
    if imports { text.into() } else { with_block(text, "@./AGENTS.md") }
}

/// The file ends as it did, with a line break or without, so that the block can go without a trace.
fn with_block(text: &str, body: &str) -> String {
    let block = format!("{START}\n{body}\n{END}");
    let addition = match text {
        "" => format!("{block}\n"),
        _ if text.ends_with('\n') => format!("\n{block}\n"),
        _ => format!("\n\n{block}"),
    };
    text.to_owned() + &if text.contains("\r\n") { addition.replace('\n', "\r\n") } else { addition }
}

pub fn without_block(text: &str) -> String {
    let around = text.split_once(START).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    let Some((before, after)) = around else { return text.into() };
    let newline = if before.ends_with("\r\n") || after.starts_with("\r\n") { "\r\n" } else { "\n" };
    let gap = newline.repeat(2);
    match (before.strip_suffix(&gap), after.strip_prefix(newline)) {
        (Some(before), Some(after)) => format!("{before}{newline}{after}"),
        (Some(before), None) => format!("{before}{after}"),
        (None, rest) => format!("{before}{}", rest.unwrap_or(after)),
    }
}

pub fn with_skill(text: &str) -> String {
    let outdated = text.contains(SKILL_MARK) && !text.lines().eq(SKILL.lines());
    if text.is_empty() || outdated { SKILL } else { text }.into()
}

pub fn without_skill(text: &str) -> String {
    if text.contains(SKILL_MARK) { "" } else { text }.into()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

        #[test]
        fn a_block_is_added_once_and_goes_without_a_trace(text in "[a #é\n]{0,12}", crlf: bool) {
            let text = if crlf { text.replace('\n', "\r\n") } else { text };
            for add in [with_import, with_instructions] {
                let added = add(&text);
                prop_assert!(added.starts_with(&text) && added.contains(START));
                prop_assert_eq!(&add(&added), &added);
                prop_assert_eq!(&without_block(&added), &text);
            }
        }
    }
}
