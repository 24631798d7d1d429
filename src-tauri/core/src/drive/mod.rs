//! What the log keeps of a drive: each agent's sitting, what it used, and why the drive stopped.

mod checkout;
mod prove;
mod stop;

use std::{iter::Sum, ops::Add};

use serde::{Deserialize, Serialize};
use specta::Type;

pub use stop::{Stop, StopReason};

use crate::{
    Ending, Error, ErrorCode, Project, Result, Time,
    journal::{ALL, ANY, Recorded, Subject},
    packet::Packet,
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

/// Names the one packet that `drive` started an agent for.
pub const PACKET_VARIABLE: &str = "SPRAG_PACKET";

/// As the agent reported it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "AgentUsage")]
pub struct Usage {
    /// Tokens that were not read from a cache.
    #[specta(type = u32)]
    pub input: u64,
    #[specta(type = u32)]
    pub cached: u64,
    #[specta(type = u32)]
    pub output: u64,
    /// In US dollars, where it is known.
    pub cost: Option<f64>,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.input.saturating_add(self.cached).saturating_add(self.output)
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            cached: self.cached.saturating_add(other.cached),
            output: self.output.saturating_add(other.output),
            cost: self.cost.into_iter().chain(other.cost).reduce(f64::add),
        }
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::add)
    }
}

/// How the agent's process ended. It says nothing about the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SittingEnd {
    Finished,
    Failed,
    NotStarted,
    TimedOut,
    UsageLimit,
    ContextFull,
    Interrupted,
}

