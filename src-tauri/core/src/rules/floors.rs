//! The safety floors: when a packet goes to the person, or its agent stops, whatever the policy says.

use std::collections::BTreeSet;

use serde::Serialize;
use specta::Type;

use super::{Opinion, Sitting, council::Outcome};
use crate::{
    Error, Finding, FindingCode, Project, Result,
    approval::Standing,
    content::Content,
    evidence::{
        Review,
        questions::{BREACH, SIMULATED},
    },
    journal::ALL,
    packet::{Packet, PacketState, Risk},
};

/// How far back a dropped packet is looked for.
const RECENT_PACKETS: u32 = 20;

/// What reviewers and the agent itself have said of a packet.
#[derive(Clone, Debug, Serialize, Type)]
pub struct Scrutiny {
    /// Why it is before the person.
    pub escalations: Vec<String>,
    /// The newest first.
    pub sittings: Vec<Sitting>,
    /// The agent's reviews of these files, and any that raised an alarm.
    pub reviews: Vec<Review>,
}

/// How often the council may send a packet back before the person is asked.
fn retries(risk: Risk) -> usize {
    match risk {
        Risk::Standard => 3,
        Risk::Elevated => 2,
        Risk::Critical => 1,
    }
}

impl Packet {
    pub(crate) fn count_failures(&mut self, findings: &[Finding]) {
        use FindingCode::{CriterionFailed, GateFailed, MeasureWorse};
        let before = |check: &str| self.failing.iter().find(|it| it.0 == check).map_or(0, |it| it.1);
        let failed =
            findings.iter().filter(|it| matches!(it.code, GateFailed | CriterionFailed | MeasureWorse));
        self.failing = failed.map(|it| (it.about.clone(), before(&it.about) + 1)).collect();
    }

    /// The check that has refused it too often in a row.
    pub(crate) fn spent_check(&self) -> Option<&(String, u32)> {
        // Ordinary work often takes many tries, and costs nothing when one fails.
        let allowed = if self.brief.risk == Risk::Standard { 9 } else { retries(self.brief.risk) };
        self.failing.iter().find(|(_, times)| *times as usize > allowed)
    }
}

impl Project {
    /// Hears the council where the packet needs one, and says whether the person has to sign.
    /// Reviewers are slow and cost money, so they see only work that has passed everything else.
    pub(crate) fn needs_escalation(
        &self,
        standing: &Standing,
        packet: &Packet,
        content: &Content,
        findings: &mut Vec<Finding>,
    ) -> Result<bool> {
        if standing.is_signed_off(&packet.id, &content.digest) {
            return Ok(false);
        }
        let wanted = packet.brief.risk > Risk::Standard || !self.sittings(&packet.id)?.is_empty();
        let sitting = if wanted { self.sit(standing, packet, content, findings)? } else { None };
        let disputes = self.disputes(packet, &content.digest)?;
        if let Some(refusal) = sitting.filter(|it| it.outcome == Outcome::Failed && disputes.is_empty()) {
            findings.extend(refusal.objections());
        }
        Ok(packet.brief.risk == Risk::Critical || !disputes.is_empty())
    }

    pub(crate) fn scrutiny(&self, packet: &Packet, digest: &str) -> Result<Scrutiny> {
        let mut reviews: Vec<Review> = self.journal.tagged(&packet.id, ALL)?;
        let alarms =
            |it: &Review| [SIMULATED, BREACH].iter().any(|name| it.judgement.answers.contains_key(*name));
        reviews.retain(|review| review.judgement.digest == digest || alarms(review));
        Ok(Scrutiny {
            escalations: self.escalations(packet, digest)?,
            sittings: self.sittings(&packet.id)?,
            reviews,
        })
    }

    /// Why the packet is before the person, for them to read.
    pub(crate) fn escalations(&self, packet: &Packet, digest: &str) -> Result<Vec<String>> {
        let critical = (packet.brief.risk == Risk::Critical).then(|| "The packet is critical.".to_owned());
        Ok(critical.into_iter().chain(self.disputes(packet, digest)?).collect())
    }

    fn disputes(&self, packet: &Packet, digest: &str) -> Result<Vec<String>> {
        let sittings = self.sittings(&packet.id)?;
        let present = sittings.iter().find(|it| it.digest == digest).map(|it| it.outcome);
        let refused = sittings.iter().filter(|it| it.outcome == Outcome::Failed).map(|it| &it.digest);
        let spent = BTreeSet::from_iter(refused).len() > retries(packet.brief.risk);
        let mut reasons = self.alarms(&packet.id)?;
        match present {
            Some(Outcome::Split) => reasons.push("The council did not agree.".into()),
            Some(Outcome::Failed) if spent => {
                reasons.push("The council still refuses it, and its retries are spent.".into())
            }
            _ => {}
        }
        reasons.extend(self.inherited_dispute(packet)?);
        Ok(reasons)
    }

    /// An alarm stays with the packet, so that no later edit or review buries it.
    fn alarms(&self, packet: &str) -> Result<Vec<String>> {
        let sittings = self.sittings(packet)?;
        let reviews: Vec<Review> = self.journal.tagged(packet, ALL)?;
        let raised = |opinion: Opinion, answer: &str| {
            sittings.iter().flat_map(|it| &it.votes).any(|vote| vote.opinion == opinion)
                || reviews.iter().any(|review| review.judgement.answers.contains_key(answer))
        };
        let alarms = [
            raised(Opinion::Simulated, SIMULATED).then_some("A review found simulated work."),
            raised(Opinion::Breach, BREACH).then_some("A review found a breach of your standards."),
        ];
        Ok(alarms.into_iter().flatten().map(Into::into).collect())
    }

    /// Dropping a packet does not take its changes past the person or the council.
    fn inherited_dispute(&self, packet: &Packet) -> Result<Option<String>> {
        let began_on = |it: &Packet| it.opening.as_ref().map(|opening| opening.baseline.digest.clone());
        let recent: Vec<Packet> = self.journal.tagged(Packet::WORKED_ON, RECENT_PACKETS)?;
        let earlier = recent.iter().skip_while(|it| it.id != packet.id).skip(1);
        for dropped in earlier.take_while(|it| it.state != PacketState::Done) {
            let objected =
                || Ok::<_, Error>(self.sittings(&dropped.id)?.iter().any(|it| it.outcome != Outcome::Passed));
            if dropped.state == PacketState::Dropped
                && began_on(dropped) != began_on(packet)
                && (dropped.brief.risk == Risk::Critical
                    || objected()?
                    || !self.alarms(&dropped.id)?.is_empty())
            {
                return Ok(Some(format!(
                    "It builds on the changes of {}, which was dropped while critical or disputed.",
                    dropped.id
                )));
            }
        }
        Ok(None)
    }
}
