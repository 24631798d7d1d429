//! The stages that work climbs, and the axes that each must prove. It is data: other work brings its own.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Error, ErrorCode, Result, plan::StageName};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Ladder {
    /// Never empty.
    pub stages: Vec<Stage>,
    pub axes: Vec<Axis>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Stage {
    pub id: String,
    pub title: String,
    pub aliases: Vec<String>,
    /// The axes needed to leave it, in the order that packets take them.
    pub axes: Vec<String>,
    /// For the briefing: what to do here, and what to leave for later.
    pub work: String,
    pub avoid: String,
    /// Each axis needs a command of its own.
    pub own_commands: bool,
    /// Each packet needs a self review.
    pub self_review: bool,
    /// As a target it is never met: its `work` is the focus of packet after packet.
    pub endless: bool,
}

/// One kind of readiness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Axis {
    pub id: String,
    pub title: String,
    pub aliases: Vec<String>,
    /// What a packet aimed at it must show.
    pub aim: String,
    /// The agent's review may stand in for a command, if a person agrees.
    pub judgement: bool,
}

impl Ladder {
    pub fn position(&self, stage: &str) -> Option<usize> {
        self.stages.iter().position(|known| known.id == stage)
    }

    /// The stage with this id. The fold admits no other id, so the first stage only keeps this total.
    pub fn stage(&self, id: &str) -> &Stage {
        &self.stages[self.position(id).unwrap_or(0)]
    }

    /// The stages from the first to this one.
    pub fn up_to(&self, stage: &str) -> &[Stage] {
        &self.stages[..=self.position(stage).unwrap_or(0)]
    }

    pub fn after(&self, stage: &str) -> Option<&Stage> {
        self.stages.get(self.position(stage)? + 1)
    }

    pub fn axis(&self, id: &str) -> Option<&Axis> {
        self.axes.iter().find(|axis| axis.id == id)
    }

    pub fn names(&self) -> Vec<StageName> {
        let name = |stage: &Stage| StageName {
            id: stage.id.clone(),
            title: stage.title.clone(),
            aliases: stage.aliases.clone(),
        };
        self.stages.iter().map(name).collect()
    }

    pub fn find_stage(&self, typed: &str) -> Result<&Stage> {
        let found =
            self.stages.iter().find(|stage| answers_to(typed, [&stage.id, &stage.title], &stage.aliases));
        found.ok_or_else(|| {
            unknown(ErrorCode::UnclearStage, "a stage", typed, self.stages.iter().map(|stage| &stage.id))
        })
    }

    pub fn find_axis(&self, typed: &str) -> Result<&Axis> {
        if self.axes.is_empty() {
            let hint = "Leave the axis out: its stages are proven by their packets.";
            return Err(Error::new(ErrorCode::BadInput, "This project has no axes.", hint));
        }
        let found = self.axes.iter().find(|axis| answers_to(typed, [&axis.id, &axis.title], &axis.aliases));
        found.ok_or_else(|| {
            unknown(ErrorCode::BadInput, "an axis", typed, self.axes.iter().map(|axis| &axis.id))
        })
    }
}

fn answers_to(typed: &str, names: [&String; 2], aliases: &[String]) -> bool {
    let letters =
        |text: &str| text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let typed = letters(typed);
    names.into_iter().chain(aliases).any(|name| letters(name) == typed)
}

fn unknown<'a>(code: ErrorCode, kind: &str, typed: &str, ids: impl Iterator<Item = &'a String>) -> Error {
    let choices = ids.map(String::as_str).collect::<Vec<_>>().join(", ");
    Error::new(code, format!("“{typed}” is not {kind}."), format!("Choose one of: {choices}."))
}
