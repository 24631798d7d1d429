//! Finds the checks that a project already has, by reading its files. Nothing is run.

mod draft;
mod go;
mod make;
mod node;
mod python;
mod rust;
mod survey;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

pub use self::draft::{draft, table};
use self::survey::{Folder, Survey};
use crate::Command;
use crate::config::Gate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Format,
    Lint,
    Typecheck,
    Test,
}

impl Kind {
    fn name_and_cost(self) -> (&'static str, f64) {
        match self {
            Self::Format => ("format", 2.0),
            Self::Lint => ("lint", 5.0),
            Self::Typecheck => ("typecheck", 10.0),
            Self::Test => ("test", 30.0),
        }
    }
}

/// What is common to the gates of one language.
struct Stack {
    name: &'static str,
    /// Variables that change what its tools do.
    env: &'static [&'static str],
    /// Where its tools keep downloads and caches, at any depth.
    caches: &'static [&'static str],
}

/// A gate that has yet to get its name and inputs.
struct Proposal {
    stack: &'static Stack,
    kind: Kind,
    gate: Gate,
}

impl Stack {
    fn propose(&'static self, folder: Folder, kind: Kind, command: Command) -> Proposal {
        let (name, cost) = kind.name_and_cost();
        let gate = Gate {
            cwd: (!folder.path.is_empty()).then(|| folder.path.to_owned()),
            env: self.env.iter().map(|&name| name.to_owned()).collect(),
            ..Gate::new(name, cost, command)
        };
        Proposal { stack: self, kind, gate }
    }
}

impl Proposal {
    fn fixed_by(mut self, fix: Option<Command>) -> Self {
        self.gate.fix = fix;
        self
    }

    /// A test gate fails when no test runs, so it waits for the first test.
    fn enabled(mut self, enabled: bool) -> Self {
        self.gate.enabled = enabled;
        self
    }
}

/// The argv that `line` spells with spaces.
fn argv(line: &str) -> Command {
    Command::argv(line.split_whitespace())
}

/// The gates that suit the project in `root`, cheapest first.
pub fn gates(root: &Path) -> Vec<Gate> {
    let survey = Survey::of(root);
    let mut proposals: Vec<_> =
        [rust::gates, node::gates, python::gates, go::gates].iter().flat_map(|find| find(&survey)).collect();
    make::fill_gaps(&survey, &mut proposals);
    proposals.sort_by_key(|proposal| proposal.kind);

    let inputs = inputs(&survey, &proposals);
    let names = names(&proposals);
    let named = proposals.into_iter().zip(names);
    named.map(|(proposal, name)| Gate { name, inputs: inputs.clone(), ..proposal.gate }).collect()
}

/// Everything but caches. A test can read any file and import from any folder, so less would be a guess.
fn inputs(survey: &Survey, proposals: &[Proposal]) -> Vec<String> {
    let anywhere = proposals.iter().flat_map(|proposal| proposal.stack.caches);
    let anywhere: Vec<_> = anywhere.copied().collect();
    let targets = proposals.iter().filter(|proposal| proposal.stack.name == rust::STACK.name);
    let targets =
        targets.map(|proposal| survey::join(proposal.gate.cwd.as_deref().unwrap_or_default(), "target"));
    let found = survey.caches.iter().filter(|path| !anywhere.contains(&survey::name(path))).cloned();

    let mut left_out: Vec<_> =
        targets.chain(found).map(|path| format!("!{}", globset::escape(&path))).collect();
    left_out.extend(anywhere.iter().map(|name| format!("!**/{name}/**")));
    left_out.sort();
    left_out.dedup();
    std::iter::once("**".to_owned()).chain(left_out).collect()
}

/// `test`, or `web-test` in a subfolder, or `python-test` beside another language's.
fn names(proposals: &[Proposal]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |proposal: &Proposal| {
        let shares_folder = proposals.iter().any(|other| {
            other.gate.cwd == proposal.gate.cwd
                && other.kind == proposal.kind
                && other.stack.name != proposal.stack.name
        });
        let folder = proposal.gate.cwd.as_deref().map(|cwd| cwd.replace(|c: char| !c.is_alphanumeric(), "-"));
        let parts =
            [folder.as_deref(), shares_folder.then_some(proposal.stack.name), Some(&proposal.gate.name)];
        let wanted = parts.into_iter().flatten().collect::<Vec<_>>().join("-");
        let mut name = wanted.clone();
        let mut number = 1;
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}-{number}");
        }
        name
    };
    proposals.iter().map(name).collect()
}
