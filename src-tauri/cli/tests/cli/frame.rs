//! What holds for every command.

use crate::project::{SPRAG, TestProject};

#[test]
fn json_is_asked_for_before_or_after_the_command() {
    let project = TestProject::new();
    assert_eq!(project.json(&["version"], 0)["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(project.sprag(&["version", "--json"]).json()["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_usage_error_is_one_json_object_too() {
    let project = TestProject::new();
    let error = &project.json(&["verison"], 2)["error"];
    assert_eq!(error["code"], "usage");
    assert_eq!(error["message"], "unrecognized subcommand 'verison'");
    assert!(error["hint"].as_str().unwrap().contains("'version'"));
    assert_eq!(project.json(&[], 2)["error"]["code"], "usage");
}

#[test]
fn json_after_two_dashes_is_not_ours() {
    assert_eq!(TestProject::new().sprag(&["version", "--", "--json"]).exits(2).stdout, "");
}

#[cfg(unix)]
#[test]
fn a_missing_folder_is_named_in_inert_text() {
    insta::assert_snapshot!(TestProject::new().sprag(&["-C", "no\x1b[2Jwhere", "version"]), @r"
    --- stderr
    error: Cannot work in no�[2Jwhere: No such file or directory (os error 2)
    hint: Name a folder that exists with -C.
    --- exit 2
    ");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = TestProject::new();
    for args in [&["completions", "zsh"][..], &["--help"], &["--json", "version"]] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(project.run(project.command(SPRAG).args(args).stdout(writer)).exits(0).stderr, "");
    }
}

#[test]
fn completions_know_every_command() {
    assert!(TestProject::new().sprag(&["completions", "fish"]).exits(0).stdout.contains(r#"-a "version""#));
}
