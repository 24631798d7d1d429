//! Why an update did not happen, in the same words for the app and the command.

use crate::{Error, ErrorCode};

#[derive(Debug)]
pub enum UpdateProblem {
    NotSetUp,
    Unreachable(String),
    BadManifest(String),
    /// The release has no file for this kind of installation.
    NoBuild,
    CutShort(String),
    WrongKey,
    /// The file is not the one that was signed, or its signature cannot be read.
    Changed,
    /// The file is genuine, but was signed as another version or for another platform.
    Mislabelled,
    NotInstalled(String),
}

impl From<UpdateProblem> for Error {
    fn from(problem: UpdateProblem) -> Self {
        use {ErrorCode::*, UpdateProblem::*};
        const REPORT: &str = "Try again later. If it happens again, tell those who publish your Sprag.";
        const CONNECTION: &str = "Check your connection and proxy, then try again.";
        let (code, cause, hint) = match problem {
            NotSetUp => {
                let message = "Updates are not set up in this build: it names no releases and no key.";
                return Self::new(UpdatesNotSetUp, message, "Get a newer version the way you got this one.");
            }
            Unreachable(cause) => {
                (UpdateFailed, format!("The releases cannot be reached ({cause})"), CONNECTION)
            }
            CutShort(cause) => (UpdateFailed, format!("The download did not finish ({cause})"), CONNECTION),
            BadManifest(cause) => {
                (UpdateFailed, format!("The list of releases cannot be read ({cause})"), REPORT)
            }
            NoBuild => (UpdateFailed, "The new release has no build for this system".into(), REPORT),
            WrongKey => (UpdateRefused, "The update was signed with another key".into(), REPORT),
            Changed => (UpdateRefused, "The update does not match its signature".into(), REPORT),
            Mislabelled => (UpdateRefused, "The update is not the version that was announced".into(), REPORT),
            NotInstalled(cause) => (
                UpdateFailed,
                format!("The update could not be installed ({cause})"),
                "Check the free space and your right to change Sprag's folder, or install the release by hand.",
            ),
        };
        Self::new(code, format!("{cause}. The installed version is unchanged."), hint)
    }
}
