//! From one packet to the next, toward the target.

use sprag_core::{
    Ending, Finding, NextAction, Project, Result,
    drive::{Stop, StopReason},
    packet::{Briefed, CriterionKind, RunOptions},
    stage::{AdvanceOptions, TargetOptions},
    status::Status,
    text,
};

use super::{
    Driver,
    packet::{InPlace, Outcome},
};

/// An agent may find that one packet needs no work. More in a row is giving up.
const MAX_DROPPED: u32 = 2;

/// What a drive has been through so far.
#[derive(Default)]
pub struct Tally {
    pub taken: u32,
    dropped_in_a_row: u32,
    /// Some of it was work that somebody asked for.
    pub followed_plan: bool,
}

impl Tally {
    pub fn count(&mut self, outcome: Outcome) -> Option<Stop> {
        match outcome {
            Outcome::Stopped(stop) => return Some(stop),
            Outcome::Done => self.dropped_in_a_row = 0,
            Outcome::Dropped => self.dropped_in_a_row += 1,
        }
        (self.dropped_in_a_row >= MAX_DROPPED).then(|| {
            let message = format!("The agent dropped {MAX_DROPPED} packets in a row.");
            Stop::new(StopReason::NoProgress, message, "Its reasons are in the timeline.")
        })
    }
}

impl Driver<'_> {
    pub(super) fn follow_course(&self) -> Result<Stop> {
        let mut tally = Tally::default();
        let mut tried_advance = None;
        loop {
            let project = self.open(&self.root)?;
            if let Some(stop) = project.halt()?.or_else(|| self.spent()) {
                return Ok(stop);
            }
            let (status, takeable) = (project.status()?, project.takeable_packets()?);
            let is_free = status.packet.is_none();
            let mut focus = None;
            if status.next.action == NextAction::Advance {
                // Twice with no work in between would only bring the same answer.
                let again = tried_advance.replace((tally.taken, status.stage.clone()));
                let findings = self.advance(&project, &status)?;
                let finding = findings.iter().max_by_key(|finding| finding.ending());
                if project.next()?.action != NextAction::Advance || project.status()?.stage != status.stage {
                    continue;
                }
                match finding {
                    Some(it) if it.ending() == Ending::Tool => {
                        return Ok(Stop::new(
                            StopReason::ToolError,
                            &it.message,
                            "Mend the tool, then drive again.",
                        ));
                    }
                    Some(it) if again != tried_advance => {
                        focus = Some(format!("Mend what keeps the stage from advancing: {}", it.message));
                    }
                    _ => {
                        let hint = "`sprag advance` says why.";
                        return Ok(Stop::new(StopReason::NoProgress, "The stage does not advance.", hint));
                    }
                }
            } else if tally.followed_plan && status.target.is_none() && project.would_aim()? {
                let hint = "Plan more, or set a Target Stage in plan.md for Sprag to aim packets at.";
                return Ok(Stop::new(StopReason::NoMoreWork, "No planned packet is left to take.", hint));
            }
            if tally.taken >= self.settings.max_packets {
                let message =
                    format!("The budget of {} is spent.", text::count(tally.taken as usize, "packet"));
                return Ok(Stop::new(StopReason::PacketBudget, message, "Drive again to go on from here."));
            }

            let stop = if is_free && takeable.iter().any(|packet| self.needs_worktree(packet)) {
                drop(project);
                self.side_by_side(&mut tally)?
            } else {
                tally.taken += 1;
                // A plain `run` would give up a target that `run --until` set.
                let auto = status.next.command.is_some_and(|command| command.ends_with("--auto"));
                let target = TargetOptions { auto, until: None };
                let Briefed { packet, opened, next, .. } =
                    project.run(RunOptions { focus, target, ..RunOptions::default() })?;
                drop(project);
                let Some(packet) = packet else {
                    return Ok(Stop::new(StopReason::NoMoreWork, next.text, ""));
                };
                tally.followed_plan |= packet.criteria.iter().all(|it| it.by != CriterionKind::Axis);
                let outcome =
                    self.on_board(&packet, || self.see_through(&mut InPlace(&self.root), &packet, !opened));
                tally.count(outcome?)
            };
            if let Some(stop) = stop {
                return Ok(stop);
            }
        }
    }

    fn advance(&self, project: &Project, status: &Status) -> Result<Vec<Finding>> {
        self.tell(None, "Trying the stage's proofs.");
        if status.target.as_ref() == Some(&status.stage) {
            return project.prove_stage();
        }
        let advance = project.advance(AdvanceOptions::default())?;
        if advance.advanced {
            self.tell(None, &format!("Advanced to {} under a grant.", status.title_of(&advance.stage)));
        }
        Ok(advance.findings)
    }
}
