//! Starting, switching, parking and archiving. Only a person changes which track is active.

use serde::Serialize;
use specta::Type;
use sprag_log::Signer;

use super::{MAIN, NewTrack, Track, TrackEvent, TrackView};
use crate::{
    Ending, Error, ErrorCode, Next, Project, Result,
    approval::{Standing, StandingEvent},
    journal::{Subject, Writer},
    request::{Action, RequestView},
    text,
};

#[derive(Clone, Debug, Serialize, Type)]
pub struct TrackChange {
    pub track: TrackView,
    /// The switch that waits for a person.
    pub request: Option<RequestView>,
    pub next: Next,
}

impl TrackChange {
    pub fn ending(&self) -> Ending {
        if self.request.is_some() { Ending::Waiting } else { Ending::Fine }
    }
}

impl Project {
    /// Adds a parked track. One whose origin is known already is not added again.
    pub fn add_track(&self, track: NewTrack) -> Result<TrackView> {
        let mut writer = self.writer()?;
        let id = match self.with_origin::<Track>(track.origin.as_ref())? {
            Some(known) => known.id,
            None => writer.start::<Track>(track.event()?)?,
        };
        writer.commit()?;
        self.track(Some(&id))
    }

    /// Makes the track active if no work would be displaced and no track has ever been chosen.
    pub(crate) fn begin_track(&self, writer: &mut Writer, id: &str) -> Result<bool> {
        let free = !self.standing()?.track_chosen && self.tally(None)?.unfinished() == 0;
        if free {
            writer.add::<Standing>(Standing::PREFIX, StandingEvent::Begun { track: id.into() })?;
        }
        Ok(free)
    }

    /// With a signer the switch is made; without one the person is asked. An open packet stays open.
    pub fn switch_track(&self, to: &str, why: Option<&str>, signer: Option<&Signer>) -> Result<TrackChange> {
        let why = text::optional("reason", why)?;
        let mut writer = self.writer()?;
        let track = self.find_track(to)?;
        if let Some(Track { id, archived: Some(_), .. }) = &track {
            let hint = "Start a new one. `sprag template save` turns this one into a template.";
            return Err(Error::new(ErrorCode::AlreadyDecided, format!("{id} is archived."), hint));
        }
        let (from, to) = (self.active_track_id(&self.standing()?)?, track.map(|track| track.id));
        let shown = to.clone().unwrap_or_else(|| MAIN.into());
        let settled =
            from == to || to.as_deref().map_or(Ok(false), |id| self.begin_track(&mut writer, id))?;
        let action = Action::SwitchTrack { from, to, why };
        let mut request = None;
        if !settled && signer.is_none() {
            request = Some(self.file_request(&mut writer, action.clone().into())?);
        } else {
            self.withdraw_request(&mut writer, &action.question())?;
        }
        writer.commit()?;
        drop(writer);
        if let Some(signer) = signer.filter(|_| !settled) {
            self.sign_own(action, signer)?;
        }
        self.track_change(&shown, request)
    }

    /// Sets the active track aside for the main one.
    pub fn park_track(&self, why: Option<&str>, signer: Option<&Signer>) -> Result<TrackChange> {
        let Some(active) = self.active_track_id(&self.standing()?)? else {
            let hint = "Switching to another track parks it: `sprag track switch TRACK`.";
            return Err(Error::new(ErrorCode::Usage, "The main track is active.", hint));
        };
        let change = self.switch_track(MAIN, why, signer)?;
        Ok(TrackChange { track: self.track(Some(&active))?, ..change })
    }

    /// Closes a track whose packets are all done or dropped: the active one, unless another is named.
    pub fn archive_track(&self, typed: Option<&str>, summary: Option<&str>) -> Result<TrackChange> {
        let summary = text::optional("summary", summary)?;
        let mut writer = self.writer()?;
        let track = self.track(typed)?;
        if track.id == MAIN {
            let hint = "Name another: `sprag track list` shows them.";
            return Err(Error::new(ErrorCode::Usage, "The main track is never archived.", hint));
        }
        if track.packets.unfinished() > 0 {
            let left = text::count(track.packets.unfinished() as usize, "unfinished packet");
            let hint = "Finish or drop them, or set the track aside with `sprag track park`.";
            return Err(Error::new(ErrorCode::NotReady, format!("{} has {left}.", track.id), hint));
        }
        let cycle = self.find_track(&track.id)?.map(|track| self.cycle_of(&track)).transpose()?.flatten();
        if let Some(cycle) = cycle {
            let hint = format!("End it first: `sprag cycle end {}`.", cycle.id);
            return Err(Error::new(
                ErrorCode::NotReady,
                format!("{} has a cycle that still runs.", track.id),
                hint,
            ));
        }
        if track.state != super::TrackState::Archived {
            writer.add::<Track>(&track.id, TrackEvent::Archived { summary })?;
            writer.commit()?;
        }
        drop(writer);
        self.track_change(&track.id, None)
    }

    pub(crate) fn track_change(&self, track: &str, request: Option<String>) -> Result<TrackChange> {
        let situation = self.situation(None)?;
        situation.write_packet_view()?;
        Ok(TrackChange {
            track: self.track(Some(track))?,
            request: request.map(|id| self.request(&id)).transpose()?,
            next: situation.next()?,
        })
    }
}
