//! Notes that are tagged for sharing, and the subscriptions that bring them here.
//!
//! A project fetches for itself, so that none ever writes in another.

use std::{collections::BTreeSet, path::Path};

use serde::{Deserialize, Serialize};
use specta::Type;

use super::MemberState;
use crate::{
    Error, ErrorCode, Origin, Project, Result,
    claim::document::{plain, says},
    journal::{ALL, ANY, Recorded, Subject},
    note::{Body, Note, NoteEvent},
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
    track::Track,
};

/// The tag of notes that are or were offered to other projects.
pub const SHARED: &str = "shared";
const TOOL: &str = "sprag";
const ACTIVE: &str = "active";

/// The second spelling is HyperWorker's, which imported notes bring.
pub fn shared_topics(tags: &[String]) -> impl Iterator<Item = &str> {
    tags.iter().filter_map(|tag| tag.strip_prefix("share:").or_else(|| tag.strip_prefix("cross-project:")))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum SubscriptionEvent {
    #[serde(rename = "subscription.begun")]
    Begun { topic: Option<String>, from: String },
    #[serde(rename = "subscription.ended")]
    Ended {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Subscription {
    pub id: String,
    /// None for every topic.
    pub topic: Option<String>,
    /// A project, from this one's root. With a topic, a program's workstreams are read too.
    pub from: String,
    pub active: bool,
}

impl Subject for Subscription {
    const PREFIX: &'static str = "q";
    const NOUN: &'static str = "subscription";
    type Event = SubscriptionEvent;

    fn fold(id: &str, history: Vec<Recorded<SubscriptionEvent>>) -> Option<Self> {
        let active = !history.iter().any(|it| matches!(it.event, SubscriptionEvent::Ended {}));
        history.into_iter().find_map(|it| match it.event {
            SubscriptionEvent::Begun { topic, from } => Some(Self { id: id.into(), topic, from, active }),
            SubscriptionEvent::Ended {} => None,
        })
    }

    fn tags(&self) -> Vec<String> {
        Vec::from_iter(self.active.then(|| ACTIVE.into()))
    }
}

impl Told for Subscription {
    fn tell(event: SubscriptionEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let Some(it) = telling.project.journal.get::<Self>(telling.subject)? else { return Ok(None) };
        let verb =
            if matches!(event, SubscriptionEvent::Ended {}) { "Unsubscribed from" } else { "Subscribed to" };
        let topic = it.topic.map(|topic| format!(" on {topic}")).unwrap_or_default();
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, format!("{verb} the notes of {}{topic}", it.from))))
    }
}

#[derive(Clone, Debug, Default, Serialize, Type)]
pub struct Pulled {
    pub added: u32,
    /// Their source had superseded or withdrawn them.
    pub withdrawn: u32,
    /// They mention a private answer, such as a client's name.
    pub withheld: u32,
    /// The sources that could not be read.
    pub problems: Vec<String>,
}

impl Project {
    pub fn subscriptions(&self) -> Result<Vec<Subscription>> {
        self.journal.tagged(ACTIVE, ALL)
    }

    pub fn subscribe(&self, topic: Option<&str>, folder: &Path) -> Result<Pulled> {
        let from = self.path_to(folder)?;
        if self.look_into(&from)?.root == self.root {
            return Err(Error::new(ErrorCode::BadInput, "That is this project.", "Name another's folder."));
        }
        let topic =
            text::optional("topic", topic)?.map(|it| it.to_lowercase().trim_start_matches("share:").into());
        self.put_subscription(topic, from)?;
        self.pull_shared()
    }

    pub(super) fn put_subscription(&self, topic: Option<String>, from: String) -> Result<()> {
        let mut writer = self.writer()?;
        if self.subscriptions()?.iter().all(|known| (&known.topic, &known.from) != (&topic, &from)) {
            writer.start::<Subscription>(SubscriptionEvent::Begun { topic, from })?;
        }
        writer.commit()
    }

