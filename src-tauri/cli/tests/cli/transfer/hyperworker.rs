use super::*;

/// Project, kind and payload. The payloads are in canonical form, so a line less its hash is what is hashed.
const EVENTS: &str = r#"old project.activate {"name":"Old","project_id":"old"}
old task.create {"task_id":"T-001","title":"Parked work"}
old project.park {"project_id":"old"}
fair project.activate {"name":"Dorffest","project_id":"fair"}
fair decision.add {"id":"DEC-001","rationale":"It is free.","title":"Use the green"}
fair operating-reality.add {"budget":{"amount":1e-05},"delegation_policy":{"mode":"hybrid"},"id":"OR-001"}
fair task.create {"frontmatter":{"required_tools":["file_read"]},"task_id":"T-001","title":"Book a place"}
fair task.create {"frontmatter":{"acceptance_criteria":["Forty seats."],"depends_on":["T-001"],"risk_level":"critical"},"task_id":"T-002","title":"Hire a tent"}
fair task.create {"frontmatter":{"consumes":["[DEC-001#0123456789ab]"]},"task_id":"T-003","title":"Mow"}
fair task.complete {"claim":{"passed":true,"predicate":{"file_exists":"booking.txt"}},"task_id":"T-001"}
fair decision.add {"artifact_id":"DEC-002","reverses":["DEC-001"],"title":"Use the hall"}
fair finding.add {"id":"F-001","status":"excluded","title":"Rain is likely"}
fair task.status {"reason":"Stale.","task_id":"T-003","to":"blocked"}
fair task.status {"task_id":"T-002","to":"in_progress"}
fair loop.open {"blocking_on":"external","description":"The permit","loop_id":"L-001"}
fair backlog.add {"entry_id":"B-001","text":"A raffle"}
fair cake.baked {"tiers":2.0}
fair session.handoff {"open_operator_questions":["May dogs come?"]}"#;

const LOG: &str = ".hyperworker/events.jsonl";

fn chained(events: &str) -> String {
    let mut previous = "0".repeat(64);
    String::from_iter(events.lines().zip(1..).map(|(event, number)| {
        let [project, kind, payload] = Vec::from_iter(event.splitn(3, ' '))[..] else { panic!("{event}") };
        let fields = format!(
            r#""id":"EV-{number:04}","kind":"{kind}","payload":{payload},"prev_hash":"{previous}","project":"{project}","ts":"2026-03-02T09:00:00Z""#
        );
        previous = format!("sha256:{}", sprag_log::hash(format!("{{{fields}}}")));
        format!("{{ {fields}, \"hash\": \"{previous}\" }}\n")
    }))
}

#[test]
fn a_workspace_comes_over_with_its_tracks_notes_loops_and_rules() {
    let rules = "### Tier 1: ABSOLUTE\n- No fireworks.\n- [Rule 2]\n## Banned Phrases\n| Token | Instead | Tier |\n|-|-|-|\n| free beer | | 2 |\n";
    let (project, _) = imported(&[
        (LOG, &chained(EVENTS)),
        (
            "projects/fair/PROJECT.md",
            "## Objective\nA fair for all.\n## Scope\n### Explicitly Excluded\n- Rides\n",
        ),
        ("projects/fair/00-REFERENCE-rules.md", rules),
        ("projects/fair/tasks/T-002/task.md", "---\nid: T-002\n---\nAsk the scouts first.\n"),
    ]);
    insta::assert_snapshot!(format!("{}\n{}", board(&project), ledger(&project)), @r"
    fair/T-001 done: Book a place
    fair/T-002 open: Hire a tent < fair/T-001
    fair/T-003 blocked: Mow
    old/T-001 planned: Parked work
    constraint: budget: amount: 0.00001 / — delegation policy: mode: hybrid
    decision (superseded): Use the green / — rationale: It is free.
    decision: Use the hall
    hypothesis: Rain is likely
    ");
    let briefing = project.read(".sprag/views/packet.md");
    let expected =
        ["A fair for all.", "Rides", "[non-negotiable] No fireworks.", "[scope] Never write “free beer”"];
    for words in expected.iter().chain(&["Ask the scouts first.", "May dogs come?", "Forty seats."]) {
        assert!(briefing.contains(words), "{words}\n{briefing}");
    }
    let loops = list(&project, &["loop", "list"], "loops");
    assert_eq!(Vec::from_iter(loops.iter().map(|it| text(&it["due"]))), ["2026-03-09T09:00:00Z"]);
    assert_eq!(project.json(&["policy"], 0)["policy"]["mode"], "hybrid");
    assert!(project.sprag(&["timeline"]).stdout.contains("cake.baked"));

    project.json(&["audit", "--claims"], 1);
    project.write("booking.txt", "The hall.\n").json(&["audit", "--claims"], 0);
    std::fs::remove_file(project.path("booking.txt")).unwrap();
    project.json(&["claim", "exists", "booking.txt"], 1);
    project.json(&["audit", "--claims"], 0);
}

#[test]
fn a_broken_chain_names_its_first_bad_event_and_writes_nothing() {
    let whole = chained(EVENTS);
    let without_fifth =
        String::from_iter(whole.split_inclusive('\n').filter(|line| !line.contains("EV-0005")));
    for (log, named) in [
        (whole.replace("Forty", "Fifty"), "EV-0008"),
        (whole.replace("2.0}", "2}"), "EV-0017"),
        (without_fifth, "EV-0006"),
        (whole[..whole.len() - 20].into(), "EV-0018"),
    ] {
        let project = TestProject::new();
        let error = &project.write(LOG, log).json(&["import"], 1)["error"];
        assert!(text(&error["message"]).contains(named), "{error}");
        assert_eq!(std::fs::read_dir(&project.root).unwrap().count(), 1);
        assert!(unmapped(&project.json(&["import", "--unverified"], 0)["sources"][0]).contains(named));
    }
}

#[test]
fn a_cycle_goes_on_at_its_cadence() {
    let events = r#"bids project.activate {"project_id":"bids"}
bids cycle.open {"cadence_days":14,"cycle_id":"C-001"}
bids cycle.close {"cycle_id":"C-001","next_due":"2026-03-20"}"#;
    let (project, _) = imported(&[(LOG, &chained(events))]);
    let cycle = &project.status()["overdue"][0];
    assert_eq!([&cycle["due"], &cycle["cycle"]["every"]], ["2026-03-20T00:00:00Z", "14d"]);
    project.json(&["cycle", "close", text(&cycle["id"]), "Swept"], 0);
    assert_eq!(project.status()["overdue"], serde_json::json!([]));
}
