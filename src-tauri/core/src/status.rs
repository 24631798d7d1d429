//! `status`: does anything need a person, what is going on, and what is proven.

use serde::Serialize;
use specta::Type;

use crate::{
    Next, Project, Result,
    approval::{Arrival, Grant},
    loops::Loop,
    packet::PacketView,
    request::RequestView,
    stage::Readiness,
};

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub name: String,
    pub stage: String,
    pub arrival: Arrival,
    pub target: Option<String>,
    pub ladder: Vec<Rung>,
    /// The active one.
    pub track: crate::track::TrackView,
    pub packet: Option<PacketView>,
    /// The present stage's axes.
    pub readiness: Vec<Readiness>,
    pub overdue: Vec<Loop>,
    pub requests: Vec<RequestView>,
    /// Those that have not run out.
    pub grants: Vec<Grant>,
    /// Entries that were damaged when they were read, have vanished, or claim an authority which they lack.
    /// Only `audit` reads every entry again.
    pub bad_entries: u32,
    pub next: Next,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Rung {
    pub id: String,
    pub title: String,
}

impl Status {
    pub fn title_of<'a>(&'a self, stage: &'a str) -> &'a str {
        self.ladder.iter().find(|rung| rung.id == stage).map_or(stage, |rung| &rung.title)
    }
}

impl Project {
    pub fn status(&self) -> Result<Status> {
        let situation = self.situation(None)?;
        let standing = &situation.standing;
        self.reconcile_stage_line(standing, &situation.plan)?;
        let packet =
            situation.packet.clone().map(|packet| self.packet_view(standing, packet, &situation.content));
        let forged = standing.unauthorised().count();
        Ok(Status {
            name: self.name(),
            stage: standing.stage.clone(),
            arrival: standing.arrival,
            target: situation.target().cloned(),
            ladder: standing
                .ladder
                .stages
                .iter()
                .map(|stage| Rung { id: stage.id.clone(), title: stage.title.clone() })
                .collect(),
            track: self.track(None)?,
            packet: packet.transpose()?,
            readiness: situation.readiness()?,
            overdue: self.overdue()?,
            requests: self.waiting_requests(standing)?,
            grants: standing.grants.iter().filter(|grant| grant.until >= self.host.now()).cloned().collect(),
            bad_entries: (self.journal.damaged()?.len() + forged + self.count_vanished(standing)?) as u32,
            next: situation.next()?,
        })
    }
}
