//! Tracks: lines of work, of which exactly one is active.
//!
//! Which one is not said here but in the project's own chain, where a switch's signature is checked. The
//! main track has no subject: it is where packets go until another is active.

mod next;
mod switch;
mod view;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

pub use switch::TrackChange;
pub use view::{Tally, TrackState, TrackView};

use crate::{
    Origin, Result, Time,
    journal::{Recorded, Subject},
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

/// What people type for the main track.
pub const MAIN: &str = "main";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct NewTrack {
    pub title: String,
    pub goal: Option<String>,
    /// The name of the template that it came from.
    pub template: Option<String>,
    /// Its template is for work that is not code.
    pub prose: bool,
    /// The questions whose answers must not reach another project.
    pub private: Vec<String>,
    pub origin: Option<Origin>,
}

impl NewTrack {
    pub(crate) fn event(self) -> Result<TrackEvent> {
        let (title, goal) = (text::required("title", &self.title)?, self.goal.as_deref());
        Ok(TrackEvent::Started(Self { title, goal: text::optional("goal", goal)?, ..self }))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum TrackEvent {
    #[serde(rename = "track.started")]
    Started(NewTrack),
    /// To its template's questions.
    #[serde(rename = "track.answered")]
    Answered { answers: BTreeMap<String, String> },
    #[serde(rename = "track.archived")]
    Archived { summary: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub id: String,
    pub about: NewTrack,
    pub started: Time,
    pub answers: BTreeMap<String, String>,
    pub archived: Option<Time>,
    pub summary: Option<String>,
}

impl Subject for Track {
    const PREFIX: &'static str = "t";
    const NOUN: &'static str = "track";
    type Event = TrackEvent;

    fn fold(id: &str, history: Vec<Recorded<TrackEvent>>) -> Option<Self> {
        let mut track: Option<Self> = None;
        for Recorded { event, time, .. } in history {
            match (event, &mut track) {
                (TrackEvent::Started(about), None) => {
                    let (id, answers) = (id.into(), BTreeMap::new());
                    track = Some(Self { id, about, started: time, answers, archived: None, summary: None });
                }
                (TrackEvent::Answered { answers }, Some(track)) => track.answers.extend(answers),
                (TrackEvent::Archived { summary }, Some(track)) if track.archived.is_none() => {
                    (track.archived, track.summary) = (Some(time), summary);
                }
                _ => {}
            }
        }
        track
    }

    fn tags(&self) -> Vec<String> {
        Vec::from_iter(self.about.origin.as_ref().map(Origin::tag))
    }
}

impl Told for Track {
    fn tell(event: TrackEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let title = telling.project.track_title(Some(telling.subject))?;
        let text = match event {
            TrackEvent::Started(NewTrack { origin: Some(origin), .. }) => {
                format!("Imported the track “{title}” from {}", origin.tool)
            }
            TrackEvent::Started(_) => format!("Started the track “{title}”"),
            TrackEvent::Answered { answers } => {
                let answers = Vec::from_iter(answers.iter().map(|(name, it)| format!("{name}: {it}")));
                format!("Answered {}", text::clip(&answers.join("; "), 400))
            }
            TrackEvent::Archived { summary: None } => format!("Archived the track “{title}”"),
            TrackEvent::Archived { summary: Some(summary) } => {
                format!("Archived the track “{title}”: {summary}")
            }
        };
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, text)))
    }
}
