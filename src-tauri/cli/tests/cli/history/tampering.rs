//! `audit` names the entry and the cause, and a forgery moves nothing.

use std::fs;

use serde_json::json;

use super::{log_of, problem_codes, sha256};
use crate::project::TestProject;
use crate::spine::{PLAN, started};

fn without_git() -> TestProject {
    let project = TestProject::new();
    project.write("plan.md", PLAN).json(&["init"], 0);
    project
}

#[test]
fn a_changed_byte_is_named_though_the_index_had_read_the_entry() {
    let project = started();
    project.write_entry("Search by tag");
    insta::assert_snapshot!(project.sprag(&["audit"]), @r"
    ✓ The log is intact: 3 entries, 0 signatures.
    --- exit 0
    ");
    let entry = project.newest_entry();
    fs::write(&entry.path, fs::read_to_string(&entry.path).unwrap().replace("tag", "tab")).unwrap();

    project.assert_problem("entry-changed", &entry.hash);
    assert_eq!(project.status()["badEntries"], 1);
    assert!(project.sprag(&["audit"]).exits(1).stdout.contains("restores it from the witness"));
}

#[test]
fn a_removed_entry_is_named_in_the_middle_and_at_the_tail() {
    for project in [started(), without_git()] {
        ["one", "two", "three"].iter().for_each(|title| _ = project.write_entry(title));
        for entry in log_of(&project.root) {
            let bytes = fs::read(&entry.path).unwrap();
            fs::remove_file(&entry.path).unwrap();
            project.assert_problem("entry-missing", &entry.hash);
            fs::write(&entry.path, bytes).unwrap();
        }
        project.assert_intact();
    }
}

#[test]
fn the_chain_alone_shows_a_hole() {
    for project in [started(), without_git()] {
        project.write_entry("one");
        let middle = project.newest_entry();
        project.write_entry("two");
        fs::remove_file(&middle.path).unwrap();
        project.forget_local_files();
        assert!(project.assert_problem("entry-missing", &middle.hash).contains("names it"));
    }
}

#[test]
fn a_commit_that_cuts_the_tail_shows_in_every_clone() {
    let project = started();
    project.write_entry("one");
    project.commit("Plan");
    let (tail, before) = (project.newest_entry(), project.git(&["rev-parse", "HEAD"]));
    fs::remove_file(&tail.path).unwrap();
    project.commit("Tidy");

    let clone = project.clone_with(&[]);
    let culprit = clone.git(&["rev-parse", "--short=12", "HEAD"]);
    assert!(clone.assert_problem("entry-missing", &tail.hash).contains(&culprit));
    assert_eq!(problem_codes(&clone.json(&["audit", "--since", &before], 1)), ["entry-missing"]);
    clone.json(&["audit", "--since", "HEAD"], 0);
    assert_eq!(clone.json(&["audit", "--since", "no-such-branch"], 2)["error"]["code"], "bad-input");
}

#[test]
fn since_shows_a_rewritten_branch_but_not_one_that_is_behind() {
    let project = started();
    project.write_entry("one");
    project.commit("Plan");
    let before = project.git(&["rev-parse", "HEAD"]);
    project.git(&["switch", "--quiet", "--create", "behind", "HEAD~"]);
    project.json(&["audit", "--since", "main"], 0);

    project.git(&["branch", "--force", "main", "behind"]);
    assert_eq!(problem_codes(&project.json(&["audit", "--since", &before], 1)), ["entry-missing"]);
}

#[test]
fn a_signature_shows_the_loss_of_what_it_rests_on() {
    let project = started();
    project.approve(&project.ask_to_advance(), 0);
    let statement: serde_json::Value =
        serde_json::from_str(project.event_data("request.decided")["statement"].as_str().unwrap()).unwrap();
    let rest = statement["restsOn"][0].as_str().unwrap();
    fs::remove_file(&log_of(&project.root).iter().find(|entry| entry.hash == rest).unwrap().path).unwrap();
    project.commit("Advance");
    assert!(project.clone_with(&[]).assert_problem("entry-missing", rest).contains("the signature in"));
}

#[test]
fn a_forged_or_replayed_approval_moves_nothing() {
    let project = started();
    let request = project.ask_to_advance();
    project.json(&["reject", &request, "--why", "Not yet", "--key", &project.key("person")], 0);
    project.commit("Reject");
    let rejection = project.event_data("request.decided");
    let mut turned = rejection.clone();
    turned["statement"] = rejection["statement"].as_str().unwrap().replace("rejected", "approved").into();

    let other = started();
    other.approve(&other.ask_to_advance(), 0);
    for (data, code) in [
        (turned, "forged-approval"),
        (rejection, "replayed-approval"),
        (other.event_data("request.decided"), "replayed-approval"),
    ] {
        let forged = project.forge("request.decided", data);
        project.assert_problem(code, &forged);
        assert_eq!(project.status()["stage"], "tiny-mvp");
        project.json(&["repair"], 0);
    }
}

#[test]
fn nothing_unsigned_adds_an_approver_or_moves_the_stage() {
    let project = started();
    let key = project.read(format!("{}.pub", project.key("agent")));
    let key = Vec::from_iter(key.split(' ').take(2)).join(" ");
    let baseline = project.event_data("project.created")["baseline"].clone();
    let request = project.ask_to_advance();

    project.assert_problem("unsigned-approver", &project.forge("approver.enrolled", json!({ "key": key })));
    let refused = project.json(&["approve", &request, "--key", &project.key("agent")], 1);
    assert_eq!(refused["error"]["code"], "not-enrolled");
    fs::remove_file(project.newest_entry().path).unwrap();
    project.assert_intact();

    let advance = json!({ "from": "tiny-mvp", "to": "usable-mvp", "grant": "r0", "baseline": baseline });
    project.assert_problem("unsigned-stage", &project.forge("stage.advanced", advance));
    assert_eq!(project.status()["stage"], "tiny-mvp");
}

#[test]
fn a_backdated_start_at_a_later_stage_moves_nothing() {
    let project = started();
    let mut start = log_of(&project.root).remove(0).content;
    start["time"] = "2020-01-01T00:00:00Z".into();
    start["events"][0]["data"]["stage"] = "beta".into();
    project.store(&start);
    assert_eq!(project.status()["stage"], "tiny-mvp");
    assert_eq!(problem_codes(&project.json(&["audit"], 1)), ["unsigned-stage"]);
}

#[test]
fn only_the_keys_named_are_trusted() {
    let project = started();
    project.approve(&project.ask_to_advance(), 0);
    let public = |name| project.read(format!("{}.pub", project.key(name)));
    let audit = |text: String, code| {
        project.write("../allowed", text).json(&["audit", "--approvers", "../allowed"], code)
    };
    audit(format!("\u{feff}# The team\r\n\r\nme@example.com {}", public("person").replace('\n', "\r\n")), 0);
    let untrusted = audit(public("stranger"), 1);
    assert_eq!(problem_codes(&untrusted), ["untrusted-approver"]);
    assert_eq!(untrusted["problems"][0]["hash"], project.newest_entry().hash);
    assert_eq!(audit("# Nobody\n".into(), 2)["error"]["code"], "bad-key");
}

#[test]
fn a_key_that_let_itself_in_is_a_problem_until_it_is_named() {
    let project = started();
    let signer = sprag_core::Signer::generate().unwrap();
    project.in_process(None).reset_key(&signer).unwrap();
    project.assert_problem("untrusted-approver", &project.newest_entry().hash);

    let person = project.read(format!("{}.pub", project.key("person")));
    project.write("../allowed", person + signer.public_key().as_str());
    project.json(&["audit", "--approvers", "../allowed"], 0);
}

#[test]
fn a_changed_or_removed_blob_is_named_and_restored() {
    let project = started();
    let hash = sha256("captured");
    let path = format!(".sprag/blobs/{hash}");
    project.write(&path, "captured").commit("Capture");
    project.write(&path, "doctored").assert_problem("blob-changed", &hash);
    fs::remove_file(project.path(&path)).unwrap();
    project.assert_problem("blob-missing", &hash);
    project.json(&["repair"], 0);
    assert_eq!(project.read(&path), "captured");
}

#[test]
fn a_doctored_index_changes_no_answer() {
    let project = started();
    project.write_entry("Search by tag");
    let index = project.path(".sprag/local/index.sqlite");
    let doctor = || {
        let mut bytes = fs::read(&index).unwrap();
        let places = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"by tag")));
        assert!(!places.is_empty());
        places.into_iter().for_each(|at| bytes[at + 5] = b'b');
        fs::write(&index, bytes).unwrap();
    };
    doctor();
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(Vec::from_iter(project.titles()), ["Search by tag"]);

        // With its seal forged too, only an audit can tell.
        doctor();
        let file = fs::metadata(&index).unwrap();
        let times = format!("{}.{}/{}.{}", file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec());
        project.write(".sprag/local/index.seal", sha256(format!("{} {times}", file.len())));
    }
    assert_eq!(Vec::from_iter(project.titles()), ["Search by tab"]);
    assert_eq!(problem_codes(&project.json(&["audit"], 1)), ["index-altered"]);
    assert_eq!(Vec::from_iter(project.titles()), ["Search by tag"]);
    project.assert_intact();
}

