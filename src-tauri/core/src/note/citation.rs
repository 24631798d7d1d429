//! Citations: what a packet or a note rests on, and whether that still stands.

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Note, tag};
use crate::{
    Error, ErrorCode, Finding, FindingCode, Project, Result,
    evidence::Evidence,
    journal::{ALL, Writer},
    loops::NewLoop,
    packet::{Packet, PacketEvent, PacketState, PacketView},
    text,
};

/// Ends the walk along successors in a log that was made to go round.
const MAX_SUCCESSORS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Citation {
    pub id: String,
    /// Of the note's kind and text.
    pub hash: String,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct CitationView {
    pub id: String,
    /// None when this branch's log lacks the note.
    pub text: Option<String>,
    pub stale: bool,
    /// The current note that stands in its place.
    pub successor: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct NoteDetail {
    pub note: Note,
    pub hash: String,
    /// Its claim, as a statement.
    pub claim: Option<String>,
    pub cites: Vec<CitationView>,
    pub cited_by: Vec<Note>,
    /// Those that cite it.
    pub packets: Vec<PacketView>,
    pub evidence: Option<Evidence>,
}

impl Citation {
    /// The tag of the packets and notes that have it.
    pub(crate) fn tag(&self) -> String {
        tag::citing(&self.id)
    }
}

impl Note {
    fn hash(&self) -> String {
        Self::hash_of(self.body.kind, &self.body.text)
    }

    pub(crate) fn hash_of(kind: super::NoteKind, text: &str) -> String {
        sprag_log::hash(format!("{}\n{text}", kind.name()))
    }
}

impl CitationView {
    fn what_happened(&self) -> String {
        match (&self.successor, &self.text) {
            (Some(successor), _) if *successor == self.id => format!("{}, which has changed", self.id),
            (Some(successor), _) => format!("{}, which {successor} has superseded", self.id),
            (None, Some(_)) => format!("{}, which was withdrawn", self.id),
            (None, None) => format!("{}, which is not in this log", self.id),
        }
    }

    fn way_out(&self) -> String {
        match &self.successor {
            Some(id) => {
                format!("Read `sprag note show {id}`, bring the work in line, then run `sprag cite {id}`.")
            }
            None => format!("See that the work stands without it, then run `sprag cite --drop {}`.", self.id),
        }
    }

    pub(super) fn warning(&self) -> String {
        format!("This packet cites {}. {}", self.what_happened(), self.way_out())
    }
}

impl Project {
    pub fn note_detail(&self, id: &str) -> Result<NoteDetail> {
        let note: Note = self.journal.find(id)?;
        let packets = self.journal.tagged::<Packet>(&tag::citing(&note.id), 50)?;
        Ok(NoteDetail {
            hash: note.hash(),
            claim: note.body.claim.as_ref().map(|claim| claim.describe()),
            cites: self.citation_views(&note.body.cites)?,
            cited_by: self.journal.tagged(&tag::citing(&note.id), 50)?,
            packets: packets.iter().map(|packet| self.packet(&packet.id)).collect::<Result<_>>()?,
            evidence: note.evidence.as_deref().map(|id| self.journal.get(id)).transpose()?.flatten(),
            note,
        })
    }

    /// The note, unless it was superseded or withdrawn.
    pub(crate) fn current_note(&self, id: &str) -> Result<Note> {
        let note: Note = self.journal.find(id)?;
        if note.current {
            return Ok(note);
        }
        let id = note.id.clone();
        Err(match self.latest_version(note)? {
            Some(new) => Error::new(
                ErrorCode::Superseded,
                format!("{id} was superseded by {}: {}", new.id, text::clip(&new.body.text, 200)),
                format!("Use {} in its place.", new.id),
            ),
            None => Error::new(
                ErrorCode::Superseded,
                format!("{id} was withdrawn."),
                "`sprag ledger` lists the notes in force.",
            ),
        })
    }

    pub(super) fn latest_version(&self, mut note: Note) -> Result<Option<Note>> {
        for _ in 0..MAX_SUCCESSORS {
            let Some(id) = &note.superseded_by else { break };
            let Some(successor) = self.journal.get(id)? else { break };
            note = successor;
        }
        Ok(note.current.then_some(note))
    }

    pub(crate) fn citations(&self, ids: &[String]) -> Result<Vec<Citation>> {
        let mut citations = Vec::new();
        for id in ids {
            let note = self.current_note(id)?;
            let citation = Citation { hash: note.hash(), id: note.id };
            if !citations.contains(&citation) {
                citations.push(citation);
            }
        }
        Ok(citations)
    }

    pub(crate) fn citation_views(&self, citations: &[Citation]) -> Result<Vec<CitationView>> {
        citations.iter().map(|cited| self.citation_view(cited, self.journal.get(&cited.id)?)).collect()
    }

    fn citation_view(&self, cited: &Citation, note: Option<Note>) -> Result<CitationView> {
        let stale = note.as_ref().is_none_or(|note| !note.current || note.hash() != cited.hash);
        let text = note.as_ref().map(|note| note.body.text.clone());
        let successor = note.filter(|_| stale).map(|note| self.latest_version(note)).transpose()?.flatten();
        Ok(CitationView { id: cited.id.clone(), text, stale, successor: successor.map(|note| note.id) })
    }

    /// Lets a packet rest on these notes, in place of those that they superseded. Without an id, the open packet.
    pub fn cite(&self, packet: Option<&str>, ids: &[String]) -> Result<PacketView> {
        self.change_citations(packet, |old, views| {
            let new = self.citations(ids)?;
            let is_replaced = |view: &CitationView| {
                new.iter().any(|it| it.id == view.id || Some(&it.id) == view.successor.as_ref())
            };
            let kept = old.iter().zip(views).filter(|(_, view)| !is_replaced(view)).map(|(it, _)| it.clone());
            Ok(kept.chain(new.iter().cloned()).collect())
        })
    }

    /// Only a citation that has nothing to stand in its place can be dropped.
    pub fn drop_citations(&self, packet: Option<&str>, ids: &[String]) -> Result<PacketView> {
        self.change_citations(packet, |old, views| {
            let mut kept = old.to_vec();
            for typed in ids {
                let is_void = |view: &&CitationView| view.stale && view.successor.is_none();
                let Some(void) = views.iter().filter(is_void).find(|view| view.id.starts_with(typed)) else {
                    let message = format!("The packet cites no withdrawn note {typed}.");
                    let hint = "If the note was superseded, cite its successor.";
                    return Err(Error::new(ErrorCode::NotReady, message, hint));
                };
                kept.retain(|cited| cited.id != void.id);
            }
            Ok(kept)
        })
    }

    fn change_citations(
        &self,
        packet: Option<&str>,
        change: impl FnOnce(&[Citation], &[CitationView]) -> Result<Vec<Citation>>,
    ) -> Result<PacketView> {
        let mut writer = self.writer()?;
        let Packet { id, brief, .. } =
            packet.map_or_else(|| self.require_packet(), |id| self.journal.find(id))?;
        let cites = change(&brief.cites, &self.citation_views(&brief.cites)?)?;
        if cites != brief.cites {
            writer.add::<Packet>(&id, PacketEvent::Cited { cites })?;
        }
        writer.commit()?;
        drop(writer);
        self.situation(None)?.write_packet_view()?;
        self.packet(&id)
    }

    /// Why the packet cannot complete, by the entries' own bytes.
    pub(crate) fn stale_citations(&self, packet: &Packet) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for cited in &packet.brief.cites {
            let known = self.journal.get::<Note>(&cited.id)?;
            let view =
                self.citation_view(cited, known.map(|_| self.journal.reread(&cited.id)).transpose()?)?;
            if view.stale {
                let message = format!("The packet cites {}.", view.what_happened());
                findings.push(
                    Finding::new(FindingCode::StaleCitation, &cited.id, message).with_hint(view.way_out()),
                );
            }
        }
        Ok(findings)
    }

    /// Finished work that rested on the note gets a loop, so that the second look is not forgotten.
    pub(super) fn flag_finished_packets(
        &self,
        writer: &mut Writer,
        note: &str,
        by: Option<&str>,
    ) -> Result<()> {
        let mut packets = self.journal.tagged::<Packet>(&tag::citing(note), ALL)?;
        packets.retain(|packet| packet.state == PacketState::Done);
        if packets.is_empty() {
            return Ok(());
        }
        let names = Vec::from_iter(
            packets.iter().map(|it| format!("{} ({})", it.id, text::clip(&it.brief.title, 60))),
        );
        let fate = by.map_or("was withdrawn".into(), |by| format!("{by} has superseded"));
        let text = format!("Look again at {}: it rested on {note}, which {fate}.", text::some_of(&names));
        self.put_loop(writer, &NewLoop { text, due: Some("now".into()), ..NewLoop::default() }).map(drop)
    }
}
