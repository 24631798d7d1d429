//! Packets that wait their turn.

use super::{Brief, Criterion, Means, Packet, PacketEvent, PacketState, PacketView, Scope};
use crate::{Project, Result, claim::Claim, text};

/// What the caller says about a new packet.
#[derive(Clone, Debug, Default)]
pub struct PacketOptions {
    /// Shell lines that must pass.
    pub checks: Vec<String>,
    /// Claims that must hold.
    pub claims: Vec<Claim>,
    /// What a person must confirm.
    pub confirm: Vec<String>,
    pub scope: Vec<String>,
    /// Ids of packets that must be done first.
    pub after: Vec<String>,
    pub read_only: bool,
}

impl Project {
    pub fn add_packet(&self, title: &str, options: &PacketOptions) -> Result<PacketView> {
        let brief = Brief { title: text::required("title", title)?, ..self.untitled_brief(options)? };
        let mut writer = self.writer()?;
        let id = writer.start::<Packet>(PacketEvent::Planned(brief))?;
        writer.commit()?;
        drop(writer);
        self.packet(&id)
    }

    pub(super) fn untitled_brief(&self, options: &PacketOptions) -> Result<Brief> {
        Scope::new(&options.scope)?;
        let checks = options.checks.iter().map(|line| self.check_criterion(line));
        let claims =
            options.claims.iter().map(|it| Ok(Means::Claim { claim: self.admit_claim(it.clone())? }.into()));
        let words = options
            .confirm
            .iter()
            .map(|text| Ok(Means::Person { text: text::required("criterion", text)? }.into()));
        let after = options.after.iter().map(|id| Ok(self.journal.find::<Packet>(id)?.id));
        Ok(Brief {
            criteria: checks.chain(claims).chain(words).collect::<Result<Vec<Criterion>>>()?,
            scope: options.scope.clone(),
            after: after.collect::<Result<_>>()?,
            read_only: options.read_only,
            ..Brief::default()
        })
    }

    /// The packets that this one still waits for.
    pub(crate) fn unfinished_before(&self, packet: &Packet) -> Result<Vec<String>> {
        let mut unfinished = Vec::new();
        for id in &packet.brief.after {
            if self.journal.get::<Packet>(id)?.is_none_or(|before| before.state != PacketState::Done) {
                unfinished.push(id.clone());
            }
        }
        Ok(unfinished)
    }

    /// The oldest planned packet that waits for no other.
    pub(crate) fn first_ready_packet(&self) -> Result<Option<Packet>> {
        self.journal
            .oldest(PacketState::Planned.name(), |packet| Ok(self.unfinished_before(packet)?.is_empty()))
    }
}
