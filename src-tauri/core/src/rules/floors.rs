//! The safety floors: when a packet goes to the person, or its agent stops, whatever the policy says.

use serde::Serialize;
use specta::Type;

use super::{Opinion, Sitting, council::Outcome};
use crate::{
    Finding, FindingCode, Project, Result,
    approval::Standing,
    content::Content,
    evidence::{
        Review,
        questions::{BREACH, SIMULATED},
    },
    journal::ALL,
    packet::{Packet, Risk},
};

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

    /// An alarm stays with the packet, so that no later edit or review buries it.
    fn disputes(&self, packet: &Packet, digest: &str) -> Result<Vec<String>> {
        let sittings = self.sittings(&packet.id)?;
        let reviews: Vec<Review> = self.journal.tagged(&packet.id, ALL)?;
        let raised = |opinion: Opinion, answer: &str| {
            sittings.iter().flat_map(|it| &it.votes).any(|vote| vote.opinion == opinion)
                || reviews.iter().any(|review| review.judgement.answers.contains_key(answer))
        };
        let present = sittings.iter().find(|it| it.digest == digest).map(|it| it.outcome);
        let refused =
            sittings.iter().filter(|it| it.outcome == Outcome::Failed).map(|it: &Sitting| &it.digest);
        let spent = std::collections::BTreeSet::from_iter(refused).len() > retries(packet.brief.risk);
        let reasons = [
            (raised(Opinion::Simulated, SIMULATED), "A review found simulated work."),
            (raised(Opinion::Breach, BREACH), "A review found a breach of your standards."),
            (present == Some(Outcome::Split), "The council did not agree."),
            (
                present == Some(Outcome::Failed) && spent,
                "The council still refuses it, and its retries are spent.",
            ),
        ];
        Ok(reasons.into_iter().filter(|(holds, _)| *holds).map(|(_, reason)| reason.into()).collect())
    }
}
