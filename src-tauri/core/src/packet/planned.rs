//! Packets that wait their turn.

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Brief, Criterion, Means, Packet, PacketDraft, PacketState, PacketView, Record, Scope};
use crate::{
    Error, ErrorCode, Project, Result,
    approval::Standing,
    claim::{Claim, inside_project},
    journal::turns,
    text,
};

/// What a mistake would cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    #[default]
    Standard,
    Elevated,
    /// A person signs the packet off.
    Critical,
}

impl std::str::FromStr for Risk {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        serde_json::from_value(typed.trim().to_lowercase().into())
            .map_err(|_| "choose standard, elevated or critical".into())
    }
}

/// What the caller says about a new packet.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase", default)]
pub struct PacketOptions {
    /// How to go about it.
    pub detail: Option<String>,
    /// Shell lines that must pass.
    pub checks: Vec<String>,
    /// Claims that must hold.
    #[serde(deserialize_with = "typed_or_written")]
    #[specta(type = Vec<Claim>)]
    pub claims: Vec<Claim>,
    /// What a person must confirm.
    pub confirm: Vec<String>,
    pub scope: Vec<String>,
    /// Ids of the notes that it rests on.
    pub cites: Vec<String>,
    /// Ids of packets that must be done first.
    pub after: Vec<String>,
    pub read_only: bool,
    pub phase: Option<String>,
    /// The stage that it belongs to: it waits for that stage, and the stage cannot be left without it.
    pub stage: Option<String>,
    pub risk: Risk,
    /// What the agent must be able to use.
    pub tools: Vec<String>,
    /// What must be in the log by its end.
    pub records: Vec<Record>,
    /// Files that no other packet may change once it is done.
    pub seals: Vec<String>,
    /// Its criteria are about things that will not last, so later stages do not try them again.
    pub once: bool,
}

/// A file may give each claim as an object, or in one line as `--claim` takes it.
fn typed_or_written<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Claim>, D::Error> {
    let claim = |value| match value {
        serde_json::Value::String(line) => line.parse().map_err(serde::de::Error::custom),
        object => serde_json::from_value(object).map_err(serde::de::Error::custom),
    };
    Vec::deserialize(from)?.into_iter().map(claim).collect()
}

const CRITICAL: &str = "The work is right, and safe to rely on";

impl Packet {
    /// The tag of a track's packets in one state.
    pub(crate) fn on_track(track: Option<&str>, state: PacketState) -> String {
        format!("track:{}:{}", track.unwrap_or_default(), state.name())
    }

    /// The tag of the unfinished packets that keep a track in a stage.
    pub(crate) fn holding(track: Option<&str>, stage: &str) -> String {
        format!("holds:{}", line(track, Some(stage)))
    }

    /// The tag of the packets that a template's step made; with no key, of all that the template made.
    pub(crate) fn of_step(track: &str, key: &str) -> String {
        format!("step:{track}:{key}")
    }

    /// Only a person may drop it.
    pub(super) fn is_firm(&self) -> bool {
        self.brief.step.is_some() || self.brief.risk == Risk::Critical
    }

    pub(crate) fn is_settled(&self) -> bool {
        matches!(self.state, PacketState::Done | PacketState::Dropped)
    }

    pub(super) fn planning_tags(&self) -> Vec<String> {
        let Brief { track, stage, rank, after, .. } = &self.brief;
        let (track, stage) = (track.as_deref(), stage.as_deref());
        let mut tags = vec![Self::on_track(track, self.state)];
        tags.extend(self.origin.as_ref().map(crate::Origin::tag));
        if let Some((track, key)) = track.zip(self.brief.step.as_deref()) {
            tags.extend([key, ""].map(|key| Self::of_step(track, key)));
        }
        if self.state == PacketState::Done && !self.brief.seals.is_empty() {
            tags.push(Self::sealing(track));
        }
        if self.is_settled() {
            tags.push(turns::SETTLED.into());
            return tags;
        }
        tags.extend(self.phase_tag());
        tags.extend(stage.map(|stage| Self::holding(track, stage)));
        // One that was imported as blocked has no loop whose closing would give it its turn.
        if self.state == PacketState::Planned || self.waits_on.is_some() {
            tags.push(turns::turn(&line(track, stage), rank));
            tags.extend(after.iter().chain(&self.waits_on).map(|id| turns::after(id)));
        }
        tags
    }
}

fn line(track: Option<&str>, stage: Option<&str>) -> String {
    format!("{}/{}", track.unwrap_or_default(), stage.unwrap_or_default())
}

impl Project {
    pub fn add_packet(&self, title: &str, options: &PacketOptions) -> Result<PacketView> {
        let draft = PacketDraft { title: title.into(), options: options.clone(), ..PacketDraft::default() };
        self.packet(&self.add_packets(None, vec![draft])?.ids[0])
    }

