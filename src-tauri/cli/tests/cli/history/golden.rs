//! A project that the first release wrote. Every later one must open it whole, so its files are never edited.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{files_in, verifier};
use crate::project::TestProject;

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/format-1");

/// The rows with only the fields that the expected ones have, in no order.
fn narrowed(rows: &Value, like: &Value) -> BTreeSet<String> {
    let fields = Vec::from_iter(like[0].as_object().unwrap().keys());
    let narrow = |row: &Value| Value::from_iter(fields.iter().map(|field| row[field].clone())).to_string();
    rows.as_array().unwrap().iter().map(narrow).collect()
}

#[test]
fn a_project_of_format_1_opens_whole() {
    let (project, golden) = (TestProject::new(), Path::new(GOLDEN));
    for file in ["log", "blobs"].iter().flat_map(|folder| files_in(&golden.join(folder))) {
        project.write(Path::new(".sprag").join(file.strip_prefix(golden).unwrap()), fs::read(&file).unwrap());
    }
    project.write("plan.md", fs::read(golden.join("plan.md")).unwrap());
    let expected: Value = serde_json::from_slice(&fs::read(golden.join("expected.json")).unwrap()).unwrap();

    // An event that this build cannot read would add a notice.
    let (migrated, status) = (project.json(&["migrate"], 0), project.status());
    for (answer, field) in [
        (&migrated, "entries"),
        (&migrated, "signatures"),
        (&migrated, "notices"),
        (&status, "stage"),
        (&status, "target"),
    ] {
        assert_eq!(answer[field], expected[field], "{field}");
    }
    for (list, args) in [
        ("approvers", ["approver", "list"]),
        ("packets", ["packet", "list"]),
        ("notes", ["ledger", "--all"]),
        ("loops", ["loop", "list"]),
    ] {
        let (rows, like) = (&project.json(&args, 0)[list], &expected[list]);
        assert_eq!(narrowed(rows, like), narrowed(like, like));
    }
    let timeline = project.json(&["timeline", "--all"], 0);
    for kind in expected["told"].as_array().unwrap() {
        assert!(timeline["events"].as_array().unwrap().iter().any(|event| event["type"] == *kind), "{kind}");
    }

    let signatures = verifier::verify(&project, expected["approvers"][0]["key"].as_str().unwrap());
    assert_eq!(json!(signatures.unwrap()), expected["signatures"]);
    project.write_entry("Still writable");
    project.assert_intact();
}
