//! History is never lost or silently changed. `SPRAG_STRESS=1` runs the crashes and crowds at full size.

mod compaction;
mod convergence;
mod crashes;
mod crowds;
mod doctor;
mod fuzz;
mod git;
mod golden;
mod redaction;
mod repair;
mod tampering;
mod verifier;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::project::{SPRAG, TestProject};
use crate::spine::id;

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn sized(quick: usize, full: usize) -> usize {
    if std::env::var_os("SPRAG_STRESS").is_some() { full } else { quick }
}

/// The same numbers on every run.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

/// A file of the log.
#[derive(Clone)]
struct Stored {
    path: PathBuf,
    hash: String,
    content: Value,
}

/// The log's well-formed files, the lowest first.
fn log_of(root: &Path) -> Vec<Stored> {
    let files = files_in(&root.join(".sprag/log")).into_iter();
    let stored = |path: PathBuf| {
        let content = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        Some(Stored { hash: path.file_stem()?.to_str()?.into(), content, path })
    };
    let mut log = Vec::from_iter(files.filter_map(stored));
    log.sort_by_key(|entry| entry.content["height"].as_u64());
    log
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let items = fs::read_dir(folder).into_iter().flatten().map(|item| item.unwrap().path());
    items.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn problem_codes(answer: &Value) -> Vec<&str> {
    answer["problems"].as_array().unwrap().iter().map(|problem| problem["code"].as_str().unwrap()).collect()
}

impl TestProject {
    /// Writes one entry, and gives the id of its subject.
    #[track_caller]
    fn write_entry(&self, title: &str) -> String {
        id(&self.json(&["packet", "add", title], 0)["packet"])
    }

    #[track_caller]
    fn titles(&self) -> BTreeSet<String> {
        let list = self.json(&["packet", "list"], 0);
        list["packets"].as_array().unwrap().iter().map(|it| it["title"].as_str().unwrap().into()).collect()
    }

    fn newest_entry(&self) -> Stored {
        log_of(&self.root).pop().unwrap()
    }

    #[track_caller]
    fn assert_intact(&self) -> Value {
        let audit = self.json(&["audit"], 0);
        assert_eq!((&audit["ok"], &audit["problems"]), (&json!(true), &json!([])));
        audit
    }

    /// Asserts that `audit` finds one problem, which names the hash, and gives its message.
    #[track_caller]
    fn assert_problem(&self, code: &str, hash: &str) -> String {
        let audit = self.json(&["audit"], 1);
        assert_eq!(problem_codes(&audit), [code], "{audit:#}");
        let message = audit["problems"][0]["message"].as_str().unwrap();
        assert!(message.contains(hash), "{message}");
        message.into()
    }

    /// All that the log folds to.
    #[track_caller]
    fn folded(&self) -> Value {
        let status = self.status();
        json!([
            self.json(&["timeline", "--all"], 0),
            self.json(&["packet", "list"], 0),
            self.json(&["ledger", "--all"], 0),
            self.json(&["loop", "list"], 0),
            status["stage"],
            status["grants"]
        ])
    }

    /// A clone on another machine: it has no index and no witness.
    #[track_caller]
    fn clone_with(&self, options: &[&str]) -> TestProject {
        let clone = TestProject::new();
        let path = self.root.to_str().unwrap().replace('\\', "/");
        let url = format!("file:///{}", path.trim_start_matches('/'));
        clone.git(&[&["clone", "--quiet"], options, &[&url, "."]].concat());
        clone
    }

    fn forget_local_files(&self) {
        fs::remove_dir_all(self.path(".sprag/local")).unwrap();
        let _ = fs::remove_dir_all(self.home.join(".local/share/sprag"));
    }

    /// Adds an entry as anyone who can write files could, and gives its hash.
    fn store(&self, content: &Value) -> String {
        let (line, day) = (content.to_string(), &content["time"].as_str().unwrap()[..10]);
        self.write(format!(".sprag/log/{day}/{}.json", sha256(&line)), format!("{line}\n"));
        sha256(line)
    }

    /// Stores an event about the project, in its proper place at the end of the log.
    fn forge(&self, kind: &str, data: Value) -> String {
        let log = log_of(&self.root);
        let about_project = |entry: &&Stored| {
            entry.content["events"].as_array().unwrap().iter().any(|event| event["subject"] == "project")
        };
        let (parent, last) = (log.iter().rfind(about_project).unwrap(), log.last().unwrap());
        self.store(&json!({
            "format": 1, "nonce": "00", "time": jiff::Timestamp::now(), "actor": "person",
            "height": last.content["height"].as_u64().unwrap() + 1, "seen": [last.hash],
            "events": [{ "subject": "project", "parents": [parent.hash], "type": kind, "data": data }],
        }))
    }

    /// The data of the newest event of this type.
    fn event_data(&self, kind: &str) -> Value {
        let events = log_of(&self.root)
            .into_iter()
            .flat_map(|entry| entry.content["events"].as_array().unwrap().clone());
        events.rev().find(|event| event["type"] == kind).unwrap()["data"].clone()
    }

    fn spawn(&self, args: &[&str]) -> std::process::Child {
        let piped = std::process::Stdio::piped;
        self.command(SPRAG).arg("--json").args(args).stdout(piped()).stderr(piped()).spawn().unwrap()
    }

    /// The project as the app has it: the same library, in this process.
    fn in_process(&self, clock: Option<&str>) -> sprag_core::Project {
        let clock = clock.map(|time| format!("{time}[UTC]").parse().unwrap());
        let host = sprag_core::Host { clock, ..sprag_core::Host::new("person", Default::default()) };
        sprag_core::Project::open(&self.root, host).unwrap()
    }
}
