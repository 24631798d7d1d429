//! Why a packet is not done, or a stage not ready.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Ending, Error, ErrorCode, Result,
    evidence::{Run, Runnable},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum FindingCode {
    NoChange,
    ReadOnlyChanged,
    OutOfScope,
    GateFailed,
    CriterionFailed,
    AxisUnproven,
    Regression,
    Conflict,
    NoProof,
    QuestionOpen,
    NotRecorded,
    SealBroken,
    ToolChanged,
    PacketsUnfinished,
    StaleCitation,
    SelfReviewMissing,
    FilesChanged,
    MeasureWorse,
    CouncilRefused,
    BannedPhrase,
    FixedPhraseLost,
    RuleClash,
    StandardsChanged,
    DirectiveUnanswered,
    Rejected,
    ToolError,
    Weakened,
    SignOffNeeded,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "ProofFinding")]
pub struct Finding {
    pub code: FindingCode,
    /// The gate, command or axis that it is about. With the code, it tells one finding from another.
    pub about: String,
    pub message: String,
    pub hint: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The end of the failing command's output.
    pub output: Option<String>,
}

impl Finding {
    pub(crate) fn new(code: FindingCode, about: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            code,
            about: about.into(),
            message: message.into(),
            hint: None,
            file: None,
            line: None,
            output: None,
        }
    }

    /// For a run that did not pass. `role` begins the sentence.
    pub(crate) fn of_run(code: FindingCode, role: &str, run: &Run) -> Self {
        let command = run.runnable.shell_line();
        let message = format!("{role} `{command}` {}", run.shortfall());
        Self::new(code, command, message).caused_by(run.cause.as_ref()).with_output(&run.tail)
    }

    /// For a command that could not start or did not end. Any other error stays an error.
    pub(crate) fn of_tool(runnable: &Runnable, error: Error) -> Result<Self> {
        if !matches!(error.code, ErrorCode::NotStarted | ErrorCode::TimedOut) {
            return Err(error);
        }
        Ok(Self::new(FindingCode::ToolError, runnable.shell_line(), error.message).with_hint(error.hint))
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn with_output(self, output: &str) -> Self {
        Self { output: (!output.trim().is_empty()).then(|| output.into()), ..self }
    }

    pub(crate) fn caused_by(self, cause: Option<&sprag_gates::parsers::Finding>) -> Self {
        Self {
            file: cause.and_then(|cause| cause.file.clone()),
            line: cause.and_then(|cause| cause.line),
            ..self
        }
    }

    /// `file:line`, as far as they are known.
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line.map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
    }

    pub fn ending(&self) -> Ending {
        match self.code {
            FindingCode::Weakened | FindingCode::SignOffNeeded => Ending::Waiting,
            FindingCode::ToolError => Ending::Tool,
            _ => Ending::Refused,
        }
    }
}

pub(crate) fn ending_of(findings: &[Finding]) -> Ending {
    findings.iter().map(Finding::ending).max().unwrap_or(Ending::Fine)
}
