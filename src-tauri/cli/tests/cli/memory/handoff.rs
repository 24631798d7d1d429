use crate::spine::{has, id, started};

#[test]
fn the_handoff_tells_a_half_done_project() {
    let project = started();
    project.finish_packet("Add notes", || {});
    project.json(&["loop", "open", "API key", "--due", "-3d", "--owner", "billing"], 0);
    project.json(&["run", "Search notes", "--check", &has("search")], 0);
    let cause = project.note(&["hypothesis", "The file has noise"]);
    let run = id(&project.json(&["verify", "--", "git", "grep", "noise", "notes.txt"], 1)["evidence"]);
    project.note(&["exclude", &cause, "--evidence", &run]);
    project.note(&["anti-pattern", "Regular expressions were too slow"]);
    let correction = project.note(&["correction", "Write dates as ISO"]);
    let handoff = project.sprag(&["handoff"]);
    assert_eq!(project.read(".sprag/views/HANDOFF.md"), handoff.stdout);
    insta::assert_snapshot!(handoff, @"");

    project.note(&["promote", &correction]);
    assert_eq!(project.json(&["handoff"], 0)["corrections"], serde_json::json!([]));
    assert!(project.sprag(&["rule", "list"]).stdout.contains("Write dates as ISO"));
}
