//! What an accepted suggestion made, once it no longer earns its place.

use sprag_gates::{GateStatus, config::Gate, pipeline::PastRun};

use super::{Answer, Suggestion, pressure::Pressure, signals::Refused};
use crate::{Project, Result, Time, packet::Packet};

/// Packets that must pass without a use for something before it is offered for retirement.
const TRIAL_PACKETS: u32 = 20;

impl Project {
    pub(super) fn retirements(
        &self,
        answers: &[Answer],
        gates: &[Gate],
        all: &[Pressure],
        refusals: &[Refused],
    ) -> Result<Vec<(Suggestion, String)>> {
        let mut found = Vec::new();
        let mut finished = self.journal.tagged::<Packet>(Packet::ACCEPTED, TRIAL_PACKETS)?;
        let Some(since) = finished.drain(..).nth(TRIAL_PACKETS as usize - 1).map(|it| it.changed) else {
            return Ok(found);
        };
        let rules = self.standing()?.rulebook.rules;
        for answer in answers.iter().filter(|answer| answer.on_trial && answer.time < since) {
            let made = Vec::from_iter(
                gates.iter().filter(|gate| answer.proposal.gates().iter().any(|it| it.name == gate.name)),
            );
            let is_there =
                !made.is_empty() || rules.iter().any(|rule| rule.source.as_ref() == Some(&answer.id));
            let is_idle = if made.is_empty() {
                !all.iter().any(|it| {
                    it.is_answered_by(answer) && it.signals.iter().any(|signal| signal.time >= since)
                })
            } else {
                !self.has_failed_since(&made, refusals, since)?
            };
            if is_there && is_idle {
                found.push((retirement(answer), answer.about.clone()));
            }
        }
        Ok(found)
    }

    fn has_failed_since(&self, gates: &[&Gate], refusals: &[Refused], since: Time) -> Result<bool> {
        let is_one = |name: &str| gates.iter().any(|gate| gate.name == name);
        let refused = refusals.iter().any(|it| it.signal.time >= since && is_one(&it.about));
        // Most failures are mended after `sprag check`, and so never reach the log.
        let failed = |run: &PastRun| {
            run.status == GateStatus::Fail
                && is_one(&run.gate)
                && run.at.parse().is_ok_and(|at| Time(at) >= since)
        };
        Ok(refused || self.gate_config()?.options.state.history().iter().any(failed))
    }
}

fn retirement(answer: &Answer) -> Suggestion {
    let what = if answer.proposal.gates().is_empty() {
        "Its cause has not come up"
    } else {
        "It has caught nothing"
    };
    Suggestion {
        id: answer.id.clone(),
        title: format!("Retire {}", answer.proposal.describe()),
        proposal: answer.proposal.clone(),
        retires: true,
        why: format!("{what} in the last {TRIAL_PACKETS} packets."),
        evidence: Vec::new(),
    }
}
