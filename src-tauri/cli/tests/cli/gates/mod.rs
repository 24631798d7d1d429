//! `check`, `fix`, `hint`, `doctor` and git's hooks. The gates here are POSIX shell lines.

mod cache;
mod git_hooks;
mod processes;
mod reports;
mod snapshots;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::project::{SPRAG, TestProject};

/// Passes until a file under `src` holds `bad`.
const READS: &str = "! grep -Rq bad src";

fn gate(name: &str, cost: u32, line: &str, more: &str) -> String {
    format!("[[gate]]\nname = '{name}'\ncost = {cost}\ncommand = '''{line}'''\n{more}\n")
}

fn reading(line: &str) -> String {
    gate("reads", 1, line, "inputs = ['src/**']")
}

/// A repository with `src/a.txt` and this `sprag.toml`, both committed.
fn project(config: &str) -> TestProject {
    let project = TestProject::with_git();
    project.write("src/a.txt", "good").write("sprag.toml", config).commit("Start");
    project
}

#[track_caller]
fn shell(project: &TestProject, line: &str) -> String {
    project.run(project.command("sh").args(["-ec", line])).exits(0).stdout
}

#[track_caller]
fn first_gate(project: &TestProject, code: i32) -> Value {
    project.json(&["check"], code)["gates"][0].take()
}

/// Starts Sprag, and returns the line that its gate writes to `$HOME/ready`.
fn start(project: &TestProject, args: &[&str]) -> (Child, String) {
    shell(project, "rm -f ~/ready; mkfifo ~/ready");
    let child =
        project.command(SPRAG).args(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let ready = BufReader::new(std::fs::File::open(project.home.join("ready")).unwrap());
    (child, ready.lines().next().unwrap().unwrap())
}
