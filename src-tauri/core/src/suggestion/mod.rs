//! Suggestions: what repeats in a project's history, offered as something lasting.
//!
//! They are computed when asked for. The log keeps only the answers.

mod enact;
mod pressure;
mod retirement;
mod signals;
mod wording;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::config::Gate;

pub use self::enact::Answered;
use crate::{
    Result, Time,
    journal::{Recorded, Subject},
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

/// What accepting makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Proposal {
    Gate { gate: Gate },
    GateSet { gates: Vec<Gate> },
    Rule { text: String },
    Stop { text: String },
    Skill { name: String, steps: Vec<String> },
    Reviewer { role: String, looks_for: String },
}

impl Proposal {
    fn gates(&self) -> &[Gate] {
        match self {
            Self::Gate { gate } => std::slice::from_ref(gate),
            Self::GateSet { gates } => gates,
            _ => &[],
        }
    }

    fn describe(&self) -> String {
        let command =
            |gate: &Gate| format!("`{}`", gate.command.as_ref().map(ToString::to_string).unwrap_or_default());
        match self {
            Self::Gate { gate } => format!("the gate {}", command(gate)),
            Self::GateSet { gates } => {
                format!("the gates {}", Vec::from_iter(gates.iter().map(command)).join(", "))
            }
            Self::Rule { text } => format!("the rule “{text}”"),
            Self::Stop { text } => format!("the stop condition “{text}”"),
            Self::Skill { name, .. } => format!("the skill {name}"),
            Self::Reviewer { role, .. } => format!("a reviewer for {role}"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Suggestion {
    pub id: String,
    pub title: String,
    #[serde(flatten)]
    pub proposal: Proposal,
    /// Accepting takes away what an earlier suggestion made.
    pub retires: bool,
    pub why: String,
    pub evidence: Vec<Signal>,
}

/// One of the things that built the pressure.
#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "SuggestionSignal")]
pub struct Signal {
    /// Of a note, a packet or a piece of evidence.
    pub id: String,
    pub time: Time,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum AnswerEvent {
    /// `about` is the text that repeated, by which later signals are known to be the same.
    #[serde(rename = "suggestion.answered")]
    Answered { accepted: bool, proposal: Box<Proposal>, about: String },
    /// Its retirement was dismissed.
    #[serde(rename = "suggestion.kept")]
    Kept {},
    #[serde(rename = "suggestion.retired")]
    Retired {},
}

/// What became of a suggestion. Its id follows from what it is about, so that branches agree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    id: String,
    time: Time,
    proposal: Proposal,
    about: String,
    /// It was accepted, and may yet be offered for retirement.
    on_trial: bool,
}

impl Subject for Answer {
    const PREFIX: &'static str = "s";
    const NOUN: &'static str = "suggestion";
    type Event = AnswerEvent;

    fn fold(id: &str, history: Vec<Recorded<AnswerEvent>>) -> Option<Self> {
        let mut answer: Option<Self> = None;
        for Recorded { event, time, .. } in history {
            match (event, &mut answer) {
                (AnswerEvent::Answered { accepted, proposal, about }, None) => {
                    answer =
                        Some(Self { id: id.into(), time, proposal: *proposal, about, on_trial: accepted });
                }
                (AnswerEvent::Answered { accepted, .. }, Some(answer)) => answer.on_trial |= accepted,
                (_, Some(answer)) => answer.on_trial = false,
                (_, None) => {}
            }
        }
        answer
    }

    fn tags(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Told for Answer {
    fn tell(event: AnswerEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let Some(answer) = telling.project.journal.get::<Self>(telling.subject)? else { return Ok(None) };
        let verb = match event {
            AnswerEvent::Answered { accepted: true, .. } => "Accepted the suggestion of",
            AnswerEvent::Answered { accepted: false, .. } => "Dismissed the suggestion of",
            AnswerEvent::Kept {} => "Chose to keep",
            AnswerEvent::Retired {} => "Retired",
        };
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, format!("{verb} {}", answer.proposal.describe()))))
    }
}
