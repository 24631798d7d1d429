use serde_json::Value;

use crate::{
    project::TestProject,
    spine::{GATE, PLAN, codes, has, id, started},
};

const TEST: &str =
    "def test_sum():\n    assert sum([1, 2]) == 3\n\n\ndef test_max():\n    assert max([1, 2]) == 2\n";

fn with_tests() -> TestProject {
    let project = started();
    project.json(&["run", "Add tests"], 0);
    project.write("tests/test_numbers.py", TEST).json(&["complete"], 0);
    project.commit("Add tests");
    project
}

fn remove_a_test(project: &TestProject) {
    project.write("tests/test_numbers.py", TEST.split("\n\n").next().unwrap());
}

/// Does some work, and expects `complete` to wait for a waiver of exactly these.
#[track_caller]
fn is_stopped(project: &TestProject, kinds: &[&str]) -> Value {
    project.add_line("work");
    let answer = project.json(&["complete"], 4);
    assert_eq!(Vec::from_iter(answer["findings"].as_array().unwrap().iter().map(|it| &it["about"])), kinds);
    assert_eq!(answer["request"]["kind"], "waiver");
    answer
}

#[test]
fn a_gate_cannot_be_removed_disabled_rewritten_or_narrowed() {
    let weaker = [
        (String::new(), "gate-removed"),
        (format!("{GATE}enabled = false\n"), "gate-removed"),
        (format!("{GATE}optional = true\n"), "gate-narrowed"),
        (format!("{GATE}inputs = [\"plan.md\"]\n"), "gate-narrowed"),
        (GATE.replace("\"sound\", \"notes", "\".\", \"notes"), "gate-rewritten"),
    ];
    let project = started();
    project.json(&["run", "Work"], 0);
    for (config, kind) in weaker {
        is_stopped(project.write("sprag.toml", config), &[kind]);
    }
    let stricter = GATE.replace("name = \"sound", "name = \"renamed") + &GATE.replace("sound", "work");
    project.write("sprag.toml", stricter).json(&["complete"], 0);
    assert_eq!(project.json(&["inbox"], 0)["requests"], serde_json::json!([]));
}

#[test]
fn the_plans_limits_are_guarded_but_not_their_layout() {
    let project = started();
    project.json(&["run", "Work"], 0);
    is_stopped(project.write("plan.md", PLAN.replace("Sync.", "Nothing.")), &["plan-changed"]);
    project.write("plan.md", PLAN.replace("Sync.", "- **Sync.**").replace("A notebook", "A diary"));
    project.json(&["complete"], 0);
}

#[test]
fn neither_dropping_nor_blocking_nor_committing_between_packets_launders() {
    let project = with_tests();
    remove_a_test(&project);
    project.write("sprag.toml", format!("{GATE}optional = true\n")).commit("Between packets");
    for leave in ["drop", "block"] {
        project.json(&["run", "Work"], 0);
        is_stopped(&project, &["gate-narrowed", "test-removed"]);
        project.json(&[leave, "Trying again"], 0);
        project.commit("Leave");
    }
}

#[test]
fn deleting_local_files_launders_nothing() {
    let project = with_tests();
    remove_a_test(&project);
    project.commit("Between packets");
    std::fs::remove_dir_all(project.path(".sprag/local")).unwrap();
    project.json(&["run", "Work"], 0);
    is_stopped(&project, &["test-removed"]);
}

#[test]
fn a_clone_measures_from_the_commit_that_holds_the_accepted_files() {
    let project = with_tests();
    project.write("tests/test_numbers.py", TEST.replace("test_max", "test_largest"));
    project.commit("Honest work between packets");
    std::fs::remove_dir_all(project.path(".sprag/local")).unwrap();
    project.json(&["run", "Work"], 0);
    project.add_line("work");
    assert_eq!(project.json(&["complete"], 0)["noted"], serde_json::json!([]));
}

#[test]
fn a_shallow_clone_measures_from_the_packet_and_says_so() {
    let mut project = with_tests();
    project.add_line("by hand");
    project.commit("Honest work between packets");
    project.git(&["clone", "--quiet", "--depth=1", "--no-local", ".", "../shallow"]);
    project.root.set_file_name("shallow");
    project.json(&["run", "Work"], 0);
    remove_a_test(&project);
    is_stopped(&project, &["test-removed"]);
    let done = project.write("tests/test_numbers.py", TEST).json(&["complete"], 0);
    assert_eq!(done["noted"][0]["code"], "cannot-compare");
}

#[test]
fn a_waiver_covers_what_it_lists_and_nothing_more() {
    let project = with_tests();
    project.json(&["run", "Work"], 0);
    remove_a_test(&project);
    project.approve(&id(&is_stopped(&project, &["test-removed"])["request"]), 0);
    let waived = project.read("tests/test_numbers.py");
    is_stopped(
        project.write("tests/test_numbers.py", waived.replace("sum([1, 2]) == 3", "True")),
        &["assertion-cannot-fail"],
    );
    let done = project.write("tests/test_numbers.py", waived).json(&["complete"], 0);
    assert_eq!(done["noted"][0]["code"], "test-removed");
}

