use super::*;

const SECOND_AXES: [&str; 2] = ["persistence", "error_handling"];

#[test]
fn auto_only_asks_and_a_signed_grant_advances_as_far_as_it_says() {
    let project = started();
    let asked = project.json(&["run", "--auto", "--until", "usable-mvp"], 0);
    assert_eq!([&asked["request"]["kind"], &project.status()["target"]], ["grant", "usable-mvp"]);
    assert_eq!(id(&project.json(&["run", "--auto"], 0)["request"]), id(&asked["request"]));
    project.prove(&FIRST_AXES);
    project.json(&["complete"], 0);
    assert_eq!(project.json(&["advance"], 4)["stage"], "tiny-mvp");

    project.approve(&id(&asked["request"]), 0);
    assert_eq!(project.status()["next"]["action"], "advance");
    assert_eq!(project.json(&["advance"], 0)["stage"], "usable-mvp");
    let status = project.status();
    assert_eq!([&status["arrival"], &status["requests"][0]["kind"]], ["unreviewed", "review-stage"]);
    assert!(project.read("plan.md").contains("Usable MVP"));
    project.approve(&id(&status["requests"][0]), 0);
    assert_eq!(project.status()["arrival"], "approved");

    project.prove(&SECOND_AXES);
    assert_eq!(project.json(&["run", "--auto"], 0)["next"]["action"], "stop");
    assert_eq!(project.json(&["advance"], 4)["stage"], "usable-mvp");
}

#[test]
fn a_grant_covers_neither_words_nor_a_waiver_and_can_be_ended() {
    let project = started();
    project.json(&["grant", "add", "beta", "--until", "3d", "--key", &project.key("person")], 0);
    project.prove(&["ux", "tests"]);
    project.json(&["review", "product", "Looks right."], 0);
    assert_eq!(project.json(&["advance"], 4)["stage"], "tiny-mvp");

    project.json(&["run", "Pin the gate"], 0);
    project.json(&["drop", "Done with it"], 0);
    project.write("sprag.toml", "").prove(&FIRST_AXES);
    assert_eq!(project.json(&["advance"], 4)["request"]["kind"], "waiver");

    project.write("sprag.toml", GATE).json(&["grant", "revoke"], 0);
    project.prove(&FIRST_AXES);
    assert_eq!(project.json(&["advance"], 4)["request"]["kind"], "advance");
    assert_eq!(project.status()["stage"], "tiny-mvp");
}

#[test]
fn the_plans_target_stops_run_once_it_is_proven() {
    let project = started();
    project.write("plan.md", format!("{PLAN}\n## Target Stage\nUsable MVP\n"));
    project.approve(&project.ask_to_advance(), 0);
    assert_eq!(project.status()["next"]["action"], "run");
    project.prove(&SECOND_AXES);
    let idle = project.json(&["run"], 0);
    assert!(idle["packet"].is_null());
    assert_eq!(idle["next"]["action"], "stop");
}
