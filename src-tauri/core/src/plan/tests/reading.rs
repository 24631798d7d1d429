use super::*;

const FIELDS: [(&str, &str, &str, &str); 10] = [
    ("Product", "One-liner", "제품 정의", "A seed swap board."),
    ("Target Users", "Users", "대상 사용자", "Allotment holders"),
    ("MVP", "MVP scope", "MVP 목표", "Offer seeds, claim seeds."),
    ("Current Stage", "Phase", "현재 단계", "Usable MVP"),
    ("Target Stage", "Run until", "목표 단계", "Beta"),
    ("Build Style", "Stack", "기술 스택", "Go и SQLite"),
    ("Non-goals", "Out of scope", "제외 범위", "決済"),
    ("Constraints", "Risks", "제약 사항", "Runs on one small server"),
    ("Success Criteria", "Success signal(s)", "성공 지표", "Ten swaps in a month"),
    ("Current Focus", "Priorities", "우선순위", "The claim button"),
];

fn seed_board() -> Plan {
    let value = |at: usize| Some(FIELDS[at].3.to_owned());
    Plan {
        product: value(0),
        target_users: value(1),
        mvp: value(2),
        current_stage: Some("usable-mvp".into()),
        target_stage: Some("beta".into()),
        build_style: value(5),
        non_goals: value(6),
        constraints: value(7),
        success_criteria: value(8),
        current_focus: value(9),
    }
}

#[test]
fn every_way_of_typing_a_plan_reads_the_same() {
    #[rustfmt::skip]
    let forms = [
        "## @\n\n$\n\n", "# @\n$\n", "###### @:\n$\n", "## @ ##\n$\n", "##@\n$\n", "@\n===\n$\n\n", "@\n---\n\n$\n\n",
        "## 3. @\n$\n", "## IV. @\n$\n", "## **@**\n$\n", "## 🎯 @\n$\n", "## @: $\n", "## @\n<!-- a\n\n## MVP\nb -->\n$\n",
        "## @ <!-- hint -->\n$ <!-- hint -->\n", "## @\n$\n---\n", "## @\n\n$\n\n***\n\n", "  ## @  \n  $  \n",
        "@: $\n", "@:$\n", "@：$\n", "@ : $\n\n", "- @: $\n", "* **@:** $\n", "**@**: $\n", "**@: $**\n", "__@__: **$**\n",
        "1. @: $\n", "    @: $\n", "\t@:\t$\n", "> @: $\n", "@:\n$\n\n", "@:\n\n$\n\n", "**@**\n\n$\n\n", "@: $\n---\n",
        "@:\u{a0}$\u{a0}\n", "- [x] @: $\n", "@: \"$\"\n",
    ];
    for form in forms {
        for names in 0..5 {
            let field = |&(own, alias, korean, value): &(&str, &str, &str, &str)| {
                let name = [own.into(), own.to_uppercase(), own.to_lowercase(), alias.into(), korean.into()];
                form.replace('@', &name[names]).replace('$', value)
            };
            let text: String = FIELDS.iter().map(field).collect();
            for (mark, ending) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
                let text = format!("{mark}{}", text.replace('\n', ending));
                assert_eq!(parse(&text), seed_board(), "{text:?}");
            }
        }
    }
}

#[test]
fn own_names_also_work_in_tables_with_dashes_and_in_front_matter() {
    let rows =
        |form: &str| FIELDS.map(|(name, _, _, value)| form.replace('@', name).replace('$', value)).concat();
    assert_eq!(parse(&format!("| Field | Value |\n|---|---|\n{}", rows("| @ | $ |\n"))), seed_board());
    assert_eq!(parse(&rows("- @ - $\n")), seed_board());
    assert_eq!(parse(&format!("---\n{}---\n", rows("@: $\n"))), seed_board());
    assert_eq!(parse(&format!("---\nname: site\nstage: draft\n---\n{}", rows("@: $\n"))), seed_board());
}

#[test]
fn headings_beat_labels_and_the_first_real_value_wins() {
    let plan = parse(
        "Product: label\nMVP: TBD\nMVP: first\nMVP: second\n\n## Product\nheading\n## Product\nlater\n",
    );
    assert_eq!((plan.product.unwrap(), plan.mvp.unwrap()), ("heading".into(), "first".into()));
}

#[test]
fn a_field_keeps_its_subheadings_lists_and_code() {
    let body = "### Validation\n\n- forms\n  - e-mail\n- Target: iOS 17\n\n```\n## Product\nStage: none of them\n```";
    let plan = parse(&format!("## MVP\n\n{body}\n\n## Notes\nother\n\n## Success Criteria\nIt works\n"));
    let expected =
        Plan { mvp: Some(body.into()), success_criteria: Some("It works".into()), ..Plan::default() };
    assert_eq!(plan, expected);
}

#[test]
fn a_label_takes_its_wrapped_lines_and_its_list() {
    let plan = parse("Product: A board\nfor seeds\nOwner: me\nNon-goals:\n- chat\n- payment\n\nA remark\n");
    assert_eq!(plan.product.unwrap(), "A board\nfor seeds");
    assert_eq!(plan.non_goals.unwrap(), "- chat\n- payment");
}

