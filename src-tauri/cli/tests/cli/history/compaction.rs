//! Years of history: packs, and days that everyday commands no longer look at.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::{files_in, problem_codes};
use crate::project::TestProject;
use crate::spine::started;

impl TestProject {
    /// Titles that are nearly alike tempt git to see renames.
    fn plan_on(&self, day: &str, count: usize) {
        for number in 0..count {
            let title = format!("{}{day} number {number}", "Much the same. ".repeat(60));
            self.in_process(Some(&format!("{day}T12:00:00Z")))
                .add_packet(&title, &Default::default())
                .unwrap();
        }
    }

    fn packs(&self) -> Vec<PathBuf> {
        let mut files = files_in(&self.path(".sprag/log"));
        files.retain(|path| path.extension().is_some_and(|ending| ending == "pack"));
        files
    }
}

fn with_an_old_day() -> TestProject {
    let project = started();
    project.plan_on("2020-01-01", 5);
    project.commit("Old work");
    project
}

#[test]
fn packing_changes_no_state_and_merges_with_a_branch_that_adds_to_the_same_day() {
    let project = with_an_old_day();
    project.git(&["switch", "--quiet", "--create", "side"]);
    project.plan_on("2020-01-01", 2);
    project.commit("Side");
    project.git(&["switch", "--quiet", "main"]);
    project.plan_on("2020-01-02", 5);
    let before = project.folded();
    assert_eq!(project.json(&["compact"], 0), json!({ "entries": 5, "days": 1 }), "only what was committed");
    assert_eq!((project.folded(), project.packs().len()), (before.clone(), 1));
    project.commit("Compact");
    let clone = project.clone_with(&["--depth=1"]);
    assert_eq!((clone.folded(), &clone.assert_intact()["entries"]), (before, &json!(12)));

    project.git(&["switch", "--quiet", "side"]);
    assert_eq!(project.json(&["compact"], 1)["error"]["code"], "not-ready");
    project.git(&["merge", "--no-edit", "main"]);
    assert_eq!(project.json(&["audit", "--since", "main~"], 0)["entries"], 14);
    assert_eq!(project.json(&["compact"], 0), json!({ "entries": 5, "days": 1 }));
}

#[test]
fn damage_to_a_pack_is_named_and_mended() {
    let project = with_an_old_day();
    project.json(&["compact"], 0);
    project.commit("Compact");
    let (before, text) = (project.folded(), project.read(&project.packs()[0]));
    let (first, rest) = text.split_once('\n').unwrap();
    for (damaged, expected) in [
        (Some(text.replacen("same", "sane", 1)), ["pack-changed", "entry-changed"].as_slice()),
        (Some(rest.to_owned()), &["pack-changed", "entry-missing"]),
        (None, &["entry-missing"; 5]),
    ] {
        let clone = project.clone_with(&["--depth=1"]);
        let pack = clone.packs().remove(0);
        damaged.map_or_else(|| fs::remove_file(&pack), |text| fs::write(&pack, text)).unwrap();
        let audit = clone.json(&["audit"], 1);
        assert_eq!(problem_codes(&audit), expected);
        assert!(audit.to_string().contains(&first[..64]));
        clone.json(&["repair"], 0);
        assert_eq!(clone.folded(), before);
    }
}

#[test]
fn a_packed_entry_can_be_redacted() {
    let project = with_an_old_day();
    project.json(&["compact"], 0);
    project.commit("Compact");
    project.sprag_with_input(&["redact", "--key", &project.key("person")], "number 3").exits(0);
    project.assert_intact();
    assert!(
        files_in(&project.path(".sprag/log")).iter().all(|path| !project.read(path).contains("number 3"))
    );
    assert_eq!(project.titles().len(), 5);
}

#[test]
fn what_git_does_to_an_old_day_shows_at_once_and_the_rest_at_the_next_audit() {
    let project = with_an_old_day();
    (2..=21)
        .flat_map(|day| [(1, day), (2, day)])
        .for_each(|(month, day)| project.plan_on(&format!("2020-{month:02}-{day:02}"), 1));
    project.commit("Months of work");
    project.git(&["switch", "--quiet", "--create", "side"]);
    project.plan_on("2020-01-01", 1);
    let (late, count) = (project.newest_entry(), || {
        project.json(&["packet", "list"], 0)["packets"].as_array().unwrap().len()
    });
    project.commit("Late");
    assert_eq!(count(), 46);
    project.git(&["switch", "--quiet", "main"]);
    assert_eq!(count(), 45);
    project.git(&["merge", "side"]);
    assert_eq!(count(), 46);

    fs::remove_file(&late.path).unwrap();
    project.assert_problem("entry-missing", &late.hash);
    assert_eq!(count(), 45);
}

#[test]
fn a_long_log_is_left_out_of_gits_index_without_changing_what_counts() {
    let project = started();
    for number in 0..500 {
        project.store(&json!({
            "format": 1, "nonce": number.to_string(), "time": "2020-01-01T00:00:00Z",
            "height": 1, "actor": "agent", "seen": [], "events": [],
        }));
    }
    project.write(".gitignore", "*.local\n").write("kept.local", "one").commit("Years of work");
    let edit_shows = |text: &str| {
        project.prove(&["core_ux"]);
        project.write("kept.local", text);
        project.axis_states().contains(&"stale".into())
    };
    assert!(!edit_shows("ignored"));
    let copies = files_in(&project.path(".sprag/local/git-index"));
    assert!(copies.len() == 1 && fs::metadata(&copies[0]).unwrap().len() < 2000);

    project.git(&["add", "--force", "kept.local"]);
    assert!(edit_shows("tracked now"));
    project.commit("Track it");
    project.json(&["run", "Add a word"], 0);
    assert_eq!(project.event_data("packet.opened")["baseline"]["differing"], json!({}));
}