/// One run of one agent on one packet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sitting {
    pub packet: String,
    pub agent: String,
    pub end: SittingEnd,
    pub duration_ms: u32,
    pub usage: Usage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum DriveEvent {
    #[serde(rename = "drive.sat")]
    Sat(Sitting),
    #[serde(rename = "drive.stopped")]
    Stopped(Stop),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drive {
    pub id: String,
    pub sittings: Vec<Sitting>,
    pub stop: Option<Stop>,
    pub changed: Time,
}

/// All that driven agents have used on one packet.
#[derive(Clone, Debug, Serialize, Type)]
pub struct PacketUsage {
    pub packet: String,
    pub title: String,
    pub state: crate::packet::PacketState,
    pub sittings: u32,
    pub usage: Usage,
}

impl Drive {
    pub fn fresh_id() -> String {
        Self::new_id()
    }

    /// In the order in which they were first worked on.
    pub fn packets(&self) -> impl Iterator<Item = &str> {
        indexmap::IndexSet::<&str>::from_iter(self.sittings.iter().map(|it| it.packet.as_str())).into_iter()
    }
}

impl Subject for Drive {
    const PREFIX: &'static str = "d";
    const NOUN: &'static str = "drive";
    type Event = DriveEvent;

    fn fold(id: &str, history: Vec<Recorded<DriveEvent>>) -> Option<Self> {
        let mut drive =
            Self { id: id.into(), sittings: Vec::new(), stop: None, changed: history.last()?.time };
        for recorded in history {
            match recorded.event {
                DriveEvent::Sat(sitting) => drive.sittings.push(sitting),
                DriveEvent::Stopped(stop) => drive.stop = Some(stop),
            }
        }
        Some(drive)
    }

    /// The ids of its packets.
    fn tags(&self) -> Vec<String> {
        self.packets().map(Into::into).collect()
    }
}

impl Told for Drive {
    fn tell(event: DriveEvent, _: &Telling) -> Result<Option<Sentence>> {
        Ok(Some(match event {
            DriveEvent::Sat(Sitting { packet, agent, end, duration_ms, usage }) => {
                let (tone, how) = match end {
                    SittingEnd::Finished => (Tone::Plain, "finished"),
                    SittingEnd::Failed => (Tone::Bad, "failed"),
                    SittingEnd::NotStarted => (Tone::Bad, "could not start"),
                    SittingEnd::TimedOut => (Tone::Bad, "ran out of time"),
                    SittingEnd::UsageLimit => (Tone::Plain, "reached its usage limit"),
                    SittingEnd::ContextFull => (Tone::Plain, "handed over with a nearly full context"),
                    SittingEnd::Interrupted => (Tone::Plain, "was stopped"),
                };
                let time = jiff::SignedDuration::from_secs(duration_ms.div_ceil(1000).into());
                let cost = usage.cost.map(|cost| format!(", for ${cost:.2}")).unwrap_or_default();
                Sentence::new(Voice::Machine, tone, format!("The agent ({agent}) {how} after {time:#}{cost}"))
                    .in_packet(Some(packet))
            }
            DriveEvent::Stopped(stop) => {
                let failed = stop.reason.ending() > Ending::Waiting;
                let text = format!("The drive stopped. {}", stop.message);
                Sentence::new(Voice::Machine, if failed { Tone::Bad } else { Tone::Plain }, text)
                    .in_packet(stop.packet)
            }
        }))
    }
}

impl Project {
    pub fn record_sitting(&self, drive: &str, sitting: Sitting) -> Result<()> {
        let agent = self.privacy.clean(&sitting.agent);
        let mut writer = self.writer()?;
        writer.add::<Drive>(drive, DriveEvent::Sat(Sitting { agent, ..sitting }))?;
        writer.commit()
    }

    /// A drive that did nothing, and stopped as the last one did, leaves no trace.
    pub fn record_stop(&self, drive: &str, stop: &Stop) -> Result<()> {
        let message = text::clip(&self.privacy.clean(&stop.message), 1000);
        let stop = Stop { message, hint: self.privacy.clean(&stop.hint), ..stop.clone() };
        let mut writer = self.writer()?;
        let is_idle = self.journal.get::<Drive>(drive)?.is_none();
        if !is_idle || self.last_drive()?.and_then(|last| last.stop).as_ref() != Some(&stop) {
            writer.add::<Drive>(drive, DriveEvent::Stopped(stop))?;
        }
        writer.commit()
    }

    pub fn last_drive(&self) -> Result<Option<Drive>> {
        self.journal.latest(ANY)
    }

    /// For each packet of that drive, summed over every drive that worked on it.
    pub fn usage_by_packet(&self, drive: &str) -> Result<Vec<PacketUsage>> {
        let drive: Option<Drive> = self.journal.get(drive)?;
        let mut rows = Vec::new();
        for id in drive.iter().flat_map(Drive::packets) {
            let Some(Packet { brief, state, .. }) = self.journal.get(id)? else { continue };
            let sittings = self.journal.tagged::<Drive>(id, ALL)?.into_iter().flat_map(|it| it.sittings);
            let used = Vec::from_iter(sittings.filter(|it| it.packet == id).map(|it| it.usage));
            let (sittings, usage) = (used.len() as u32, used.into_iter().sum());
            rows.push(PacketUsage { packet: id.into(), title: brief.title, state, sittings, usage });
        }
        Ok(rows)
    }

    /// Whether the caller is an agent that `drive` started for one of this project's packets.
    /// The variable also reaches the projects that such an agent's tests make.
    pub(crate) fn is_driven(&self) -> Result<bool> {
        let id = self.host.environment.get(PACKET_VARIABLE).and_then(|id| id.to_str());
        let id = id.filter(|id| id.starts_with(Packet::PREFIX));
        id.map_or(Ok(false), |id| Ok(self.journal.get::<Packet>(id)?.is_some()))
    }

    pub(crate) fn refuse_while_driven(&self) -> Result<()> {
        if !self.is_driven()? {
            return Ok(());
        }
        let hint = "Stop here. To leave work for a later agent: `sprag packet add TITLE`.";
        Err(Error::new(ErrorCode::NotReady, "You were started for one packet, so no other was opened.", hint))
    }
}
