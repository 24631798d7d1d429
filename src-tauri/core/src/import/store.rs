//! Writing a haul to the log. Whatever an earlier import brought is skipped, so one that was cut short can be run again.

use std::collections::{HashMap, HashSet};

use super::{
    Counts, Report,
    haul::{Haul, Task},
    record::{Record, RecordEvent},
};
use crate::{
    Ending, Origin, Project, Result, Time,
    backlog::{Idea, IdeaEvent},
    journal::{Subject, Writer},
    loops::{DEFAULT_WAIT, Loop, LoopEvent},
    note::{Body, Citation, Note, NoteEvent},
    packet::{Imported, Packet, PacketDraft, PacketOptions, PacketState, Prepared},
    rules, text,
    track::{NewTrack, Track, TrackEvent},
};

/// A haul on its way into a project.
struct Store<'a> {
    project: &'a Project,
    writer: Writer<'a>,
    tool: String,
    /// Sprag's ids for the haul's tracks, and for its tasks and notes by their own.
    tracks: Vec<String>,
    packets: HashMap<String, String>,
    notes: HashMap<String, Citation>,
    added: Counts,
    /// What was imported before, and has changed in the source since.
    changed: Vec<String>,
}

impl Project {
    pub(super) fn store_haul(&self, mut haul: Haul) -> Result<Report> {
        let mut store = Store {
            project: self,
            writer: self.writer()?,
            tool: text::name_of(&haul.tool),
            tracks: Vec::new(),
            packets: HashMap::new(),
            notes: HashMap::new(),
            added: Counts::default(),
            changed: Vec::new(),
        };
        store.tracks(&mut haul)?;
        let packets = store.prepare_packets(&haul)?;
        let new = HashSet::<&String>::from_iter(packets.iter().map(|(_, packet)| &packet.id));
        let is_new = |id: &&String| new.contains(id);
        let active = self.active_track_id(&self.standing()?)?;
        let under_way = haul.tasks.iter().take_while(|task| task.state == Some(PacketState::Open));
        let under_way = Vec::from_iter(under_way.filter_map(|task| {
            let here = task.track.is_none_or(|track| active.as_ref() == Some(&store.tracks[track]));
            Some((task.id.clone(), store.packets.get(&task.id).filter(is_new)?.clone(), here))
        }));
        store.notes(&haul)?;
        store.write_packets(&haul, packets)?;
        store.loops_and_ideas(&haul)?;
        store.records(&haul)?;
        store.rules(&mut haul)?;
        let Store { mut added, changed, writer, .. } = store;
        drop(writer);

        added.gates = if haul.wrote_config { haul.report().found.gates } else { 0 };
        haul.leave("These changed there after an earlier import, and stay as Sprag has them", &changed);
        if added != Counts::default() {
            self.take_over(&mut haul, under_way)?;
        }
        Ok(Report { added: Some(added), ..haul.report() })
    }

    /// Puts the policy in force, and opens the first packet that was under way.
    fn take_over(&self, haul: &mut Haul, under_way: Vec<(String, String, bool)>) -> Result<()> {
        let standing = self.standing()?;
        if let Some(policy) = haul.policy.take().filter(|_| standing.rulebook.policy.is_none())
            && let Some(request) = self.set_policy(policy, None)?.request
        {
            haul.unmapped.push(format!("Its delegation policy waits for a signature: {}.", request.id));
        }
        if let Some(stage) = haul.stage.as_ref().filter(|stage| **stage != standing.stage) {
            haul.unmapped.push(format!(
                "It had reached {stage}, but this project keeps its stage, {}.",
                standing.stage
            ));
        }
        let (mut waiting, mut tries) = (Vec::new(), 0..20);
        for (name, id, here) in under_way {
            let may_open = here && tries.next().is_some() && matches!(self.own_packet(), Ok(None));
            match may_open.then(|| self.resume(Some(&id))) {
                Some(Ok(_)) => {}
                Some(Err(error)) if error.ending() == Ending::Tool => haul.unmapped.push(error.message),
                _ => waiting.push(name),
            }
        }
        haul.leave("A checkout has one open packet, so these were under way and are now planned", &waiting);
        self.write_ledger_views()
    }
}

