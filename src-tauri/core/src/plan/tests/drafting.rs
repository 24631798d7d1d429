use super::*;

fn drafted(readme: &str) -> Plan {
    parse(&draft("seeds", Some(readme), "Tiny MVP"))
}

#[test]
fn an_untouched_draft_is_empty_but_has_its_stage() {
    for readme in [None, Some(""), Some("# README\n\nTODO\n")] {
        let plan = parse(&draft("a --> b", readme, "Beta"));
        assert_eq!(plan, Plan { current_stage: Some("beta".into()), ..Plan::default() });
        assert!(plan.is_empty());
    }
}

#[test]
fn a_readme_fills_the_draft() {
    let plan = drafted(
        "\u{feff}# Seeds ![logo](l.png)\r\n\r\n[![CI](b.svg)](ci) [![Docs][a]][b]\r\n\r\n[Manual](m) | [Changelog](c)\r\n\r\n\
         A **swap** board\r\nfor [gardeners](g).\r\n\r\n## ✨ Features\r\n\r\n- Offer `seeds`\r\n  - by weight\r\n\
         - Target Stage: Beta\r\n- Claim them\r\n\r\n## Install\r\n\r\n- Download\r\n",
    );
    assert_eq!(plan.product.unwrap(), "Seeds: A swap board for gardeners.");
    assert_eq!(plan.mvp.unwrap(), "- Offer seeds\n- Claim them");
    assert_eq!(plan.target_stage, None);
}

#[test]
fn an_html_header_gives_its_words_only() {
    let readme = "<h1 align=\"center\"><img src=\"l.png\"> Seeds</h1>\n<p><a href=\"d\">Documentation</a></p>\n\
                  <p align=\"center\"><b>Swap</b> what you grow.</p>\n";
    assert_eq!(drafted(readme).product.unwrap(), "Seeds: Swap what you grow.");
}

#[test]
fn a_long_description_is_cut_at_a_sentence() {
    let product = drafted(&"Seeds go round. ".repeat(500)).product.unwrap();
    assert!(product.len() <= 400 && product.ends_with("round."), "{product}");
}

#[test]
fn the_agents_block_is_short_and_added_once() {
    let block = with_agents_block(None).unwrap();
    assert!(block.len() < 700);
    let existing = "\u{feff}# Rules\r\nBe kind.";
    let added = with_agents_block(Some(existing)).unwrap();
    assert_eq!(added, format!("{existing}\r\n\r\n{}", block.replace('\n', "\r\n")));
    assert_eq!(with_agents_block(Some(&added)), None);
}