    /// A brief on the active track.
    pub(super) fn untitled_brief(&self, options: &PacketOptions) -> Result<Brief> {
        let standing = self.standing()?;
        Ok(Brief {
            track: self.active_track_id(&standing)?,
            after: self.whole_ids(&options.after)?,
            ..self.unlinked_brief(&standing, options, self.cwd.as_deref())?
        })
    }

    pub(super) fn whole_ids(&self, typed: &[String]) -> Result<Vec<String>> {
        typed.iter().map(|id| Ok(self.journal.find::<Packet>(id)?.id)).collect()
    }

    /// All that the options say, but for what the packet comes after. Paths and commands start in `cwd`.
    pub(crate) fn unlinked_brief(
        &self,
        standing: &Standing,
        options: &PacketOptions,
        cwd: Option<&str>,
    ) -> Result<Brief> {
        if !options.scope.is_empty() {
            Scope::new(&options.scope)?;
        }
        let checks = options.checks.iter().map(|line| {
            let mut criterion = self.check_criterion(line)?;
            if let Means::Command { run } = &mut criterion.means {
                run.cwd = cwd.map(Into::into);
            }
            Ok(criterion)
        });
        let admit = |claim: Claim| {
            if cwd == self.cwd.as_deref() { self.admit_claim(claim) } else { claim.checked(cwd) }
        };
        let claims = options.claims.iter().map(|it| Ok(Means::Claim { claim: admit(it.clone())? }.into()));
        let unsigned = (options.risk == Risk::Critical && options.confirm.is_empty()).then_some(CRITICAL);
        let words = (options.confirm.iter().map(String::as_str).chain(unsigned))
            .map(|text| Ok(Means::Person { text: text::required("criterion", text)? }.into()));
        let stage = options.stage.as_deref().map(|typed| standing.ladder.find_stage(typed)).transpose()?;
        Ok(Brief {
            detail: text::optional("detail", options.detail.as_deref())?,
            criteria: checks.chain(claims).chain(words).collect::<Result<Vec<Criterion>>>()?,
            scope: options.scope.clone(),
            cites: self.citations(&options.cites)?,
            read_only: options.read_only,
            phase: text::optional("phase", options.phase.as_deref())?,
            stage: stage.map(|stage| stage.id.clone()),
            risk: options.risk,
            records: options.records.clone(),
            seals: options.seals.iter().map(|path| inside_project(cwd, path)).collect::<Result<_>>()?,
            once: options.once,
            tools: options.tools.iter().map(|tool| text::required("tool", tool)).collect::<Result<_>>()?,
            ..Brief::default()
        })
    }

    /// The active track's packets that wait for nothing, in their order. A blocked one is among them once its
    /// loop is closed.
    pub(crate) fn packets_in_turn(&self, standing: &Standing, limit: u32) -> Result<Vec<Packet>> {
        let track = self.active_track_id(standing)?;
        let reached = standing.ladder.up_to(&standing.stage);
        let mut ready: Vec<Packet> = Vec::new();
        for stage in reached.iter().map(|stage| Some(stage.id.as_str())).chain([None]) {
            ready.extend(self.journal.in_turn(&line(track.as_deref(), stage), limit)?);
        }
        ready.sort_by(|one, other| one.brief.rank.cmp(&other.brief.rank));
        ready.truncate(limit as usize);
        Ok(ready)
    }

    pub(crate) fn first_ready_packet(&self, standing: &Standing) -> Result<Option<Packet>> {
        Ok(self.packets_in_turn(standing, 1)?.pop())
    }

    /// What could be worked on now, side by side. `run` takes the first.
    pub fn ready_packets(&self, limit: u32) -> Result<Vec<PacketView>> {
        self.packets_in_turn(&self.standing()?, limit)?.iter().map(|packet| self.packet(&packet.id)).collect()
    }

    /// Refuses a packet whose turn has not come.
    pub(super) fn require_turn(&self, packet: &Packet) -> Result<()> {
        let refuse = |cause: String, hint: &str| {
            Err(Error::new(ErrorCode::NotReady, format!("{} {cause}.", packet.id), hint))
        };
        let standing = self.standing()?;
        if packet.brief.track != self.active_track_id(&standing)? {
            let hint = "Ask the person to switch: `sprag track switch TRACK`.";
            return refuse("is on a track that is not active".into(), hint);
        }
        let ladder = &standing.ladder;
        if let Some(stage) = &packet.brief.stage
            && ladder.position(stage) > ladder.position(&standing.stage)
        {
            let cause = format!("belongs to a later stage, {}", ladder.stage(stage).title);
            return refuse(cause, "Finish this stage, then run `sprag advance`.");
        }
        let mut unfinished = Vec::new();
        for id in &packet.brief.after {
            if !self.journal.get::<Packet>(id)?.is_some_and(|before| before.is_settled()) {
                unfinished.push(id);
            }
        }
        if unfinished.is_empty() {
            return Ok(());
        }
        let cause = format!("comes after {}", text::some_of(&unfinished));
        refuse(cause, "Do that first: `sprag run` takes them in order.")
    }
}