    /// The notes that it has brought stay.
    pub fn unsubscribe(&self, id: &str) -> Result<()> {
        let mut writer = self.writer()?;
        writer
            .add::<Subscription>(&self.journal.find::<Subscription>(id)?.id, SubscriptionEvent::Ended {})?;
        writer.commit()
    }

    /// Copies new shared notes into the ledger, and withdraws the copies of those that no longer hold.
    pub fn pull_shared(&self) -> Result<Pulled> {
        let mut pulled = Pulled::default();
        let mut offered = Vec::new();
        for Subscription { topic, from, .. } in self.subscriptions()? {
            let mut paths = vec![from.clone()];
            while let Some(path) = paths.pop() {
                let mut read = || {
                    let source = self.look_into(&path)?;
                    if path == from && topic.is_some() {
                        let members =
                            source.members()?.into_iter().filter(|it| it.state != MemberState::Retired);
                        paths.extend(members.map(|it| format!("{from}/{}", it.workstream.path)));
                    }
                    if source.root == self.root {
                        Ok(Vec::new())
                    } else {
                        source.offered(topic.as_deref(), &mut pulled)
                    }
                };
                match read() {
                    Ok(notes) => offered.extend(notes),
                    Err(error) => pulled.problems.push(error.message),
                }
            }
        }
        if !offered.is_empty() {
            self.take_in(offered, &mut pulled)?;
        }
        Ok(pulled)
    }

    fn offered(&self, topic: Option<&str>, pulled: &mut Pulled) -> Result<Vec<(Origin, String, Note)>> {
        let project = self.standing()?.ids.remove(0);
        let mut private = Vec::new();
        for track in self.journal.tagged::<Track>(ANY, ALL)? {
            let answers = track.about.private.iter().filter_map(|name| track.answers.get(name));
            private.extend(answers.flat_map(|answer| answer.lines()).map(plain));
        }
        let mut offered = Vec::new();
        for note in self.journal.tagged::<Note>(SHARED, ALL)?.into_iter().rev() {
            if !shared_topics(&note.body.tags).any(|own| topic.is_none_or(|topic| topic == own)) {
                continue;
            }
            let said = plain(&note.body.text);
            if private.iter().any(|answer| says(&said, answer)) {
                pulled.withheld += u32::from(note.current);
                continue;
            }
            offered.push((
                Origin { tool: TOOL.into(), id: format!("{}/{}", &project[..project.len().min(8)], note.id) },
                self.name(),
                note,
            ));
        }
        Ok(offered)
    }

    fn take_in(&self, offered: Vec<(Origin, String, Note)>, pulled: &mut Pulled) -> Result<()> {
        let mut writer = self.writer()?;
        let mut seen = BTreeSet::new();
        for (origin, source, note) in
            offered.into_iter().filter(|(origin, ..)| seen.insert(origin.id.clone()))
        {
            match self.with_origin::<Note>(Some(&origin))? {
                None if note.current => {
                    // A copy has its topics as plain tags, so that it is not passed on.
                    let tags = shared_topics(&note.body.tags)
                        .map(Into::into)
                        .chain([format!("from:{}", text::slug(&source))]);
                    let (kind, text) = (note.body.kind, self.privacy.clean(&note.body.text));
                    let body = Body { kind, text, tags: tags.collect(), ..Body::default() };
                    let id = writer.start::<Note>(NoteEvent::Added(Box::new(body)))?;
                    let (time, state) = (Some(note.time), note.state);
                    writer.add::<Note>(&id, NoteEvent::Imported { origin, time, state })?;
                    pulled.added += 1;
                }
                Some(copy) if copy.current && !note.current => {
                    self.supersede(
                        &mut writer,
                        &copy.id,
                        None,
                        Some(format!("It no longer holds in {source}.")),
                    )?;
                    pulled.withdrawn += 1;
                }
                _ => continue,
            }
            // A note is 16 KB at most, so this many fit in an entry.
            if (pulled.added + pulled.withdrawn).is_multiple_of(50) {
                writer.commit()?;
            }
        }
        writer.commit()?;
        if pulled.added + pulled.withdrawn > 0 {
            self.write_ledger_view()?;
        }
        Ok(())
    }
}
