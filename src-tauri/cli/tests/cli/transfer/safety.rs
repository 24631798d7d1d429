use serde_json::json;

use super::*;
use crate::spine::started;

#[test]
fn secrets_are_masked_and_long_text_is_cut_wherever_they_stand() {
    let token = ["ghp", "x7Kq2Lm9Zr4Tb8Vn1Wc5Yd3Fg6Hj0Ps2AeQu"].join("_");
    let issue = json!({
        "id": "z-1", "title": format!("Rotate {token}"), "acceptance_criteria": token, "status": "closed",
        "close_reason": token, "description": format!("{}{token}", "word ".repeat(9000)),
    });
    let (project, report) = imported(&[(".beads/issues.jsonl", &issue.to_string())]);
    assert_eq!(report["masked"], 4);
    assert!(unmapped(&report).starts_with("Too long"));
    assert!(!project.sprag(&["export", "--format", "jsonl"]).exits(0).stdout.contains(&token[4..]));
}

#[test]
fn a_preview_or_a_refusal_writes_nothing() {
    let project = TestProject::new();
    assert_eq!(project.json(&["import"], 2)["error"]["code"], "not-found");
    for damaged in ["{\"master\": {\"tasks\": [", "[]", &"[".repeat(100_000)] {
        project.write(".taskmaster/tasks/tasks.json", damaged);
        assert!(text(&project.json(&["import"], 2)["error"]["message"]).contains("tasks.json"));
    }
    project.write(".beads/issues.jsonl", r#"{"id":"z-1","title":"One"}"#);
    assert_eq!(
        project.json(&["import", "--from", "beads", "--dry-run"], 0)["sources"][0]["sample"][0],
        "One"
    );
    assert_eq!(std::fs::read_dir(&project.root).unwrap().count(), 2);
}

#[test]
fn another_folders_work_joins_a_project_without_moving_its_stage_or_its_packet() {
    let (project, old) = (started(), TestProject::new());
    old.write("plan.md", "Product: Old\nStage: Beta\n")
        .write(".hyper/goals/GOAL-0001/goal.md", "## Current Episode\nGo on\n");
    project.json(&["run", "Mine"], 0);
    let report = &project.json(&["import", old.root.to_str().unwrap()], 0)["sources"][0];
    assert!(unmapped(report).contains("keeps its stage"));
    let status = project.status();
    assert_eq!([&status["stage"], &status["packet"]["title"]], ["tiny-mvp", "Mine"]);
    assert!(!old.path(".sprag").exists());
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_of_the_folder_is_not_followed() {
    let project = TestProject::new();
    std::fs::write(project.home.join("private.md"), "---\nid: task-1\ntitle: Private\n---\n").unwrap();
    project.write("backlog/tasks/readme.md", "");
    std::os::unix::fs::symlink(project.home.join("private.md"), project.path("backlog/tasks/task-1.md"))
        .unwrap();
    assert!(unmapped(&project.json(&["import"], 0)["sources"][0]).contains("leads out of the folder"));
    assert_eq!(board(&project), "");
}
