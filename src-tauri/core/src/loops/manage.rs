//! Opening, snoozing and closing loops, and the rounds of a cycle.

use serde::Deserialize;
use specta::Type;

use super::{DEFAULT_WAIT, Loop, LoopEvent};
use crate::{
    Error, ErrorCode, Project, Result, Time,
    journal::Writer,
    packet::{Brief, Criterion, Packet, PacketEvent, PacketState},
    text, when,
};

const MAX_OWNER_BYTES: usize = 200;

#[derive(Clone, Debug, Default, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct NewLoop {
    pub text: String,
    /// As people type it. By default seven days from now, or one round of a cycle.
    pub due: Option<String>,
    /// Whom it waits on; by default the person.
    pub owner: Option<String>,
    /// Makes it a cycle.
    pub every: Option<String>,
    /// The packets that each round of a cycle repeats.
    pub packets: Vec<String>,
}

impl Project {
    pub fn open_loop(&self, new: &NewLoop) -> Result<Loop> {
        let mut writer = self.writer()?;
        let id = self.put_loop(&mut writer, new)?;
        writer.commit()?;
        self.journal.find(&id)
    }

    /// Opens a loop as part of a larger entry, and gives its id.
    pub(crate) fn put_loop(&self, writer: &mut Writer, new: &NewLoop) -> Result<String> {
        let text = text::required("loop", &new.text)?;
        let every = text::optional("cadence", new.every.as_deref())?;
        let first_round = every.as_deref().map(|every| self.one_round_on(every)).transpose()?;
        let due = match text::optional("date", new.due.as_deref())? {
            Some(due) => self.moment(&due)?,
            None => first_round.unwrap_or(Time(self.host.now().0 + DEFAULT_WAIT)),
        };
        let id = writer.start::<Loop>(LoopEvent::Opened { text, due, packet: None })?;
        if let Some(owner) = owner(new.owner.as_deref())? {
            writer.add::<Loop>(&id, LoopEvent::Assigned { owner: Some(owner) })?;
        }
        if let Some(every) = every {
            let packets = new.packets.iter().map(|id| Ok(self.journal.find::<Packet>(id)?.id));
            writer.add::<Loop>(&id, LoopEvent::Recurs { every, packets: packets.collect::<Result<_>>()? })?;
        }
        Ok(id)
    }

    /// Gives the loop a later date.
    pub fn snooze_loop(&self, id: &str, until: &str) -> Result<Loop> {
        let due = self.moment(until)?;
        if due <= self.host.now() {
            let message = format!("{due} has passed.");
            return Err(Error::new(
                ErrorCode::BadInput,
                message,
                "Name a time ahead, such as tomorrow or 3d.",
            ));
        }
        self.change_loop(id, |writer, it| writer.add::<Loop>(&it.id, LoopEvent::Snoozed { due }))
    }

    /// With no owner, it waits on the person.
    pub fn assign_loop(&self, id: &str, to: Option<&str>) -> Result<Loop> {
        self.change_loop(id, |writer, it| {
            writer.add::<Loop>(&it.id, LoopEvent::Assigned { owner: owner(to)? })
        })
    }

    /// Closes a loop for good, or a cycle's present round. A claim must hold.
    pub fn close_loop(&self, id: &str, resolution: Option<&str>, claim: Option<&str>) -> Result<Loop> {
        let resolution = text::optional("resolution", resolution)?;
        let claim = claim.map(|line| self.claim_that_holds(line.parse()?)).transpose()?;
        self.change_loop(id, |writer, it| {
            if let Some(claim) = claim {
                writer.add::<Loop>(&it.id, LoopEvent::Claimed { claim })?;
            }
            let Some(cycle) = &it.cycle else {
                return writer.add::<Loop>(&it.id, LoopEvent::Closed { resolution });
            };
            self.require_finished(&cycle.under_way)?;
            let due = self.one_round_on(&cycle.every)?;
            writer.add::<Loop>(&it.id, LoopEvent::RoundClosed { summary: resolution, due })
        })
    }

    /// Plans a fresh copy of each packet that the cycle repeats.
    pub fn start_round(&self, id: &str) -> Result<Loop> {
        self.change_loop(id, |writer, it| {
            let Some(cycle) = it.cycle.as_ref().filter(|cycle| !cycle.packets.is_empty()) else {
                let message = format!("{} repeats no packets.", it.id);
                return Err(Error::new(ErrorCode::BadInput, message, "Do the work, then close the round."));
            };
            self.require_finished(&cycle.under_way)?;
            let mut packets: Vec<String> = Vec::new();
            for model in &cycle.packets {
                let brief = self.journal.find::<Packet>(model)?.brief;
                let criteria = brief.criteria.iter().map(|it| Criterion::from(it.means.clone())).collect();
                let after = Vec::from_iter(packets.last().cloned());
                let copy = Brief { criteria, after, answers: None, stage: None, ..brief };
                packets.push(writer.start::<Packet>(PacketEvent::Planned(copy))?);
            }
            writer.add::<Loop>(&it.id, LoopEvent::RoundStarted { packets })
        })
    }

    /// No further round falls due.
    pub fn end_cycle(&self, id: &str, reason: Option<&str>) -> Result<Loop> {
        let resolution = text::optional("reason", reason)?;
        self.change_loop(id, |writer, it| writer.add::<Loop>(&it.id, LoopEvent::Closed { resolution }))
    }

    fn change_loop(&self, id: &str, change: impl FnOnce(&mut Writer, &Loop) -> Result<()>) -> Result<Loop> {
        let mut writer = self.writer()?;
        let it: Loop = self.journal.find(id)?;
        if let Some(closed) = it.closed {
            let message = format!("{} was closed on {closed}.", it.id);
            return Err(Error::new(
                ErrorCode::AlreadyDecided,
                message,
                "If it is waiting again, open a new loop.",
            ));
        }
        change(&mut writer, &it)?;
        writer.commit()?;
        self.journal.find(&it.id)
    }

    fn require_finished(&self, packets: &[String]) -> Result<()> {
        for id in packets {
            let packet = self.journal.get::<Packet>(id)?;
            if packet.is_some_and(|it| !matches!(it.state, PacketState::Done | PacketState::Dropped)) {
                let message = format!("This round's packet {id} is not finished.");
                return Err(Error::new(ErrorCode::NotReady, message, "Complete it or drop it first."));
            }
        }
        Ok(())
    }

    fn moment(&self, typed: &str) -> Result<Time> {
        Ok(Time(when::parse(typed, &self.host.local_now())?))
    }

    /// Counted from now, so that a late round does not make the next one late too.
    fn one_round_on(&self, every: &str) -> Result<Time> {
        let next = self.host.local_now().checked_add(when::cadence(every)?);
        Ok(Time(next.map_err(|_| when::WhenError::NoCadence(every.into()))?.timestamp()))
    }
}

fn owner(typed: Option<&str>) -> Result<Option<String>> {
    Ok(text::optional("owner", typed)?.map(|owner| text::clip(&owner, MAX_OWNER_BYTES)))
}
