use insta::assert_snapshot;

use super::*;

#[test]
fn an_approval_moves_the_stage_and_openssh_accepts_it() {
    let project = started();
    assert_eq!(codes(&project.json(&["advance"], 1)), ["axis-unproven"; 3]);
    project.add_line("work");
    let request = project.ask_to_advance();
    assert_eq!(id(&project.json(&["advance"], 4)["request"]), request);
    assert_eq!(project.json(&["run"], 4)["next"]["action"], "wait");
    assert_snapshot!(project.sprag(&["inbox", &request, "--diff"]), @r"
    [ID] Advance to Usable MVP
    Runs the proofs of Tiny MVP again, signs, and moves the stage.
    Asked by agent on [TIME] UTC; waiting.

    Commands
    gate sound                            git grep -q sound notes.txt
    Product clarity, Core UX, Validation  git grep -q sound notes.txt

    Changes in 1 file
    notes.txt  +1 -0
    @@
     sound
    +work
    --- exit 0
    ");
    assert_eq!(project.status()["stage"], "tiny-mvp");

    assert_eq!(project.approve(&request, 0)["stage"], "usable-mvp");
    assert_eq!(project.read("plan.md"), PLAN.replace("Tiny MVP", "Usable MVP"));
    assert_eq!(project.axis_states(), ["proven", "missing", "missing", "proven"]);
    assert_eq!(project.approve(&request, 1)["error"]["code"], "already-decided");

    project.json(&["signature", &request, "../proof"], 0);
    project.write("../allowed", format!("person {}", project.read(format!("{}.pub", project.key("person")))));
    let signed = project.path(format!("../proof/{request}.json"));
    let mut verify = project.command("ssh-keygen");
    verify
        .args(["-Y", "verify", "-n", "sprag", "-f", "../allowed", "-I", "person", "-s"])
        .arg(signed.with_extension("json.sig"));
    project.run(verify.stdin(std::fs::File::open(&signed).unwrap())).exits(0);
}

#[test]
fn a_key_that_is_not_enrolled_signs_nothing() {
    let project = started();
    let (request, own) = (project.ask_to_advance(), project.key("agent"));
    assert_eq!(project.json(&["approve", &request, "--key", &own], 1)["error"]["code"], "not-enrolled");
    project.json(&["approve", &request], 2);

    let enrolment = id(&project.json(&["init", "--approver", &format!("{own}.pub")], 0)["request"]);
    for asked in [&enrolment, &request] {
        assert_eq!(project.json(&["approve", asked, "--key", &own], 1)["error"]["code"], "not-enrolled");
    }
    assert_eq!(project.status()["stage"], "tiny-mvp");

    project.approve(&enrolment, 0);
    project.json(&["approver", "remove", &format!("{}.pub", project.key("person")), "--key", &own], 0);
    project.approve(&request, 1);
    assert_eq!(project.json(&["approve", &request, "--key", &own], 0)["stage"], "usable-mvp");
}

#[test]
fn a_locked_key_is_of_no_use_without_a_terminal() {
    let project = started();
    let (request, key) = (project.ask_to_advance(), project.key("person"));
    project
        .run(project.command("ssh-keygen").args(["-q", "-p", "-a", "1", "-N", "open sesame", "-f", &key]))
        .exits(0);
    let tried = project.sprag_with_input(&["--json", "approve", &request, "--key", &key], "open sesame\n");
    assert_eq!(tried.exits(2).json()["error"]["code"], "key-locked");
}

#[test]
fn editing_current_stage_only_asks() {
    let project = started();
    project.prove(&["core_ux"]);
    project.write("plan.md", PLAN.replace("Tiny MVP", "Beta"));
    let status = project.status();
    assert_eq!([&status["stage"], &status["requests"][0]["kind"]], ["tiny-mvp", "set-stage"]);
    assert_eq!(status["readiness"][1]["state"], "proven");
    project.json(&["init"], 0);
    project.json(&["reject", &id(&status["requests"][0]), "--why", "No", "--key", &project.key("person")], 0);
    assert_eq!(project.read("plan.md"), PLAN);

    project.write("plan.md", PLAN.replace("Tiny MVP", "Beta"));
    project.approve(&id(&project.json(&["inbox"], 0)["requests"][0]), 0);
    let status = project.status();
    assert_eq!([&status["stage"], &status["arrival"]], ["beta", "set-by-hand"]);
}

#[test]
fn a_request_whose_files_moved_is_shown_again_first() {
    let project = started();
    let request = project.ask_to_advance();
    project.add_line("slipped in");
    let error = project.approve(&request, 1)["error"].take();
    assert_eq!(error["code"], "request-refreshed");
    assert!(error["message"].as_str().unwrap().contains("notes.txt"));
    assert_eq!(project.status()["stage"], "tiny-mvp");

    // The agent cannot refresh it behind the back of a person who is reading it.
    let read = project.json(&["inbox", &request], 0)["revision"].take();
    project.add_line("and more");
    project.json(&["advance"], 4);
    project.json(
        &["approve", &request, "--revision", read.as_str().unwrap(), "--key", &project.key("person")],
        1,
    );
    assert_eq!(project.approve(&request, 0)["stage"], "usable-mvp");
}

#[test]
fn a_proof_that_fails_on_the_rerun_blocks_the_approval() {
    let project = started();
    project.write(".git/info/exclude", "flag\n").write("flag", "up\n").prove(&["product", "tests", "ux"]);
    project.json(&["verify", "--axis", "ux", "--", "git", "grep", "-q", "--no-index", "up", "flag"], 0);
    let request = id(&project.json(&["advance"], 4)["request"]);
    project.write("flag", "down\n");
    let refused = project.approve(&request, 1);
    assert_eq!((codes(&refused), &refused["stage"]), (vec!["axis-unproven"], &"tiny-mvp".into()));
    assert_eq!(refused["next"]["action"], "run");

    project.write("flag", "up\n");
    assert_eq!(project.approve(&request, 0)["stage"], "usable-mvp");
}

#[test]
fn the_reason_for_a_rejection_is_the_next_focus() {
    let project = started();
    let request = project.ask_to_advance();
    project.json(&["reject", &request, "--why", "Listing is too slow", "--key", &project.key("person")], 0);
    project.approve(&request, 1);
    assert_eq!(project.json(&["run"], 0)["packet"]["title"], "Listing is too slow");
    project.add_line("faster");
    assert_eq!(project.json(&["complete"], 0)["next"]["action"], "advance");
}

#[test]
fn the_approval_settles_the_agents_review_of_a_judgement_axis() {
    let project = started();
    project.prove(&["ux", "tests"]);
    project.json(&["review", "product", "It does what the MVP says."], 0);
    let request = id(&project.json(&["advance"], 4)["request"]);
    assert_eq!(project.axis_states()[0], "missing");
    assert_eq!(project.json(&["inbox", &request], 0)["reviews"][0]["text"], "It does what the MVP says.");
    assert_eq!(project.approve(&request, 0)["stage"], "usable-mvp");
}
