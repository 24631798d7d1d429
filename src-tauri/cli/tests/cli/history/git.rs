//! Whatever people do with git, nothing under `.sprag/` conflicts and an honest step raises no alarm.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use super::problem_codes;
use crate::project::TestProject;
use crate::spine::{PLAN, has, id, started};

fn set<const N: usize>(titles: [&str; N]) -> BTreeSet<String> {
    titles.map(String::from).into()
}

/// Commits what `work` does on a new branch `side`, and then on `main`.
fn diverge(project: &TestProject, work: impl Fn(&str)) {
    project.commit("Before the fork");
    project.git(&["switch", "--quiet", "--create", "side"]);
    work("side");
    project.commit("Side");
    project.git(&["switch", "--quiet", "main"]);
    assert_eq!(project.status()["badEntries"], 0);
    project.assert_intact();
    work("main");
    project.commit("Main");
}

/// The checkout's index, kept up step by step, says what a new one would.
#[track_caller]
fn assert_clones_agree(project: &TestProject) {
    project.assert_intact();
    project.commit("Settle");
    let clone = project.clone_with(&["--single-branch"]);
    clone.assert_intact();
    assert_eq!(clone.folded(), project.folded());
}

#[test]
fn merge_rebase_squash_and_cherry_pick_join_two_branches() {
    let ways: [&[&str]; 4] = [
        &["merge", "--no-edit", "side"],
        &["rebase", "side"],
        &["merge", "--squash", "side"],
        &["cherry-pick", "side"],
    ];
    for way in ways {
        let project = started();
        diverge(&project, |branch| _ = project.write_entry(branch));
        project.git(way);
        project.write_entry("after");
        assert_eq!(project.newest_entry().content["seen"].as_array().unwrap().len(), 2, "{way:?}");
        assert_eq!(project.titles(), set(["side", "main", "after"]));
        assert_clones_agree(&project);
    }
}

#[test]
fn a_cherry_pick_may_leave_earlier_entries_behind() {
    let project = started();
    project.git(&["switch", "--quiet", "--create", "side"]);
    for title in ["left", "picked"] {
        project.write_entry(title);
        project.commit(title);
    }
    project.git(&["switch", "--quiet", "main"]);
    project.git(&["cherry-pick", "side"]);
    assert_eq!(project.titles(), set(["picked"]));
    assert_clones_agree(&project);
    let notices = &project.clone_with(&["--single-branch"]).assert_intact()["notices"];
    assert_eq!(*notices, json!(["Entries that are named, and never reached this repository: 1."]));
}

#[test]
fn a_stash_a_switch_and_a_reset_are_no_loss() {
    let project = started();
    project.write_entry("one");
    let before = project.folded();
    project.git(&["stash", "--include-untracked"]);
    assert_eq!(project.status()["badEntries"], 0);
    assert_eq!(project.titles(), set([]));
    project.assert_intact();
    project.write_entry("meanwhile");
    fs::remove_file(project.newest_entry().path).unwrap();
    project.git(&["stash", "pop"]);
    assert_eq!(project.folded(), before);
    project.json(&["repair"], 0);

    project.commit("Plan");
    project.write_entry("uncommitted");
    project.git(&["reset", "--quiet", "--hard", "HEAD~"]);
    assert_eq!(project.titles(), set(["uncommitted"]));
    assert_eq!(project.json(&["repair"], 0)["repaired"], json!([]));
    assert_clones_agree(&project);
}

#[test]
fn a_revert_takes_entries_away_and_repair_brings_them_back() {
    let project = started();
    project.write_entry("one");
    project.add_line("regretted");
    project.commit("Work");
    project.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(project.titles(), set([]));
    assert_eq!(problem_codes(&project.json(&["audit"], 1)), ["entry-missing"]);
    project.json(&["repair"], 0);
    assert_eq!((project.titles(), project.read("notes.txt")), (set(["one"]), "sound\n".into()));
    assert_clones_agree(&project);
}

#[test]
fn git_clean_loses_nothing_for_good() {
    let project = started();
    project.git(&["clean", "-fdxq"]);
    project.assert_intact();
    project.write_entry("uncommitted");
    let (before, entry) = (project.folded(), project.newest_entry());
    project.git(&["clean", "-fdxq"]);
    assert_eq!(project.status()["badEntries"], 1);
    project.assert_problem("entry-missing", &entry.hash);
    project.json(&["repair"], 0);
    assert_eq!((project.folded(), &project.status()["badEntries"]), (before, &json!(0)));

    project.git(&["clean", "-fdq"]);
    assert!(project.sprag(&["run"]).exits(0).stderr.contains("sprag repair"));
}

