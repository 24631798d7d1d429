//! Tracks as people and agents are shown them.

use serde::Serialize;
use specta::Type;

use super::{MAIN, NewTrack, Track};
use crate::{
    Error, ErrorCode, Project, Result, Time,
    approval::Standing,
    journal::{ALL, ANY},
    packet::{Packet, PacketState},
    text,
};

const MAIN_TITLE: &str = "Main";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum TrackState {
    Active,
    Parked,
    Archived,
}

/// How many packets are in each state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, serde::Deserialize, Type)]
pub struct Tally {
    pub planned: u32,
    pub open: u32,
    pub blocked: u32,
    pub done: u32,
    pub dropped: u32,
}

impl Tally {
    pub fn unfinished(self) -> u32 {
        self.planned + self.open + self.blocked
    }
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct TrackView {
    pub id: String,
    #[serde(flatten)]
    pub about: NewTrack,
    pub state: TrackState,
    pub packets: Tally,
    pub started: Option<Time>,
    pub summary: Option<String>,
}

impl Project {
    /// None for the main track.
    pub(crate) fn active_track(&self, standing: &Standing) -> Result<Option<Track>> {
        let track = standing.track.as_deref().map(|id| self.journal.get::<Track>(id)).transpose()?;
        Ok(track.flatten().filter(|track| track.archived.is_none()))
    }

    pub(crate) fn active_track_id(&self, standing: &Standing) -> Result<Option<String>> {
        Ok(self.active_track(standing)?.map(|track| track.id))
    }

    /// By id or title; none for the main track.
    pub(crate) fn find_track(&self, typed: &str) -> Result<Option<Track>> {
        let typed = typed.trim().to_lowercase();
        if typed == MAIN {
            return Ok(None);
        }
        let mut named: Vec<Track> = self.journal.tagged(ANY, ALL)?;
        named.retain(|track| track.archived.is_none() && track.about.title.to_lowercase() == typed);
        if named.len() > 1 {
            let ids = Vec::from_iter(named.iter().map(|track| &track.id));
            let message = format!("More than one track has that title: {}.", text::some_of(&ids));
            return Err(Error::new(ErrorCode::AmbiguousId, message, "Name it by its id."));
        }
        let by_id = || self.journal.find(&typed);
        let track = named.pop().map_or_else(by_id, Ok);
        track.map(Some).map_err(|error| Error { hint: "`sprag track list` shows them.".into(), ..error })
    }

    pub(crate) fn track_title(&self, id: Option<&str>) -> Result<String> {
        let Some(id) = id else { return Ok(MAIN_TITLE.into()) };
        Ok(self.journal.get::<Track>(id)?.map_or_else(|| id.into(), |it| text::clip(&it.about.title, 120)))
    }

    /// The active one, then the parked, then the archived.
    pub fn tracks(&self) -> Result<Vec<TrackView>> {
        let active = self.active_track_id(&self.standing()?)?;
        let tracks = self.journal.tagged::<Track>(ANY, ALL)?.into_iter().map(Some).chain([None]);
        let mut views =
            tracks.map(|track| self.track_view(track, active.as_deref())).collect::<Result<Vec<_>>>()?;
        views.sort_by_key(|view| view.state);
        Ok(views)
    }

    /// The active one, unless another is named.
    pub fn track(&self, typed: Option<&str>) -> Result<TrackView> {
        let active = self.active_track(&self.standing()?)?;
        let id = active.as_ref().map(|track| track.id.clone());
        self.track_view(typed.map_or(Ok(active), |typed| self.find_track(typed))?, id.as_deref())
    }

    pub(crate) fn tally(&self, track: Option<&str>) -> Result<Tally> {
        let count = |state| self.journal.count_tagged::<Packet>(&Packet::on_track(track, state));
        Ok(Tally {
            planned: count(PacketState::Planned)?,
            open: count(PacketState::Open)?,
            blocked: count(PacketState::Blocked)?,
            done: count(PacketState::Done)?,
            dropped: count(PacketState::Dropped)?,
        })
    }

    fn track_view(&self, track: Option<Track>, active: Option<&str>) -> Result<TrackView> {
        let id = track.as_ref().map(|track| track.id.as_str());
        let state = match &track {
            Some(Track { archived: Some(_), .. }) => TrackState::Archived,
            _ if id == active => TrackState::Active,
            _ => TrackState::Parked,
        };
        let packets = self.tally(id)?;
        Ok(match track {
            Some(Track { id, about, started, summary, .. }) => {
                TrackView { id, about, state, packets, started: Some(started), summary }
            }
            None => {
                let about = NewTrack { title: MAIN_TITLE.into(), ..NewTrack::default() };
                TrackView { id: MAIN.into(), about, state, packets, started: None, summary: None }
            }
        })
    }
}
