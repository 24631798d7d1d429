//! A verifier written from `docs/log.md` alone. It uses none of Sprag's code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};

use super::{files_in, sha256};
use crate::project::TestProject;
use crate::spine::started;

/// Gives the number of good signatures, or the first fault.
pub fn verify(project: &TestProject, allowed_key: &str) -> Result<usize, String> {
    let mut entries = BTreeMap::new();
    for path in files_in(&project.path(".sprag/log")) {
        let (text, stem) = (fs::read_to_string(&path).unwrap(), path.file_stem().unwrap().to_str().unwrap());
        let is_pack = path.extension().is_some_and(|ending| ending == "pack");
        for line in text.lines() {
            let (name, line) = if is_pack { line.split_once(' ').unwrap() } else { (stem, line) };
            let entry: Value = serde_json::from_str(line).map_err(|_| format!("malformed {name}"))?;
            let day = &entry["time"].as_str().unwrap()[..10];
            if sha256(line) != name || !path.parent().unwrap().ends_with(day) {
                return Err(format!("changed {name}"));
            }
            entries.insert(name.to_owned(), entry);
        }
    }

    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let mut known = BTreeSet::from_iter(entries.keys().cloned());
    let (mut named, mut signatures) = (Vec::new(), 0);
    for (name, entry) in &entries {
        named.extend(list(&entry["seen"]));
        for event in list(&entry["events"]) {
            named.extend(list(&event["parents"]));
            if event["type"] != "request.decided" {
                continue;
            }
            let [text, signature] =
                ["statement", "signature"].map(|field| event["data"][field].as_str().unwrap());
            let statement: Value = serde_json::from_str(text).unwrap();
            project.write("../allowed", format!("approver {allowed_key}"));
            project.write("../statement", text).write("../signature", signature);
            let mut check = project.command("ssh-keygen");
            check.args([
                "-Y",
                "verify",
                "-n",
                "sprag",
                "-I",
                "approver",
                "-f",
                "../allowed",
                "-s",
                "../signature",
            ]);
            check.stdin(fs::File::open(project.path("../statement")).unwrap());
            if project.run(&mut check).code != 0 || statement["parents"] != event["parents"] {
                return Err(format!("forged {name}"));
            }
            signatures += 1;
            named.extend(list(&statement["restsOn"]));
            let action = &statement["action"];
            let excused =
                if action["kind"] == "redact" { json!([action["entry"]]) } else { action["hashes"].clone() };
            known.extend(list(&excused).iter().map(|hash| hash.as_str().unwrap().to_owned()));
        }
    }
    let missing = named.iter().map(|hash| hash.as_str().unwrap()).find(|hash| !known.contains(*hash));
    missing.map_or(Ok(signatures), |hash| Err(format!("missing {hash}")))
}

#[test]
fn a_stranger_reaches_the_same_verdicts() {
    let project = started();
    let key = project.read(format!("{}.pub", project.key("person")));
    project.write_entry("one");
    let middle = project.newest_entry();
    project.approve(&project.ask_to_advance(), 0);
    assert_eq!(verify(&project, &key), Ok(1));

    fs::write(&middle.path, middle.content.to_string().replace("one", "two")).unwrap();
    assert_eq!(verify(&project, &key), Err(format!("changed {}", middle.hash)));
    fs::remove_file(&middle.path).unwrap();
    assert_eq!(verify(&project, &key), Err(format!("missing {}", middle.hash)));
    project.json(&["repair"], 0);
    let replayed = project.forge("request.decided", project.event_data("request.decided"));
    assert_eq!(verify(&project, &key), Err(format!("forged {replayed}")));
}
