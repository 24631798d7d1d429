//! A secret that got in is taken out, and the chain still verifies.

use std::fs;

use serde_json::{Value, json};

use super::{files_in, sha256};
use crate::project::TestProject;
use crate::spine::{has, started};

/// Nothing about it looks like a secret, so it is let in.
const WORDS: &str = "violet \"anchor\" tundra";

fn redact(project: &TestProject, text: &str, key: &str, code: i32) -> Value {
    project.sprag_with_input(&["--json", "redact", "--key", key], format!("{text}\n")).exits(code).json()
}

#[track_caller]
fn assert_no_trace(project: &TestProject, word: &str) {
    for file in files_in(&project.path(".sprag")).into_iter().chain(files_in(&project.home)) {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(word), "{}", file.display());
    }
}

#[test]
fn it_leaves_no_trace_and_the_packet_goes_on() {
    let project = started();
    project.json(&["run", &format!("Sign in with {WORDS}, then marmalade"), "--check", &has("word")], 0);
    project.write(format!(".sprag/blobs/{}", sha256(WORDS)), WORDS).commit("Leak");
    let (leak, key) = (project.newest_entry(), project.key("person"));
    let (leaked, clone) = (fs::read(&leak.path).unwrap(), project.clone_with(&[]));
    clone.status();

    assert_eq!(redact(&project, WORDS, &project.key("agent"), 1)["error"]["code"], "not-enrolled");
    assert_eq!(redact(&project, "never written", &key, 2)["error"]["code"], "not-found");
    assert_eq!(redact(&project, WORDS, &key, 0)["removed"].as_array().unwrap().len(), 2);
    assert_no_trace(&project, "anchor");
    assert_eq!(project.json(&["repair"], 0)["repaired"], json!([]));

    redact(&project, "marmalade", &key, 0);
    assert_no_trace(&project, "marmalade");
    assert_eq!(project.status()["packet"]["title"], "Sign in with [redacted], then [redacted]");
    project.add_line("word");
    project.json(&["complete"], 0);
    project.commit("Redact");
    clone.git(&["pull", "--quiet"]);
    for other in [&project.clone_with(&[]), &clone] {
        other.json(&["audit", "--since", "HEAD~"], 0);
        assert_eq!(other.folded(), project.folded());
    }

    fs::write(clone.path(leak.path.strip_prefix(&project.root).unwrap()), leaked).unwrap();
    assert_eq!(clone.folded(), project.folded());
    clone.assert_problem("redacted-entry", &leak.hash);
    clone.json(&["repair"], 0);
    assert_no_trace(&clone, "anchor");
}

#[test]
fn a_secret_in_a_signed_answer_is_signed_again_without_it() {
    let project = started();
    let (request, key) = (project.ask_to_advance(), project.key("person"));
    project.json(&["reject", &request, "--why", &format!("Try {WORDS}"), "--key", &key], 0);
    redact(&project, WORDS, &key, 0);
    assert_no_trace(&project, "anchor");
    project.forget_local_files();
    assert_eq!(project.assert_intact()["signatures"], 2);
    assert!(project.sprag(&["timeline"]).stdout.contains("Try [redacted]"));
}

#[test]
fn only_the_copy_that_was_signed_stands_in() {
    let project = started();
    project.write_entry(WORDS);
    let leak = project.newest_entry();
    redact(&project, WORDS, &project.key("person"), 0);
    let mut carrier = project.newest_entry();
    fs::remove_file(&carrier.path).unwrap();
    let line = &mut carrier.content["events"][0]["data"]["line"];
    *line = line.as_str().unwrap().replace("[redacted]", "Something else").into();
    project.store(&carrier.content);
    project.forget_local_files();

    assert!(project.titles().is_empty());
    project.assert_problem("entry-missing", &leak.hash);
}
