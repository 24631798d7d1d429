//! Seeing one packet through: an agent, Sprag's own verdict, and another agent with the findings.

use std::{path::Path, thread, time::Duration};

use jiff::Timestamp;
use sprag_core::{
    Ending, Finding, FindingCode, Project, Result, Time,
    drive::{Sitting, SittingEnd, Stop, StopReason, Usage},
    packet::{CriterionKind, PacketState, PacketView},
    text,
};

use super::{
    Driver, Profile, TICK,
    board::Working,
    launch::{self, Terms},
    lock,
    sitting::{self, Sat, Seat},
};
use crate::words;

/// Beyond these, an agent that fills its context counts as having failed.
const MAX_HAND_OVERS: u32 = 5;
/// For a usage limit that names no end. It doubles each time.
const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_mins(15);

const CLOSING: &str =
    "Nobody is watching, so ask nothing. Do this packet only, then stop: Sprag checks the work itself.";

pub enum Outcome {
    Done,
    Dropped,
    Stopped(Stop),
}

pub enum Verdict {
    Done,
    Refused(Vec<Finding>),
    /// No agent could mend it.
    Stuck(Stop, Vec<Finding>),
}

/// Where a packet is worked on.
pub trait Bench {
    fn root(&self) -> &Path;
    fn prove(&mut self, project: &Project, id: &str) -> Result<Verdict>;
}

/// The person's own checkout.
pub struct InPlace<'a>(pub &'a Path);

impl Bench for InPlace<'_> {
    fn root(&self) -> &Path {
        self.0
    }

    fn prove(&mut self, project: &Project, id: &str) -> Result<Verdict> {
        let findings = project.prove_packet(id)?;
        Ok(if findings.is_empty() { Verdict::Done } else { Verdict::Refused(findings) })
    }
}

/// How the tries on one packet have gone.
#[derive(Default)]
struct Tries {
    /// The place on the ladder of profiles.
    rung: usize,
    /// On this rung.
    failures: u32,
    sittings: u32,
    hand_overs: u32,
    fewest_findings: Option<usize>,
}

impl Tries {
    /// A try that leaves fewer findings than any before it is progress, and costs nothing.
    fn count(&mut self, end: SittingEnd, findings: usize, allowed: u32) {
        let fewest = self.fewest_findings;
        if findings > 0 {
            self.fewest_findings = Some(fewest.map_or(findings, |fewest| fewest.min(findings)));
        }
        match end {
            SittingEnd::NotStarted => self.failures = allowed,
            SittingEnd::ContextFull if self.hand_overs < MAX_HAND_OVERS => self.hand_overs += 1,
            _ if fewest.is_some() && self.fewest_findings < fewest => {}
            _ => self.failures += 1,
        }
        if self.failures >= allowed {
            (self.rung, self.failures) = (self.rung + 1, 0);
        }
    }
}

