//! A track's packets at a glance. It reads no file of the project, so it stays quick with thousands.

use std::collections::HashSet;

use serde::Serialize;
use specta::Type;

use super::{Means, Packet, PacketState, Risk};
use crate::{Project, Result, journal::ALL, text, track::TrackView};

const TITLE_BYTES: usize = 240;

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "PacketBoard")]
pub struct Board {
    pub track: TrackView,
    /// The planned ones in their order, then the others, the latest first.
    pub cards: Vec<Card>,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "PacketCard")]
pub struct Card {
    pub id: String,
    pub title: String,
    pub state: PacketState,
    /// `run` could take it now.
    pub ready: bool,
    pub phase: Option<String>,
    pub risk: Risk,
    /// A person signs it off.
    pub signed: bool,
    /// It is done on another tool's word alone.
    pub imported: bool,
    pub after: Vec<String>,
    /// Why it was blocked, dropped or reopened.
    pub reason: Option<String>,
}

impl Project {
    /// Of the active track, unless another is named.
    pub fn board(&self, track: Option<&str>) -> Result<Board> {
        use PacketState::*;
        let track = self.track(track)?;
        let id = self.find_track(&track.id)?.map(|track| track.id);
        let ready = self.packets_in_turn(&self.standing()?, ALL)?.into_iter().map(|packet| packet.id);
        let ready = HashSet::<_>::from_iter(ready);
        let mut cards = Vec::new();
        for state in [Planned, Open, Blocked, Done, Dropped] {
            let mut packets: Vec<Packet> =
                self.journal.tagged(&Packet::on_track(id.as_deref(), state), ALL)?;
            if state == Planned {
                packets.sort_by(|one, other| one.brief.rank.cmp(&other.brief.rank));
            }
            cards.extend(packets.into_iter().map(|Packet { id, brief, acceptance, reason, .. }| Card {
                ready: ready.contains(&id),
                id,
                title: text::clip(&brief.title, TITLE_BYTES),
                state,
                phase: brief.phase,
                risk: brief.risk,
                signed: brief.criteria.iter().any(|it| matches!(it.means, Means::Person { .. })),
                imported: state == Done && acceptance.is_none(),
                after: brief.after,
                reason: reason.map(|reason| text::clip(&reason, TITLE_BYTES)),
            }));
        }
        Ok(Board { track, cards })
    }
}
