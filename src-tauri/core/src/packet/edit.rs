//! Changing a packet before work on it begins.

use std::collections::{HashMap, VecDeque};

use super::{Brief, Means, Packet, PacketDraft, PacketEvent, PacketOptions, PacketState, PacketView, order};
use crate::{Error, ErrorCode, Project, Result, journal::ALL, text};

impl Packet {
    /// The packet as a form shows it.
    fn draft(&self) -> PacketDraft {
        let Brief { title, detail, criteria, scope, after, read_only, phase, stage, risk, tools, .. } =
            self.brief.clone();
        let mut options = PacketOptions {
            detail,
            scope,
            after,
            read_only,
            phase,
            stage,
            risk,
            tools,
            ..PacketOptions::default()
        };
        for criterion in criteria {
            match criterion.means {
                Means::Command { run } => options.checks.push(run.shell_line()),
                Means::Person { text } => options.confirm.push(text),
                Means::Claim { claim } => options.claims.push(claim),
                Means::Axis { .. } => {}
            }
        }
        PacketDraft { title, options, ..PacketDraft::default() }
    }
}

impl Project {
    pub fn packet_draft(&self, id: &str) -> Result<PacketDraft> {
        Ok(self.journal.find::<Packet>(id)?.draft())
    }

    /// Changes a planned packet to what `change` makes of its draft.
    pub fn edit_packet(&self, id: &str, change: impl FnOnce(&mut PacketDraft)) -> Result<PacketView> {
        if self.cwd.is_some() {
            // A draft's paths start at the root.
            return Self::open(&self.root, self.host.clone())?.edit_packet(id, change);
        }
        let mut writer = self.writer()?;
        let packet: Packet = self.journal.find(id)?;
        if packet.state != PacketState::Planned || packet.acceptance.is_some() {
            let message = format!("Work on {} has begun, so its terms are fixed.", packet.id);
            let hint =
                "`sprag run --check CMD` adds a criterion to the open packet. Or drop it and plan another.";
            return Err(Error::new(ErrorCode::NotReady, message, hint));
        }
        let mut draft = packet.draft();
        change(&mut draft);
        let old = &packet.brief;
        let mut brief = Brief {
            title: text::required("title", &draft.title)?,
            track: old.track.clone(),
            rank: old.rank.clone(),
            answers: old.answers.clone(),
            ..self.untitled_brief(&draft.options)?
        };
        // A draft holds a command's text but not the folder that it runs in.
        for criterion in &mut brief.criteria {
            let line = criterion.command().map(|run| run.shell_line());
            let same = |known: &&super::Criterion| known.command().map(|run| run.shell_line()) == line;
            if let Some(known) = old.criteria.iter().find(same).filter(|_| line.is_some()) {
                criterion.clone_from(known);
            }
        }
        self.refuse_cycle(&packet, &brief.after)?;
        if brief != *old {
            writer.add::<Packet>(&packet.id, PacketEvent::Edited(brief))?;
            writer.commit()?;
        }
        drop(writer);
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
