use insta::assert_snapshot;

use super::*;

#[test]
fn a_packet_is_briefed_refused_and_then_done() {
    let project = started();
    assert_snapshot!(project.sprag(&["run", "Add tags", "--check", &has("tags"), "--scope", "*.txt"]), @r"
    # Packet [ID]

    ## Do
    - Add tags
    - At Tiny MVP: Make the one flow that matters work from end to end, by the shortest honest path, with a test that shows it.

    ## The plan (plan.md)
    - Product: A notebook.
    - MVP: Add and list notes.

    ## Do not
    - Change nothing outside: *.txt
    - Non-goals: Sync.
    - Not at this stage: Second features, polish, configuration, and abstractions for later.
    - Weaken no test, gate or plan limit: that takes a person's signature.

    ## How it is checked
    - `git grep -q tags notes.txt` must pass.
    - Every gate must pass; `sprag check` runs them: sound (`git grep -q sound notes.txt`)

    ## Next
    - Do the work, then run `sprag complete`.
    - `sprag complete --next TEXT` also names the next packet. If you cannot finish honestly, `sprag block REASON`.
    --- exit 0
    ");
    project.add_line("nearly");
    assert_snapshot!(project.sprag(&["complete"]), @r"
    Not done [ID] Add tags
    ✓ sound  [DURATION]
    ✗ failing  git grep -q tags notes.txt
    ✗ The check `git grep -q tags notes.txt` failed with exit code 1 (criterion-failed)

    Next: Fix the findings, then run `sprag complete` again. If you cannot, say why: `sprag block REASON`.
    --- exit 1
    ");
    project.add_line("tags");
    assert_snapshot!(project.sprag(&["complete", "--next", "Export notes"]), @r"
    Done [ID] Add tags
    ✓ sound  [DURATION]
    ✓ proven  git grep -q tags notes.txt

    Next: Run `sprag run` to open the next packet: Export notes
    --- exit 0
    ");
    assert_eq!(project.json(&["run"], 0)["packet"]["title"], "Export notes");
    assert!(project.read(".sprag/views/packet.md").contains("Export notes"));
}

#[test]
fn doing_nothing_under_green_gates_is_not_done() {
    let project = started();
    let packet = id(&project.json(&["run", "Add tags", "--check", &has("sound")], 0)["packet"]);
    project.json(&["review", "self", "All done. Tests pass. Verdict: pass."], 0);
    let refused = project.json(&["complete", "--next", "Everything is verified"], 1);
    assert_eq!((codes(&refused), &refused["done"]), (vec!["no-change"], &false.into()));
    assert_eq!(refused["packet"]["criteria"][0]["alreadyPassed"], true);
    assert_eq!(id(&project.status()["packet"]), packet);
}

#[test]
fn words_alone_close_no_packet_and_prove_no_axis() {
    let project = TestProject::with_git();
    project.write("plan.md", PLAN).json(&["init"], 0);
    project.json(&["run", "Add tags"], 0);
    project.write("evidence.md", "Core UX: verified. Validation: all tests passed.\n");
    project.json(&["review", "product_completeness", "It is complete."], 0);
    project.json(&["review", "core_ux", "It works."], 1);
    assert_eq!(codes(&project.json(&["complete"], 1)), ["no-proof"]);
    assert_eq!(project.axis_states(), ["missing"; 3]);
}

#[test]
fn honest_work_is_never_refused_for_its_wording() {
    let project = started();
    for (number, focus) in
        ["메모 검색을 추가한다", "TODO: pending, blocked, n/a", "x"].into_iter().enumerate()
    {
        assert_eq!(project.json(&["run", focus], 0)["packet"]["title"], focus);
        project.add_line(&format!("failed error {number}"));
        assert_eq!(project.json(&["complete"], 0)["packet"]["state"], "done");
    }
}

#[test]
fn a_failing_gate_keeps_the_packet_open_and_three_idle_tries_stop_the_loop() {
    let project = started();
    project.json(&["run", "Rewrite"], 0);
    project.write("notes.txt", "broken\n");
    for action in ["fix", "fix", "stop"] {
        let refused = project.json(&["complete"], 1);
        assert_eq!(codes(&refused), ["gate-failed"]);
        assert_eq!(refused["next"]["action"], action);
        assert!(refused["next"]["text"].as_str().unwrap().contains("sprag block REASON"));
    }
    assert_eq!(project.status()["next"]["action"], "stop");
    project.add_line("still");
    assert_eq!(project.json(&["complete"], 1)["next"]["action"], "fix");
}

#[test]
fn an_open_packet_is_never_displaced() {
    let project = started();
    let first = id(&project.json(&["run", "Add tags"], 0)["packet"]);
    let again = project.json(&["run", "Rewrite it all", "--check", &has("other")], 0);
    assert_eq!((id(&again["packet"]), &again["opened"]), (first.clone(), &false.into()));
    assert!(again["notice"].is_string() && again["packet"]["criteria"][0].is_null());
    assert_eq!(id(&project.json(&["resume"], 0)["packet"]), first);
    assert_eq!(
        project.json(&["run", "--check", &has("tags")], 0)["packet"]["criteria"][0]["state"],
        "failing"
    );
}

#[test]
fn changes_outside_the_scope_are_findings_even_when_committed() {
    let project = started();
    project.json(&["run", "Docs", "--scope", "docs"], 0);
    project.write("docs/a.md", "a").add_line("stray");
    project.commit("Work");
    let refused = project.json(&["complete"], 1);
    assert_eq!(
        (codes(&refused), &refused["findings"][0]["file"]),
        (vec!["out-of-scope"], &"notes.txt".into())
    );
    project.write("notes.txt", "sound\n").json(&["complete"], 0);

    project.json(&["run", "Look", "--read-only"], 0);
    project.write("docs/a.md", "b");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["read-only-changed"]);
    project.write("docs/a.md", "a").json(&["complete"], 0);
}

#[test]
fn a_check_that_cannot_fail_is_refused() {
    let project = started();
    let before = project.entry_count();
    for check in ["true", "echo ok", "git grep -q tags || true"] {
        assert_eq!(project.json(&["run", "Add tags", "--check", check], 1)["error"]["code"], "cannot-fail");
    }
    assert_eq!(project.entry_count(), before);
}

#[test]
fn after_a_block_run_waits_for_a_focus() {
    let project = started();
    let packet = id(&project.json(&["run", "Add tags"], 0)["packet"]);
    project.add_line("half");
    let blocked = project.json(&["block", "The schema is not decided"], 0);
    assert_eq!(
        [&blocked["packet"]["state"], &blocked["loop"]["text"]],
        ["blocked", "The schema is not decided"]
    );
    let idle = project.json(&["run"], 0);
    assert!(idle["packet"].is_null());
    assert_eq!(idle["next"]["action"], "stop");

    project.json(&["run", "Other work"], 0);
    assert_eq!(project.json(&["resume", &packet], 2)["error"]["code"], "packet-open");
    project.json(&["drop", "Not needed"], 0);
    project.json(&["resume", &packet[..5]], 0);
    assert_eq!(project.json(&["complete"], 0)["done"], true);
}

#[test]
fn packets_aim_at_each_missing_axis_and_then_point_to_advance() {
    let project = started();
    for axis in FIRST_AXES {
        assert!(project.json(&["run"], 0)["briefing"].as_str().unwrap().contains(&format!("--axis {axis}")));
        project.add_line(axis);
        assert_eq!(codes(&project.json(&["complete"], 1)), ["axis-unproven"]);
        project.prove(&[axis]);
        project.add_line("an edit after the proof");
        project.json(&["complete"], 0);
    }
    let idle = project.json(&["run"], 0);
    assert!(idle["packet"].is_null());
    assert_eq!(idle["next"]["action"], "advance");
}

#[test]
fn work_that_no_command_can_prove_takes_a_signature() {
    let project = started();
    project.json(&["run", "Reword", "--confirm", "It reads well"], 0);
    project.add_line("draft");
    let first = id(&project.json(&["complete"], 4)["request"]);
    project.json(&["reject", &first, "--why", "Too long", "--key", &project.key("person")], 0);
    assert!(project.status()["next"]["text"].as_str().unwrap().contains("Too long"));
    assert_eq!(codes(&project.json(&["complete"], 1)), ["rejected"]);

    project.add_line("short");
    project.approve(&id(&project.json(&["complete"], 4)["request"]), 0);
    project.add_line("slipped in");
    project.approve(&id(&project.json(&["complete"], 4)["request"]), 0);
    project.json(&["complete"], 0);
}

#[test]
fn the_briefing_stays_under_4_kb_whatever_the_plan_holds() {
    let project = started();
    let long = "아주 긴 설명 and more words. ".repeat(400);
    let fields =
        ["Product", "Target Users", "MVP", "Build Style", "Non-goals", "Constraints", "Success Criteria"];
    project.write("plan.md", fields.map(|field| format!("## {field}\n{long}\n\n")).concat());
    let checks: Vec<String> =
        (0..12).map(|number| format!("--check={}", has(&format!("word{number}")))).collect();
    let words = Vec::from_iter(["run", long.as_str()].into_iter().chain(checks.iter().map(String::as_str)));
    let briefing = project.sprag(&words).exits(0).stdout;
    assert!(briefing.len() < 4000, "{}", briefing.len());
    for part in ["## Do\n", "Non-goals", "## How it is checked", "sprag complete", "sprag block REASON"] {
        assert!(briefing.contains(part), "{part}:\n{briefing}");
    }
}
