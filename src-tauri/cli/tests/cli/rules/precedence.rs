use super::*;

#[test]
fn the_higher_tier_wins_and_the_briefing_says_so() {
    let project = started();
    project.rule(&["Indent with tabs", "--tier", "style"]);
    project.rule(&["Add no dependency", "--tier", "Non_Negotiable", "--topic", "libraries"]);
    project.rule(&["Prefer a library", "--tier", "style", "--topic", "Libraries"]);
    project.rule(&["--kind", "stop", "a migration would lose rows", "--tier", "scope"]);
    project.json(&["run", "Tidy"], 0);
    let briefing = project.briefing();
    let rules = briefing.split("\n\n").find(|section| section.starts_with("## Rules")).unwrap();
    insta::assert_snapshot!(rules, @r"
    ## Rules, the highest first (`sprag rule list`)
    - [non-negotiable] Add no dependency (overrules “Prefer a library”)
    - [scope] Stop if: a migration would lose rows (`sprag block REASON`)
    - [style] Indent with tabs
    ");
}

#[test]
fn overruling_or_removing_a_rule_takes_a_signature() {
    let project = started();
    let low = project.rule(&["--kind", "banned", "todo", "--tier", "style", "--topic", "drafts"]);
    assert_eq!(project.rule(&["--kind", "banned", "todo", "--tier", "style", "--topic", "drafts"]), low);
    let equal = project.json(&["rule", "add", "Anything goes", "--tier", "style", "--topic", "drafts"], 1);
    assert_eq!(error(&equal), "rule-clash");

    project.json(&["run", "Draft"], 0);
    project.add_line("TODO");
    let removal = project.json(&["rule", "remove", &low[..5]], 4);
    assert_eq!(project.json(&["rule", "remove", &low], 4)["request"], removal["request"]);
    let above = project.json(&["rule", "add", "Anything goes", "--tier", "scope", "--topic", "drafts"], 4);
    assert_eq!(codes(&project.json(&["complete"], 1)), ["banned-phrase"]);

    let terms = &project.json(&["inbox", &id(&above["request"])], 0)["terms"];
    assert_eq!(terms["ended"], serde_json::json!(["Never write “todo” (style)"]));
    project.approve(&id(&above["request"]), 0);
    assert_eq!(project.json(&["rule", "list"], 0)["rules"][1]["standing"]["state"], "overruled");
    project.json(&["complete"], 0);
    project.approve(&id(&removal["request"]), 0);
    assert_eq!(project.json(&["rule", "list"], 0)["rules"].as_array().unwrap().len(), 1);
}

#[test]
fn rules_that_a_merge_sets_against_each_other_block_until_the_person_chooses() {
    let project = started();
    project.git(&["switch", "--quiet", "--create", "other"]);
    project.rule(&["Use tabs", "--topic", "indent"]);
    project.commit("Tabs");
    project.git(&["switch", "--quiet", "main"]);
    let spaces = project.rule(&["Use spaces", "--topic", "indent"]);
    project.commit("Spaces");
    project.git(&["merge", "--quiet", "--no-edit", "other"]);

    project.json(&["run", "Tidy"], 0);
    project.add_line("tidy");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["rule-clash", "rule-clash"]);
    project.json(&["rule", "remove", &spaces, "--key", &project.key("person")], 0);
    project.json(&["complete"], 0);
}

#[test]
fn a_rule_that_makes_no_sense_is_refused() {
    let project = started();
    for args in [
        &[" "][..],
        &["--kind", "careful", "deploy"],
        &["--kind", "standards", "../home/.gitconfig"],
        &["--kind", "measure", "size"],
        &["--kind", "banned", "word", "--path", "a[b"],
        &["--kind", "wish", "word"],
        &["Be brief", "--command", "true"],
    ] {
        project.json(&[&["rule", "add"], args].concat(), 2);
    }
    assert_eq!(error(&project.json(&["rule", "add", &"word ".repeat(300)], 1)), "too-large");
    assert_eq!(project.json(&["rule", "list"], 0)["rules"], serde_json::json!([]));
}
