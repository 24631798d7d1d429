//! The backlog: ideas that are written down and not started.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Error, ErrorCode, Origin, Project, Result, Time,
    journal::{ALL, ANY, Recorded, Subject},
    packet::PacketDraft,
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
    track::{NewTrack, Track},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum IdeaEvent {
    #[serde(rename = "idea.captured")]
    Captured { text: String, origin: Option<Origin> },
    /// It became this packet or track.
    #[serde(rename = "idea.promoted")]
    Promoted { to: String },
    #[serde(rename = "idea.dropped")]
    Dropped { reason: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum IdeaState {
    Waiting,
    Promoted,
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Idea {
    pub id: String,
    pub text: String,
    pub state: IdeaState,
    pub captured: Time,
    pub actor: String,
    /// The packet or track that it was promoted to.
    pub became: Option<String>,
    pub origin: Option<Origin>,
}

/// What an idea can become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Promotion {
    /// The last planned packet of the active track.
    Packet,
    /// A parked track of its own.
    Track,
}

const WAITING: &str = "waiting";

impl Subject for Idea {
    const PREFIX: &'static str = "b";
    const NOUN: &'static str = "idea";
    type Event = IdeaEvent;

    fn fold(id: &str, history: Vec<Recorded<IdeaEvent>>) -> Option<Self> {
        let mut idea: Option<Self> = None;
        for Recorded { event, time, actor, .. } in history {
            match (event, &mut idea) {
                (IdeaEvent::Captured { text, origin }, None) => {
                    let state = IdeaState::Waiting;
                    idea = Some(Self {
                        id: id.into(),
                        text,
                        state,
                        captured: time,
                        actor,
                        became: None,
                        origin,
                    });
                }
                (IdeaEvent::Promoted { to }, Some(idea)) => {
                    (idea.state, idea.became) = (IdeaState::Promoted, Some(to));
                }
                (IdeaEvent::Dropped { .. }, Some(idea)) if idea.state == IdeaState::Waiting => {
                    idea.state = IdeaState::Dropped;
                }
                _ => {}
            }
        }
        idea
    }

    fn tags(&self) -> Vec<String> {
        let waiting = (self.state == IdeaState::Waiting).then(|| WAITING.into());
        waiting.into_iter().chain(self.origin.as_ref().map(Origin::tag)).collect()
    }
}

impl Told for Idea {
    fn tell(event: IdeaEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let Some(idea) = telling.project.journal.get::<Self>(telling.subject)? else { return Ok(None) };
        let idea = text::clip(&idea.text, 200);
        let text = match event {
            IdeaEvent::Captured { .. } => format!("Kept for later: {idea}"),
            IdeaEvent::Promoted { .. } => format!("Took from the backlog: {idea}"),
            IdeaEvent::Dropped { reason: None } => format!("Dropped the idea “{idea}”"),
            IdeaEvent::Dropped { reason: Some(reason) } => format!("Dropped the idea “{idea}”: {reason}"),
        };
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, text)))
    }
}

impl Project {
    /// Writes an idea down. Nothing else changes.
    pub fn later(&self, text: &str) -> Result<Idea> {
        let text = text::required("idea", text)?;
        let mut writer = self.writer()?;
        let id = writer.start::<Idea>(IdeaEvent::Captured { text, origin: None })?;
        writer.commit()?;
        self.journal.find(&id)
    }

    /// The oldest first. `all` includes those that were promoted or dropped.
    pub fn backlog(&self, all: bool) -> Result<Vec<Idea>> {
        let mut ideas: Vec<Idea> = self.journal.tagged(if all { ANY } else { WAITING }, ALL)?;
        ideas.reverse();
        ideas.sort_by_key(|idea| idea.captured);
        Ok(ideas)
    }

    pub fn promote_idea(&self, id: &str, promotion: Promotion) -> Result<Idea> {
        let mut writer = self.writer()?;
        let Idea { id, text: title, .. } = self.waiting_idea(id)?;
        let (to, packets) = match promotion {
            Promotion::Track => {
                let track = NewTrack { title, ..NewTrack::default() };
                (writer.start::<Track>(track.event()?)?, Vec::new())
            }
            Promotion::Packet => {
                let track = self.active_track_id(&self.standing()?)?;
                let draft = PacketDraft { title, ..PacketDraft::default() };
                let (mut ids, packets) = self.prepare_packets(track.as_deref(), vec![draft])?;
                (ids.remove(0), packets)
            }
        };
        writer.add::<Idea>(&id, IdeaEvent::Promoted { to })?;
        self.write_packets(&mut writer, packets)?;
        self.journal.find(&id)
    }

    pub fn drop_idea(&self, id: &str, reason: Option<&str>) -> Result<Idea> {
        let reason = text::optional("reason", reason)?;
        let mut writer = self.writer()?;
        let id = self.waiting_idea(id)?.id;
        writer.add::<Idea>(&id, IdeaEvent::Dropped { reason })?;
        writer.commit()?;
        self.journal.find(&id)
    }

    pub(crate) fn waiting_idea(&self, id: &str) -> Result<Idea> {
        let idea: Idea = self.journal.find(id)?;
        if idea.state == IdeaState::Waiting {
            return Ok(idea);
        }
        let message = format!("{} was {} already.", idea.id, text::name_of(&idea.state));
        Err(Error::new(ErrorCode::AlreadyDecided, message, "`sprag backlog list` shows what waits."))
    }
}
