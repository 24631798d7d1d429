use serde_json::{Value, json};

use super::{each, token};
use crate::project::TestProject;
use crate::spine::started;

fn reply(project: &TestProject, name: &str) -> Value {
    serde_json::from_str(&project.read(format!(".sprag/mailbox/replies/{name}"))).unwrap()
}

#[test]
fn the_next_command_answers_each_letter_once_under_the_same_rules() {
    let project = started();
    project.write(
        ".sprag/mailbox/9.json",
        "\u{feff}{\"do\": \"note\",\r\n\"kind\": \"decision\", \"text\": \"Use CSV\"}",
    );
    project.write(".sprag/mailbox/10.json", r#"{"do": "ledger", "search": "csv"}"#);
    project.write(".sprag/mailbox/secret.json", json!({"do": "open-loop", "text": token()}).to_string());
    project.write(".sprag/mailbox/approve.json", r#"{"do": "approve", "id": "r1"}"#);
    project.write(".sprag/mailbox/half.json", r#"{"do": "no"#);
    project.status();

    assert_eq!(each(&project.json(&["ledger"], 0)["notes"], "actor"), ["mailbox"]);
    assert_eq!(each(&reply(&project, "10.json")["answer"]["notes"], "text"), ["Use CSV"]);
    assert_eq!(reply(&project, "secret.json")["error"]["code"], "secret");
    assert_eq!(reply(&project, "approve.json")["state"], "refused");
    assert!(project.path(".sprag/mailbox/half.json").exists());
    assert!(project.read(".sprag/views/HANDOFF.md").contains("Use CSV"));
    assert!(!project.git(&["status", "--short", "-uall"]).contains("mailbox"));
}

#[test]
fn a_letter_runs_nothing_until_it_is_allowed() {
    let project = started();
    project.write(".sprag/mailbox/1.json", r#"{"do": "verify", "command": ["git", "tag", "ran"]}"#);
    project
        .write(".sprag/mailbox/2.json", r#"{"do": "note", "text": "x", "claim": "exits 0 'git tag too'"}"#);
    project.status();
    assert_eq!(
        [reply(&project, "1.json"), reply(&project, "2.json")].map(|it| it["state"] == "held"),
        [true; 2]
    );
    assert_eq!(project.git(&["tag"]), "");

    project.json(&["mailbox", "--run"], 0);
    assert_eq!(reply(&project, "1.json")["answer"]["evidence"]["exitCode"], 0);
    assert_eq!(project.git(&["tag"]), "ran\ntoo");
}
