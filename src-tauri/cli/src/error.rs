//! How a command ends: its exit code, and its failure to act.

use std::process::ExitCode;

use serde::Serialize;
pub use sprag_core::Ending as Exit;

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub fn exit_code(exit: Exit) -> ExitCode {
    ExitCode::from(match exit {
        Exit::Fine => 0,
        Exit::Refused => 1,
        Exit::Usage => 2,
        Exit::Tool => 3,
        Exit::Waiting => 4,
    })
}

#[derive(Debug, Serialize)]
pub struct Error {
    pub code: String,
    pub message: String,
    pub hint: String,
    #[serde(skip)]
    pub exit: Exit,
}

impl Error {
    pub fn new(
        exit: Exit,
        code: impl Into<String>,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self { code: code.into(), message: message.into(), hint: hint.into(), exit }
    }

    pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Exit::Usage, "usage", message, hint)
    }
}

impl From<sprag_gates::Error> for Error {
    fn from(cause: sprag_gates::Error) -> Self {
        let exit = if matches!(cause, sprag_gates::Error::Cancelled) { Exit::Tool } else { Exit::Usage };
        Self::new(exit, cause.code(), cause.to_string(), cause.hint())
    }
}

impl From<sprag_core::Error> for Error {
    fn from(cause: sprag_core::Error) -> Self {
        Self::new(cause.ending(), sprag_core::text::name_of(&cause.code), cause.message, cause.hint)
    }
}

impl From<sprag_core::update::UpdateProblem> for Error {
    fn from(problem: sprag_core::update::UpdateProblem) -> Self {
        sprag_core::Error::from(problem).into()
    }
}

impl From<&clap::Error> for Error {
    /// Clap's first paragraph is the cause; its tips and the usage line are the way out.
    fn from(problem: &clap::Error) -> Self {
        let text = problem.to_string();
        let mut paragraphs =
            text.split("\n\n").map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
        match paragraphs.next().as_deref().and_then(|first| first.strip_prefix("error: ")) {
            Some(message) => Self::usage(message, paragraphs.collect::<Vec<_>>().join("\n")),
            None => Self::usage("a command or an argument is missing", "For more information, try '--help'."),
        }
    }
}

impl From<clap::Error> for Error {
    fn from(problem: clap::Error) -> Self {
        Self::from(&problem)
    }
}
