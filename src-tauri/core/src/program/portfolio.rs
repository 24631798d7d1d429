//! All of a program's workstreams at a glance, and roll-ups, which put that glance on record.

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Member, MemberState};
use crate::{
    Error, ErrorCode, Project, Result, Time,
    journal::{ANY, Recorded, Subject},
    project::LOG,
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
    track::Tally,
};

const ROLL_UPS_SHOWN: u32 = 12;

/// Where a project stands, by its log alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Glance {
    pub stage: String,
    pub track: String,
    /// Of its active track.
    pub packets: Tally,
    pub requests: u32,
    pub overdue: u32,
    pub damaged: bool,
    /// Its newest entry, from the program's root. The file's name is its hash, which held when this was read.
    pub entry: String,
    pub changed: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct MemberView {
    #[serde(flatten)]
    pub member: Member,
    pub glance: Option<Glance>,
    /// Why there is no glance.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Portfolio {
    pub members: Vec<MemberView>,
    /// The latest first.
    pub roll_ups: Vec<RollUp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum RollUpEvent {
    #[serde(rename = "program.rolled-up")]
    Taken { summary: Option<String>, members: Vec<MemberView> },
}

#[derive(Clone, Debug, Serialize, Deserialize, Type)]
pub struct RollUp {
    pub id: String,
    pub time: Time,
    pub summary: Option<String>,
    pub members: Vec<MemberView>,
}

impl Subject for RollUp {
    const PREFIX: &'static str = "o";
    const NOUN: &'static str = "roll-up";
    type Event = RollUpEvent;

    fn fold(id: &str, history: Vec<Recorded<RollUpEvent>>) -> Option<Self> {
        let Recorded { event: RollUpEvent::Taken { summary, members }, time, .. } =
            history.into_iter().next()?;
        Some(Self { id: id.into(), time, summary, members })
    }

    fn tags(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Told for RollUp {
    fn tell(RollUpEvent::Taken { summary, members }: RollUpEvent, _: &Telling) -> Result<Option<Sentence>> {
        let summary = summary.map(|summary| format!(": {summary}")).unwrap_or_default();
        let text = format!("Rolled up {}{summary}", text::count(members.len(), "workstream"));
        Ok(Some(Sentence::new(Voice::Machine, Tone::Plain, text)))
    }
}

impl Project {
    pub fn portfolio(&self) -> Result<Portfolio> {
        Ok(Portfolio { members: self.member_views()?, roll_ups: self.journal.tagged(ANY, ROLL_UPS_SHOWN)? })
    }

    /// Records where each workstream that is not retired stands.
    pub fn roll_up(&self, summary: Option<&str>) -> Result<RollUp> {
        let summary = text::optional("summary", summary)?;
        let mut members = self.member_views()?;
        members.retain(|view| view.member.state != MemberState::Retired);
        if members.is_empty() {
            let hint = "Propose one: `sprag program spawn NAME`.";
            return Err(Error::new(ErrorCode::NotFound, "The project oversees no workstream.", hint));
        }
        let mut writer = self.writer()?;
        let id = writer.start::<RollUp>(RollUpEvent::Taken { summary, members })?;
        writer.commit()?;
        self.journal.find(&id)
    }

    fn member_views(&self) -> Result<Vec<MemberView>> {
        let view = |member: Member| {
            let glance = self.glance(&member.workstream.path);
            MemberView {
                member,
                problem: glance.as_ref().err().map(|it| it.message.clone()),
                glance: glance.ok(),
            }
        };
        let mut views = Vec::from_iter(self.members()?.into_iter().map(view));
        views.sort_by_key(|view| view.member.state);
        Ok(views)
    }

    pub(super) fn glance(&self, path: &str) -> Result<Glance> {
        let other = self.look_into(path)?;
        let standing = other.standing_from_entries()?;
        let track = other.track(None)?;
        let mut newest = String::new();
        other.journal.walk_back(None, |link| {
            newest = link.entry;
            Ok(false)
        })?;
        let entry = other.journal.entry(&newest)?;
        Ok(Glance {
            stage: standing.current().title.clone(),
            track: self.privacy.clean(&track.about.title),
            packets: track.packets,
            requests: other.waiting_requests(&standing)?.len() as u32,
            overdue: other.overdue()?.len() as u32,
            damaged: !other.journal.damaged()?.is_empty(),
            entry: format!("{path}/{LOG}/{}/{newest}.json", entry.day()),
            changed: Time(entry.content.time),
        })
    }
}
