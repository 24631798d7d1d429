//! Whole runs, with real files and processes.

mod cache;
mod files_that_move;
mod large_project;
mod order;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::config::Gate;
use crate::{Cancel, Checker, Command, GateResult, GateStatus, Verdict};

/// A project in `root`, with room beside it for tools and for what gates record.
struct Project {
    folder: tempfile::TempDir,
    checker: Checker,
}

impl Project {
    fn new(gates: impl IntoIterator<Item = Gate>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("root");
        fs::create_dir(&root).unwrap();
        let environment = [("PATH", format!("{}/bin:/usr/bin:/bin", folder.path().display()))];
        let mut checker = Checker::open(&root, None, None, environment.into_iter().collect()).unwrap();
        checker.gates = gates.into_iter().collect();
        checker.options.explain = true;
        let project = Self { folder, checker };
        project.write("src/a.txt", "good");
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("root").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Another process writes it: a file that this one has open, in any thread's child, cannot be run.
    fn write_program(&self, name: &str, line: &str) {
        self.write("../draft", &format!("#!/bin/sh\n{line}\n"));
        self.shell(&format!("mkdir -p \"$(dirname {name})\" && cp ../draft {name}"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn shell(&self, line: &str) {
        let mut shell = crate::process::prepare("sh", &self.checker.root, &self.checker.environment).unwrap();
        assert!(shell.args(["-c", line]).status().unwrap().success(), "{line}");
    }

    fn check(&self) -> Verdict {
        self.checker.check(&Cancel::new(), &drop).unwrap()
    }

    fn first(&self) -> GateResult {
        self.check().gates.remove(0)
    }

    fn statuses(&self) -> Vec<GateStatus> {
        self.check().gates.iter().map(|result| result.status).collect()
    }

    fn runs(&self) -> usize {
        self.checker.options.state.history().len()
    }
}

fn gate(name: &str, cost: f64, line: &str, inputs: &[&str]) -> Gate {
    let inputs = inputs.iter().map(|pattern| (*pattern).to_owned()).collect();
    Gate { inputs, ..Gate::new(name, cost, Command::Shell(line.into())) }
}
