//! A request as it would be filed now: the files may have moved while it waited.

use super::{Action, Ask, Request};
use crate::{
    Finding, Project, Result,
    approval::Standing,
    content::{Content, LazyContent},
    evidence::Review,
    packet::{Packet, PacketState},
};

pub(crate) enum Present {
    Ask(Box<Ask>),
    /// It cannot be approved as things stand.
    Unproven(Vec<Finding>),
    /// What it was about has been undone.
    Moot,
}

impl Project {
    /// Worked out again from the project, since anyone who can write files could have filed the stored one.
    pub(crate) fn present_ask(
        &self,
        standing: &Standing,
        request: &Request,
        content: &Content,
    ) -> Result<Present> {
        let packet = request.ask.action.packet().map(|id| self.journal.reread::<Packet>(id)).transpose()?;
        if packet.as_ref().is_some_and(|packet| packet.state != PacketState::Open) {
            return Ok(Present::Moot);
        }
        let ask = match (&request.ask.action, &packet) {
            (Action::Advance { .. }, _) => return self.present_advance(standing, &request.ask, content),
            (Action::Waiver { packet: id, .. }, _) => {
                let gates = packet
                    .as_ref()
                    .and_then(|it| it.refusal.as_ref())
                    .map_or(&[][..], |refusal| &refusal.gates);
                let report =
                    self.weakening(standing, &self.gate_config()?, content, packet.as_ref(), gates, &[])?;
                // Without a packet, no record says how many tests ran, so the request stands while the files do.
                let stands = packet.is_none() && request.ask.digest() == Some(&content.digest);
                if stands {
                    Some(request.ask.clone())
                } else {
                    self.waiver_ask(&report, id.as_deref(), content)?
                }
            }
            (Action::SignOff { .. }, Some(packet)) => Some(self.sign_off_ask(packet, content)?),
            _ => Some(request.ask.clone()),
        };
        Ok(ask.map_or(Present::Moot, |ask| Present::Ask(Box::new(ask))))
    }

    fn present_advance(&self, standing: &Standing, filed: &Ask, content: &Content) -> Result<Present> {
        let mut rows =
            self.readiness(&standing.ladder, standing.current(), &LazyContent::new(self, Some(content)))?;
        // A review is only a claim for the person to weigh, so it outlives an edit that they are shown.
        for id in &filed.reviews {
            let review: Review = self.journal.reread(id)?;
            let row = rows
                .iter_mut()
                .find(|row| row.axis == review.judgement.topic && row.judgement && row.evidence.is_none());
            if let Some(row) = row.filter(|_| review.judgement.passed) {
                row.review.get_or_insert(review);
            }
        }
        let unproven = Vec::from_iter(
            (rows.iter().filter(|row| row.needs_work() && row.evidence.is_none()).map(|row| row.finding()))
                .chain(self.holding_the_stage(standing)?),
        );
        if !unproven.is_empty() {
            return Ok(Present::Unproven(unproven));
        }
        let mut proofs = self.stage_proofs(standing, &rows)?;
        if let Action::Advance { retire, .. } = &filed.action {
            proofs.retain(|proof| {
                !proof.axes.is_empty() || retire.iter().all(|it| it.command != proof.run.shell_line())
            });
        }
        Ok(Present::Ask(Box::new(Ask {
            action: filed.action.clone(),
            content: Some(self.capture(content)?),
            since: standing.baseline.clone(),
            proofs,
            reviews: rows.into_iter().filter_map(|row| Some(row.review?.id)).collect(),
        })))
    }
}
