//! The timeline: the log as sentences.

mod spine;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_log::Link;

use crate::{Project, Result, Time, approval::Standing, packet::Packet, subjects};

/// Whose word an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Voice {
    /// Sprag ran or worked it out.
    Machine,
    /// Someone said so, unsigned.
    Claim,
    /// A person signed it.
    Signature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Good,
    Bad,
    Plain,
}

/// One event in words.
pub(crate) struct Sentence {
    pub voice: Voice,
    pub tone: Tone,
    pub text: String,
    pub packet: Option<String>,
}

impl Sentence {
    pub fn new(voice: Voice, tone: Tone, text: impl Into<String>) -> Self {
        Self { voice, tone, text: text.into(), packet: None }
    }

    pub fn in_packet(self, packet: Option<impl Into<String>>) -> Self {
        Self { packet: packet.map(Into::into), ..self }
    }
}

/// What a subject may draw on to tell its event.
pub(crate) struct Telling<'a> {
    pub project: &'a Project,
    pub standing: &'a Standing,
    pub subject: &'a str,
    pub entry: &'a str,
}

/// A subject whose events the timeline shows.
pub(crate) trait Told: crate::journal::Subject {
    /// None for bookkeeping that another event of the same entry tells.
    fn tell(event: Self::Event, telling: &Telling) -> Result<Option<Sentence>>;
}

#[derive(Clone, Debug, Default, Deserialize, Type)]
pub struct TimelineQuery {
    /// From an earlier page's `older`.
    pub before: Option<Time>,
    /// Leaves out what happened up to this moment.
    pub since: Option<Time>,
    pub limit: u32,
    pub packet: Option<String>,
    pub voice: Option<Voice>,
    /// Words that must all be there, in any letter case.
    pub search: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Timeline {
    /// The newest first.
    pub events: Vec<TimelineEvent>,
    /// Where the next page starts, if there may be one.
    pub older: Option<Time>,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct TimelineEvent {
    pub entry: String,
    pub position: u32,
    pub time: Time,
    pub actor: String,
    pub subject: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub voice: Voice,
    /// For a signature, whether this user has pinned its key.
    pub verified: Option<bool>,
    pub tone: Tone,
    pub text: String,
    pub packet: Option<String>,
    pub packet_title: Option<String>,
}

/// An entry's own bytes, checked against its hash.
#[derive(Clone, Debug, Serialize, Type)]
pub struct RawEntry {
    pub hash: String,
    /// From the project's root.
    pub path: String,
    pub line: String,
}

impl Project {
    pub fn timeline(&self, query: &TimelineQuery) -> Result<Timeline> {
        let standing = self.standing()?;
        let packet = query.packet.as_deref().map(|id| self.journal.find::<Packet>(id)).transpose()?;
        let search = query.search.as_deref().unwrap_or_default().to_lowercase();
        let mut timeline = Timeline { events: Vec::new(), older: None };
        self.journal.walk_back(query.before.map(|time| time.0), |link| {
            let time = Time(link.time);
            if query.since.is_some_and(|since| time <= since) {
                return Ok(false);
            }
            // A page ends between two moments, so that the next one skips nothing.
            if let Some(last) = timeline
                .events
                .last()
                .filter(|last| timeline.events.len() >= query.limit as usize && last.time != time)
            {
                timeline.older = Some(last.time);
                return Ok(false);
            }
            let Some(event) = self.timeline_event(&standing, link)? else { return Ok(true) };
            let words = format!("{} {} {}", event.text, event.subject, event.actor).to_lowercase();
            if packet.as_ref().is_none_or(|packet| event.packet.as_ref() == Some(&packet.id))
                && query.voice.is_none_or(|voice| voice == event.voice)
                && search.split_whitespace().all(|word| words.contains(word))
            {
                timeline.events.push(event);
            }
            Ok(true)
        })?;
        Ok(timeline)
    }

    fn timeline_event(&self, standing: &Standing, link: Link) -> Result<Option<TimelineEvent>> {
        let Link { entry, position, time, actor, event, .. } = link;
        let (subject, kind) = (event.subject.clone(), event.kind.clone());
        let telling = Telling { project: self, standing, subject: &subject, entry: &entry };
        let Some(Sentence { voice, tone, text, packet }) = subjects::tell(event, &telling)? else {
            return Ok(None);
        };
        let packet_title = packet
            .as_deref()
            .map(|id| self.journal.get::<Packet>(id))
            .transpose()?
            .flatten()
            .map(|it| it.brief.title);
        let decision = standing.decisions.iter().find(|it| voice == Voice::Signature && it.entry == entry);
        Ok(Some(TimelineEvent {
            verified: decision.map(|decision| self.signatory(&decision.by).verified),
            entry,
            position,
            time: Time(time),
            actor,
            subject,
            kind,
            voice,
            tone,
            text,
            packet,
            packet_title,
        }))
    }

    pub fn raw_entry(&self, hash: &str) -> Result<RawEntry> {
        let entry = self.journal.entry(hash)?;
        Ok(RawEntry {
            path: format!("{}/{}/{hash}.json", crate::project::LOG, entry.day()),
            hash: entry.hash,
            line: entry.line,
        })
    }
}
