//! A failure to act: a code to branch on, the cause, and the way out.

use std::{fmt::Display, io, path::Path};

use serde::Serialize;
use specta::Type;
use sprag_gates::Conclusion;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How a command ended. Where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Fine,
    /// Only a person can move this on.
    Waiting,
    /// A tool could not run or timed out, so the code is not to blame.
    Tool,
    /// The work or the input was judged and refused.
    Refused,
    /// Usage or set-up.
    Usage,
}

impl From<Conclusion> for Ending {
    fn from(conclusion: Conclusion) -> Self {
        match conclusion {
            Conclusion::Passed => Self::Fine,
            Conclusion::Failed => Self::Refused,
            Conclusion::NothingRan => Self::Usage,
            Conclusion::ToolBroke => Self::Tool,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    AlreadyDecided,
    AmbiguousId,
    BadConfig,
    BadInput,
    BadKey,
    BadPlan,
    BrokenChain,
    Cancelled,
    CannotFail,
    CapabilityGap,
    Cycle,
    Disk,
    EmptyPlan,
    FalseClaim,
    FilesChanged,
    Index,
    KeyLocked,
    LogDamaged,
    NeedsEvidence,
    NoPacket,
    NoProject,
    NoReading,
    NotEnrolled,
    NotFound,
    NotReady,
    NotStarted,
    PacketOpen,
    Paused,
    PlanChanged,
    RequestRefreshed,
    RuleClash,
    Secret,
    SeveralPackets,
    Superseded,
    TimedOut,
    TooLarge,
    UnclearStage,
    UpdateFailed,
    UpdateRefused,
    UpdateSprag,
    UpdatesNotSetUp,
    Usage,
    WouldOverwrite,
    WrongPassphrase,
}

#[derive(Clone, Debug, Serialize, Type, thiserror::Error)]
#[serde(rename = "SpragError")]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    pub hint: String,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    pub fn ending(&self) -> Ending {
        use ErrorCode::*;
        match self.code {
            AlreadyDecided | CannotFail | FilesChanged | LogDamaged | NotEnrolled | NotReady
            | PlanChanged | RequestRefreshed | Secret | TooLarge => Ending::Refused,
            Cycle => Ending::Refused,
            FalseClaim | NeedsEvidence | Superseded | WouldOverwrite => Ending::Refused,
            Cancelled | Disk | Index | NotStarted | TimedOut => Ending::Tool,
            BrokenChain | NoReading | RuleClash => Ending::Refused,
            CapabilityGap => Ending::Tool,
            Paused => Ending::Waiting,
            UpdateRefused => Ending::Refused,
            UpdateFailed => Ending::Tool,
            _ => Ending::Usage,
        }
    }

    pub fn disk(path: &Path, cause: impl Display) -> Self {
        let message = format!("Cannot use {}: {cause}", path.display());
        Self::new(ErrorCode::Disk, message, "Check the free space and the permissions there, then try again.")
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(
            ErrorCode::Cancelled,
            "Cancelled before the checks had finished.",
            "Run it again when you are ready.",
        )
    }
}

/// Names the path in an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::disk(path, cause))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        let hint = "Check the free space, then run `sprag repair`: it builds the index again from the log.";
        Self::new(ErrorCode::Index, format!("The index cannot be used: {cause}"), hint)
    }
}

impl From<sprag_gates::Error> for Error {
    fn from(cause: sprag_gates::Error) -> Self {
        use sprag_gates::{Error::*, tree::TreeError::BadPattern};
        let code = match &cause {
            Cancelled => ErrorCode::Cancelled,
            BadDuration(_) => ErrorCode::BadInput,
            Tree(BadPattern { .. }) => ErrorCode::BadConfig,
            Io { .. } | Tree(_) | Locked(_) | Git(_) => ErrorCode::Disk,
            _ => ErrorCode::BadConfig,
        };
        Self::new(code, cause.to_string(), cause.hint())
    }
}

impl From<sprag_gates::tree::TreeError> for Error {
    fn from(cause: sprag_gates::tree::TreeError) -> Self {
        sprag_gates::Error::from(cause).into()
    }
}

impl From<crate::when::WhenError> for Error {
    fn from(cause: crate::when::WhenError) -> Self {
        Self::new(ErrorCode::BadInput, format!("{cause}."), cause.hint())
    }
}
