//! Packets: one unit of work for one sitting, done or not.

mod board;
mod breakdown;
mod briefing;
mod complete;
mod criterion;
mod duty;
mod edit;
mod judge;
mod leave;
mod open;
mod order;
mod planned;
mod scope;
mod view;
mod watch;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::tree::Baseline;

pub use board::{Board, Card};
pub use breakdown::MAX_PACKETS;
pub(crate) use breakdown::Prepared;
pub use breakdown::{Imported, PacketDraft, Planned};
pub use complete::{CompleteOptions, Completion};
pub use criterion::{Criterion, Means};
pub use duty::Record;
pub use edit::Edit;
pub use leave::Left;
pub use open::{Briefed, RunOptions};
pub(crate) use order::{dependencies_first, rank};
pub use planned::{PacketOptions, Risk};
pub use scope::Scope;
pub use view::{CriterionKind, CriterionState, CriterionView, PacketDetail, PacketView};
pub use watch::Bounds;

use crate::{
    Finding, Origin, Time,
    checks::{GateRun, Weakened},
    journal::{Recorded, Subject},
    note::Citation,
};

/// The same findings this often, with no change in between, stop the loop.
pub(crate) const STALL_AFTER: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum PacketState {
    Planned,
    Open,
    Blocked,
    Done,
    Dropped,
}

impl PacketState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Planned => "planned",
            Self::Open => "open",
            Self::Blocked => "blocked",
            Self::Done => "done",
            Self::Dropped => "dropped",
        }
    }
}

