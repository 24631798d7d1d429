use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn only_the_value_changes() {
    #[rustfmt::skip]
    let cases = [
        ("\u{feff}## Stage\r\n\r\nTiny MVP\r\n\r\nWhy: new\r\n", "\u{feff}## Stage\r\n\r\nBeta\r\n\r\nWhy: new\r\n"),
        ("- **Current Stage:** tiny  <!-- keep -->", "- **Current Stage:** Beta  <!-- keep -->"),
        ("## Stage\n- **Tiny MVP**\n", "## Stage\n- **Beta**\n"),
        ("Stage: **Tiny MVP** (since May)\n", "Stage: Beta\n"),
        ("| Current Stage | Tiny MVP |\n", "| Current Stage | Beta |\n"),
        ("```\nStage: Tiny MVP\n```\nStage: TBD\n", "```\nStage: Tiny MVP\n```\nStage: Beta\n"),
        ("Stage:\nMVP: x\n", "Stage: Beta\nMVP: x\n"),
        ("## Current Stage\n## MVP\n", "## Current Stage\n\nBeta\n\n## MVP\n"),
        ("Product: x", "Product: x\n\nCurrent Stage: Beta\n"),
        ("## Product\r\nx\r\n", "## Product\r\nx\r\n\r\n## Current Stage\r\n\r\nBeta\r\n"),
    ];
    for (before, after) in cases {
        assert_eq!(with_stage(before, "Beta"), after);
        assert_eq!(parse(after).current_stage.unwrap(), "beta");
    }
}

#[test]
fn bytes_that_are_not_text_are_digested_whole() {
    assert_eq!(without_stage(b"Stage: Beta\n\xff"), b"Stage: Beta\n\xff");
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n", "\n\n", "\r\n", " ", "## ", "# ", "### ", "- ", "> ", "**", "`", ":", ": ", " - ", "|", "\u{feff}",
    "Current Stage", "\n## Current Stage\n", "\nStage: ", "Stage", "Target Stage", "Product", "\n## MVP\n", "\nMVP: ", "Users",
    "Beta", "Tiny MVP", "TBD", "words", "단계", "é", "(May)", "<!--", "-->", "<!-- a -->", "\n```\n", "\n---\n", "\n===\n",
];

fn plans() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn moving_the_stage_keeps_the_digest(text in plans(), stage in select(software_stage_names())) {
        let moved = with_stage(&text, &stage.title);
        prop_assert_eq!(without_stage(moved.as_bytes()), without_stage(text.as_bytes()), "{:?}", moved);
    }

    #[test]
    fn moving_the_stage_moves_nothing_else(text in plans()) {
        if let Ok(plan) = try_parse(&text) {
            let moved = with_stage(&text, "Service Quality");
            let expected = Plan { current_stage: Some("service-quality".into()), ..plan };
            prop_assert_eq!(try_parse(&moved), Ok(expected), "{:?}", moved);
        }
    }

    #[test]
    fn any_other_edit_changes_the_digest(text in plans(), piece in select(PIECES), place: prop::sample::Index) {
        let text = with_stage(&text, "Service Quality");
        let value = text.find("Service Quality").unwrap();
        let line_start = text[..value].rfind(['\r', '\n']).map_or(0, |at| at + 1);
        let line_end = text[value..].find(['\r', '\n']).map_or(text.len(), |at| value + at);
        let at = text.floor_char_boundary(place.index(text.len() + 1));
        if !(line_start..=line_end).contains(&at) {
            let edited = [&text[..at], piece, &text[at..]].concat();
            prop_assert_ne!(without_stage(edited.as_bytes()), without_stage(text.as_bytes()));
        }
    }

    #[test]
    fn no_readme_sets_a_stage_or_breaks_the_draft(readme in plans(), folder in plans()) {
        let plan = parse(&draft(&folder, Some(&readme), "Usable MVP"));
        prop_assert_eq!((plan.current_stage.as_deref(), plan.target_stage), (Some("usable-mvp"), None));
    }
}
