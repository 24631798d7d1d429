//! Loops: something waiting on someone, with a due date. A cycle is a loop that falls due again and again.

mod manage;

use serde::{Deserialize, Serialize};
use specta::Type;

pub use manage::NewLoop;

use crate::{
    Origin, Project, Result, Time,
    claim::Claim,
    journal::{ALL, Recorded, Subject, turns::SETTLED},
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
    when,
};

/// How long a loop may wait when nobody says.
pub(crate) const DEFAULT_WAIT: jiff::SignedDuration = jiff::SignedDuration::from_hours(7 * 24);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum LoopEvent {
    #[serde(rename = "loop.opened")]
    Opened { text: String, due: Time, packet: Option<String> },
    #[serde(rename = "loop.imported")]
    Imported { origin: Origin, opened: Option<Time> },
    #[serde(rename = "loop.assigned")]
    Assigned { owner: Option<String> },
    #[serde(rename = "loop.snoozed")]
    Snoozed { due: Time },
    /// What held when it was closed.
    #[serde(rename = "loop.claimed")]
    Claimed { claim: Claim },
    #[serde(rename = "loop.closed")]
    Closed { resolution: Option<String> },
    #[serde(rename = "cycle.set")]
    Recurs { every: String, packets: Vec<String> },
    #[serde(rename = "cycle.started")]
    RoundStarted { packets: Vec<String> },
    #[serde(rename = "cycle.closed")]
    RoundClosed { summary: Option<String>, due: Time },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Loop {
    pub id: String,
    pub text: String,
    /// None for the person.
    pub owner: Option<String>,
    pub opened: Time,
    pub due: Time,
    /// How often it was put off.
    pub snoozes: u32,
    /// The packet that it blocks.
    pub packet: Option<String>,
    pub cycle: Option<Cycle>,
    pub closed: Option<Time>,
    /// Of a cycle, its last round's summary.
    pub resolution: Option<String>,
    pub claim: Option<Claim>,
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Cycle {
    /// As it was typed.
    pub every: String,
    /// How many were closed.
    pub rounds: u32,
    /// The packets that each round repeats, and this round's copies of them.
    pub packets: Vec<String>,
    pub under_way: Vec<String>,
}

const OPEN: &str = "open";

impl Loop {
    pub(crate) const CLAIMS: &str = "claims";

    /// For a page that says what time it is.
    pub(crate) fn line(&self, now: Time) -> String {
        let owner = self.owner.as_ref().map(|owner| format!(", waits on {owner}")).unwrap_or_default();
        let every = self.cycle.as_ref().map(|cycle| format!(", recurs: {}", cycle.every)).unwrap_or_default();
        let due = when::relative(self.due.0, now.0);
        format!("{} (due {due}{owner}{every}): {}", self.id, text::clip(&self.text, 400))
    }

    fn apply(&mut self, event: LoopEvent, time: Time) {
        match (event, &mut self.cycle) {
            (LoopEvent::Imported { origin, opened }, _) => {
                (self.origin, self.opened) = (Some(origin), opened.unwrap_or(self.opened));
            }
            (LoopEvent::Assigned { owner }, _) => self.owner = owner,
            (LoopEvent::Snoozed { due }, _) => (self.due, self.snoozes) = (due, self.snoozes + 1),
            (LoopEvent::Claimed { claim }, _) => self.claim = Some(claim),
            (LoopEvent::Closed { resolution }, _) => {
                (self.closed, self.resolution) = (Some(time), resolution)
            }
            (LoopEvent::Recurs { every, packets }, cycle) => {
                *cycle = Some(Cycle { every, packets, ..Cycle::default() });
            }
            (LoopEvent::RoundStarted { packets }, Some(cycle)) => cycle.under_way = packets,
            (LoopEvent::RoundClosed { summary, due }, Some(cycle)) => {
                (cycle.rounds, cycle.under_way) = (cycle.rounds + 1, Vec::new());
                (self.due, self.resolution, self.snoozes) = (due, summary, 0);
            }
            _ => {}
        }
    }
}

impl Subject for Loop {
    const PREFIX: &'static str = "l";
    const NOUN: &'static str = "loop";
    type Event = LoopEvent;

    /// Closing beats whatever another branch did meanwhile.
    fn fold(id: &str, history: Vec<Recorded<LoopEvent>>) -> Option<Self> {
        let mut folded: Option<Self> = None;
        for Recorded { event, time, .. } in history {
            match (event, &mut folded) {
                (LoopEvent::Opened { text, due, packet }, None) => {
                    folded = Some(Self { id: id.into(), text, opened: time, due, packet, ..Self::default() });
                }
                (event, Some(open)) if open.closed.is_none() => open.apply(event, time),
                _ => {}
            }
        }
        folded
    }

    fn tags(&self) -> Vec<String> {
        let mut tags = vec![if self.closed.is_none() { OPEN } else { SETTLED }.into()];
        tags.extend(self.claim.as_ref().map(|_| Self::CLAIMS.into()));
        tags.extend(self.origin.as_ref().map(Origin::tag));
        tags
    }
}

impl Told for Loop {
    fn tell(event: LoopEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let Some(it) = telling.project.journal.get::<Self>(telling.subject)? else { return Ok(None) };
        let noun = if it.cycle.is_some() { "cycle" } else { "loop" };
        let said = text::clip(&it.text, 300);
        let text = match event {
            LoopEvent::Opened { packet: None, .. } => format!("Opened a {noun}: {said}"),
            LoopEvent::Assigned { owner } => {
                format!("Waiting on {}: {said}", owner.as_deref().unwrap_or("the person"))
            }
            LoopEvent::Snoozed { due } => format!("Snoozed until {due}: {said}"),
            LoopEvent::Closed { .. } => format!("Closed the {noun}: {said}"),
            LoopEvent::RoundStarted { .. } => format!("Started a round: {said}"),
            LoopEvent::RoundClosed { due, .. } => format!("Closed a round, with the next due {due}: {said}"),
            _ => return Ok(None),
        };
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, text).in_packet(it.packet)))
    }
}

impl Project {
    pub(crate) fn is_loop_open(&self, id: &str) -> Result<bool> {
        Ok(self.journal.get::<Loop>(id)?.is_some_and(|it| it.closed.is_none()))
    }

    /// The open loops and cycles, the earliest date first.
    pub fn loops(&self) -> Result<Vec<Loop>> {
        let mut loops: Vec<Loop> = self.journal.tagged(OPEN, ALL)?;
        loops.sort_by_key(|open| open.due);
        Ok(loops)
    }

    /// The last closed first.
    pub fn closed_loops(&self, limit: u32) -> Result<Vec<Loop>> {
        self.journal.tagged(SETTLED, limit)
    }

    /// The open loops that are past their date, the oldest first.
    pub fn overdue(&self) -> Result<Vec<Loop>> {
        let now = self.host.now();
        Ok(self.loops()?.into_iter().take_while(|open| open.due < now).collect())
    }
}
