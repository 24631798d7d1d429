use super::error;
use crate::project::TestProject;
use crate::spine::{codes, has, started};

/// `git hash-object` stands in for an interpreter: it prints something that only the file's bytes give.
fn pin(project: &TestProject, code: i32) {
    let about = ["--does", "Fingerprint invoices", "--with", "git hash-object", "--check", &has("sound")];
    project.json(&[&["tool", "add", "print", "tools/print.txt"], &about[..]].concat(), code);
}

#[test]
fn a_tool_runs_only_while_its_hash_and_its_check_hold() {
    let project = started();
    assert!(!project.sprag(&["run", "Send invoices"]).stdout.contains("sprag tool"));
    pin(project.write("tools/print.txt", "one\n"), 0);
    assert!(project.sprag(&["run"]).stdout.contains("print: Fingerprint invoices"));
    let expected = project.git(&["hash-object", "tools/print.txt"]);
    assert_eq!(project.sprag(&["tool", "run", "print"]).exits(0).stdout.trim(), expected);

    project.write("tools/print.txt", "two\n");
    assert_eq!(error(&project.json(&["tool", "run", "print"], 1)).0, "files-changed");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["tool-changed"]);
    pin(project.write("notes.txt", "broken\n"), 1);
    pin(project.write("notes.txt", "sound\n"), 0);
    project.json(&["complete"], 0);
    project.write("notes.txt", "broken\n");
    assert_eq!(error(&project.json(&["tool", "run", "print"], 1)).0, "not-ready");
}

#[test]
fn a_tool_is_taken_from_another_project_and_meets_a_packets_need() {
    let (toolbox, project) = (started(), started());
    pin(toolbox.write("tools/print.txt", "one\n"), 0);
    project.json(&["tool", "take", "print", "--from", toolbox.root.to_str().unwrap()], 0);
    assert_eq!(project.read("tools/print.txt"), "one\n");
    project.json(&["tool", "remove", "print"], 0);
    project.write("tools/print.txt", "mine\n");
    project.json(&["tool", "take", "print", "--from", toolbox.root.to_str().unwrap()], 1);
    assert_eq!(project.read("tools/print.txt"), "mine\n");

    let about = ["--does", "Stamp", "--check", &has("sound")];
    project.json(&[&["tool", "add", "stamp-invoices", "tools/print.txt"], &about[..]].concat(), 0);
    project.json(&["run", "Stamp them", "--needs", "stamp-invoices"], 0);
}
