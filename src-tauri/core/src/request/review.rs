//! All that the person needs to decide one request. Looking runs nothing and records nothing.

use serde::Serialize;
use specta::Type;
use sprag_gates::tree::{Changes, Diff};

use super::{Action, Present, Request, RequestView};
use crate::{
    Finding, Project, Result,
    checks::{GateSummary, Weakened},
    content::LazyContent,
    evidence::{Evidence, Review},
    journal::ALL,
    packet::{Packet, PacketView},
    rules::{Scrutiny, Terms},
};

#[derive(Clone, Debug, Serialize, Type)]
pub struct RequestReview {
    pub request: RequestView,
    /// For `approve`, which refuses if the person would by then be signing anything but what is shown here.
    pub revision: String,
    /// The files that changed since it was filed.
    pub moved: Option<Changes>,
    /// Why it cannot be approved as things stand.
    pub blockers: Vec<Finding>,
    /// What it was about has been undone, so there is nothing to decide.
    pub moot: bool,
    pub weakened: Vec<Weakened>,
    /// The commands that approving runs, after the gates.
    pub proofs: Vec<ProofView>,
    pub gates: Vec<GateSummary>,
    /// The agent's claims, for axes that no command proves.
    pub reviews: Vec<Review>,
    /// For a waiting request about the rules or the policy.
    pub terms: Terms,
    /// For a request about one packet.
    pub scrutiny: Option<Scrutiny>,
    /// The packets that it is about, dropped ones too.
    pub packets: Vec<PacketView>,
    /// None once the files have moved on from those that were decided.
    pub diff: Option<Diff>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct ProofView {
    pub command: String,
    /// Titles. More than one means that the axes share the command.
    pub axes: Vec<String>,
    pub packets: Vec<String>,
    pub evidence: Option<Evidence>,
    /// The evidence is from other content.
    pub stale: bool,
}

impl Project {
    pub fn review(&self, id: &str) -> Result<RequestReview> {
        let standing = self.standing_from_entries()?;
        let mut request: Request = self.journal.reread(&self.journal.find::<Request>(id)?.id)?;
        let content = LazyContent::new(self, None);
        let waiting = request.is_waiting(&standing);
        let (mut moved, mut blockers, mut moot) = (None, Vec::new(), false);
        if waiting && request.ask.action.follows_content() {
            if let Some(filed) = request
                .ask
                .content
                .as_ref()
                .filter(|filed| Some(filed.digest.as_str()) != content.digest().ok())
            {
                moved = Some(self.compare(filed, content.get()?)?.changes);
            }
            match self.present_ask(&standing, &request, content.get()?)? {
                Present::Ask(ask) => request.ask = *ask,
                Present::Unproven(findings) => blockers = findings,
                Present::Moot => moot = true,
            }
        }

        let ask = &request.ask;
        let mut packets: Vec<Packet> = match &ask.action {
            Action::Advance { from, .. } | Action::ReviewStage { from, .. } => {
                let mut packets = self.journal.tagged::<Packet>(Packet::WORKED_ON, ALL)?;
                packets
                    .retain(|packet| packet.opening.as_ref().is_some_and(|opening| opening.stage == *from));
                packets
            }
            Action::GoOn { after, .. } => vec![self.journal.find(after)?],
            action => action.packet().map(|id| self.journal.find(id)).transpose()?.into_iter().collect(),
        };
        let scrutiny = match (&ask.action, packets.first().zip(ask.digest())) {
            (Action::SignOff { .. } | Action::GoOn { .. }, Some((packet, digest))) => {
                Some(self.scrutiny(packet, digest)?)
            }
            _ => None,
        };
        packets.reverse();
        let packets: Vec<PacketView> =
            packets.into_iter().map(|it| self.packet_view(&standing, it, &content)).collect::<Result<_>>()?;

        let mut weakened = Vec::new();
        let mut gates = Vec::new();
        if let Action::Waiver { items, .. } = &ask.action {
            weakened.clone_from(items);
        }
        weakened.extend(packets.iter().flat_map(|packet| packet.noted.clone()));
        if waiting && ask.action.follows_content() {
            let config = self.gate_config()?;
            let report = self.weakening(&standing, &config, content.get()?, None, &[], &[])?;
            let unlisted = Vec::from_iter(
                report
                    .blocking
                    .into_iter()
                    .chain(report.noted)
                    .filter(|item| weakened.iter().all(|it| it.key != item.key)),
            );
            weakened.extend(unlisted);
            if matches!(ask.action, Action::Advance { .. }) {
                gates.extend(config.gates.iter().filter(|gate| gate.enabled).map(GateSummary::of));
            }
        }

        let mut proofs = Vec::new();
        for proof in &ask.proofs {
            let here = self.last_run(&proof.run, ask.digest())?;
            proofs.push(ProofView {
                command: proof.run.shell_line(),
                axes: proof
                    .axes
                    .iter()
                    .map(|id| standing.ladder.axis(id).map_or(id, |axis| &axis.title).clone())
                    .collect(),
                packets: proof.packets.clone(),
                stale: here.is_none(),
                evidence: if here.is_none() { self.last_run(&proof.run, None)? } else { here },
            });
        }
        let diff = match &ask.since {
            Some(since) if waiting || ask.digest() == Some(content.digest()?) => {
                Some(self.compare(since, content.get()?)?.diff()?)
            }
            _ => None,
        };
        Ok(RequestReview {
            revision: ask.revision(),
            terms: if waiting { self.terms(&standing, &ask.action)? } else { Terms::default() },
            reviews: ask.reviews.iter().map(|id| self.journal.reread(id)).collect::<Result<_>>()?,
            request: self.request_view(&standing, request)?,
            moved,
            blockers,
            moot,
            weakened,
            proofs,
            gates,
            scrutiny,
            packets,
            diff,
        })
    }
}
