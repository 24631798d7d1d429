use std::time::Duration;

use super::*;
use crate::Conclusion;
use crate::GateStatus::{Error, Fail, Pass, Skip};
use crate::config::Timeout;
use crate::parsers::Parser;
use crate::pipeline::Progress;

#[test]
fn a_failure_skips_only_costlier_gates() {
    let gates =
        [gate("late", 9.0, "true", &[]), gate("bad", 1.0, "false", &[]), gate("beside", 1.0, "true", &[])];
    let mut project = Project::new(gates);
    assert_eq!(project.statuses(), [Fail, Pass, Skip]);
    project.checker.options.fail_fast = false;
    assert_eq!(project.statuses(), [Fail, Pass, Pass]);
}

#[test]
fn equal_costs_run_side_by_side() {
    let project =
        Project::new([gate("a", 1.0, "echo hi > ../pipe", &[]), gate("b", 1.0, "cat ../pipe", &[])]);
    project.shell("mkfifo ../pipe");
    assert_eq!(project.check().gates[1].output_tail, "hi\n");
}

#[test]
fn a_failure_outranks_a_breakdown() {
    let slow =
        Gate { timeout: Some(Timeout(Duration::from_millis(30))), ..gate("slow", 1.0, "sleep 600", &[]) };
    let verdict = Project::new([slow, gate("bad", 1.0, "exit 4", &[])]).check();
    assert_eq!(verdict.summary(), "[slow] timed out after 30ms");
    assert_eq!(verdict.conclusion(), Conclusion::Failed);
}

#[test]
fn optional_excuses_only_a_missing_program() {
    let optional = |name, command| Gate { optional: true, ..Gate::new(name, 1.0, command) };
    let project = Project::new([
        optional("argv", Command::argv(["no-such-tool"])),
        optional("shell", Command::Shell("no-such-tool".into())),
        optional("inside", Command::argv(["sh", "-c", "no-such-tool"])),
        optional("failing", Command::argv(["false"])),
        gate("required", 1.0, "no-such-tool", &[]),
    ]);
    assert_eq!(project.statuses(), [Skip, Skip, Error, Fail, Error]);
}

#[test]
fn a_run_of_no_tests_fails() {
    let line = "echo 'test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 3 filtered out'";
    let unit = Gate { parser: Some(Parser::CargoTest), ..gate("unit", 1.0, line, &["src/**"]) };
    assert_eq!(Project::new([unit]).check().summary(), "[unit] no tests ran");
}

#[test]
fn an_interrupted_run_is_never_green() {
    let project = Project::new([gate("a", 1.0, "true", &["src/**"]), gate("b", 2.0, "true", &["src/**"])]);
    let cancel = Cancel::new();
    let cancel_after_first = |progress| {
        if matches!(progress, Progress::Finished { .. }) {
            cancel.cancel();
        }
    };
    assert_eq!(project.checker.check(&cancel, &cancel_after_first).unwrap().summary(), "[b] interrupted");
}

#[test]
fn a_second_run_is_refused_while_the_first_lasts() {
    let project = Project::new([gate("a", 1.0, "true", &[])]);
    let try_again =
        |_| assert_eq!(project.checker.check(&Cancel::new(), &drop).unwrap_err().code(), "locked");
    assert!(project.checker.check(&Cancel::new(), &try_again).unwrap().ok);
    assert!(project.check().ok);
}

#[test]
fn changed_stands_for_any_number_of_any_names() {
    let line =
        r#"for file in {changed}; do test -f "$file" && echo "$file" >> ../seen; done; echo >> ../batches"#;
    let project = Project::new([gate("each", 1.0, line, &["**/*.md"])]);
    let mut names = vec!["-rf.md".to_owned(), "$(touch hacked) 'é'.md".to_owned()];
    names.extend((0..600).map(|number| format!("docs/{number:0>200}.md")));
    names.iter().for_each(|name| project.write(name, ""));
    assert!(project.check().ok);
    let lines =
        |name| fs::read_to_string(project.path(name)).unwrap().lines().map(String::from).collect::<Vec<_>>();
    assert_eq!(lines("../seen"), [&[names[1].clone(), "./-rf.md".into()], &names[2..]].concat());
    assert_eq!(lines("../batches").len(), 2);
}
