//! Why gates could not be run at all. A gate that fails is a result, not an error.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Tree(#[from] crate::tree::TreeError),
    #[error("{file}{}: {problem}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    BadConfig { file: String, line: Option<usize>, problem: String },
    #[error("config not found: {}", .0.display())]
    ConfigMissing(PathBuf),
    #[error("no gates are configured, and none were detected")]
    NoGates,
    #[error("`{0}` is not a length of time")]
    BadDuration(String),
    #[error("unknown gate `{name}`")]
    UnknownGate { name: String, known: Vec<String> },
    #[error("another run holds the lock {}", .0.display())]
    Locked(PathBuf),
    #[error("interrupted")]
    Cancelled,
    #[error("git failed: {0}")]
    Git(String),
    #[error("no verdict at {}", .0.display())]
    NoVerdict(PathBuf),
    #[error("cannot add a hook at {}: {problem}", path.display())]
    HookConflict { path: PathBuf, problem: String },
    #[error("cannot watch for changes: {0}")]
    Watch(String),
}

impl Error {
    /// For `map_err`: names the path that an I/O error is about.
    pub fn io(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.as_ref().to_owned(), source }
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::Io { .. } => "io",
            Self::Tree(error) => error.code(),
            Self::BadConfig { .. } => "bad-config",
            Self::ConfigMissing(_) => "config-missing",
            Self::NoGates => "no-gates",
            Self::BadDuration(_) => "bad-duration",
            Self::UnknownGate { .. } => "unknown-gate",
            Self::Locked(_) => "locked",
            Self::Cancelled => "interrupted",
            Self::Git(_) => "git-failed",
            Self::NoVerdict(_) => "no-verdict",
            Self::HookConflict { .. } => "hook-conflict",
            Self::Watch(_) => "watch-failed",
        }
    }

    pub fn hint(&self) -> String {
        match self {
            Self::Io { .. } => "Check that the path exists and that you may read and write it.",
            Self::Tree(error) => return error.hint(),
            Self::BadConfig { .. } => "Correct the file, then run the command again.",
            Self::ConfigMissing(_) => "Check the path given to --config.",
            Self::NoGates => "Add a [[gate]] with a name and a command to sprag.toml.",
            Self::BadDuration(_) => "Write a time above zero, such as 90s, 10m or 1h30m.",
            Self::UnknownGate { known, .. } => return format!("The gates are: {}.", known.join(", ")),
            Self::Locked(_) => "Wait for that run to end, or pass --wait.",
            Self::Cancelled => "Run the command again.",
            Self::Git(_) => "Check that `git status` works in this folder.",
            Self::NoVerdict(_) => "Run `sprag check` first.",
            Self::HookConflict { .. } => "Call `sprag check --staged` from your own pre-commit hook instead.",
            Self::Watch(_) => "Raise the system's limit on watched folders, or run without --watch.",
        }
        .to_owned()
    }
}
