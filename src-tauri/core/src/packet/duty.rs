//! What a packet owes beside its criteria: things on the record, answers, and files that others have sealed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::Packet;
use crate::{
    Finding, FindingCode, Project, Result,
    claim::Claim,
    evidence::Run,
    journal::ALL,
    note::{Note, NoteKind, tag},
    program::{Member, RollUp, shared_topics},
    text,
};

/// Something that must be in the log by the time that the packet is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "PacketRecord", rename_all = "kebab-case")]
pub enum Record {
    Decision,
    AntiPattern,
    /// A note that is tagged for sharing.
    Lesson,
    /// The packet changes an outside system, and a command has to find the change there.
    ReadBack,
    /// A workstream that the person has approved.
    Member,
    RollUp,
}

impl std::str::FromStr for Record {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        serde_json::from_value(typed.trim().to_lowercase().into())
            .map_err(|_| "choose decision, anti-pattern, lesson, read-back, member or roll-up".into())
    }
}

impl Record {
    pub fn demand(self) -> &'static str {
        match self {
            Self::Decision => "Record the decision and its reason: `sprag note decision TEXT`.",
            Self::AntiPattern => "Record what to avoid: `sprag note anti-pattern TEXT`.",
            Self::Lesson => {
                "Record a lesson for other projects: `sprag note pattern TEXT --tag share:TOPIC`."
            }
            Self::ReadBack => {
                "Last of all, read the change back from the outside system: `sprag claim exits 0 COMMAND TEXT`. \
                 If no command can reach it, ask the person to look: `sprag complete --sign-off`."
            }
            Self::Member => "Have the workstream approved and registered: `sprag program spawn NAME`.",
            Self::RollUp => "Take a roll-up of the workstreams: `sprag program roll-up`.",
        }
    }
}

impl Packet {
    pub(super) fn sealing(track: Option<&str>) -> String {
        format!("seals:{}", track.unwrap_or_default())
    }

    /// Whether no claim that held on these files has found a text in what a command printed.
    pub(super) fn lacks_read_back<'a>(&self, runs: impl IntoIterator<Item = &'a Run>, digest: &str) -> bool {
        // Any passing command would not do: the project's own tests are one.
        let looks_outside = |run: &Run| {
            matches!(Claim::in_command(&run.runnable.command), Some(Claim::Exits { prints: Some(_), .. }))
        };
        self.brief.records.contains(&Record::ReadBack)
            && !runs.into_iter().any(|run| run.passed() && run.digest == digest && looks_outside(run))
    }
}

impl Project {
    /// `read_back` says whether a command or a person has looked at the outside system, or a person is to.
    pub(super) fn unmet_duties(&self, packet: &Packet, read_back: bool) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        if let Some(first) = packet.brief.asks.first() {
            let message = format!("These questions are not answered yet: {}.", packet.brief.asks.join(", "));
            let hint = format!(
                "Ask the person, then: `sprag template answer {first}=TEXT`. `sprag template answer` lists them."
            );
            findings.push(Finding::new(FindingCode::QuestionOpen, "questions", message).with_hint(hint));
        }
        for record in &packet.brief.records {
            let notes = || self.journal.tagged::<Note>(&tag::in_packet(&packet.id), ALL);
            let noted = |kind| Ok::<_, crate::Error>(notes()?.iter().any(|note| note.body.kind == kind));
            let since = packet.opening.as_ref().map(|opening| opening.time);
            let is_there = match record {
                Record::Decision => noted(NoteKind::Decision)?,
                Record::AntiPattern => noted(NoteKind::AntiPattern)?,
                Record::Lesson => notes()?.iter().any(|note| shared_topics(&note.body.tags).next().is_some()),
                Record::ReadBack => read_back,
                Record::Member => self.journal.latest::<Member>(&tag::in_packet(&packet.id))?.is_some(),
                Record::RollUp => self.journal.latest::<RollUp>("")?.is_some_and(|it| Some(it.time) >= since),
            };
            if !is_there {
                let name = text::name_of(record);
                let message = format!("The packet has no {name} on record.");
                findings
                    .push(Finding::new(FindingCode::NotRecorded, name, message).with_hint(record.demand()));
            }
        }
        for sealer in self.journal.tagged::<Packet>(&Packet::sealing(packet.brief.track.as_deref()), ALL)? {
            let sealed = sealer.acceptance.iter().flat_map(|(_, accepted)| &accepted.sealed);
            for (path, _) in sealed.filter(|(path, hash)| self.seal_of(path) != **hash) {
                let title = text::clip(&sealer.brief.title, 80);
                let message = format!("{path} was settled by “{title}”, and has changed since.");
                let hint = format!(
                    "Undo that, or take the change through that packet: `sprag packet reopen {} REASON`.",
                    sealer.id
                );
                let finding = Finding::new(FindingCode::SealBroken, path, message).with_hint(hint);
                findings.push(Finding { file: Some(path.clone()), ..finding });
            }
        }
        findings.extend(self.changed_tools()?);
        Ok(findings)
    }

    pub(super) fn seals_of(&self, packet: &Packet) -> BTreeMap<String, String> {
        packet.brief.seals.iter().map(|path| (path.clone(), self.seal_of(path))).collect()
    }

    /// Line endings are left out of it, since a checkout may change them. A file that is absent has none.
    fn seal_of(&self, path: &str) -> String {
        let binary = || crate::claim::sha256_of(&self.locate_file(path).ok()?).ok();
        self.text_of(path).ok().map(sprag_log::hash).or_else(binary).unwrap_or_default()
    }
}
