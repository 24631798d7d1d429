//! The main job, from a plan to an approved stage. Checks are `git grep`, which every platform has.

mod approval;
mod grants;
mod init;
mod packets;
mod proof;

use serde_json::Value;

use crate::project::TestProject;

pub const PLAN: &str = "# Plan\n\n## Product\nA notebook.\n\n## MVP\nAdd and list notes.\n\n## Non-goals\nSync.\n\n\
                        ## Current Stage\nTiny MVP\n";
pub const GATE: &str =
    "[[gate]]\nname = \"sound\"\ncommand = [\"git\", \"grep\", \"-q\", \"sound\", \"notes.txt\"]\n";
pub const FIRST_AXES: [&str; 3] = ["product_completeness", "core_ux", "validation_coverage"];

/// A committed project at Tiny MVP, with one green gate and the approver `person`.
pub fn started() -> TestProject {
    let project = TestProject::with_git();
    project.write("plan.md", PLAN).write("sprag.toml", GATE).write("notes.txt", "sound\n");
    project.json(&["init", "--approver", &format!("{}.pub", project.key("person"))], 0);
    project.commit("Start");
    project
}

/// A shell line that passes once `notes.txt` has the word.
pub fn has(word: &str) -> String {
    format!("git grep -q {word} notes.txt")
}

pub fn codes(answer: &Value) -> Vec<&str> {
    answer["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

pub fn id(of: &Value) -> String {
    of["id"].as_str().unwrap().to_owned()
}

impl TestProject {
    /// The path of a private key outside the project, made on first use.
    pub fn key(&self, name: &str) -> String {
        let path = self.home.join(name);
        if !path.exists() {
            self.run(self.command("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(&path))
                .exits(0);
        }
        path.to_str().unwrap().to_owned()
    }

    pub fn add_line(&self, word: &str) {
        self.write("notes.txt", format!("{}{word}\n", self.read("notes.txt")));
    }

    #[track_caller]
    pub fn prove(&self, axes: &[&str]) {
        for axis in axes {
            self.json(&["verify", "--axis", axis, "--", "git", "grep", "-q", "sound", "notes.txt"], 0);
        }
    }

    /// Proves Tiny MVP, and gives the id of the request to leave it.
    #[track_caller]
    pub fn ask_to_advance(&self) -> String {
        self.prove(&FIRST_AXES);
        id(&self.json(&["advance"], 4)["request"])
    }

    #[track_caller]
    pub fn approve(&self, request: &str, code: i32) -> Value {
        self.json(&["approve", request, "--key", &self.key("person")], code)
    }

    #[track_caller]
    pub fn status(&self) -> Value {
        self.json(&["status"], 0)
    }

    pub fn axis_states(&self) -> Vec<String> {
        let status = self.status();
        status["readiness"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["state"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn entry_count(&self) -> usize {
        let days = std::fs::read_dir(self.path(".sprag/log")).unwrap();
        days.map(|day| std::fs::read_dir(day.unwrap().path()).unwrap().count()).sum()
    }
}