/// What a packet is to do. Fields that later releases add take their defaults in older entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Brief {
    pub title: String,
    pub detail: Option<String>,
    /// None for the main track.
    pub track: Option<String>,
    /// Its place in the track's order.
    pub rank: String,
    pub phase: Option<String>,
    /// It waits for this stage, and the stage cannot be left without it.
    pub stage: Option<String>,
    pub risk: Risk,
    /// What the agent must be able to use.
    pub tools: Vec<String>,
    pub records: Vec<Record>,
    /// Files that no other packet may change once this one is done.
    pub seals: Vec<String>,
    /// Its criteria are not tried again when a stage is left.
    pub once: bool,
    /// Its key in its track's template.
    pub step: Option<String>,
    /// The template's questions that have to be answered first.
    pub asks: Vec<String>,
    pub criteria: Vec<Criterion>,
    /// Globs that its changes must stay within; none means anywhere.
    pub scope: Vec<String>,
    /// Packets that must be done first.
    pub after: Vec<String>,
    pub read_only: bool,
    /// The notes that it rests on.
    pub cites: Vec<Citation>,
    /// The rejected request that it answers.
    pub answers: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub digest: String,
    pub findings: Vec<Finding>,
    pub gates: Vec<GateRun>,
    /// Files that the checks created.
    pub wrote: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Acceptance {
    /// The content that was proven. The next weakening report starts from it.
    pub content: Baseline,
    pub gates: Vec<GateRun>,
    pub evidence: Vec<String>,
    /// Weakenings that were doubtful or waived, for the stage's review.
    pub noted: Vec<Weakened>,
    pub next: Option<String>,
    /// The hash of each file that it seals.
    #[serde(default)]
    pub sealed: std::collections::BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum PacketEvent {
    #[serde(rename = "packet.planned")]
    Planned(Brief),
    /// In place of `packet.planned`. A state that came with it is the other tool's word, and no proof.
    #[serde(rename = "packet.imported")]
    Imported { brief: Brief, origin: Origin, state: PacketState, reason: Option<String> },
    /// Holds only before work has begun.
    #[serde(rename = "packet.edited")]
    Edited(Brief),
    /// Its template's answers changed.
    #[serde(rename = "packet.restated")]
    Restated(Brief),
    #[serde(rename = "packet.moved")]
    Moved { rank: String },
    /// Also takes up a blocked packet again, which keeps its first baseline.
    #[serde(rename = "packet.opened")]
    Opened { stage: String, baseline: Baseline },
    /// Other packets' work was merged beneath it, so its changes count from here.
    #[serde(rename = "packet.rebased")]
    Rebased { baseline: Baseline },
    /// Adds criteria, or says how known ones fared when they were tried.
    #[serde(rename = "packet.tightened")]
    Tightened { criteria: Vec<Criterion> },
    /// All that it cites from now on.
    #[serde(rename = "packet.cited")]
    Cited { cites: Vec<Citation> },
    #[serde(rename = "packet.refused")]
    Refused(Refusal),
    #[serde(rename = "packet.completed")]
    Completed(Acceptance),
    #[serde(rename = "packet.blocked")]
    Blocked {
        reason: String,
        #[serde(rename = "loop")]
        waits_on: String,
    },
    #[serde(rename = "packet.dropped")]
    Dropped { reason: String },
    /// What it had proven no longer holds.
    #[serde(rename = "packet.reopened")]
    Reopened { reason: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub time: Time,
    pub actor: String,
    pub stage: String,
    pub baseline: Baseline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packet {
    pub id: String,
    pub brief: Brief,
    pub state: PacketState,
    pub planned: Time,
    pub changed: Time,
    pub opening: Option<Opening>,
    /// The latest, and how often in a row it was the same.
    pub refusal: Option<Refusal>,
    pub repeats: u32,
    /// The checks that failed it last, each with how often in a row.
    pub failing: Vec<(String, u32)>,
    pub wrote: Vec<String>,
    /// Kept when the packet is reopened or then dropped, so that its criteria go on counting.
    pub acceptance: Option<(Time, Acceptance)>,
    /// Why it was blocked, dropped or reopened.
    pub reason: Option<String>,
    pub waits_on: Option<String>,
    pub origin: Option<Origin>,
}

impl Packet {
    /// Tags, beside the states' names.
    pub const WORKED_ON: &str = "worked-on";
    pub const ACCEPTED: &str = "accepted";
    pub const PROVES: &str = "proves";

    pub fn answering(request: &str) -> String {
        format!("answers:{request}")
    }

    fn new(id: &str, brief: Brief, time: Time) -> Self {
        Self {
            id: id.into(),
            brief,
            state: PacketState::Planned,
            planned: time,
            changed: time,
            opening: None,
            refusal: None,
            repeats: 0,
            failing: Vec::new(),
            wrote: Vec::new(),
            acceptance: None,
            reason: None,
            waits_on: None,
            origin: None,
        }
    }

    fn apply(&mut self, Recorded { event, time, actor, .. }: Recorded<PacketEvent>) {
        use PacketState::*;
        match (event, self.state) {
            // Proof beats whatever another branch did to the packet meanwhile.
            (PacketEvent::Completed(acceptance), _) => {
                self.acceptance = Some((time, acceptance));
                (self.state, self.reason, self.refusal) = (Done, None, None);
            }
            (PacketEvent::Reopened { reason }, Done) => {
                (self.state, self.reason, self.opening) = (Planned, Some(reason), None);
            }
            (PacketEvent::Opened { stage, baseline }, Planned | Blocked | Dropped) => {
                self.opening.get_or_insert(Opening { time, actor, stage, baseline });
                (self.state, self.repeats, self.waits_on) = (Open, 0, None);
                self.failing.clear();
            }
            (PacketEvent::Edited(brief), Planned) if self.acceptance.is_none() => {
                let Brief { rank, cites, .. } = std::mem::take(&mut self.brief);
                self.brief = Brief { rank, cites, ..brief };
            }
            (PacketEvent::Restated(mut brief), _) => {
                let Brief { rank, cites, criteria, .. } = std::mem::take(&mut self.brief);
                for criterion in &mut brief.criteria {
                    criterion.red =
                        criteria.iter().find(|it| it.means == criterion.means).unwrap_or(criterion).red;
                }
                self.brief = Brief { rank, cites, ..brief };
            }
            (PacketEvent::Moved { rank }, Planned) => self.brief.rank = rank,
            (PacketEvent::Rebased { baseline }, Open) => {
                self.opening = self.opening.take().map(|opening| Opening { baseline, ..opening });
            }
            (PacketEvent::Tightened { criteria }, Planned | Open | Blocked) => {
                for criterion in criteria {
                    match self.brief.criteria.iter_mut().find(|known| known.means == criterion.means) {
                        Some(known) => known.red = criterion.red,
                        None => self.brief.criteria.push(criterion),
                    }
                }
            }
            (PacketEvent::Cited { cites }, _) => return self.brief.cites = cites,
            (PacketEvent::Refused(refusal), Open) => {
                let again = self.refusal.as_ref().is_some_and(|last| last.repeats(&refusal));
                self.repeats = if again { self.repeats + 1 } else { 1 };
                self.count_failures(&refusal.findings);
                self.wrote.extend(refusal.wrote.iter().cloned());
                self.refusal = Some(refusal);
            }
            (PacketEvent::Blocked { reason, waits_on }, Planned | Open | Blocked) => {
                (self.state, self.reason, self.waits_on) = (Blocked, Some(reason), Some(waits_on));
            }
            (PacketEvent::Dropped { reason }, Planned | Open | Blocked) => {
                (self.state, self.reason) = (Dropped, Some(reason))
            }
            _ => return,
        }
        self.changed = time;
    }
}

impl Refusal {
    /// Messages are left out of it, since they carry timings and temporary paths.
    fn repeats(&self, other: &Self) -> bool {
        let names = |finding: &Finding| (finding.code, finding.about.clone());
        self.digest == other.digest && self.findings.iter().map(names).eq(other.findings.iter().map(names))
    }
}

impl Subject for Packet {
    const PREFIX: &'static str = "p";
    const NOUN: &'static str = "packet";
    type Event = PacketEvent;

    fn fold(id: &str, history: Vec<Recorded<PacketEvent>>) -> Option<Self> {
        let mut packet: Option<Self> = None;
        for recorded in history {
            match (&mut packet, recorded) {
                (Some(packet), recorded) => packet.apply(recorded),
                (None, Recorded { event: PacketEvent::Planned(brief), time, .. }) => {
                    packet = Some(Self::new(id, brief, time));
                }
                (
                    None,
                    Recorded { event: PacketEvent::Imported { brief, origin, state, reason }, time, .. },
                ) => {
                    let state = if state == PacketState::Open { PacketState::Planned } else { state };
                    let origin = Some(origin);
                    packet = Some(Self { state, reason, origin, ..Self::new(id, brief, time) });
                }
                (None, _) => {}
            }
        }
        packet
    }

    fn tags(&self) -> Vec<String> {
        let proves = self.acceptance.is_some() && self.brief.criteria.iter().any(|it| it.command().is_some());
        let mut tags = vec![self.state.name().to_owned()];
        tags.extend(self.opening.as_ref().map(|_| Self::WORKED_ON.into()));
        tags.extend(
            (self.state == PacketState::Done && self.acceptance.is_some()).then(|| Self::ACCEPTED.into()),
        );
        tags.extend(self.brief.cites.iter().map(Citation::tag));
        tags.extend((proves && !self.brief.once).then(|| Self::PROVES.into()));
        tags.extend(self.brief.answers.as_deref().map(Self::answering));
        tags.extend(self.planning_tags());
        tags
    }
}
