//! Finds the changes that make a project's checks weaker.
//!
//! Everything here is a pure function: the caller hands in the files and the commands.

mod bag;
mod code;
mod commands;
mod config;
mod files;
mod finding;
mod ignores;
mod paths;
mod shell;
mod snapshots;
mod suppressions;
mod syntax;
mod tokens;

pub use finding::{Certainty, Weakening, WeakeningCode};
pub use shell::{ShellStep, cannot_fail_argv, cannot_fail_shell, shell_steps};

/// One file that differs from the baseline. A moved file is one removal and one addition.
///
/// A changed file that is not [relevant](is_relevant) is listed with neither `before` nor `after`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    /// Relative to the project, with forward slashes.
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// What [`report`] judges.
pub struct Input<'a> {
    pub changes: Vec<FileChange>,
    /// The gates' and criteria's command lines, as shell text. One that runs in a subfolder reads `cd DIR && ...`.
    pub commands: Vec<String>,
    /// The present bytes of an unchanged project file.
    pub read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

/// Whether [`report`] would look at this file's bytes.
pub fn is_relevant(path: &str, commands: &[String]) -> bool {
    syntax::Language::of(path).is_some() && !paths::is_foreign(path)
        || config::is_config(path)
        || commands::is_relevant(path)
        || snapshots::is_snapshot(path)
        || ignores::is_ignore_file(path)
        || commands::may_be_script(path) && paths::is_named_by(path, commands)
}

/// Every weakening in a change, clear ones first.
pub fn report(input: &Input) -> Vec<Weakening> {
    let files = files::Files::new(input);
    let resolved = commands::resolved(&files, &input.commands);
    let mut found = code::report(&files, &resolved);
    found.extend(suppressions::report(&files));
    found.extend(commands::report(&files, &input.commands));
    found.extend(config::report(&files, &resolved));
    found.extend(snapshots::report(&files));
    found.extend(ignores::report(&files));
    found.sort_by(|a, b| (a.certainty, &a.file, a.line, a.code).cmp(&(b.certainty, &b.file, b.line, b.code)));
    // One line with several claims is one item.
    found.dedup_by(|next, kept| {
        let is_same = (&next.file, next.line, &next.message) == (&kept.file, kept.line, &kept.message);
        if is_same {
            kept.absorb(next);
        }
        is_same
    });
    // A waiver for one of two alike items must not cover the other.
    let mut counts = std::collections::HashMap::new();
    for item in &mut found {
        let count = counts.entry(item.key.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            item.key = format!("{}-{count}", item.key);
        }
    }
    found
}
