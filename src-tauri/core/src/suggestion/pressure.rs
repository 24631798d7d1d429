//! Pressure: how often the same thing has come up in recent history.

use std::collections::BTreeSet;

use sprag_gates::{Command, config::Gate};

use super::{
    Answer, Proposal, Signal, Suggestion,
    signals::repeated_refusals,
    wording::{alike, topics},
};
use crate::{
    Project, Result,
    evidence::Runnable,
    journal::{ALL, ANY, Subject},
};

/// Once is chance and twice may be. A person's correction should not need saying a third time.
pub(super) const THRESHOLD: usize = 3;
pub(super) const CORRECTIONS: usize = 2;
pub(super) const SIGNALS_SHOWN: usize = 10;

/// Signals of one kind that say the same, the newest first.
pub(super) struct Pressure {
    pub about: String,
    pub proposal: Proposal,
    pub signals: Vec<Signal>,
    /// What the signals are, in the plural.
    pub noun: &'static str,
    pub threshold: usize,
}

impl Pressure {
    fn id(&self) -> String {
        format!("{}{}", Answer::PREFIX, &sprag_log::hash(format!("{} {}", self.noun, self.about))[..12])
    }

    pub fn is_answered_by(&self, answer: &Answer) -> bool {
        match &self.proposal {
            Proposal::Gate { gate } => answer.proposal.gates().iter().any(|it| line_of(it) == line_of(gate)),
            _ if answer.id == self.id() => true,
            // Those that Sprag words itself differ by little more than a name.
            _ if self.noun == REFUSALS => false,
            mine => {
                let about = topics(&answer.about);
                std::mem::discriminant(mine) == std::mem::discriminant(&answer.proposal)
                    && self.signals.iter().any(|signal| alike(&topics(&signal.text), &about))
            }
        }
    }

    fn suggestion(&self) -> Suggestion {
        Suggestion {
            id: self.id(),
            title: format!("Add {}", self.proposal.describe()),
            proposal: self.proposal.clone(),
            retires: false,
            why: format!("{} {}.", self.signals.len(), self.noun),
            evidence: self.signals.iter().take(SIGNALS_SHOWN).cloned().collect(),
        }
    }
}

pub(super) const REFUSALS: &str = "packets were refused for this";

impl Project {
    /// What has enough pressure behind it and no answer yet, then what no longer earns its place.
    pub fn suggestions(&self) -> Result<Vec<Suggestion>> {
        Ok(self.open_suggestions()?.into_iter().map(|(suggestion, _)| suggestion).collect())
    }

    /// Each with what it is about.
    pub(super) fn open_suggestions(&self) -> Result<Vec<(Suggestion, String)>> {
        let answers: Vec<Answer> = self.journal.tagged(ANY, ALL)?;
        // A config that cannot be read has its own message elsewhere, and must not hide the handoff.
        let gates = self.gate_config().map(|config| config.gates.clone()).unwrap_or_default();
        let refusals = self.refusals()?;
        let mut all = self.repeated_commands(&gates)?;
        all.extend(self.repeated_notes()?);
        all.extend(repeated_refusals(&refusals));

        let is_open = |it: &&Pressure| {
            it.signals.len() >= it.threshold && !answers.iter().any(|answer| it.is_answered_by(answer))
        };
        let open = Vec::from_iter(all.iter().filter(is_open));
        let set = gate_set(&open).filter(|set| answers.iter().all(|answer| answer.id != set.id()));
        let mut found = Vec::from_iter(set.iter().chain(open).map(|it| (it.suggestion(), it.about.clone())));

        found.extend(self.retirements(&answers, &gates, &all, &refusals)?);
        Ok(found)
    }
}

/// Several gates at once, when the project is plainly checked by hand.
fn gate_set(open: &[&Pressure]) -> Option<Pressure> {
    let parts = Vec::from_iter(open.iter().filter(|it| !it.proposal.gates().is_empty()));
    (parts.len() >= THRESHOLD).then(|| Pressure {
        about: Vec::from_iter(BTreeSet::from_iter(parts.iter().map(|it| it.about.as_str()))).join("\n"),
        proposal: Proposal::GateSet {
            gates: parts.iter().flat_map(|it| it.proposal.gates()).cloned().collect(),
        },
        signals: parts.iter().map(|it| it.signals[0].clone()).collect(),
        noun: "commands are run by hand in packet after packet",
        threshold: THRESHOLD,
    })
}

pub(super) fn line_of(gate: &Gate) -> String {
    let command = gate.command.clone().unwrap_or(Command::Argv(Vec::new()));
    Runnable { command, cwd: gate.cwd.clone(), timeout: None }.shell_line()
}
