//! The delegation policy: how far agents go between two looks by the person.

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_log::Signer;

use super::Changed;
use crate::{
    Project, Result,
    approval::{Standing, StandingEvent},
    journal::Subject,
    packet::Scope,
    request::Action,
    text,
};

/// Work waits for the person in these cases, whatever the policy says.
pub const FLOORS: [&str; 5] = [
    "A critical packet is finished only by your sign-off.",
    "A review that finds simulated work comes to you.",
    "A check that keeps failing stops the agent once its retries are spent.",
    "A review that finds a breach of your standards comes to you.",
    "A directive of yours holds the packet until the agent has acknowledged it.",
];

// In each of these enums, a later variant is stricter.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename = "PolicyMode", rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    RunToCompletion,
    /// Pauses at the end of each phase.
    Hybrid,
    /// Pauses after each packet.
    StepByStep,
}

/// Who may end a pause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Resumer {
    Anyone,
    #[default]
    Person,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Subagents {
    Freely,
    #[default]
    WhenHelpful,
    Never,
}

/// How many of a council must agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Convergence {
    Majority,
    #[default]
    Unanimous,
}

/// Something about a finished packet that pauses the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename = "PauseTrigger", rename_all = "kebab-case")]
pub enum Trigger {
    ElevatedRisk,
    /// The weakening report had doubts.
    DoubtfulChange,
    /// A reviewer was outvoted.
    Dissent,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Policy {
    pub mode: Mode,
    pub pause_on: Vec<Trigger>,
    /// Globs: a packet that changes such a file pauses the work.
    pub pause_paths: Vec<String>,
    pub resume: Resumer,
    pub subagents: Subagents,
    /// One agent does all the work, one packet at a time.
    pub single_executor: bool,
    pub convergence: Convergence,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct PolicyView {
    pub policy: Policy,
    /// False until someone has chosen one.
    pub answered: bool,
    pub sentences: Vec<String>,
    pub floors: Vec<String>,
}

impl Policy {
    /// How many of the agents that were asked for may work at once.
    pub fn jobs(&self, asked: usize) -> usize {
        if self.single_executor || self.mode == Mode::StepByStep { 1 } else { asked }
    }

    /// The stricter of the two in every respect.
    pub(super) fn tightened(&self, other: &Self) -> Self {
        Self {
            mode: self.mode.max(other.mode),
            pause_on: union(&self.pause_on, &other.pause_on),
            pause_paths: union(&self.pause_paths, &other.pause_paths),
            resume: self.resume.max(other.resume),
            subagents: self.subagents.max(other.subagents),
            single_executor: self.single_executor || other.single_executor,
            convergence: self.convergence.max(other.convergence),
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let mode = match self.mode {
            Mode::RunToCompletion => "Agents run to completion.",
            Mode::Hybrid => "Work pauses at the end of each phase.",
            Mode::StepByStep => "Work pauses after each packet.",
        };
        let triggers = self.pause_on.iter().map(|trigger| match trigger {
            Trigger::ElevatedRisk => "It pauses after a packet of elevated risk.",
            Trigger::DoubtfulChange => "It pauses after a change that may have weakened a check.",
            Trigger::Dissent => "It pauses when a reviewer was outvoted.",
        });
        let mut sentences = Vec::from_iter([mode].into_iter().chain(triggers).map(String::from));
        if !self.pause_paths.is_empty() {
            sentences.push(format!("It pauses after a change to {}.", self.pause_paths.join(", ")));
        }
        let resume = match self.resume {
            Resumer::Anyone => "An agent may end a pause, giving its reason.",
            Resumer::Person => "Only a person ends a pause.",
        };
        let council = match self.convergence {
            Convergence::Majority => "A council decides by majority.",
            Convergence::Unanimous => "A council must be unanimous.",
        };
        sentences.extend([resume, self.on_subagents(), council].map(String::from));
        sentences
    }

    pub(super) fn on_subagents(&self) -> &'static str {
        match self.subagents {
            _ if self.single_executor => "One agent does all the work, with no subagents.",
            Subagents::Freely => "Use subagents freely.",
            Subagents::WhenHelpful => "Subagents are allowed where they help.",
            Subagents::Never => "Use no subagents.",
        }
    }
}

fn union<T: Ord + Clone>(these: &[T], those: &[T]) -> Vec<T> {
    std::collections::BTreeSet::from_iter(these.iter().chain(those).cloned()).into_iter().collect()
}

impl Project {
    /// With none set, agents run to completion.
    pub fn policy(&self) -> Result<Policy> {
        Ok(self.standing()?.rulebook.policy())
    }

    pub fn policy_view(&self) -> Result<PolicyView> {
        let book = self.standing()?.rulebook;
        let policy = book.policy();
        Ok(PolicyView {
            answered: book.policy.is_some(),
            sentences: policy.sentences(),
            floors: FLOORS.map(String::from).into(),
            policy,
        })
    }

    /// A policy that is looser in any respect takes effect only once it is signed.
    pub fn set_policy(&self, mut policy: Policy, signer: Option<&Signer>) -> Result<Changed> {
        policy.pause_paths =
            policy.pause_paths.iter().map(|glob| text::required("path", glob)).collect::<Result<_>>()?;
        Scope::new(&policy.pause_paths)?;
        let policy = policy.tightened(&policy);
        let mut writer = self.writer()?;
        let book = self.standing()?.rulebook;
        if signer.is_some() || book.policy().tightened(&policy) != policy {
            drop(writer);
            let request = self.sign_or_ask(Action::ChangePolicy { policy }, signer)?;
            return Ok(Changed { rule: None, request });
        }
        if book.policy.as_ref() != Some(&policy) {
            writer.add::<Standing>(Standing::PREFIX, StandingEvent::PolicySet { policy })?;
        }
        writer.commit()?;
        Ok(Changed { rule: None, request: None })
    }
}
