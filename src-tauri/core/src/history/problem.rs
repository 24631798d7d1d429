//! One thing that is wrong with the history, and what `repair` would do about it.

use serde::Serialize;
use specta::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename = "AuditCode", rename_all = "kebab-case")]
pub enum ProblemCode {
    PackChanged,
    EntryChanged,
    EntryMalformed,
    EntryMisplaced,
    EntryMissing,
    BlobChanged,
    BlobMissing,
    ForgedApproval,
    ReplayedApproval,
    UnsignedApprover,
    UnsignedStage,
    UnsignedRule,
    UntrustedApprover,
    RedactedEntry,
    NewerFormat,
    NoStart,
    StrayFile,
    IndexAltered,
    ClaimFailed,
}

/// What makes a problem go away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    Repair,
    /// A person's signature, accepting it.
    WriteOff,
    /// What the hint says.
    Other,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "AuditProblem")]
pub struct Problem {
    pub code: ProblemCode,
    pub message: String,
    pub hint: String,
    /// Of the entry or blob.
    pub hash: Option<String>,
    pub remedy: Remedy,
    #[serde(skip)]
    pub(super) steps: Vec<Step>,
}

/// Paths start at the project's root.
#[derive(Clone, Debug)]
pub(super) enum Step {
    SetAside(String),
    Restore {
        path: String,
        bytes: Vec<u8>,
        from: &'static str,
    },
    /// Only for what a signature has redacted.
    Delete(String),
}

impl Problem {
    pub(crate) fn new(code: ProblemCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), hint.into());
        Self { code, message, hint, hash: None, remedy: Remedy::Other, steps: Vec::new() }
    }

    pub(super) fn repairable(code: ProblemCode, message: String, steps: Vec<Step>) -> Self {
        let what = steps.iter().map(|step| match step {
            Step::SetAside(_) => "sets the file aside".into(),
            Step::Restore { from, .. } => format!("restores it from {from}"),
            Step::Delete(_) => "deletes the file".into(),
        });
        let hint = format!("`sprag repair` {}.", what.collect::<Vec<_>>().join(" and "));
        Self { remedy: Remedy::Repair, steps, ..Self::new(code, message, hint) }
    }

    pub(super) fn for_a_person(code: ProblemCode, message: String, advice: &str) -> Self {
        let hint = format!("{advice} An approver can accept it with `sprag repair --write-off`.");
        Self { remedy: Remedy::WriteOff, ..Self::new(code, message, hint) }
    }

    pub(super) fn about(self, hash: &str) -> Self {
        Self { hash: Some(hash.into()), ..self }
    }
}
