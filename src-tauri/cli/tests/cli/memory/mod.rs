//! What a project remembers: notes, claims, captures, loops and what it learns from them.

mod captures;
mod claims;
mod handoff;
mod learning;
mod loops;
mod mailbox;
mod notes;

use serde_json::Value;

use crate::project::TestProject;
use crate::spine::id;

/// Built at run time, so that no scanner takes this file for a leak.
fn token() -> String {
    format!("ghp_{}", "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYzA1b")
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

impl TestProject {
    #[track_caller]
    fn note(&self, args: &[&str]) -> String {
        id(&self.json(&[&["note"], args].concat(), 0)["note"])
    }

    #[track_caller]
    fn refusal(&self, args: &[&str], code: i32) -> String {
        self.json(args, code)["error"]["code"].as_str().unwrap().into()
    }

    /// A whole packet, with `during` as its work.
    fn finish_packet(&self, title: &str, during: impl FnOnce()) {
        self.json(&["run", title], 0);
        self.add_line(title);
        during();
        self.json(&["complete"], 0);
    }
}
