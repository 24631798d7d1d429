//! The honest ways out of a packet that cannot be finished.

use serde::Serialize;
use specta::Type;
use sprag_log::Signer;

use super::{Packet, PacketEvent, PacketView};
use crate::{
    Error, ErrorCode, Next, Project, Result, Time,
    journal::Writer,
    loops::{DEFAULT_WAIT, Loop, LoopEvent},
    request::{Action, RequestView},
    text,
};

#[derive(Clone, Debug, Serialize, Type)]
pub struct Left {
    pub packet: PacketView,
    /// What a blocked packet waits on.
    #[serde(rename = "loop")]
    pub waits_on: Option<Loop>,
    /// Filed, and nothing dropped, when only a person may give the packet up.
    pub request: Option<RequestView>,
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
        self.withdraw_requests(&mut writer, &id)?;
        writer.commit()?;
        drop(writer);
        self.left(&id, Some(&waits_on), None)
    }

    /// Gives a packet up: the open one, unless another is named.
    /// A template's packet or a critical one takes a signature.
    pub fn drop_packet(&self, id: Option<&str>, reason: &str, signer: Option<&Signer>) -> Result<Left> {
        let reason = text::required("reason", reason)?;
        let mut writer = self.writer()?;
        let packet = id.map_or_else(|| self.require_packet(), |id| self.journal.find(id))?;
        if packet.is_firm() && !packet.is_settled() {
            drop(writer);
            let request =
                self.sign_or_ask(Action::DropPacket { packet: packet.id.clone(), reason }, signer)?;
            return self.left(&packet.id, None, request);
        }
        self.put_drop(&mut writer, &packet, &reason)?;
        writer.commit()?;
        drop(writer);
        self.left(&packet.id, None, None)
    }

    pub(crate) fn put_drop(&self, writer: &mut Writer, packet: &Packet, reason: &str) -> Result<()> {
        if packet.is_settled() {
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
        writer.add::<Packet>(&packet.id, PacketEvent::Dropped { reason: reason.into() })?;
        self.withdraw_requests(writer, &packet.id)
    }

    fn withdraw_requests(&self, writer: &mut Writer, id: &str) -> Result<()> {
        self.withdraw_request(writer, &Action::waiver_question(Some(id)))?;
        self.withdraw_request(writer, &Action::sign_off_question(id))
    }

    fn left(&self, id: &str, waits_on: Option<&str>, request: Option<RequestView>) -> Result<Left> {
        let situation = self.situation(None)?;
        situation.write_packet_view()?;
        Ok(Left {
            packet: self.packet(id)?,
            waits_on: waits_on.map(|id| self.journal.find(id)).transpose()?,
            request,
            next: situation.next()?,
        })
    }
}