impl Driver<'_> {
    /// Shows the packet as being worked on for as long as `work` takes.
    pub(super) fn on_board(
        &self,
        packet: &PacketView,
        work: impl FnOnce() -> Result<Outcome>,
    ) -> Result<Outcome> {
        let (id, title) = (&packet.id, text::clip(&packet.title, 200));
        self.tell(Some(id), &format!("Taking up “{title}”"));
        let working =
            Working { packet: id.clone(), title, doing: "Preparing".into(), usage: Usage::default() };
        self.board.update(|state| state.working.push(working));
        // Other jobs may keep the drive from ending, and so from saying this, for a long time.
        let outcome = work().inspect_err(|error| self.tell(Some(id), &error.message));
        self.board.update(|state| {
            state.working.retain(|it| it.packet != *id);
            state.done += u32::from(matches!(outcome, Ok(Outcome::Done)));
        });
        outcome
    }

    pub(super) fn see_through(
        &self,
        bench: &mut dyn Bench,
        packet: &PacketView,
        resumed: bool,
    ) -> Result<Outcome> {
        let id = packet.id.as_str();
        let stopped = |stop: Stop| Ok(Outcome::Stopped(stop.at(id)));
        // Only then does a pass show that the work is whole, whatever became of the agent.
        let has_own_proof =
            packet.criteria.iter().any(|it| it.by != CriterionKind::Person && !it.already_passed);
        let waited = packet.findings.first().is_some_and(|it| it.ending() == Ending::Waiting);
        let may_be_finished =
            || Ok::<_, sprag_core::Error>(has_own_proof && self.open(bench.root())?.rehearse()?.is_empty());
        if resumed
            && (packet.state == PacketState::Done || waited || may_be_finished()?)
            && let Some(outcome) = self.judge(bench, id)?.0
        {
            return Ok(outcome);
        }

        let ladder = self.settings.ladder(packet.risk);
        let (mut tries, mut note, mut last) = (Tries::default(), None, None);
        while let Some(profile) = ladder.get(tries.rung) {
            let sat = match self.sit_past_limits(profile, bench.root(), id, note.as_deref())? {
                Ok(sat) => sat,
                Err(stop) => return stopped(stop),
            };
            tries.sittings += 1;
            let now = self.open(bench.root())?.packet(id)?;
            let mut findings = Vec::new();
            match now.state {
                PacketState::Blocked => return stopped(Stop::blocked(id, now.reason.as_deref())),
                PacketState::Dropped => {
                    self.tell(Some(id), &format!("Dropped: {}", now.reason.unwrap_or_default()));
                    return Ok(Outcome::Dropped);
                }
                state if state == PacketState::Done || sat.end == SittingEnd::Finished || has_own_proof => {
                    let outcome;
                    (outcome, findings) = self.judge(bench, id)?;
                    if let Some(outcome) = outcome {
                        return Ok(outcome);
                    }
                }
                _ => {}
            }
            tries.count(sat.end, findings.len(), self.settings.attempts);
            note = Some(note_for_next(&sat, &findings));
            last = Some((profile.name(), sat.trouble, findings));
        }
        let after = text::count(tries.sittings as usize, "attempt");
        stopped(match (self.spent().filter(|it| it.reason == StopReason::CostBudget), last) {
            (Some(spent), _) => spent,
            (_, None) => {
                let message = format!(
                    "No profile is trusted with {id}, whose risk is {}.",
                    text::name_of(&packet.risk)
                );
                Stop::new(
                    StopReason::Policy,
                    message,
                    "Do it yourself, or raise a profile's `risk` in sprag.toml.",
                )
            }
            (_, Some((agent, Some(trouble), _))) => {
                let hint = "Check that the agent runs by itself in this folder, then drive again.";
                Stop::new(StopReason::AgentFailed, format!("The agent ({agent}) {trouble}"), hint)
            }
            (_, Some((_, None, findings))) => {
                let first = findings.first();
                let is_conflict = first.is_some_and(|it| it.code == FindingCode::Conflict);
                let why = first.map_or("The agent keeps filling its context.", |it| &it.message);
                Stop::new(
                    if is_conflict { StopReason::Conflict } else { StopReason::NoProgress },
                    format!(
                        "“{}” is not done after {after}. {}",
                        text::clip(&packet.title, 80),
                        text::clip(why, 400)
                    ),
                    "Send a directive, split the packet or choose a stronger agent, then drive again.",
                )
            }
        })
    }

    /// How the packet ends, if this ends it, and else the findings for the next agent.
    fn judge(&self, bench: &mut dyn Bench, id: &str) -> Result<(Option<Outcome>, Vec<Finding>)> {
        self.doing(id, "Running the checks");
        let project = self.open(bench.root())?;
        let (stuck, findings) = match bench.prove(&project, id)? {
            Verdict::Done => {
                self.tell(Some(id), "Done.");
                return Ok((Some(Outcome::Done), Vec::new()));
            }
            Verdict::Stuck(stop, findings) => (Some(stop), findings),
            Verdict::Refused(findings) => (self.open(bench.root())?.halt()?, findings),
        };
        findings.iter().take(3).for_each(|it| self.tell(Some(id), &format!("Not done: {}", it.message)));
        lock(&self.findings).push((id.into(), findings.clone()));
        let worst = findings.iter().max_by_key(|it| it.ending()).filter(|it| it.ending() == Ending::Tool);
        let broken =
            worst.map(|it| Stop::new(StopReason::ToolError, &it.message, "Mend the tool, then drive again."));
        Ok((stuck.or(broken).map(|stop| Outcome::Stopped(stop.at(id))), findings))
    }

    /// A sitting that was neither interrupted nor ended by a usage limit, or else why there will be none.
    fn sit_past_limits(
        &self,
        profile: &Profile,
        root: &Path,
        id: &str,
        note: Option<&str>,
    ) -> Result<Result<Sat, Stop>> {
        let mut wait = FIRST_WAIT;
        loop {
            if let Some(stop) = self.spent() {
                return Ok(Err(stop));
            }
            let sat = self.sit(profile, root, id, note)?;
            match sat.end {
                SittingEnd::Interrupted => continue,
                SittingEnd::UsageLimit => {}
                _ => return Ok(Ok(sat)),
            }
            if self.open(root)?.packet(id)?.state != PacketState::Open {
                return Ok(Ok(sat));
            }
            let soonest = Timestamp::now().checked_add(wait).unwrap_or(Timestamp::MAX);
            let until = sat.limit_resets.map_or(soonest, |resets| resets.max(soonest));
            wait = LONGEST_WAIT.min(wait * 2);
            if until >= self.deadline {
                let message =
                    format!("The agent's usage limit lasts beyond the time budget, until {}.", Time(until));
                return Ok(Err(Stop::new(
                    StopReason::UsageLimit,
                    message,
                    "Drive again then, or with another agent.",
                )));
            }
            let waiting = format!("Waiting out a usage limit, until {}", Time(until));
            self.tell(Some(id), &waiting);
            self.doing(id, waiting);
            while Timestamp::now() < until && self.spent().is_none() {
                thread::sleep(TICK);
            }
        }
    }

    fn sit(&self, profile: &Profile, root: &Path, id: &str, note: Option<&str>) -> Result<Sat> {
        let project = self.open(root)?;
        let briefing = project.resume(Some(id))?;
        let criteria = briefing.packet.into_iter().flat_map(|packet| packet.criteria);
        let criteria = criteria.filter(|it| it.by == CriterionKind::Command).map(|it| it.text);
        let gates =
            project.gate_config()?.gates.into_iter().filter_map(|gate| Some(gate.command?.to_string()));
        drop(project);
        let terms = Terms {
            unrestricted: self.settings.unrestricted,
            checks: &Vec::from_iter(criteria.chain(gates)),
            money_left: self.money_left(),
        };
        let parts = [briefing.briefing.as_deref().map(str::trim_end), note, Some(CLOSING)];
        let seat = Seat {
            profile,
            command: &launch::command(profile, &terms),
            root,
            environment: &launch::environment(&self.host.environment, id, self.program, root),
            prompt: &(Vec::from_iter(parts.into_iter().flatten()).join("\n\n") + "\n"),
            timeout: self.settings.agent_timeout.0,
            cancel: &self.host.cancel,
            secrets: &self.secrets,
        };
        let agent = profile.name();
        self.doing(id, format!("The agent ({agent}) is working"));
        let mut shown = Usage::default();
        let sat = sitting::sit(&seat, |lines, usage| {
            self.post(Some(id), lines);
            if std::mem::replace(&mut shown, usage) != usage {
                self.board.update_packet(id, |working| working.usage = usage);
            }
            self.money_left() > 0.0
        });
        self.board.update(|state| {
            state.usage = state.usage + sat.usage;
            state.working.iter_mut().filter(|it| it.packet == id).for_each(|it| it.usage = Usage::default());
        });
        match (&sat.trouble, sat.end) {
            (Some(trouble), _) => self.tell(Some(id), &format!("The agent ({agent}) {trouble}")),
            (_, SittingEnd::ContextFull) => {
                self.tell(Some(id), "Its context is nearly full, so a fresh agent takes over.")
            }
            _ => {}
        }
        let duration_ms = u32::try_from(sat.duration.as_millis()).unwrap_or(u32::MAX);
        let sitting = Sitting { packet: id.into(), agent, end: sat.end, duration_ms, usage: sat.usage };
        self.open(&self.root)?.record_sitting(&self.id, sitting)?;
        Ok(sat)
    }
}

