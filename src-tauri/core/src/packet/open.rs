//! `run` and `resume`: which packet this checkout works on.

use std::fs;

use serde::Serialize;
use specta::Type;

use super::{Brief, Criterion, Means, Packet, PacketEvent, PacketOptions, PacketState, PacketView};
use crate::{
    Ending, Error, ErrorCode, Next, NextAction, Project, Result,
    content::Content,
    error::At,
    evidence::Run,
    journal::{ALL, Subject},
    loops::{Loop, LoopEvent},
    next::{Step, Work},
    plan::PlanError,
    request::RequestView,
    stage::TargetOptions,
    text,
};

/// Remembers this checkout's packet, for when a merge leaves several open.
const OWN: &str = "packet";
const RECENT_BLOCKS: u32 = 20;

#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub focus: Option<String>,
    pub packet: PacketOptions,
    pub target: TargetOptions,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Briefed {
    /// None when there is nothing to work on; `next` says why.
    pub packet: Option<PacketView>,
    /// False when the packet was open already.
    pub opened: bool,
    pub briefing: Option<String>,
    /// What was asked for and not done.
    pub notice: Option<String>,
    /// The grant that `--auto` asks for.
    pub request: Option<RequestView>,
    pub next: Next,
}

impl Briefed {
    pub fn ending(&self) -> Ending {
        if self.packet.is_none() && self.next.action == NextAction::Wait {
            Ending::Waiting
        } else {
            Ending::Fine
        }
    }
}

impl Project {
    /// Opens the packet that is most pressing, or the one with the given focus. An open one is resumed.
    pub fn run(&self, options: RunOptions) -> Result<Briefed> {
        let standing = self.standing()?;
        let plan = self.required_plan(&standing.ladder)?;
        let focus = text::optional("focus", options.focus.as_deref())?;
        focus.iter().try_for_each(|focus| self.privacy.refuse_secret(focus))?;
        let asked = self.untitled_brief(&options.packet)?;
        self.gate_config()?;
        let open = self.own_packet()?;
        if plan.is_empty()
            && focus.is_none()
            && open.is_none()
            && standing.track.is_none()
            && self.first_ready_packet(&standing)?.is_none()
        {
            return Err(PlanError::Empty.into());
        }
        let request = self.aim_at_target(&standing, &plan, &options.target, open.is_none())?;
        let briefed = match (open, focus) {
            (Some(open), focus) => self.go_on(&open, focus.as_deref(), asked)?,
            (None, Some(title)) => self.open_focus(Brief { title, ..asked })?,
            (None, None) => {
                let situation = self.situation(None)?;
                let Step::Open(work) = situation.step()? else {
                    return Ok(Briefed { request, ..situation.briefed(false)? });
                };
                let content = situation.content.force()?;
                match *work {
                    Work::Take(packet) => self.open_packet(Some(*packet), asked, content)?,
                    Work::Focus { title, answers } => {
                        self.open_packet(None, Brief { title, answers, ..asked }, content)?
                    }
                    Work::Aim(axis) => {
                        let aim = Criterion::from(Means::Axis { axis: axis.id });
                        let criteria = [aim].into_iter().chain(asked.criteria).collect();
                        self.open_packet(None, Brief { title: axis.aim, criteria, ..asked }, content)?
                    }
                }
            }
        };
        Ok(Briefed { request, ..briefed })
    }

    /// The open packet's briefing. With an id, that packet is taken up, planned or blocked as it may be.
    pub fn resume(&self, id: Option<&str>) -> Result<Briefed> {
        let Some(id) = id else {
            self.own_packet()?;
            return self.situation(None)?.briefed(false);
        };
        let packet: Packet = self.journal.find(id)?;
        match packet.state {
            PacketState::Open => {
                self.remember_own(&packet.id)?;
                self.situation(None)?.briefed(false)
            }
            PacketState::Planned | PacketState::Blocked => {
                if let Some(open) = self.own_packet()? {
                    let message =
                        format!("{} is open, and a checkout works on one packet at a time.", open.id);
                    return Err(Error::new(
                        ErrorCode::PacketOpen,
                        message,
                        "Finish it with `sprag complete`, or leave it with `sprag block REASON`.",
                    ));
                }
                self.require_turn(&packet)?;
                self.open_packet(Some(packet), Brief::default(), self.scan()?)
            }
            PacketState::Done | PacketState::Dropped => {
                let message = format!("{} is {}.", packet.id, packet.state.name());
                Err(Error::new(ErrorCode::NoPacket, message, "Open a new packet with `sprag run FOCUS`."))
            }
        }
    }

    /// Another focus does not displace the open packet. More criteria for the same one are welcome.
    fn go_on(&self, open: &Packet, focus: Option<&str>, asked: Brief) -> Result<Briefed> {
        let elsewhere = focus.is_some_and(|focus| self.privacy.clean(focus) != open.brief.title);
        if !elsewhere {
            self.add_citations(open, &asked)?;
        }
        let mut criteria = asked.criteria;
        criteria.retain(|new| !elsewhere && open.brief.criteria.iter().all(|known| known.means != new.means));
        if !criteria.is_empty() {
            let (runs, _) = self.try_criteria(&mut criteria, self.scan()?)?;
            let mut writer = self.writer()?;
            writer.record(runs.into_iter().map(|run| Run { packet: Some(open.id.clone()), ..run }))?;
            writer.add::<Packet>(&open.id, PacketEvent::Tightened { criteria })?;
            writer.commit()?;
        }
        let rescoped = (!asked.scope.is_empty() && asked.scope != open.brief.scope)
            || (asked.read_only && !open.brief.read_only);
        let notice = match (elsewhere, rescoped) {
            (true, _) => Some(
                "This packet is still open, so no other was opened. Queue yours with `sprag packet add TITLE`.",
            ),
            (false, true) => Some("An open packet keeps the scope that it was opened with."),
            (false, false) => None,
        };
        Ok(Briefed { notice: notice.map(Into::into), ..self.situation(None)?.briefed(false)? })
    }

