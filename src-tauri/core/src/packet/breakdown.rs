//! Planning many packets at once: all of them are checked before any is written.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Brief, Packet, PacketEvent, PacketOptions, PacketState, order};
use crate::{
    Error, ErrorCode, Origin, Project, Result, document,
    journal::{Subject, Writer},
    text,
};

pub const MAX_PACKETS: usize = 200_000;

/// One packet of a breakdown. Its `after` may name another's key, or a packet that exists.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Type)]
#[serde(deny_unknown_fields)]
pub struct PacketDraft {
    #[serde(default, alias = "id")]
    pub key: Option<String>,
    pub title: String,
    #[serde(flatten)]
    pub options: PacketOptions,
    /// No file or call can set this: only an importer may say that work was done elsewhere.
    #[serde(skip)]
    pub imported: Option<Imported>,
}

#[derive(Clone, Debug)]
pub struct Imported {
    pub origin: Origin,
    /// An open one arrives as planned, since it has no baseline. A blocked one waits for `resume`.
    pub state: PacketState,
    /// Why it was blocked or dropped.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Planned {
    /// One for each draft, in the drafts' order.
    pub ids: Vec<String>,
    /// Fewer than the drafts where an earlier import had brought some.
    pub added: u32,
}

impl PacketDraft {
    /// Reads a breakdown: JSON or TOML with a list named `packets`, or a JSON list alone.
    pub fn parse_all(name: &str, bytes: &[u8]) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Breakdown {
            #[serde(alias = "packet")]
            packets: Vec<PacketDraft>,
        }
        let text = document::text(name, bytes)?;
        if document::is_json_list(&text) {
            return document::parse(name, &text);
        }
        document::parse(name, &text).map(|breakdown: Breakdown| breakdown.packets)
    }

    fn name(&self) -> String {
        self.key.clone().unwrap_or_else(|| format!("“{}”", text::clip(&self.title, 60)))
    }
}

/// A checked packet that is still to be written.
pub(crate) struct Prepared {
    pub id: String,
    pub brief: Brief,
    imported: Option<Imported>,
    /// Its place among the drafts.
    pub position: usize,
}

impl Project {
    /// Plans the drafts at the end of a track: the active one, unless another is named.
    /// A draft whose origin is known already adds nothing, and others may still come after it.
    pub fn add_packets(&self, track: Option<&str>, drafts: Vec<PacketDraft>) -> Result<Planned> {
        let mut writer = self.writer()?;
        let track = match track {
            Some(typed) => self.find_track(typed)?.map(|track| track.id),
            None => self.active_track_id(&self.standing()?)?,
        };
        let (ids, prepared) = self.prepare_packets(track.as_deref(), drafts)?;
        let added = prepared.len() as u32;
        self.write_packets(&mut writer, prepared)?;
        Ok(Planned { ids, added })
    }

    /// Gives every draft's id, and the new packets with each after those that it waits for. So a write that
    /// is cut short leaves none waiting for one that is absent.
    pub(crate) fn prepare_packets(
        &self,
        track: Option<&str>,
        drafts: Vec<PacketDraft>,
    ) -> Result<(Vec<String>, Vec<Prepared>)> {
        if drafts.len() > MAX_PACKETS {
            let message = format!("That is {} packets; the limit at once is {MAX_PACKETS}.", drafts.len());
            return Err(Error::new(ErrorCode::TooLarge, message, "Plan them in parts."));
        }
        let standing = self.standing()?;
        let mut keys = HashMap::new();
        let mut known = Vec::new();
        for (position, draft) in drafts.iter().enumerate() {
            if let Some(key) = &draft.key
                && keys.insert(key.trim(), position).is_some()
            {
                let message = format!("Two packets have the key {key}.");
                return Err(Error::new(ErrorCode::BadInput, message, "Give each its own."));
            }
            let origin = draft.imported.as_ref().map(|imported| &imported.origin);
            known.push(self.with_origin::<Packet>(origin)?.map(|packet| packet.id));
        }
        let ids = Vec::from_iter(known.iter().map(|id| id.clone().unwrap_or_else(Packet::new_id)));

        let mut edges = vec![Vec::new(); drafts.len()];
        let mut prepare = |position: usize, draft: &PacketDraft| {
            let mut after = Vec::new();
            for name in &draft.options.after {
                after.push(match keys.get(name.trim()) {
                    Some(&other) => {
                        edges[position].push(other);
                        ids[other].clone()
                    }
                    None => self.journal.find::<Packet>(name)?.id,
                });
            }
            after.sort();
            after.dedup();
            let brief = Brief {
                title: text::required("title", &draft.title)?,
                track: track.map(Into::into),
                after,
                ..self.unlinked_brief(&standing, &draft.options, self.cwd.as_deref())?
            };
            // The writer would refuse a secret too, but only once the entries before it are written.
            self.privacy.admit(&mut serde_json::to_value(&brief).expect("a brief is plain data"))?;
            Ok(Prepared { id: ids[position].clone(), brief, imported: draft.imported.clone(), position })
        };
        let mut prepared = Vec::new();
        for (position, draft) in drafts.iter().enumerate() {
            let placed = |error: Error| match drafts.len() {
                1 => error,
                _ => Error { message: format!("Packet {}: {}", position + 1, error.message), ..error },
            };
            let is_new = known[position].is_none();
            prepared.push(is_new.then(|| prepare(position, draft)).transpose().map_err(placed)?);
        }
        let sorted = order::dependencies_first(&edges).map_err(|circle| {
            order::cycle(circle.iter().map(|&at| self.privacy.clean(&drafts[at].name())).collect())
        })?;
        Ok((ids, sorted.into_iter().filter_map(|at| prepared[at].take()).collect()))
    }

    /// Commits the packets with whatever else the writer holds, in as many entries as they need.
    pub(crate) fn write_packets(&self, writer: &mut Writer, packets: Vec<Prepared>) -> Result<()> {
        let height = writer.height()?;
        for Prepared { id, brief, imported, position } in packets {
            let brief = Brief { rank: order::rank(height, position), ..brief };
            let event = match imported {
                None => PacketEvent::Planned(brief),
                Some(Imported { origin, state, reason }) => {
                    PacketEvent::Imported { brief, origin, state, reason }
                }
            };
            writer.add::<Packet>(&id, event)?;
            writer.commit_if_large()?;
        }
        writer.commit()
    }
}