fn filled(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

impl Store<'_> {
    fn origin(&self, id: &str) -> Origin {
        Origin { tool: self.tool.clone(), id: id.into() }
    }

    fn known<S: Subject>(&self, id: &str) -> Result<Option<S>> {
        self.project.with_origin(Some(&self.origin(id)))
    }

    fn tracks(&mut self, haul: &mut Haul) -> Result<()> {
        for (at, line) in haul.tracks.iter().enumerate() {
            if let Some(known) = self.known::<Track>(&line.id)? {
                self.tracks.push(known.id);
                continue;
            }
            let (title, origin) = (line.title.clone(), Some(self.origin(&line.id)));
            let track = NewTrack { title, goal: filled(&line.goal), origin, ..NewTrack::default() };
            let id = self.writer.start::<Track>(track.event()?)?;
            if line.archived {
                self.writer.add::<Track>(&id, TrackEvent::Archived { summary: None })?;
            }
            if haul.active == Some(at) && !self.project.begin_track(&mut self.writer, &id)? {
                let switch = format!("`sprag track switch {id}`");
                haul.unmapped
                    .push(format!("{} is parked, as other work is under way here: {switch}.", line.id));
            }
            self.tracks.push(id);
            self.added.tracks += 1;
            self.writer.commit_if_large()?;
        }
        self.writer.commit()
    }

    /// Each new packet, with its task's place in the haul.
    fn prepare_packets(&mut self, haul: &Haul) -> Result<Vec<(usize, Prepared)>> {
        let standing = self.project.standing()?;
        let active = self.project.active_track_id(&standing)?;
        let mut by_track = indexmap::IndexMap::<Option<usize>, Vec<usize>>::new();
        haul.tasks.iter().enumerate().for_each(|(at, task)| by_track.entry(task.track).or_default().push(at));
        let mut packets = Vec::new();
        for (track, places) in by_track {
            let draft = |task: &Task| PacketDraft {
                key: Some(task.id.clone()),
                title: task.title.clone(),
                options: PacketOptions {
                    detail: filled(&task.detail),
                    confirm: task.criteria.clone(),
                    after: task.after.clone(),
                    phase: filled(&task.phase),
                    stage: task.stage.clone().filter(|stage| standing.ladder.find_stage(stage).is_ok()),
                    risk: task.risk,
                    tools: task.tools.clone(),
                    read_only: task.read_only,
                    ..PacketOptions::default()
                },
                imported: Some(Imported {
                    origin: self.origin(&task.id),
                    state: task.state.unwrap_or(PacketState::Planned),
                    reason: filled(&task.reason),
                }),
            };
            let drafts = places.iter().map(|&at| draft(&haul.tasks[at])).collect();
            let track = track.map(|track| &self.tracks[track]).or(active.as_ref());
            let (ids, prepared) = self.project.prepare_packets(track.map(String::as_str), drafts)?;
            for (task, id) in places.iter().map(|&at| &haul.tasks[at]).zip(ids) {
                if let Some(known) = self.project.journal.get::<Packet>(&id)?
                    && (known.brief.title != task.title || (task.is_settled() && !known.is_settled()))
                {
                    self.changed.push(task.id.clone());
                }
                self.packets.insert(task.id.clone(), id);
            }
            packets.extend(prepared.into_iter().map(|packet| (places[packet.position], packet)));
        }
        Ok(packets)
    }

    fn write_packets(&mut self, haul: &Haul, packets: Vec<(usize, Prepared)>) -> Result<()> {
        self.added.packets = packets.len() as u32;
        let packets = packets.into_iter().map(|(at, mut packet)| {
            packet.brief.cites = self.citations(&haul.tasks[at].cites);
            packet
        });
        let packets = packets.collect();
        self.project.write_packets(&mut self.writer, packets)
    }

    fn citations(&self, ids: &[String]) -> Vec<Citation> {
        indexmap::IndexSet::<_>::from_iter(ids)
            .into_iter()
            .filter_map(|id| self.notes.get(id).cloned())
            .collect()
    }

    fn packet(&self, task: Option<&String>) -> Option<String> {
        self.packets.get(task?).cloned()
    }

    fn notes(&mut self, haul: &Haul) -> Result<()> {
        let (mut known, mut predecessors) = (Vec::new(), HashMap::<&String, Vec<String>>::new());
        for lesson in &haul.notes {
            let note = self.known::<Note>(&lesson.id)?;
            let id = note.as_ref().map_or_else(Note::new_id, |note| note.id.clone());
            if let Some((Some(successor), _)) = &lesson.superseded {
                predecessors.entry(successor).or_default().push(id.clone());
            }
            self.notes
                .insert(lesson.id.clone(), Citation { id, hash: Note::hash_of(lesson.kind, &lesson.text) });
            known.push(note);
        }
        for (lesson, known) in haul.notes.iter().zip(known) {
            let id = self.notes[&lesson.id].id.clone();
            if known.is_none() {
                let body = Body {
                    kind: lesson.kind,
                    text: lesson.text.clone(),
                    tags: lesson.tags.clone(),
                    cites: self.citations(&lesson.cites),
                    supersedes: predecessors.remove(&lesson.id).unwrap_or_default(),
                    claim: lesson.claim.clone(),
                    packet: self.packet(lesson.task.as_ref()),
                    ..Body::default()
                };
                let (origin, time, state) = (self.origin(&lesson.id), lesson.time, lesson.state);
                self.writer.add::<Note>(&id, NoteEvent::Added(Box::new(body)))?;
                self.writer.add::<Note>(&id, NoteEvent::Imported { origin, time, state })?;
                self.added.notes += 1;
            }
            if let Some((by, reason)) =
                lesson.superseded.as_ref().filter(|_| known.is_none_or(|it| it.current))
            {
                let by = by.as_ref().and_then(|by| self.notes.get(by)).map(|by| by.id.clone());
                self.writer.add::<Note>(&id, NoteEvent::Superseded { by, reason: filled(reason) })?;
            }
            self.writer.commit_if_large()?;
        }
        self.writer.commit()
    }

    fn loops_and_ideas(&mut self, haul: &Haul) -> Result<()> {
        for wait in &haul.loops {
            if let Some(known) = self.known::<Loop>(&wait.id)? {
                self.changed
                    .extend((wait.closed.is_some() && known.closed.is_none()).then(|| wait.id.clone()));
                continue;
            }
            let due = wait.due.unwrap_or(Time(self.project.host.now().0 + DEFAULT_WAIT));
            let id = self.writer.start::<Loop>(LoopEvent::Opened {
                text: wait.text.clone(),
                due,
                packet: None,
            })?;
            let events = [
                Some(LoopEvent::Imported { origin: self.origin(&wait.id), opened: wait.opened }),
                filled(&wait.owner).map(|owner| LoopEvent::Assigned { owner: Some(owner) }),
                wait.every_days
                    .map(|days| LoopEvent::Recurs { every: format!("{days}d"), packets: Vec::new() }),
                wait.closed.as_deref().map(|resolution| LoopEvent::Closed { resolution: filled(resolution) }),
            ];
            events.into_iter().flatten().try_for_each(|event| self.writer.add::<Loop>(&id, event))?;
            self.added.loops += 1;
            self.writer.commit_if_large()?;
        }
        for (id, text) in &haul.ideas {
            if self.known::<Idea>(id)?.is_none() {
                let origin = Some(self.origin(id));
                self.writer.start::<Idea>(IdeaEvent::Captured { text: text.clone(), origin })?;
                self.added.ideas += 1;
                self.writer.commit_if_large()?;
            }
        }
        Ok(())
    }

    fn records(&mut self, haul: &Haul) -> Result<()> {
        for it in &haul.records {
            if self.known::<Record>(&it.id)?.is_none() {
                let record = Record {
                    origin: self.origin(&it.id),
                    time: it.time,
                    text: it.text.clone(),
                    detail: filled(&it.detail),
                    packet: self.packet(it.task.as_ref()),
                    claim: it.claim.clone(),
                };
                self.writer.start::<Record>(RecordEvent::Imported(record))?;
                self.added.records += 1;
                self.writer.commit_if_large()?;
            }
        }
        self.writer.commit()
    }

    /// Each gets a record, so that one which the person has since removed does not come back.
    fn rules(&mut self, haul: &mut Haul) -> Result<()> {
        for (track, rule) in &haul.rules {
            let line = track.map_or("", |track| &haul.tracks[track].id);
            let id =
                format!("rule {}", &sprag_log::hash(format!("{line} {:?} {}", rule.kind, rule.text))[..12]);
            if self.known::<Record>(&id)?.is_some() {
                continue;
            }
            let track = track.map(|track| self.tracks[track].clone());
            let origin = rules::Origin { track, source: Some(self.tool.clone()) };
            match self.project.put_rules(&mut self.writer, vec![rule.clone()], &origin) {
                Err(error) if error.ending() != Ending::Tool => {
                    haul.unmapped.push(format!(
                        "The rule “{}”: {}",
                        text::clip(&rule.text, 80),
                        error.message
                    ));
                    continue;
                }
                put => put?,
            }
            let text = format!("The rule “{}”", rule.text);
            let record = Record {
                origin: self.origin(&id),
                time: None,
                text,
                detail: None,
                packet: None,
                claim: None,
            };
            self.writer.start::<Record>(RecordEvent::Imported(record))?;
            self.writer.commit()?;
            self.added.rules += 1;
        }
        Ok(())
    }
}
