//! Evidence: a run that Sprag itself made and recorded.

mod prover;
pub mod questions;
mod review;
mod verify;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::{
    Command,
    config::Timeout,
    parsers::{self, TestCounts},
};

pub(crate) use prover::Settled;
pub use review::{Review, ReviewOptions};
pub(crate) use review::{ReviewEvent, SELF_REVIEW};
pub use verify::{Verified, VerifyOptions};

use crate::{
    Time,
    journal::{Recorded, Subject},
};

/// A command that can be run again in any checkout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Runnable {
    /// With placeholders for the project's folder and the home folder.
    pub command: Command,
    /// From the project's root.
    pub cwd: Option<String>,
    pub timeout: Option<Timeout>,
}

impl Runnable {
    /// The same for runs that say the same thing, whatever their time limits and however they were typed.
    pub(crate) fn key(&self) -> String {
        sprag_log::hash(self.shell_line())[..16].into()
    }

    pub fn shell_line(&self) -> String {
        let command = crate::privacy::readable(&self.command);
        match &self.cwd {
            Some(cwd) => format!("cd {} && {command}", sprag_gates::quote(cwd)),
            None => command.to_string(),
        }
    }
}

/// Whether the command's exit code can depend on the project at all.
pub(crate) fn can_fail(command: &Command) -> bool {
    !match command {
        Command::Argv(words) => sprag_weakening::cannot_fail_argv(words),
        Command::Shell(line) => sprag_weakening::cannot_fail_shell(line),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    /// A test run that executed no test.
    NoTests,
    /// It exited 0, as it always would.
    CannotFail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(flatten)]
    pub runnable: Runnable,
    pub name: Option<String>,
    pub axis: Option<String>,
    pub packet: Option<String>,
    pub outcome: Outcome,
    /// None when a signal ended it.
    pub exit_code: Option<i32>,
    pub duration_ms: u32,
    pub tests: Option<TestCounts>,
    /// The first problem that its output names.
    pub cause: Option<parsers::Finding>,
    pub output_hash: String,
    /// The end of its output, masked.
    pub tail: String,
    pub commit: Option<String>,
    pub digest: String,
    /// Files that running it created. They are not the agent's work.
    pub wrote: Vec<String>,
}

impl Run {
    pub fn passed(&self) -> bool {
        self.outcome == Outcome::Passed
    }

    /// Why it proves nothing, as the end of a sentence.
    pub(crate) fn shortfall(&self) -> String {
        match (self.outcome, &self.cause, self.exit_code) {
            (Outcome::Passed, ..) => "passed".into(),
            (Outcome::NoTests, ..) => "ran no test".into(),
            (Outcome::CannotFail, ..) => "cannot fail, so it proves nothing".into(),
            (Outcome::Failed, Some(cause), _) => {
                format!("failed: {}", cause.message.trim_start_matches("test failed: "))
            }
            (Outcome::Failed, None, Some(0)) => "reported failed tests".into(),
            (Outcome::Failed, None, Some(code)) => format!("failed with exit code {code}"),
            (Outcome::Failed, None, None) => "was ended by a signal".into(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum EvidenceEvent {
    #[serde(rename = "evidence.recorded")]
    Recorded(Run),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Evidence {
    pub id: String,
    pub entry: String,
    pub time: Time,
    #[serde(flatten)]
    pub run: Run,
}

/// The tags that evidence is found by. With a digest, a tag finds only the runs on that content.
pub(crate) mod tag {
    use super::Runnable;

    /// Tries of a claim, passed or not.
    pub const CLAIMS: &str = "claims";

    pub fn runs_of(runnable: &Runnable, digest: Option<&str>) -> String {
        on(format!("run:{}", runnable.key()), digest)
    }

    pub fn passes_for(axis: &str, digest: Option<&str>) -> String {
        on(format!("axis:{axis}"), digest)
    }

    pub fn in_packet(packet: &str) -> String {
        format!("packet:{packet}")
    }

    fn on(tag: String, digest: Option<&str>) -> String {
        match digest {
            Some(digest) => format!("{tag}@{}", digest.get(..24).unwrap_or(digest)),
            None => tag,
        }
    }
}

impl Subject for Evidence {
    const PREFIX: &'static str = "e";
    const NOUN: &'static str = "evidence";
    type Event = EvidenceEvent;

    /// Evidence is written once: a later event on the same id changes nothing.
    fn fold(id: &str, history: Vec<Recorded<EvidenceEvent>>) -> Option<Self> {
        let Recorded { entry, time, event: EvidenceEvent::Recorded(run), .. } = history.into_iter().next()?;
        Some(Self { id: id.into(), entry, time, run })
    }

    fn tags(&self) -> Vec<String> {
        let Run { runnable, digest, axis, packet, .. } = &self.run;
        let mut tags = Vec::from_iter(packet.as_deref().map(tag::in_packet));
        tags.extend(crate::claim::Claim::in_command(&runnable.command).map(|_| tag::CLAIMS.into()));
        for digest in [None, Some(digest.as_str())] {
            tags.push(tag::runs_of(runnable, digest));
            tags.extend(axis.iter().filter(|_| self.run.passed()).map(|axis| tag::passes_for(axis, digest)));
        }
        tags
    }
}
