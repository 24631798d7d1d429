//! Changing a packet before work on it begins.

use std::collections::{HashMap, VecDeque};

use serde::Serialize;
use specta::Type;
use sprag_log::Signer;

use super::{
    Brief, Criterion, Means, Packet, PacketDraft, PacketEvent, PacketOptions, PacketState, PacketView, order,
};
use crate::{
    Ending, Error, ErrorCode, Project, Result,
    journal::{ALL, Writer},
    request::{Action, RequestView},
    stage::Ladder,
    text,
};

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "PacketEdit")]
pub struct Edit {
    pub packet: PacketView,
    /// Filed, and nothing changed, when the edit asks less of the packet than before.
    pub request: Option<RequestView>,
}

impl Edit {
    pub fn ending(&self) -> Ending {
        if self.request.is_some() { Ending::Waiting } else { Ending::Fine }
    }
}

impl Packet {
    /// The packet as a form shows it.
    pub(crate) fn draft(&self) -> PacketDraft {
        let brief = self.brief.clone();
        let mut options = PacketOptions {
            detail: brief.detail,
            scope: brief.scope,
            after: brief.after,
            read_only: brief.read_only,
            phase: brief.phase,
            stage: brief.stage,
            risk: brief.risk,
            tools: brief.tools,
            records: brief.records,
            seals: brief.seals,
            once: brief.once,
            ..PacketOptions::default()
        };
        for criterion in brief.criteria {
            match criterion.means {
                Means::Command { run } => options.checks.push(run.shell_line()),
                Means::Person { text } => options.confirm.push(text),
                Means::Claim { claim } => options.claims.push(claim),
                Means::Axis { .. } => {}
            }
        }
        PacketDraft { title: brief.title, options, ..PacketDraft::default() }
    }

    /// What it is held to now, and would not be under the new terms.
    pub(crate) fn losses(&self, new: &Brief, ladder: &Ladder) -> Vec<String> {
        fn shrinks<T: PartialEq>(old: &[T], new: &[T]) -> bool {
            old.iter().any(|item| !new.contains(item))
        }
        let old = &self.brief;
        let wider = !old.scope.is_empty() && (new.scope.is_empty() || shrinks(&new.scope, &old.scope));
        let others = [
            (new.risk < old.risk, format!("its {} risk", text::name_of(&old.risk))),
            (old.read_only && !new.read_only, "being read-only".into()),
            (wider && !new.read_only, format!("its scope ({})", old.scope.join(", "))),
            (shrinks(&old.records, &new.records), "what it must put on record".into()),
            (shrinks(&old.seals, &new.seals), format!("sealing {}", old.seals.join(", "))),
            (new.once && !old.once, "being tried again at later stages".into()),
            (old.stage.is_some() && new.stage != old.stage, "its stage".into()),
            (self.is_firm() && shrinks(&old.after, &new.after), "what it comes after".into()),
        ];
        let gone = old.criteria.iter().filter(|it| new.criteria.iter().all(|kept| kept.means != it.means));
        let gone = gone.map(|criterion| format!("“{}”", criterion.describe(ladder)));
        gone.chain(others.into_iter().filter_map(|(lost, what)| lost.then_some(what))).collect()
    }
}

impl Project {
    pub fn packet_draft(&self, id: &str) -> Result<PacketDraft> {
        Ok(self.journal.find::<Packet>(id)?.draft())
    }

    /// Changes a planned packet to what `change` makes of its draft, whose paths start at the root.
    pub fn edit_packet(
        &self,
        id: &str,
        change: impl FnOnce(&mut PacketDraft),
        signer: Option<&Signer>,
    ) -> Result<Edit> {
        let mut writer = self.writer()?;
        let packet: Packet = self.journal.find(id)?;
        let mut draft = packet.draft();
        change(&mut draft);
        let (old, standing) = (packet.brief.clone(), self.standing()?);
        let mut brief = Brief {
            title: text::required("title", &draft.title)?,
            track: old.track,
            rank: old.rank,
            answers: old.answers,
            cites: old.cites,
            step: old.step,
            asks: old.asks,
            after: self.whole_ids(&draft.options.after)?,
            ..self.unlinked_brief(&standing, &draft.options, None)?
        };
        // A draft holds a command's text but not the folder that it runs in.
        let line = |criterion: &Criterion| criterion.command().map(|run| run.shell_line());
        for criterion in brief.criteria.iter_mut().filter(|it| it.command().is_some()) {
            if let Some(known) = old.criteria.iter().find(|known| line(known) == line(criterion)) {
                criterion.clone_from(known);
            }
        }
        self.admit_edit(&packet, &brief)?;
        let mut request = None;
        if packet.losses(&brief, &standing.ladder).is_empty() {
            if brief != packet.brief {
                self.put_edit(&mut writer, &packet.id, brief)?;
            }
            writer.commit()?;
        } else {
            drop(writer);
            request = self
                .sign_or_ask(Action::EditPacket { packet: packet.id.clone(), brief: brief.into() }, signer)?;
        }
        Ok(Edit { packet: self.packet(&packet.id)?, request })
    }

