//! What an approval changes outside the project's own chain. It goes into the same entry as the signature.

use sprag_log::Signer;

use super::Action;
use crate::{Project, Result, journal::Writer};

impl Project {
    pub(crate) fn enact(&self, writer: &mut Writer, action: &Action, signer: &Signer) -> Result<()> {
        match action {
            Action::EditPacket { packet, brief } => self.put_edit(writer, packet, (**brief).clone()),
            Action::DropPacket { packet, reason } => {
                self.put_drop(writer, &self.journal.find(packet)?, reason)
            }
            Action::Answer { track, answers } => self.put_answers(writer, track, answers),
            Action::Spawn { workstream } => self.put_member(writer, workstream, signer),
            Action::Retire { member, reason } => self.put_retirement(writer, member, reason),
            _ => Ok(()),
        }
    }
}
