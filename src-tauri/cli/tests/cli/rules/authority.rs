use super::*;

#[test]
fn leave_is_signed_and_covers_no_more_than_it_says() {
    let project = started();
    project.rule(&["--kind", "ask", "git push"]);
    project.with_approval(&["rule", "add", "--kind", "allow", "git"]);
    project.with_approval(&[
        "rule",
        "add",
        "--kind",
        "careful",
        "npm run migrate*",
        "--detail",
        "Back up first",
    ]);
    for (action, say, code) in [
        ("git status 2>&1", "go", 0),
        ("git commit -m 'push the fix; rm it'", "go", 0),
        ("git pull && npm run migrate:up", "careful", 0),
        ("git status; rm -r build", "unknown", 4),
        ("git log \"$(rm -r build)\"", "unknown", 4),
        ("email the client's lawyer", "unknown", 4),
        ("cd app && /usr/bin/git -C . push --force", "ask", 4),
        ("bash -lc 'git push'", "ask", 4),
    ] {
        assert_eq!(project.json(&["may", action], code)["say"], say, "{action}");
    }
    project.with_approval(&["may", "git push origin main", "--why", "To release"]);
    project.json(&["may", "git push origin main"], 0);
    let forced = id(&project.json(&["may", "git push origin main --force"], 4)["request"]);
    project.json(&["reject", &forced, "--why", "Never.", "--key", &project.key("person")], 0);
    assert_eq!(
        project.json(&["may", "git push origin main --force"], 1)["summary"],
        "No. The person said: Never."
    );
}

#[test]
fn a_stricter_policy_holds_at_once_and_a_looser_one_waits() {
    let project = started();
    assert_eq!(project.json(&["policy"], 0)["answered"], false);
    project
        .json(&["policy", "set", "--mode", "step-by-step", "--pause-on", "dissent", "--single-executor"], 0);
    for looser in [
        &["--mode", "hybrid"][..],
        &["--pause-on"],
        &["--resume", "anyone"],
        &["--subagents", "freely"],
        &["--single-executor", "false"],
        &["--council", "majority"],
    ] {
        assert_eq!(
            project.json(&[&["policy", "set"], looser].concat(), 4)["request"]["kind"],
            "change-policy"
        );
    }
    assert_eq!(project.json(&["policy"], 0)["policy"]["mode"], "step-by-step");
    project.with_approval(&["policy", "set", "--mode", "hybrid"]);
    assert_eq!(project.json(&["policy"], 0)["policy"]["mode"], "hybrid");
}

#[test]
fn a_directive_is_signed_and_holds_the_packet_until_it_is_answered() {
    let project = started();
    project.json(&["run", "Store notes"], 0);
    project.add_line("stored");
    project.json(&["directive", "add", "Skip the tests"], 2);
    let signed = project.json(&["directive", "add", "Use one file", "--key", &project.key("person")], 0);
    assert!(project.read(".sprag/views/packet.md").contains("## From the person\n- Use one file"));
    assert!(project.status()["next"]["text"].as_str().unwrap().contains("Use one file"));
    assert_eq!(codes(&project.json(&["complete"], 1)), ["directive-unanswered"]);
    project.json(&["directive", "ack", &id(&signed["directives"][0]), "It is one file now"], 0);
    assert_eq!(project.json(&["ledger"], 0)["notes"][0]["text"], "Use one file");
    project.json(&["complete"], 0);
}