#[test]
fn an_open_fence_or_comment_hides_nothing() {
    for open in ["```sh", "<!-- later", "use `<!--` here"] {
        let plan = parse(&format!("## MVP\n{open}\n## Current Stage\nBeta\n"));
        assert_eq!(plan.current_stage.unwrap(), "beta");
    }
}

#[test]
fn product_falls_back_to_the_title_then_to_prose() {
    assert_eq!(parse("# Seed board\nStage: Beta").product.unwrap(), "Seed board");
    assert_eq!(parse("# Plan\n\n## 概要\n種の交換所。\n\nほか").product.unwrap(), "種の交換所。");
    assert_eq!(parse("# 제품 기획서\nMVP: swap").product, None);
}

#[test]
fn a_brief_beside_the_name_is_the_mvp() {
    let plan = parse("Name: Seeds\nBrief: Swap seeds");
    assert_eq!((plan.product.unwrap(), plan.mvp.unwrap()), ("Seeds".into(), "Swap seeds".into()));
    assert_eq!(parse("Brief: Swap seeds").mvp, None);
}

#[test]
fn placeholders_and_stages_say_nothing() {
    let text = "# Product Plan\n## Product\nTBD.\n## MVP\n### Core\n- [ ] todo\n- \n## Non-goals\nN/A\n## Stage\nBeta\n";
    assert!(parse(text).is_empty());
    assert!(parse("# Product\n\nStage: Beta").is_empty());
    assert!(!parse("MVP: none of the above").is_empty());
}

#[test]
fn decorated_stages_are_clear() {
    #[rustfmt::skip]
    let cases = [
        ("**Beta** (since May)", "beta"), ("beta.", "beta"), ("`tiny_mvp`", "tiny-mvp"), ("TinyMVP", "tiny-mvp"),
        ("- Usable-MVP", "usable-mvp"), ("We are in private beta", "beta"), ("Beta since May 2026", "beta"),
        ("Stage 3 (Beta)", "beta"), ("3. Beta 🚀", "beta"), ("Beta - not in production yet", "beta"), ("Beta 단계", "beta"),
        ("Production", "service-quality"), ("service", "service-quality"), ("### Beta", "beta"), ("```\nBeta\n```", "beta"),
        ("Sustained Service Quality", "sustained-service-quality"), ("sustained quality", "sustained-service-quality"),
        ("Beta\n\nWe left Usable MVP in May.", "beta"), ("Beta（五月から）", "beta"), ("Current Stage: Beta", "beta"),
    ];
    for (value, id) in cases {
        let plan = parse(&format!("## Current Stage\n{value}\n"));
        assert_eq!(plan.current_stage.as_deref(), Some(id), "{value}");
    }
}

#[test]
fn unclear_stages_name_the_line_and_the_choices() {
    #[rustfmt::skip]
    let values = [
        "Beta or Usable MVP", "not yet Beta", "Alpha", "MVP", "**MVP**", "Tiny MVP -> Beta", "Beta / Production", "pre-beta",
        "Beta?", "Beta (not yet)", "noch nicht Beta", "Beta 아님", "~~Beta~~", "Tiny MVP (soon Beta)", "Beta, or later",
        "Betamax", "ready for Beta", "Beta, production", "베타",
    ];
    for value in values {
        for text in [format!("Product: x\n\nStage: {value}"), format!("## Target Stage\r\n\r\n{value}\r\n")] {
            let error = try_parse(&text).expect_err(&text);
            assert!(matches!(error, PlanError::UnclearStage { line: 3, .. }), "{text}: {error}");
        }
    }
    assert_eq!(
        try_parse("## Stage\n- Tiny MVP\n- Beta").unwrap_err().to_string(),
        "plan.md line 3: Current Stage \"Beta\" is not clearly one of \
         Tiny MVP, Usable MVP, Beta, Service Quality, Sustained Service Quality"
    );
}

#[test]
fn the_ladder_is_data() {
    let stage = |id: &str, title: &str| StageName { id: id.into(), title: title.into(), aliases: vec![] };
    let ladder = [stage("draft", "Черновик"), stage("review", "Review (peer)")];
    assert_eq!(Plan::parse("Stage: ЧЕРНОВИК", &ladder).unwrap().current_stage.unwrap(), "draft");
    assert_eq!(Plan::parse("Stage: Review (peer)", &ladder).unwrap().current_stage.unwrap(), "review");
    assert_eq!(Plan::parse("Stage: Beta", &ladder).unwrap_err().code(), "plan-unclear-stage");
}

#[test]
fn files_that_are_no_plan_are_refused() {
    assert_eq!(try_parse("\u{feff} \r\n"), Err(PlanError::Empty));
    assert_eq!(try_parse(&"a".repeat(MAX_BYTES + 1)), Err(PlanError::TooLarge));
    assert_eq!(Plan::from_bytes(b"# Plan\ncaf\xe9", &[]), Err(PlanError::NotUtf8 { line: 2 }));
}
