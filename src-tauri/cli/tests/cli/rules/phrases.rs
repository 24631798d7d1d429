use super::*;

#[test]
fn a_banned_phrase_blocks_only_where_it_is_new_and_dropping_launders_nothing() {
    let project = started();
    project.write("site/old.md", "Get rich quick.\n").commit("Old copy");
    project.rule(&["--kind", "banned", "get rich", "--path", "site"]);
    project.json(&["run", "Write the page"], 0);
    project.write("site/new.md", "\u{feff}Hello.\r\nYou will GET\r\n**rich** here.\r\n");
    let refused = project.json(&["complete"], 1);
    assert_eq!(codes(&refused), ["banned-phrase"]);
    assert_eq!(
        [&refused["findings"][0]["file"], &refused["findings"][0]["line"]],
        [&Value::from("site/new.md"), &2.into()]
    );

    project.json(&["drop", "Start over"], 0);
    project.json(&["run", "Something else"], 0);
    project.add_line("get rich, outside the rule's paths");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["banned-phrase"]);
    project.write("site/new.md", "Do not forget richer readers.\n");
    project.git(&["mv", "site/old.md", "site/moved.md"]);
    project.json(&["complete"], 0);
}

#[test]
fn a_fixed_phrase_may_move_but_not_change() {
    let project = started();
    project.write("terms.md", "Refunds within 30 days.\n").commit("Terms");
    project.rule(&["--kind", "fixed", "within 30 days"]);
    project.json(&["run", "Polish"], 0);
    project.write("terms.md", "Refunds within a month.\n");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["fixed-phrase-lost"]);
    project.write("terms.md", "See refunds.md.\n").write("refunds.md", "We refund within\n30 days.\n");
    project.json(&["complete"], 0);
}

#[test]
fn changed_standards_block_until_the_person_pins_them_anew() {
    let project = started();
    project.write("soul.md", "Be honest.\n").commit("Standards");
    project.rule(&["--kind", "standards", "./soul.md"]);
    project.json(&["run", "Tidy"], 0);
    project.write("soul.md", "Be quick.\n");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["standards-changed"]);
    project.with_approval(&["rule", "add", "--kind", "standards", "soul.md"]);
    project.write("soul.md", "\u{feff}Be quick.\r\n").json(&["complete"], 0);
}
