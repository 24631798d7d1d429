use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{column, error};
use crate::project::TestProject;
use crate::spine::{id, started};

/// Every file under the folder, with its bytes.
fn files(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut found = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path))
        } else {
            found.push((path.clone(), std::fs::read(path).unwrap()))
        }
    }
    found.sort();
    found
}

impl TestProject {
    #[track_caller]
    fn add_workstream(&self, args: &[&str]) {
        self.json(&[&["program", "spawn", "--key", &self.key("person")], args].concat(), 0);
    }

    #[track_caller]
    fn within(&self, folder: &str, args: &[&str]) -> Value {
        self.json(&[&["-C", folder], args].concat(), 0)
    }
}

#[test]
fn a_workstream_exists_only_once_a_person_has_approved_it() {
    let program = started();
    let request = program.json(&["program", "spawn", "Spring fair", "--template", "event-planning"], 4);
    assert!(!program.path("../spring-fair").exists());
    program.approve(&id(&request["request"]), 0);
    assert_eq!(program.within("../spring-fair", &["status"])["stage"], "booking");
    assert_eq!(error(&program.json(&["program", "spawn", "Inner", "--folder", "inner"], 2)).0, "bad-input");
    assert_eq!(error(&program.json(&["program", "spawn", "spring FAIR"], 2)).0, "bad-input");
}

#[test]
fn a_roll_up_writes_nothing_there_and_shows_a_missing_member() {
    let program = started();
    program.add_workstream(&["Shop"]);
    program.add_workstream(&["Blog"]);
    program.within("../shop", &["packet", "add", "Basket"]);
    std::fs::remove_dir_all(program.path("../shop/.sprag/local")).unwrap();
    std::fs::rename(program.path("../blog"), program.path("../moved")).unwrap();
    let before = files(&program.path("../shop"));

    let members = program.json(&["program", "roll-up"], 0)["rollUp"]["members"].take();
    let entry = members[0]["glance"]["entry"].as_str().unwrap();
    assert!(entry.ends_with(&format!("/{}.json", sprag_log::hash(program.read(entry).trim_end()))));
    insta::assert_snapshot!(program.sprag(&["program", "list"]), @r"
    Shop  active  Tiny MVP, 0 of 1 done
    Blog  active  missing                There is no project at ../blog.
    --- exit 0
    ");
    assert_eq!(files(&program.path("../shop")), before);
}

#[test]
fn a_status_is_reached_only_by_a_legal_step() {
    let (program, refused) = (started(), 1);
    let key = program.key("person");
    program.add_workstream(&["Shop"]);
    program.within("../shop", &["packet", "add", "Basket"]);
    program.json(&["program", "done", "Shop"], refused);
    program.json(&["program", "park", "Shop"], 0);
    program.json(&["program", "promote", "Shop", "Market", "--key", &key], refused);
    program.json(&["program", "resume", "Shop"], 0);
    program.json(&["program", "promote", "Shop", "Market", "--key", &key], 0);
    program.json(&["program", "resume", "Shop"], refused);
    program.approve(&id(&program.json(&["program", "retire", "Shop"], 4)["request"]), 0);

    let idea = id(&program.json(&["later", "A podcast"], 0)["idea"]);
    program.json(&["program", "promote", &idea, "Podcast", "--key", &key], 0);
    assert_eq!(
        column(&program.json(&["program", "list"], 0)["members"], "state"),
        ["active", "active", "retired"]
    );
    assert!(column(&program.json(&["backlog"], 0)["ideas"], "id").is_empty());
}

#[test]
fn a_shared_note_reaches_subscribers_unless_it_names_the_client() {
    let program = started();
    program.add_workstream(&["First", "--template", "client-onboarding"]);
    program.add_workstream(&["Second", "--template", "client-onboarding"]);
    program.within("../first", &["template", "answer", "client=Harbour Dental"]);
    let note = |text, tag| id(&program.within("../first", &["note", "pattern", text, "--tag", tag])["note"]);
    let lesson = note("The billing export drops rows past 10,000", "share:vendors");
    note("harbour dental pays late", "share:vendors");
    note("Unshared", "vendors");
    note("Another topic", "share:hiring");

    let pulled = program.within("../second", &["share", "subscribe", "../project", "--topic", "vendors"]);
    assert_eq!((&pulled["pulled"]["added"], &pulled["pulled"]["withheld"]), (&1.into(), &1.into()));
    let revised = "The billing export is whole since March";
    program
        .within("../first", &["note", "pattern", revised, "--tag", "share:vendors", "--supersedes", &lesson]);
    program.within("../second", &["run"]);
    let notes = program.within("../second", &["ledger", "--all"])["notes"].take();
    let current = notes.as_array().unwrap().iter().filter(|note| note["current"] == true);
    assert_eq!(Vec::from_iter(current.map(|note| &note["text"])), [revised]);

    std::fs::remove_dir_all(program.path("../first")).unwrap();
    assert_eq!(
        program.within("../second", &["share", "pull"])["pulled"]["problems"].as_array().unwrap().len(),
        1
    );
}
