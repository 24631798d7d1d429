use super::*;

fn goal(title: &str) -> String {
    format!("# Runtime Packet\n\n## Current Episode\n\n{title}\n\n## Why Now\n\n- Stage: Usable MVP\n")
}

#[test]
fn goals_lessons_and_validators_come_over_and_prove_nothing() {
    let evidence = |blocker| {
        format!("## Validation\n\nIt passed.\n\n## Decisions\n\nPending.\n\n## Blocker\n\n{blocker}\n")
    };
    let next = "## Recommended Next Goal\n\nWater the beans.\n\n## Learn Notes\n\n- Constraint: Never water at noon.\n";
    let advance =
        r#"{"type":"stage_advanced","goal_id":"GOAL-0001","from_stage":"Tiny MVP","to_stage":"Usable MVP"}"#;
    let run = r#"{"goal_id":"GOAL-0001","axis":"core_ux","command":["git","--version"],"status":"passed","exit_code":0}"#;
    let patterns = "- [durable] GOAL-0001 learn pattern: 아침에 물을 준다.\n- [weak] GOAL-0001 validation pattern: It passed.\n\
                    - [durable] GOAL-0002 reusable patterns: 아침에 물을 준다.\n";
    let (project, report) = imported(&[
        ("plan.md", "제품: 텃밭\n단계: Usable MVP\n목표단계: Beta\n"),
        ("AGENTS.md", "Route to hyper.\n"),
        (".hyper/state.json", r#"{"stage":"Beta","current_goal_id":"GOAL-0003"}"#),
        (".hyper/goals/GOAL-0001/goal.md", &goal("Sow")),
        (".hyper/goals/GOAL-0001/evidence.md", &evidence("None.")),
        (".hyper/goals/GOAL-0001/next.md", "## Recommended Next Goal\n\nWeed.\n"),
        (".hyper/goals/GOAL-0002/goal.md", &goal("Weed")),
        (".hyper/goals/GOAL-0002/evidence.md", &evidence("The hoe is lost.")),
        (".hyper/goals/GOAL-0003/goal.md", &goal("Harvest")),
        (".hyper/goals/GOAL-0003/evidence.md", &evidence("None.")),
        (".hyper/goals/GOAL-0003/next.md", next),
        (
            ".hyper/goals/GOAL-0003/review.md",
            "Status: failed\nRuntime packet state: completed\n## Findings\n- No basket.\n",
        ),
        (".hyper/logs/project.jsonl", advance),
        (".hyper/logs/RUN-0001.jsonl", advance),
        (".hyper/verified-evidence/VE-0001.json", run),
        (".hyper/memories/patterns.md", patterns),
        (".hyper/capabilities/active/validator/git.md", "Status: active\n## How To Run\n`git --version`\n"),
        (".hyper/capabilities/candidates/validator/maybe.md", "Signal: Run `git nonsense` first.\n"),
        (".hyper/capabilities/active/skill/mulch.md", "Signal: Mulch every bed.\n"),
    ]);
    insta::assert_snapshot!(format!("{}\n{}\n{}\n{}", board(&project), ledger(&project), text(&report["summary"]), unmapped(&report)), @r"
    GOAL-0001 done: Sow
    GOAL-0002 blocked: Weed
    GOAL-0003 open: Harvest
    constraint: Never water at noon.
    pattern: 아침에 물을 준다.
    3 packets, 2 notes, 1 rule, 2 gates, 2 history records
    Memories that only echo proof were left out (1).
    These validators were only candidates, so their gates are switched off: maybe.
    AGENTS.md was left as it is. `sprag init` adds Sprag's part to it.
    ");
    let status = project.status();
    assert_eq!(
        [&status["stage"], &status["target"], &status["arrival"]],
        ["usable-mvp", "beta", "unverified"]
    );
    assert!(project.axis_states().iter().all(|state| state == "missing"));
    let briefing = project.read(".sprag/views/packet.md");
    assert!(["No basket.", "Mulch every bed.", "git --version"].iter().all(|words| briefing.contains(words)));
    assert!(!briefing.contains("nonsense"));
    let sown = project.json(&["packet", "show", text(&packet(&project, "GOAL-0001")["id"])], 0);
    assert_eq!(sown["history"][0]["text"], "`git --version` passed with exit code 0, for core_ux");
}
