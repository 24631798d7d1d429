//! The honest ways out of a packet that cannot be finished.

use serde::Serialize;
use specta::Type;

use super::{Packet, PacketEvent, PacketState, PacketView};
use crate::{
    Error, ErrorCode, Next, Project, Result, Time,
    journal::Writer,
    loops::{DEFAULT_WAIT, Loop, LoopEvent},
    request::Action,
    text,
};

#[derive(Clone, Debug, Serialize, Type)]
pub struct Left {
    pub packet: PacketView,
    /// What a blocked packet waits on.
    #[serde(rename = "loop")]
    pub waits_on: Option<Loop>,
    pub next: Next,
}

impl Project {
    /// Sets the open packet aside, and opens a loop so that it is not forgotten.
    pub fn block(&self, reason: &str) -> Result<Left> {
        let reason = text::required("reason", reason)?;
        let mut writer = self.writer()?;
        let id = self.require_packet()?.id;
        let due = Time(self.host.now().0 + DEFAULT_WAIT);
        let waits_on = writer.start::<Loop>(LoopEvent::Opened {
            text: reason.clone(),
            due,
            packet: Some(id.clone()),
        })?;
        writer.add::<Packet>(&id, PacketEvent::Blocked { reason, waits_on: waits_on.clone() })?;
        self.leave(writer, &id, Some(&waits_on))
    }

    /// Gives a packet up: the open one, unless another is named.
    pub fn drop_packet(&self, id: Option<&str>, reason: &str) -> Result<Left> {
        let reason = text::required("reason", reason)?;
        let mut writer = self.writer()?;
        let packet = id.map_or_else(|| self.require_packet(), |id| self.journal.find(id))?;
        if matches!(packet.state, PacketState::Done | PacketState::Dropped) {
            let message = format!("{} is {} already.", packet.id, packet.state.name());
            return Err(Error::new(ErrorCode::NoPacket, message, "`sprag packet list` shows the others."));
        }
        if let Some(waits_on) = &packet.waits_on
            && self.is_loop_open(waits_on)?
        {
            writer.add::<Loop>(
                waits_on,
                LoopEvent::Closed { resolution: Some(format!("{} was dropped.", packet.id)) },
            )?;
        }
        writer.add::<Packet>(&packet.id, PacketEvent::Dropped { reason })?;
        self.leave(writer, &packet.id, None)
    }

    fn leave(&self, mut writer: Writer, id: &str, waits_on: Option<&str>) -> Result<Left> {
        self.withdraw_request(&mut writer, &Action::waiver_question(Some(id)))?;
        self.withdraw_request(&mut writer, &Action::sign_off_question(id))?;
        writer.commit()?;
        drop(writer);
        let situation = self.situation(None)?;
        situation.write_packet_view()?;
        Ok(Left {
            packet: self.packet(id)?,
            waits_on: waits_on.map(|id| self.journal.find(id)).transpose()?,
            next: situation.next()?,
        })
    }
}
