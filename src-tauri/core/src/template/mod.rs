//! Templates: a kind of job as data. One gives a track its questions, packets and rules, and a project its stages.

mod library;
mod question;
mod render;
mod save;
mod start;

use serde::{Deserialize, Serialize};

pub use library::{PhaseOutline, StepOutline, TemplateView, find, list};
pub use question::{Answers, Question, QuestionKind, parse_answers};
pub use start::{Answered, AnsweredQuestion, StartOptions};
pub(crate) use start::{Blueprint, admit, describe};

use crate::{
    Error, ErrorCode, Result, document,
    packet::{Record, Risk},
    rules::NewRule,
    stage::{Ladder, Stage},
    text,
};

/// The key of the packet that every template begins with.
const CHECKPOINT: &str = "checkpoint";
const MAX_BYTES: usize = 512 << 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Template {
    #[serde(skip)]
    pub name: String,
    /// The file's text, which a track keeps.
    #[serde(skip)]
    source: String,
    title: String,
    /// Its shelf in the gallery.
    group: String,
    summary: String,
    /// What is particular to this job, in a sentence.
    rule: String,
    /// The work is software, so the project keeps its gates and the software stages.
    pub code: bool,
    /// The stage after the last phase.
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    questions: Vec<Question>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rules: Vec<NewRule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cycle: Option<Cycle>,
    checkpoint: Checkpoint,
    #[serde(rename = "phase")]
    phases: Vec<Phase>,
}

/// Packets that come round again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Cycle {
    text: String,
    every: String,
    packets: Vec<String>,
}

/// The first packet, which sets what was stated against what is really there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Checkpoint {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    /// What to go and look at.
    look: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    claims: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Phase {
    title: String,
    work: String,
    #[serde(rename = "packet")]
    steps: Vec<Step>,
}

/// A packet with gaps for the answers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Step {
    key: String,
    title: String,
    #[serde(skip_serializing_if = "is_default")]
    detail: Option<String>,
    /// Keys of earlier steps; by default the one before.
    #[serde(skip_serializing_if = "is_default")]
    after: Option<Vec<String>>,
    /// A question with a list for an answer: the step is made once for each item.
    #[serde(skip_serializing_if = "is_default")]
    each: Option<String>,
    /// `question=value`: the step is left out unless that is the answer.
    #[serde(skip_serializing_if = "is_default")]
    when: Option<String>,
    /// Questions that this step is to find the answers to.
    #[serde(skip_serializing_if = "is_default")]
    settles: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    claims: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    checks: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    confirm: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    records: Vec<Record>,
    #[serde(skip_serializing_if = "is_default")]
    seals: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    scope: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    tools: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    risk: Risk,
    #[serde(skip_serializing_if = "is_default")]
    read_only: bool,
    #[serde(skip_serializing_if = "is_default")]
    once: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Template {
    fn parse(name: &str, source: &str) -> Result<Self> {
        let invalid = |fault: String| {
            let message = format!("The template {name} is not valid: {fault}.");
            Error::new(
                ErrorCode::BadInput,
                message,
                "`sprag template show NAME --source` prints one that is.",
            )
        };
        if source.len() > MAX_BYTES {
            return Err(invalid(format!("it is larger than {} KB", MAX_BYTES >> 10)));
        }
        let parsed: Self = document::parse(&format!("The template {name}"), source)?;
        let template = Self { name: name.into(), source: source.into(), ..parsed };
        template.fault().map_or(Ok(template.clone()), |fault| Err(invalid(fault)))
    }

    /// A step may come only after earlier ones, so no template holds a cycle.
    fn fault(&self) -> Option<String> {
        if self.title.trim().is_empty() || self.phases.is_empty() {
            return Some("it needs a title and at least one phase".into());
        }
        let mut stages = std::collections::HashSet::new();
        if let Some(stage) = self.own_stages().find(|it| it.id.is_empty() || !stages.insert(it.id.clone())) {
            return Some(format!("each phase needs a title of its own, and “{}” is none", stage.title));
        }
        let mut keys = std::collections::HashSet::from([CHECKPOINT]);
        for step in self.steps() {
            if let Some(unknown) = step.after.iter().flatten().find(|key| !keys.contains(key.as_str())) {
                return Some(format!("{} comes after {unknown}, which is no earlier packet", step.key));
            }
            if step.key.is_empty() || !keys.insert(&step.key) {
                return Some(format!("“{}” needs a key of its own", step.title));
            }
            let condition = step.when.as_deref().map(|when| when.split('=').next().unwrap_or_default());
            let mut named = step.each.iter().chain(&step.settles).map(String::as_str).chain(condition);
            if let Some(unknown) = named.find(|name| self.question(name).is_none()) {
                return Some(format!("{} names {unknown}, which is no question", step.key));
            }
        }
        let mut repeated = self.cycle.iter().flat_map(|cycle| &cycle.packets);
        repeated
            .find(|key| !keys.contains(key.as_str()))
            .map(|key| format!("its cycle names {key}, which is no packet"))
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.phases.iter().flat_map(|phase| &phase.steps)
    }

    fn question(&self, name: &str) -> Option<&Question> {
        self.questions.iter().find(|question| question.name == name)
    }

    /// A stage for each phase, and one to end in, so that leaving the last phase proves everything again.
    fn own_stages(&self) -> impl Iterator<Item = Stage> {
        let end = match self.cycle {
            Some(_) => "Keep the rounds going.",
            None => "The work is finished.",
        };
        let phases = self.phases.iter().map(|phase| (phase.title.as_str(), phase.work.as_str()));
        phases.chain([(self.end.as_deref().unwrap_or("Done"), end)]).map(|(title, work)| Stage {
            id: text::slug(title),
            title: title.into(),
            work: work.into(),
            ..Stage::default()
        })
    }

    /// None for software.
    pub(crate) fn ladder(&self) -> Option<Ladder> {
        (!self.code).then(|| Ladder { stages: self.own_stages().collect(), axes: Vec::new() })
    }

    pub(crate) fn draft_plan(&self, stage: &str) -> String {
        let Self { title, summary, .. } = self;
        format!(
            "# Plan\n\n<!-- Write in your own words. Agents are briefed from this file. -->\n\n\
             ## Product\n\n{title}. {summary}\n\n\
             ## Current Stage\n\n<!-- Sprag moves this when you approve a stage. -->\n{stage}\n\n\
             ## Non-goals\n\n<!-- What agents must leave alone. -->\n\n\
             ## Constraints\n\n<!-- Limits that always hold. -->\n"
        )
    }
}
