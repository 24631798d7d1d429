//! `repair` brings back what was lost, and damage never stops the work.

use std::fs;

use serde_json::json;

use super::{files_in, log_of, problem_codes, sha256};
use crate::project::TestProject;
use crate::spine::{PLAN, started};

fn set_aside(project: &TestProject) -> Vec<String> {
    let files = files_in(&project.path(".sprag/local/set-aside"));
    files.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn a_changed_entry_comes_back_from_git_and_the_changed_file_is_kept() {
    let project = started();
    project.write_entry("one");
    project.commit("Plan");
    let (before, entry) = (project.folded(), project.newest_entry());
    fs::write(&entry.path, "edited").unwrap();
    project.commit("Edit");

    let clone = project.clone_with(&[]);
    assert!(clone.json(&["repair"], 0)["repaired"][1].as_str().unwrap().ends_with("from git."));
    assert_eq!((clone.folded(), set_aside(&clone)), (before, vec!["edited".into()]));
    clone.commit("Repair");
    clone.clone_with(&[]).assert_intact();
}

#[test]
fn the_outside_witness_brings_back_a_deleted_sprag_folder() {
    let project = TestProject::new();
    project.write("plan.md", PLAN).json(&["init"], 0);
    project.write_entry("one");
    let before = project.folded();
    fs::remove_dir_all(project.path(".sprag")).unwrap();
    project.json(&["repair"], 0);
    assert_eq!(project.folded(), before);
    assert!(project.path(".sprag/.gitignore").exists());
}

#[test]
fn an_audit_copies_to_the_outside_witness_what_a_sandbox_could_not() {
    let project = started();
    project.write_entry("one");
    fs::remove_dir_all(project.home.join(".local/share/sprag")).unwrap();
    project.assert_intact();
    project.git(&["clean", "-fdxq"]);
    project.json(&["repair"], 0);
    assert!(project.titles().contains("one"));
}

#[test]
fn another_project_that_lay_at_the_same_path_is_not_restored() {
    let project = TestProject::new();
    project.write("plan.md", PLAN).json(&["init"], 0);
    project.write_entry("old");
    fs::remove_dir_all(project.path(".sprag")).unwrap();
    project.json(&["init"], 0);
    assert_eq!(project.json(&["repair"], 0)["repaired"], json!([]));
}

#[test]
fn no_junk_in_the_log_stops_the_work() {
    let project = started();
    let entry = project.newest_entry();
    let (day, line) = (entry.path.parent().unwrap(), fs::read_to_string(&entry.path).unwrap());
    let named = |name: &str| day.join(format!("{}.json", sha256(name)));
    let deep = "[".repeat(100_000);
    let junk = [
        (day.join("notes.txt"), "stray".to_owned()),
        (project.path(".sprag/log/README"), "stray too".into()),
        (named("empty"), String::new()),
        (named("half"), line[..line.len() / 2].into()),
        (named("conflict"), format!("<<<<<<< HEAD\n{line}=======\n{line}>>>>>>> other\n")),
        (named("large"), "x".repeat(2 << 20)),
        (named("{}"), "{}".into()),
        (named(&deep), deep.clone()),
    ];
    junk.iter().for_each(|(path, text)| _ = project.write(path, text));
    project.write(day.join(".DS_Store"), "");
    fs::create_dir(
        project.path(".sprag/log").join(day.file_name().unwrap().to_str().unwrap().replace('-', "")),
    )
    .unwrap();
    project.commit("Add junk");

    project.write_entry("one");
    project.approve(&project.ask_to_advance(), 0);
    assert_eq!(project.json(&["audit"], 1)["problems"].as_array().unwrap().len(), junk.len() + 1);
    project.json(&["repair"], 0);
    assert!(junk.iter().all(|(_, text)| set_aside(&project).contains(text)));
    assert_eq!(project.status()["badEntries"], 0);
}

#[test]
fn an_entry_in_the_wrong_folder_is_moved_back() {
    let project = started();
    project.write_entry("one");
    let entry = project.newest_entry();
    project.write(format!(".sprag/log/2020-01-01/{}.json", entry.hash), fs::read(&entry.path).unwrap());
    fs::remove_file(&entry.path).unwrap();
    project.forget_local_files();
    project.assert_problem("entry-misplaced", &entry.hash);
    project.json(&["repair"], 0);
    assert!(entry.path.exists());
}

#[test]
fn only_an_approver_can_write_off_what_is_lost_for_good() {
    let project = started();
    project.write_entry("one");
    let lost = project.newest_entry();
    project.write_entry("two");
    fs::write(&lost.path, "overwritten").unwrap();
    project.forget_local_files();
    assert_eq!(problem_codes(&project.json(&["repair"], 1)), ["entry-missing"]);

    let write_off = |key, code| project.json(&["repair", "--write-off", "--key", &project.key(key)], code);
    assert_eq!(write_off("agent", 1)["error"]["code"], "not-enrolled");
    assert_eq!(write_off("person", 0)["repaired"], json!([format!("Wrote off {}.", lost.hash)]));
    assert_eq!(project.assert_intact()["notices"], json!(["Files that an approver wrote off: 1."]));
}

#[test]
fn an_entry_from_a_newer_sprag_stops_writes_and_is_left_alone() {
    let project = started();
    let before = project.json(&["migrate"], 0);
    assert_eq!((&before["format"], &before["ok"]), (&json!(1), &json!(true)));
    let newer = project.store(&json!({ "format": 2, "time": "2031-01-01T00:00:00Z" }));
    project.status();
    for args in [&["packet", "add", "one"][..], &["migrate"]] {
        assert_eq!(project.json(args, 2)["error"]["code"], "update-sprag");
    }
    assert_eq!(problem_codes(&project.json(&["repair"], 1)), ["newer-format"]);
    assert!(log_of(&project.root).iter().any(|entry| entry.hash == newer));
}