    pub(crate) fn put_edit(&self, writer: &mut Writer, id: &str, brief: Brief) -> Result<()> {
        self.admit_edit(&self.journal.find(id)?, &brief)?;
        writer.add::<Packet>(id, PacketEvent::Edited(brief))
    }

    fn admit_edit(&self, packet: &Packet, brief: &Brief) -> Result<()> {
        if packet.state != PacketState::Planned || packet.acceptance.is_some() {
            let message = format!("Work on {} has begun, so its terms are fixed.", packet.id);
            let hint =
                "`sprag run --check CMD` adds a criterion to the open packet. Or drop it and plan another.";
            return Err(Error::new(ErrorCode::NotReady, message, hint));
        }
        self.refuse_cycle(packet, &brief.after)
    }

    /// Plans a finished packet again. What it sealed is free until it is done once more.
    pub fn reopen_packet(&self, id: &str, reason: &str) -> Result<PacketView> {
        let reason = text::required("reason", reason)?;
        let mut writer = self.writer()?;
        let packet: Packet = self.journal.find(id)?;
        if packet.state != PacketState::Done {
            let message = format!("{} is {}, not done.", packet.id, packet.state.name());
            return Err(Error::new(ErrorCode::NotReady, message, "`sprag packet list` shows the others."));
        }
        writer.add::<Packet>(&packet.id, PacketEvent::Reopened { reason })?;
        writer.commit()?;
        self.packet(&packet.id)
    }

    /// Puts a packet just before another in its track's order, or last.
    pub fn move_packet(&self, id: &str, before: Option<&str>) -> Result<PacketView> {
        let mut writer = self.writer()?;
        let packet: Packet = self.journal.find(id)?;
        let before = before.map(|id| self.journal.find::<Packet>(id)).transpose()?;
        let track = packet.brief.track.as_deref();
        let is_queued = |it: &Packet| it.state == PacketState::Planned && it.brief.track.as_deref() == track;
        if let Some(other) = [&packet].into_iter().chain(&before).find(|it| !is_queued(it)) {
            let message = format!("{} is not among this track's planned packets.", other.id);
            return Err(Error::new(ErrorCode::NotReady, message, "`sprag packet list` shows their order."));
        }
        let rank = match &before {
            None => order::rank(writer.height()?, 0),
            Some(before) => {
                let queue: Vec<Packet> =
                    self.journal.tagged(&Packet::on_track(track, PacketState::Planned), ALL)?;
                let ranks = queue.iter().map(|it| it.brief.rank.as_str());
                let low = ranks.filter(|rank| *rank < before.brief.rank.as_str()).max();
                order::between(low.unwrap_or_default(), &before.brief.rank)
            }
        };
        writer.add::<Packet>(&packet.id, PacketEvent::Moved { rank })?;
        writer.commit()?;
        drop(writer);
        self.packet(&packet.id)
    }

    /// Looks for the shortest way from the packet's new dependencies back to itself.
    fn refuse_cycle(&self, packet: &Packet, after: &[String]) -> Result<()> {
        let name = |it: &Packet| format!("{} ({})", it.id, text::clip(&it.brief.title, 40));
        let mut reached_from: HashMap<String, (String, String)> = HashMap::new();
        let mut frontier = VecDeque::from([(packet.id.clone(), name(packet), after.to_vec())]);
        while let Some((id, label, after)) = frontier.pop_front() {
            if after.contains(&packet.id) {
                let mut path = vec![name(packet), label];
                let mut at = &id;
                while let Some((previous, label)) = reached_from.get(at) {
                    path.push(label.clone());
                    at = previous;
                }
                path.reverse();
                return Err(order::cycle(path));
            }
            for next in after {
                if !reached_from.contains_key(&next)
                    && let Some(found) = self.journal.get::<Packet>(&next)?
                {
                    reached_from.insert(next.clone(), (id.clone(), label.clone()));
                    frontier.push_back((next, name(&found), found.brief.after));
                }
            }
        }
        Ok(())
    }
}
