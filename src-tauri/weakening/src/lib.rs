//! Finds the changes that make a project's checks weaker.
//!
//! Everything here is a pure function: the caller hands in the files and the commands.

mod finding;
mod shell;

pub use finding::{Certainty, Weakening, WeakeningCode};
pub use shell::{cannot_fail_argv, cannot_fail_shell};

/// One file that differs from the baseline. A moved file is one removal and one addition.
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

/// Whether [`report`] would look at this file.
pub fn is_relevant(path: &str, _commands: &[String]) -> bool {
    [".rs", ".py", ".js", ".ts", ".go"].iter().any(|extension| path.ends_with(extension))
}

/// Every weakening in a change, clear ones first.
pub fn report(input: &Input) -> Vec<Weakening> {
    let removed =
        input.changes.iter().filter(|change| change.after.is_none() && change.path.contains("test"));
    removed
        .filter(|change| !input.changes.iter().any(|other| other.after == change.before))
        .map(|change| Weakening {
            code: WeakeningCode::TestRemoved,
            certainty: Certainty::Clear,
            file: Some(change.path.clone()),
            line: None,
            message: format!("The test file {} was removed.", change.path),
            key: format!("test-removed:{}", change.path),
        })
        .collect()
}
