use std::io;
use std::path::{Path, PathBuf};

/// Why a project's files, or its git history, could not be read.
#[derive(Debug, thiserror::Error)]
pub enum TreeError {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("the input pattern `{pattern}` is not valid: {reason}")]
    BadPattern { pattern: String, reason: String },
    #[error("the link {link} leads to more files than a gate's inputs can cover")]
    RunawayLink { link: String },
    #[error("this folder is not part of a git repository")]
    NoRepository,
    #[error("cannot read the git repository at {}: {reason}", path.display())]
    Git { path: PathBuf, reason: String },
}

impl TreeError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Read { .. } => "read-failed",
            Self::Write { .. } => "write-failed",
            Self::BadPattern { .. } => "bad-pattern",
            Self::RunawayLink { .. } => "runaway-link",
            Self::NoRepository => "not-a-repository",
            Self::Git { .. } => "git-unreadable",
        }
    }

    pub fn hint(&self) -> String {
        match self {
            Self::Read { .. } => "Check that the path exists and that you may read it.".into(),
            Self::Write { .. } => "Check the folder's permissions and the free space on its disk.".into(),
            Self::BadPattern { .. } => {
                "Write patterns such as `src/**`, `*.toml` or `{app,lib}/**/*.ts`.".into()
            }
            Self::RunawayLink { link } => format!("Add `!{link}` to the gate's inputs in sprag.toml."),
            Self::NoRepository => "Run `git init`, or do without the option that needs git.".into(),
            Self::Git { .. } => "Run `git status` and mend what it reports.".into(),
        }
    }

    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read { path: path.into(), source }
    }

    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.into(), source }
    }
}

pub(super) type Result<T> = std::result::Result<T, TreeError>;