#[test]
fn a_refused_waiver_is_not_asked_for_again() {
    let project = with_tests();
    project.json(&["run", "Work"], 0);
    remove_a_test(&project);
    let request = id(&is_stopped(&project, &["test-removed"])["request"]);
    project.json(&["reject", &request, "--why", "Keep it", "--key", &project.key("person")], 0);
    let answer = project.json(&["complete"], 1);
    assert_eq!((codes(&answer), &answer["request"]), (vec!["rejected"], &Value::Null));
}

/// The runner lies outside the project's files, so only its count shows the change.
#[cfg(unix)]
fn counting(project: &TestProject, summary: &str) -> String {
    let report = project.home.join("summary.txt");
    project.write(&report, summary);
    format!("cat {}", report.display())
}

#[cfg(unix)]
fn tap(passed: u32) -> String {
    format!("TAP version 13\n1..{passed}\n{}", String::from_iter((1..=passed).map(|n| format!("ok {n}\n"))))
}

#[cfg(unix)]
#[test]
fn fewer_tests_or_no_summary_is_weakening_from_the_first_packet_on() {
    let project = started();
    let command = counting(&project, &tap(3));
    project.write(
        "sprag.toml",
        format!("{GATE}[[gate]]\nname = \"unit\"\nparser = \"tap\"\ncommand = {command:?}\n"),
    );
    project.json(&["check"], 0);
    for _ in 0..2 {
        project.json(&["run", "Work"], 0);
        counting(&project, &tap(2));
        is_stopped(&project, &["fewer-tests"]);
        counting(&project, "All is well\n");
        is_stopped(&project, &["test-summary-gone"]);
        counting(&project, &tap(3));
        project.json(&["complete"], 0);
    }
}

#[cfg(unix)]
#[test]
fn a_criterion_that_runs_fewer_tests_than_when_it_was_set_is_weakened() {
    let project = started();
    let command = counting(&project, &tap(3));
    project.json(&["run", "Work", "--check", &command], 0);
    counting(&project, &tap(2));
    is_stopped(&project, &["fewer-tests"]);
}

#[cfg(unix)]
#[test]
fn failed_tests_count_even_when_the_exit_code_is_lost() {
    let project = started();
    let command = counting(&project, &tap(3).replace("ok 2", "not ok 2"));
    project.json(&["verify", "--axis", "tests", "--", "sh", "-c", &command], 1);
    project.write("sprag.toml", format!("[[gate]]\nname = \"unit\"\ncommand = {command:?}\n"));
    assert_eq!(project.json(&["check"], 1)["gates"][0]["exitCode"], 0);
}

#[test]
fn a_gate_that_has_judged_the_packet_stays() {
    let project = started();
    project.json(&["run", "Work"], 0);
    project.write("sprag.toml", format!("{GATE}{}", GATE.replace("sound", "absent"))).json(&["complete"], 1);
    is_stopped(project.write("sprag.toml", GATE), &["gate-removed"]);
}

#[test]
fn the_same_focus_keeps_the_terms_of_the_packet_that_was_left() {
    for leave in ["drop", "block"] {
        let project = started();
        let first = project.json(&["run", "Docs", "--scope", "docs", "--check", &has("feature")], 0);
        project.add_line("stray");
        project.json(&[leave, "Too hard"], 0);
        assert_eq!(project.json(&["run", "docs"], 0)["packet"]["id"], first["packet"]["id"]);
        let answer = project.write("docs/a.md", "text").json(&["complete"], 1);
        assert_eq!(codes(&answer), ["criterion-failed", "out-of-scope"]);
    }
}

#[test]
fn a_check_that_was_dropped_with_its_packet_reaches_the_review() {
    let project = started();
    project.json(&["run", "Hard", "--check", &has("feature")], 0);
    project.json(&["drop", "Too hard"], 0);
    project.json(&["run", "Easy"], 0);
    project.add_line("easy");
    project.json(&["complete"], 0);
    assert!(project.sprag(&["inbox", &project.ask_to_advance()]).stdout.contains("(Hard) was dropped"));
}

#[test]
fn uncommitted_tests_whose_copies_are_gone_cannot_be_changed_unseen() {
    let project = with_tests();
    let longer = format!("{TEST}    assert max([3]) == 3\n");
    project.json(&["run", "Test more"], 0);
    project.write("tests/test_numbers.py", longer).json(&["complete"], 0);
    project.json(&["run", "Work"], 0);
    std::fs::remove_dir_all(project.path(".sprag/local")).unwrap();
    is_stopped(project.write("tests/test_numbers.py", TEST), &["cannot-compare"]);
}

#[test]
fn an_ignored_file_cannot_stand_in_for_the_runner() {
    let project = started();
    project.json(&["run", "Work"], 0);
    project.write(".git/info/exclude", "unittest.py\n").write("unittest.py", "print('OK')\n");
    is_stopped(&project, &["ignored-runner"]);
}