#[test]
fn shallow_partial_and_crlf_clones_have_the_same_state() {
    let project = started();
    project.approve(&project.ask_to_advance(), 0);
    project.commit("Advance");
    project.write_entry("one");
    project.commit("Plan");
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    for options in ["--depth=1", "--filter=blob:none", "--filter=tree:0", "--config=core.autocrlf=true"] {
        let clone = project.clone_with(&[options]);
        clone.assert_intact();
        assert_eq!(clone.folded(), project.folded(), "{options}");
        assert_eq!(clone.git(&["status", "--porcelain"]), "");
        let tail = clone.newest_entry();
        fs::remove_file(&tail.path).unwrap();
        clone.assert_problem("entry-missing", &tail.hash);
    }
}

#[test]
fn worktrees_keep_their_own_logs_until_they_merge() {
    let project = started();
    project.git(&["worktree", "add", "--quiet", "../side"]);
    project.json(&["-C", "../side", "packet", "add", "side"], 0);
    project.write_entry("main");
    assert_eq!(project.titles(), set(["main"]));
    project.git(&["-C", "../side", "add", "--all"]);
    project.git(&["-C", "../side", "commit", "--quiet", "--message", "Side"]);
    project.json(&["-C", "../side", "audit"], 0);
    project.git(&["merge", "side"]);
    assert_eq!(project.titles(), set(["main", "side"]));
    assert_clones_agree(&project);
}

#[test]
fn two_projects_in_subfolders_of_one_repository_stay_apart() {
    let project = TestProject::with_git();
    for folder in ["apps/café", "apps/web"] {
        project.write(format!("{folder}/plan.md"), PLAN).json(&["-C", folder, "init"], 0);
        project.json(&["-C", folder, "packet", "add", folder], 0);
    }
    project.commit("Start");
    let tail = super::log_of(&project.path("apps/café")).pop().unwrap();
    fs::remove_file(&tail.path).unwrap();
    project.commit("Cut");

    let clone = project.clone_with(&[]);
    assert_eq!(clone.json(&["-C", "apps/web", "audit"], 0)["entries"], 2);
    assert_eq!(clone.json(&["-C", "apps/café", "audit"], 1)["problems"][0]["hash"], tail.hash);
    clone.json(&["-C", "apps/café", "repair"], 0);
    assert_eq!(clone.json(&["-C", "apps/café", "packet", "list"], 0)["packets"][0]["title"], "apps/café");
}

#[test]
fn of_two_open_packets_a_checkout_keeps_its_own_and_a_clone_asks() {
    let project = started();
    diverge(&project, |branch| _ = project.json(&["run", branch, "--check", &has(branch)], 0));
    project.git(&["merge", "--no-edit", "side"]);
    assert_eq!(project.status()["packet"]["title"], "main");
    assert_eq!(project.clone_with(&[]).json(&["complete"], 2)["error"]["code"], "several-packets");
    assert_clones_agree(&project);
}

#[test]
fn a_stage_advanced_on_both_branches_moves_once() {
    let project = started();
    diverge(&project, |_| _ = project.approve(&project.ask_to_advance(), 0));
    project.git(&["merge", "--no-edit", "side"]);
    assert_eq!(project.status()["stage"], "usable-mvp");
    assert!(project.sprag(&["timeline"]).stdout.contains("another branch had settled the same thing"));
    assert_clones_agree(&project);
}

#[test]
fn a_rejection_beats_an_approval_on_another_branch() {
    let project = started();
    let (request, key) = (project.ask_to_advance(), project.key("person"));
    diverge(&project, |branch| match branch {
        "side" => _ = project.json(&["reject", &request, "--why", "Not yet", "--key", &key], 0),
        _ => _ = project.approve(&request, 0),
    });
    project.git(&["merge", "--no-edit", "side"]);
    let status = project.status();
    assert_eq!((&status["stage"], &status["requests"][0]["kind"]), (&json!("tiny-mvp"), &json!("set-stage")));
    assert_ne!(id(&status["requests"][0]), request);
    assert_clones_agree(&project);
}

#[test]
fn a_loop_closed_and_a_note_superseded_on_both_branches_show_both() {
    let project = started();
    let open = id(&project.json(&["loop", "open", "Ask billing"], 0)["loop"]);
    let old = id(&project.json(&["note", "decision", "Use files"], 0)["note"]);
    diverge(&project, |branch| {
        project.json(&["loop", "close", &open, branch], 0);
        project.json(&["note", "decision", &format!("Use {branch}"), "--supersedes", &old], 0);
    });
    project.git(&["merge", "--no-edit", "side"]);
    assert_eq!(project.json(&["loop", "list"], 0)["loops"], json!([]));
    assert_eq!(project.json(&["timeline", "closed"], 0)["events"].as_array().unwrap().len(), 2);
    let notes = &project.json(&["ledger", "--all"], 0)["notes"];
    let successors = [0, 1, 2].map(|at| notes[at]["supersededBy"].clone());
    assert_eq!(
        (&notes[1]["text"], successors),
        (&json!("Use side"), [json!(null), json!(null), notes[1]["id"].clone()])
    );
    assert_clones_agree(&project);
}