/// What the briefing does not already say about the last try.
fn note_for_next(sat: &Sat, findings: &[Finding]) -> String {
    let how = if sat.end == SittingEnd::Finished { "did not pass" } else { "was cut short" };
    let words = (sat.end != SittingEnd::Finished && !sat.last_said.is_empty())
        .then(|| format!("Its last words: {}", text::clip(&sat.last_said, 200)));
    let hint = findings.first().and_then(|finding| Some(text::clip(finding.hint.as_ref()?, 160)));
    let lines = [
        Some(format!("An earlier agent's try {how}. Its changes are in place: go on from them.")),
        words,
        hint,
    ];
    Vec::from_iter(lines.into_iter().flatten().chain(words::first_output(findings))).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sittings_until_step_up(end: SittingEnd, findings: impl Fn(usize) -> usize) -> usize {
        let mut tries = Tries::default();
        let steps_up = |sitting: &usize| {
            tries.count(end, findings(*sitting), 3);
            tries.rung > 0
        };
        (1..100).find(steps_up).unwrap()
    }

    #[test]
    fn progress_and_hand_overs_earn_more_tries_but_not_endlessly() {
        assert_eq!(sittings_until_step_up(SittingEnd::Finished, |_| 2), 3);
        assert_eq!(sittings_until_step_up(SittingEnd::Finished, |n| 5_usize.saturating_sub(n).max(1)), 6);
        assert_eq!(sittings_until_step_up(SittingEnd::Finished, |n| 1 + n % 2), 4);
        assert_eq!(sittings_until_step_up(SittingEnd::ContextFull, |_| 0), 8);
        assert_eq!(sittings_until_step_up(SittingEnd::NotStarted, |_| 0), 1);
    }
}