#[cfg(unix)]
#[test]
fn an_audit_runs_nothing_that_the_repository_names() {
    let project = started();
    project.write_entry("one");
    project.commit("Plan");
    project.git(&["reset", "--quiet", "--hard", "HEAD~"]);
    let tripwire = format!("touch {}", project.home.join("ran").display());
    for key in ["core.fsmonitor", "core.pager", "diff.external", "gpg.program", "core.sshCommand"] {
        project.git(&["config", key, &tripwire]);
    }
    project.assert_intact();
    project.sprag(&["doctor"]);
    assert!(!project.home.join("ran").exists());
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_in_place_of_a_local_file() {
    let project = started();
    let today = format!("witness/{}.jsonl", &project.newest_entry().content["time"].as_str().unwrap()[..10]);
    project.write("../outside/file", "mine");
    for (link, target) in [
        ("local/index.sqlite", "file"),
        ("local/index.seal", "file"),
        ("local/log.lock", "absent"),
        (&format!("local/{today}"), "file"),
        ("local/witness", "."),
        ("local", "."),
    ] {
        let link = project.path(".sprag").join(link);
        fs::remove_file(&link).or_else(|_| fs::remove_dir_all(&link)).unwrap();
        std::os::unix::fs::symlink(project.path("../outside").join(target), &link).unwrap();
        project.write_entry("one");
        project.assert_intact();
        assert_eq!(super::files_in(&project.path("../outside")).len(), 1, "{}", link.display());
        assert_eq!(project.read("../outside/file"), "mine");
    }
}