    /// Work that was just blocked or dropped does not shed its terms by being asked for again.
    fn open_focus(&self, asked: Brief) -> Result<Briefed> {
        let mut left = self.journal.tagged::<Packet>(PacketState::Blocked.name(), RECENT_BLOCKS)?;
        left.extend(self.given_up()?);
        let title = self.privacy.clean(&asked.title).to_lowercase();
        let same = |packet: &Packet| packet.opening.is_some() && packet.brief.title.to_lowercase() == title;
        let Some(earlier) = left.into_iter().find(same) else {
            return self.open_packet(None, asked, self.scan()?);
        };
        let notice = format!("{} had this focus, so its checks, scope and starting point hold.", earlier.id);
        Ok(Briefed { notice: Some(notice), ..self.open_packet(Some(earlier), asked, self.scan()?)? })
    }

    /// Opens `known` with the brief's criteria added, or else a new packet with that brief.
    fn open_packet(&self, known: Option<Packet>, mut brief: Brief, content: Content) -> Result<Briefed> {
        self.refuse_while_paused()?;
        self.refuse_while_driven()?;
        self.pull_shared()?;
        self.require_tools(known.as_ref(), &brief)?;
        known.iter().try_for_each(|packet| self.add_citations(packet, &brief))?;
        // A packet that was blocked keeps what its criteria showed before any work was done.
        let untried = known
            .iter()
            .filter(|packet| packet.opening.is_none())
            .flat_map(|packet| packet.brief.criteria.clone());
        brief.criteria = untried.chain(brief.criteria).collect();
        let (runs, content) = self.try_criteria(&mut brief.criteria, content)?;
        let baseline = self.capture(&content)?;

        let mut writer = self.writer()?;
        let opened = self.own_packet()?.is_none();
        if opened {
            let standing = self.standing()?;
            self.pin_checks(&mut writer, &self.gate_config()?, &self.plan(&standing.ladder)?, &baseline)?;
            let id = known.as_ref().map_or_else(Packet::new_id, |packet| packet.id.clone());
            let added = if known.is_some() {
                brief.criteria
            } else {
                writer.add::<Packet>(&id, PacketEvent::Planned(brief))?;
                Vec::new()
            };
            if let Some(waits_on) = known.and_then(|packet| packet.waits_on)
                && self.is_loop_open(&waits_on)?
            {
                writer.add::<Loop>(
                    &waits_on,
                    LoopEvent::Closed { resolution: Some(format!("{id} was taken up again.")) },
                )?;
            }
            writer.record(runs.into_iter().map(|run| Run { packet: Some(id.clone()), ..run }))?;
            writer.add::<Packet>(&id, PacketEvent::Opened { stage: standing.stage, baseline })?;
            if !added.is_empty() {
                writer.add::<Packet>(&id, PacketEvent::Tightened { criteria: added })?;
            }
            self.remember_own(&id)?;
            writer.commit()?;
        }
        drop(writer);
        self.situation(Some(&content))?.briefed(opened)
    }

    fn add_citations(&self, packet: &Packet, asked: &Brief) -> Result<()> {
        let ids = Vec::from_iter(asked.cites.iter().map(|cited| cited.id.clone()));
        if ids.is_empty() { Ok(()) } else { self.cite(Some(&packet.id), &ids).map(drop) }
    }

    pub(crate) fn remember_own(&self, id: &str) -> Result<()> {
        let path = self.local().join(OWN);
        sprag_gates::tree::write_atomically(&path, id.as_bytes()).at(&path)
    }

    /// The packet that this checkout works on.
    pub(crate) fn own_packet(&self) -> Result<Option<Packet>> {
        let mut open: Vec<Packet> = self.journal.tagged(PacketState::Open.name(), ALL)?;
        if open.len() < 2 {
            return Ok(open.pop());
        }
        let own = fs::read_to_string(self.local().join(OWN)).unwrap_or_default();
        let choices = Vec::from_iter(
            open.iter().map(|packet| format!("{} ({})", packet.id, text::clip(&packet.brief.title, 60))),
        );
        open.into_iter().find(|packet| packet.id == own).map(Some).ok_or_else(|| {
            let message = format!("A merge left several packets open: {}.", text::some_of(&choices));
            Error::new(ErrorCode::SeveralPackets, message, "Choose this checkout's with `sprag resume ID`.")
        })
    }

    pub(crate) fn require_packet(&self) -> Result<Packet> {
        self.own_packet()?.ok_or_else(|| {
            Error::new(ErrorCode::NoPacket, "No packet is open.", "Open one with `sprag run`.")
        })
    }
}
