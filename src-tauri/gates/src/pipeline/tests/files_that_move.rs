//! The gates here make the edits themselves, which is the only way to time one exactly.

use super::*;
use crate::GateStatus::{Error, Fail, Pass};

fn once(edit: &str) -> String {
    format!("if mkdir ../once 2>/dev/null; then {edit}; fi")
}

#[test]
fn a_file_broken_during_the_run_fails() {
    let line = format!("grep -q good src/a.txt && {}", once("echo bad > src/a.txt"));
    assert_eq!(Project::new([gate("a", 1.0, &line, &["src/**"])]).statuses(), [Fail]);
}

#[test]
fn a_file_repaired_and_reverted_during_the_run_fails() {
    let repair = once("echo good > src/a.txt");
    let line = format!("{repair}; grep -q good src/a.txt && printf bad > src/a.txt");
    let project = Project::new([gate("a", 1.0, &line, &["src/**"])]);
    project.write("src/a.txt", "bad");
    // File times are coarse, and only they show an edit that was undone.
    project.shell("touch -t 200001010000 src/a.txt");
    assert_eq!(project.statuses(), [Fail]);
}

#[test]
fn a_file_broken_while_a_later_gate_runs_fails_the_earlier_one() {
    let early = gate("early", 1.0, "grep -q good src/*", &["src/**"]);
    let project = Project::new([early, gate("late", 2.0, "echo bad > src/a.txt", &[])]);
    assert_eq!(project.statuses(), [Fail, Pass]);
}

#[test]
fn a_script_edited_during_the_run_runs_again() {
    let project = Project::new([gate("a", 1.0, "sh check.sh", &["src/**"])]);
    project.write("check.sh", &once("echo 'exit 1' > next && mv next check.sh"));
    assert_eq!(project.statuses(), [Fail]);
}

#[test]
fn a_named_file_is_an_output_only_if_it_moves_in_both_tries() {
    let reader = Project::new([gate("a", 1.0, "grep -q good data.txt && sh edit.sh", &["src/**"])]);
    reader.write("data.txt", "good");
    reader.write("edit.sh", &once("echo bad > data.txt"));
    assert_eq!(reader.statuses(), [Fail]);

    let writer = Project::new([gate("a", 1.0, "echo $$ | tee report.txt", &["src/**"])]);
    writer.write("report.txt", "old");
    assert_eq!((writer.first().writes, writer.runs()), (vec!["report.txt".to_owned()], 2));
    writer.write("src/a.txt", "better");
    assert_eq!((writer.first().status, writer.runs()), (Pass, 3));
    assert!(writer.first().cached);
}

#[test]
fn inputs_that_never_rest_are_named() {
    let result = Project::new([gate("a", 1.0, "echo more >> src/a.txt", &["src/**"])]).first();
    assert_eq!(
        (result.status, result.note.unwrap().as_str()),
        (Error, "src/a.txt kept changing while the gate ran")
    );
}

#[test]
fn a_later_gate_sees_what_an_earlier_one_made() {
    let build = gate("build", 1.0, "mkdir -p out && cp src/a.txt out/", &["src/**"]);
    let project = Project::new([build, gate("test", 2.0, "grep -q good out/*", &["out/**"])]);
    assert_eq!((project.statuses(), project.runs()), (vec![Pass, Pass], 2));
    project.write("src/a.txt", "bad");
    assert_eq!(project.statuses(), [Pass, Fail]);
}

#[test]
fn a_gates_own_ignored_output_disturbs_nothing() {
    let project = Project::new([gate("a", 1.0, "cd src && echo $$ > stamp.tmp", &["src/**"])]);
    project.shell("git init -q && echo '*.tmp' > .gitignore && echo old > src/stamp.tmp");
    assert_eq!((project.first().status, project.runs()), (Pass, 2));
    assert!(project.first().cached);
    project.write("src/a.txt", "better");
    assert_eq!((project.first().status, project.runs()), (Pass, 3));
}

#[test]
fn a_file_that_the_command_writes_is_not_its_input() {
    let logging = |name, cost| gate(name, cost, "echo ran >> ../runs.log", &["src/**"]);
    let project = Project::new([logging("a", 1.0), logging("b", 2.0)]);
    assert!(project.check().ok);
    project.write("../runs.log", "");
    assert!(project.check().gates.iter().all(|result| result.cached));
    assert_eq!(project.runs(), 2);
}

#[test]
fn a_verdict_is_current_until_something_that_it_judged_changes() {
    for (inputs, unrelated_edit_counts) in [(&["src/**"][..], false), (&[], true)] {
        let project = Project::new([gate("a", 1.0, "sh check.sh", inputs)]);
        let is_current = || project.checker.last_verdict().unwrap().current;
        project.write("check.sh", "");
        for (name, counts) in [("src/a.txt", true), ("check.sh", true), ("notes.md", unrelated_edit_counts)] {
            assert!(project.check().ok && is_current());
            project.write(name, "true");
            assert_eq!(is_current(), !counts, "{name}");
        }
    }
}
