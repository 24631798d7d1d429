//! Packets as people and agents are shown them.

use serde::Serialize;
use specta::Type;
use sprag_gates::tree::Diff;

use super::{Criterion, Means, Packet, PacketState, Risk};
use crate::{
    Finding, Origin, Project, Result, Time,
    approval::Standing,
    checks::{GateRun, Weakened},
    content::LazyContent,
    evidence::{Evidence, Runnable, tag},
    journal::{ALL, ANY},
    stage::AxisState,
};

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct PacketView {
    pub id: String,
    pub title: String,
    pub state: PacketState,
    pub detail: Option<String>,
    /// None for the main track.
    pub track: Option<String>,
    pub phase: Option<String>,
    pub risk: Risk,
    pub tools: Vec<String>,
    pub records: Vec<super::Record>,
    pub seals: Vec<String>,
    /// Its key in its track's template.
    pub step: Option<String>,
    pub origin: Option<Origin>,
    /// It is done on another tool's word alone: Sprag has proven nothing.
    pub imported_done: bool,
    /// The stage that it was opened in.
    pub stage: Option<String>,
    pub criteria: Vec<CriterionView>,
    pub scope: Vec<String>,
    pub after: Vec<String>,
    pub read_only: bool,
    pub cites: Vec<crate::note::CitationView>,
    /// From the last `complete`.
    pub findings: Vec<Finding>,
    pub gates: Vec<GateRun>,
    pub noted: Vec<Weakened>,
    /// Why it was blocked, dropped or reopened.
    pub reason: Option<String>,
    pub actor: Option<String>,
    pub planned: Time,
    pub opened: Option<Time>,
    pub changed: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum CriterionState {
    Proven,
    Failing,
    /// It passed on other content.
    Stale,
    /// Only the agent's review speaks for it.
    Claimed,
    Untried,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum CriterionKind {
    Command,
    /// A predicate that Sprag tries itself.
    Claim,
    Axis,
    Person,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct CriterionView {
    pub text: String,
    pub by: CriterionKind,
    pub claim: Option<crate::claim::Claim>,
    pub state: CriterionState,
    /// It passed before the work began, so it proves nothing new.
    pub already_passed: bool,
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct PacketDetail {
    pub packet: PacketView,
    /// The newest first.
    pub evidence: Vec<Evidence>,
    /// What another tool had logged of it, the oldest first.
    pub history: Vec<crate::import::Record>,
    /// From its baseline to the files as they are now, while those are still its own work.
    pub diff: Option<Diff>,
}

impl Project {
    pub fn packet(&self, id: &str) -> Result<PacketView> {
        self.packet_view(&self.standing()?, self.journal.find(id)?, &LazyContent::new(self, None))
    }

    /// Packets in every state: the oldest first, and then the planned ones in their order.
    pub fn packets(&self) -> Result<Vec<PacketView>> {
        let (standing, content) = (self.standing()?, LazyContent::new(self, None));
        let mut packets: Vec<Packet> = self.journal.tagged(ANY, ALL)?;
        packets.reverse();
        packets.sort_by_cached_key(|it| {
            let queued = it.state == PacketState::Planned;
            (queued, (!queued).then_some(it.planned), it.brief.rank.clone())
        });
        packets.into_iter().map(|packet| self.packet_view(&standing, packet, &content)).collect()
    }

    pub fn packet_detail(&self, id: &str) -> Result<PacketDetail> {
        let (packet, content) = (self.journal.find::<Packet>(id)?, LazyContent::new(self, None));
        let is_latest = match &packet.acceptance {
            Some((_, accepted)) if packet.state == PacketState::Done => {
                accepted.content.digest == content.digest()?
            }
            _ => matches!(packet.state, PacketState::Open | PacketState::Blocked),
        };
        let diff = match packet.opening.as_ref().filter(|_| is_latest) {
            Some(opening) => Some(self.compare(&opening.baseline, content.get()?)?.diff()?),
            None => None,
        };
        let evidence = self.journal.tagged(&tag::in_packet(&packet.id), ALL)?;
        let history = self.history_of(&packet.id)?;
        Ok(PacketDetail {
            packet: self.packet_view(&self.standing()?, packet, &content)?,
            evidence,
            history,
            diff,
        })
    }

    pub(crate) fn packet_view(
        &self,
        standing: &Standing,
        packet: Packet,
        content: &LazyContent,
    ) -> Result<PacketView> {
        let criteria = packet
            .brief
            .criteria
            .iter()
            .map(|criterion| self.criterion_view(standing, &packet, criterion, content));
        let criteria = criteria.collect::<Result<_>>()?;
        let imported_done = packet.state == PacketState::Done && packet.acceptance.is_none();
        let (findings, gates, noted) = match (packet.refusal, packet.acceptance) {
            (Some(refusal), _) => (refusal.findings, refusal.gates, Vec::new()),
            (None, Some((_, accepted))) => (Vec::new(), accepted.gates, accepted.noted),
            (None, None) => Default::default(),
        };
        Ok(PacketView {
            id: packet.id,
            title: packet.brief.title,
            state: packet.state,
            detail: packet.brief.detail,
            track: packet.brief.track,
            phase: packet.brief.phase,
            risk: packet.brief.risk,
            tools: packet.brief.tools,
            records: packet.brief.records,
            seals: packet.brief.seals,
            step: packet.brief.step,
            origin: packet.origin,
            imported_done,
            criteria,
            scope: packet.brief.scope,
            after: packet.brief.after,
            read_only: packet.brief.read_only,
            cites: self.citation_views(&packet.brief.cites)?,
            findings,
            gates,
            noted,
            reason: packet.reason,
            planned: packet.planned,
            opened: packet.opening.as_ref().map(|opening| opening.time),
            actor: packet.opening.as_ref().map(|opening| opening.actor.clone()),
            stage: packet.opening.map(|opening| opening.stage),
            changed: packet.changed,
        })
    }

    /// A finished packet's criteria are shown as they were proven, and an open one's on the present files.
    fn criterion_view(
        &self,
        standing: &Standing,
        packet: &Packet,
        criterion: &Criterion,
        content: &LazyContent,
    ) -> Result<CriterionView> {
        use CriterionState::*;
        let accepted = packet
            .acceptance
            .as_ref()
            .filter(|_| packet.state == PacketState::Done)
            .map(|(_, it)| it.content.digest.as_str());
        let is_open = packet.state == PacketState::Open;
        let digest = if is_open { Some(content.digest()?) } else { accepted };
        let tried = |by, run: &Runnable| {
            let here = digest.map(|digest| self.last_run(run, Some(digest))).transpose()?.flatten();
            let passed = if here.is_some() { Proven } else { Stale };
            let evidence =
                if here.is_none() && packet.opening.is_some() { self.last_run(run, None)? } else { here };
            let state =
                evidence.as_ref().map_or(Untried, |it| if it.run.passed() { passed } else { Failing });
            Ok::<_, crate::Error>((by, state, evidence))
        };
        let (by, state, evidence) = match &criterion.means {
            Means::Command { run } => tried(CriterionKind::Command, run)?,
            Means::Claim { claim } => tried(CriterionKind::Claim, &claim.runnable())?,
            Means::Axis { axis } if is_open => match self.axis_readiness(standing, axis, content)? {
                Some(row) if row.state == AxisState::Proven => (CriterionKind::Axis, Proven, row.evidence),
                Some(row) if row.state == AxisState::Stale => (CriterionKind::Axis, Stale, row.evidence),
                Some(row) if row.evidence.is_some() => (CriterionKind::Axis, Failing, row.evidence),
                Some(row) if row.review.is_some() => (CriterionKind::Axis, Claimed, None),
                _ => (CriterionKind::Axis, Untried, None),
            },
            Means::Axis { axis } => {
                let evidence = accepted
                    .map(|digest| self.journal.latest::<Evidence>(&tag::passes_for(axis, Some(digest))));
                match evidence.transpose()? {
                    Some(None) => (CriterionKind::Axis, Claimed, None),
                    Some(evidence) => (CriterionKind::Axis, Proven, evidence),
                    None => (CriterionKind::Axis, Untried, None),
                }
            }
            Means::Person { .. } => {
                let signed = digest.is_some_and(|digest| standing.is_signed_off(&packet.id, digest));
                (CriterionKind::Person, if signed { Proven } else { Untried }, None)
            }
        };
        Ok(CriterionView {
            text: criterion.describe(&standing.ladder),
            by,
            claim: if let Means::Claim { claim } = &criterion.means { Some(claim.clone()) } else { None },
            state,
            already_passed: criterion.red == Some(false),
            evidence,
        })
    }
}
