//! The project as a subject: its stage, approvers, grants and pinned checks.
//!
//! Anyone who can write files can add an entry, so this fold checks every signature itself. An event that
//! lacks the authority that it needs has no effect, and is listed for `audit`.

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::tree::Baseline;
use sprag_log::{PublicKey, Signed};

use super::{Statement, Verdict};
use crate::{
    Time,
    checks::Checks,
    journal::{Recorded, Subject},
    request::{Action, Retired},
    rules::{Directive, Policy, Rule, Rulebook},
    stage::{Ladder, Stage},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum StandingEvent {
    #[serde(rename = "project.created")]
    Created { id: String, stage: String, ladder: Option<Ladder>, baseline: Baseline },
    /// Holds only for the first approver.
    #[serde(rename = "approver.enrolled")]
    Enrolled { key: PublicKey },
    /// With the content that the stage was reached on, when it moves the stage.
    #[serde(rename = "request.decided")]
    Decided { statement: String, signature: String, baseline: Option<Baseline> },
    /// A stage reached without a click.
    #[serde(rename = "stage.advanced")]
    Advanced { from: String, to: String, grant: String, baseline: Baseline },
    /// Holds only for the first track. Every later switch is signed.
    #[serde(rename = "track.begun")]
    Begun { track: String },
    #[serde(rename = "grant.revoked")]
    Revoked { grant: String },
    /// Holds only as far as it tightens.
    #[serde(rename = "checks.pinned")]
    Pinned { checks: Checks, baseline: Baseline },
    /// Holds only for rules that tighten.
    #[serde(rename = "rules.added")]
    RulesAdded { rules: Vec<Rule> },
    /// Holds only as far as it tightens.
    #[serde(rename = "policy.set")]
    PolicySet { policy: Policy },
    #[serde(rename = "directive.acknowledged")]
    Acknowledged { directive: String, reply: String },
    #[serde(rename = "target.set")]
    Targeted { stage: Option<String> },
    /// The copy that a redaction in the same entry signs for.
    #[serde(rename = "entry.cleaned")]
    Cleaned { line: String },
}

/// How the present stage was reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Arrival {
    /// It is the first stage.
    #[default]
    Start,
    /// Taken from the plan or an import, with neither proof nor signature.
    Unverified,
    /// Proven and signed.
    Approved,
    /// Signed, without proof.
    SetByHand,
    /// Proven under a grant, and no person has looked yet.
    Unreviewed,
}

/// Leave to advance without a click. Its id is that of the request that asked for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub id: String,
    pub up_to: String,
    pub until: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approver {
    pub key: PublicKey,
    pub since: Time,
    /// The entry of a reset: the key let itself in, in place of a lost one.
    pub reset: Option<String>,
    pub active: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub request: String,
    pub entry: String,
    pub verdict: Verdict,
    pub why: Option<String>,
    pub by: PublicKey,
    pub time: Time,
}

impl Decision {
    pub fn reason(&self) -> &str {
        self.why.as_deref().unwrap_or_default()
    }
}

/// Why an event had no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Flaw {
    #[error("its signature does not hold")]
    BadSignature,
    #[error("it is signed by a key that was not an approver")]
    UnknownSigner,
    #[error("its signature was made for another place in a log")]
    Replayed,
    #[error("it adds an approver without an approver's signature")]
    UnsignedApprover,
    #[error("it moves the stage without a grant")]
    NoGrant,
    #[error("it gives agents more room without an approver's signature")]
    UnsignedLeave,
    #[error("it starts the project a second time, at another stage")]
    Rival,
    /// The only honest one.
    #[error("another branch had settled the same thing")]
    Overtaken,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// More than one where two branches each ran `init`.
    pub ids: Vec<String>,
    pub ladder: Ladder,
    pub stage: String,
    pub arrival: Arrival,
    /// The content on which the stage was reached.
    pub baseline: Option<Baseline>,
    /// From `run --until`; it outranks the plan's Target Stage.
    pub target: Option<String>,
    /// The track that was last made active; none for the main one.
    pub track: Option<String>,
    pub track_chosen: bool,
    pub approvers: Vec<Approver>,
    pub grants: Vec<Grant>,
    pub checks: Checks,
    pub rulebook: Rulebook,
    /// The content when checks were first pinned.
    pub first_pinned: Option<Baseline>,
    /// The keys of waived weakenings.
    pub waived: Vec<String>,
    /// Packets that a person signed off, each with the digest that they saw.
    pub signed_off: Vec<(String, String)>,
    pub retired: Vec<Retired>,
    pub decisions: Vec<Decision>,
    pub redactions: Vec<crate::history::Redaction>,
    /// Entries and blobs whose loss or lack of authority a person has accepted.
    pub written_off: Vec<String>,
    /// The entries of events that had no effect.
    pub flawed: Vec<(String, Flaw)>,
}

impl Subject for Standing {
    const PREFIX: &'static str = "project";
    const NOUN: &'static str = "project";
    type Event = StandingEvent;

    fn fold(_: &str, history: Vec<Recorded<StandingEvent>>) -> Option<Self> {
        let standing = Self::replay(&history, &[]);
        let rejected: Vec<&Decision> =
            standing.decisions.iter().filter(|it| it.verdict == Verdict::Rejected).collect();
        let contested = |approval: &&Decision| {
            approval.verdict == Verdict::Approved && rejected.iter().any(|it| it.request == approval.request)
        };
        // A rejection beats an approval of the same request on another branch, whichever came first.
        let vetoed: Vec<String> =
            standing.decisions.iter().filter(contested).map(|it| it.request.clone()).collect();
        let standing = if vetoed.is_empty() { standing } else { Self::replay(&history, &vetoed) };
        (!standing.ids.is_empty()).then_some(standing)
    }

    fn tags(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Standing {
    pub fn current(&self) -> &Stage {
        self.ladder.stage(&self.stage)
    }

    pub fn is_approver(&self, key: &PublicKey) -> bool {
        self.approvers.iter().any(|approver| approver.active && &approver.key == key)
    }

    /// The entries that claim an authority which they lack, less those that a person has written off.
    pub fn unauthorised(&self) -> impl Iterator<Item = &(String, Flaw)> {
        self.flawed
            .iter()
            .filter(|(entry, flaw)| *flaw != Flaw::Overtaken && !self.written_off.contains(entry))
    }

    pub fn is_signed_off(&self, packet: &str, digest: &str) -> bool {
        self.signed_off.iter().any(|signed| (signed.0.as_str(), signed.1.as_str()) == (packet, digest))
    }

    pub fn decision(&self, request: &str) -> Option<&Decision> {
        self.decisions.iter().find(|decision| decision.request == request)
    }

    /// A grant that lets the project reach `stage` at `time`.
    pub fn grant_for(&self, stage: &str, time: Time) -> Option<&Grant> {
        self.grants.iter().rev().find(|grant| self.covers(grant, stage, time))
    }

    fn covers(&self, grant: &Grant, stage: &str, time: Time) -> bool {
        time <= grant.until && self.ladder.position(stage) <= self.ladder.position(&grant.up_to)
    }

    fn replay(history: &[Recorded<StandingEvent>], vetoed: &[String]) -> Self {
        let mut standing = Self::default();
        for recorded in history {
            if let Err(flaw) = standing.apply(recorded, vetoed) {
                standing.flawed.push((recorded.entry.clone(), flaw));
            }
        }
        standing
    }

    fn apply(&mut self, recorded: &Recorded<StandingEvent>, vetoed: &[String]) -> Result<(), Flaw> {
        match &recorded.event {
            StandingEvent::Created { id, stage, ladder, baseline } => {
                self.ids.push(id.clone());
                let ladder = ladder.clone().filter(|ladder| !ladder.stages.is_empty()).unwrap_or_default();
                if self.ids.len() > 1 {
                    return Err(self.start_again(&ladder, stage));
                }
                self.ladder = ladder;
                self.stage = self.ladder.stage(stage).id.clone();
                self.arrival =
                    if self.ladder.position(stage) > Some(0) { Arrival::Unverified } else { Arrival::Start };
                self.baseline = Some(baseline.clone());
            }
            StandingEvent::Enrolled { key } if self.is_approver(key) => {}
            StandingEvent::Enrolled { key } if self.approvers.is_empty() => {
                self.enrol(key.clone(), recorded.time, None)
            }
            StandingEvent::Enrolled { .. } => return Err(Flaw::UnsignedApprover),
            StandingEvent::Decided { statement, signature, baseline } => {
                let signed = Signed { statement: statement.clone(), signature: signature.clone() };
                self.decide(recorded, &signed, baseline.as_ref(), vetoed)?;
            }
            StandingEvent::Advanced { from, to, grant, baseline } => {
                if !self.grants.iter().any(|it| &it.id == grant && self.covers(it, to, recorded.time)) {
                    return Err(Flaw::NoGrant);
                }
                self.climb(from, to, Arrival::Unreviewed, Some(baseline))?;
            }
            StandingEvent::Begun { .. } if self.track_chosen => return Err(Flaw::Overtaken),
            StandingEvent::Begun { track } => (self.track, self.track_chosen) = (Some(track.clone()), true),
            StandingEvent::Revoked { grant } => self.grants.retain(|it| &it.id != grant),
            StandingEvent::Pinned { checks, baseline } => {
                self.checks.tighten(checks);
                self.first_pinned.get_or_insert_with(|| baseline.clone());
            }
            StandingEvent::RulesAdded { rules } => self.rulebook.tighten(rules)?,
            StandingEvent::PolicySet { policy } => self.rulebook.tighten_policy(policy),
            StandingEvent::Acknowledged { directive, .. } => {
                self.rulebook.directives.retain(|it| &it.id != directive)
            }
            StandingEvent::Targeted { stage } => self.target.clone_from(stage),
            StandingEvent::Cleaned { .. } => {}
        }
        Ok(())
    }

    /// A start is unsigned and may be backdated, so of two the lower holds.
    fn start_again(&mut self, ladder: &Ladder, stage: &str) -> Flaw {
        let stage = &ladder.stage(stage).id;
        let higher =
            self.arrival == Arrival::Unverified && ladder.position(stage) < ladder.position(&self.stage);
        let rival = higher || *ladder != self.ladder || ladder.position(stage) > ladder.position(&self.stage);
        if higher && *ladder == self.ladder {
            self.stage.clone_from(stage);
        }
        if rival { Flaw::Rival } else { Flaw::Overtaken }
    }

    fn decide(
        &mut self,
        recorded: &Recorded<StandingEvent>,
        signed: &Signed,
        baseline: Option<&Baseline>,
        vetoed: &[String],
    ) -> Result<(), Flaw> {
        let by = signed.signer().ok_or(Flaw::BadSignature)?;
        let statement: Statement = serde_json::from_str(&signed.statement).map_err(|_| Flaw::BadSignature)?;
        let Statement { request, verdict, why, action, digest, time, .. } = statement;
        let repeats =
            |it: &Decision| it.request == request && it.by == by && it.time == time && it.verdict == verdict;
        if !self.ids.contains(&statement.project)
            || statement.parents != recorded.parents
            || self.decisions.iter().any(repeats)
        {
            return Err(Flaw::Replayed);
        }
        if !self.is_approver(&by) && (verdict, &action) != (Verdict::Approved, &Action::ResetKey) {
            return Err(Flaw::UnknownSigner);
        }
        let approved = verdict == Verdict::Approved;
        if approved
            && (vetoed.contains(&request) || self.decision(&request).is_some_and(|it| it.verdict == verdict))
        {
            return Err(Flaw::Overtaken);
        }
        let entry = recorded.entry.clone();
        self.decisions.push(Decision {
            request: request.clone(),
            entry: entry.clone(),
            verdict,
            why,
            by: by.clone(),
            time,
        });
        if !approved {
            return Ok(());
        }
        let baseline = baseline.filter(|baseline| Some(&baseline.digest) == digest.as_ref());
        match action {
            Action::Advance { from, to, retire } => {
                self.climb(&from, &to, Arrival::Approved, baseline)?;
                self.retired.extend(retire);
            }
            Action::SetStage { from, to } if from == self.stage && self.ladder.position(&to).is_some() => {
                self.arrive(&to, Arrival::SetByHand, baseline);
            }
            Action::SetStage { .. } => return Err(Flaw::Overtaken),
            Action::ReviewStage { to, .. } if to == self.stage => self.arrival = Arrival::Approved,
            Action::ReviewStage { .. } => {}
            Action::Grant { up_to, until } => self.grants.push(Grant { id: request, up_to, until }),
            Action::Waiver { items, checks, .. } => {
                self.waived.extend(items.into_iter().map(|item| item.key));
                if let Some(checks) = checks {
                    self.checks = checks;
                }
            }
            Action::SignOff { packet } => self.signed_off.extend(digest.map(|digest| (packet, digest))),
            Action::SwitchTrack { to, .. } => (self.track, self.track_chosen) = (to, true),
            // These take effect in their own subjects, through `enact`.
            Action::EditPacket { .. }
            | Action::DropPacket { .. }
            | Action::Answer { .. }
            | Action::Spawn { .. }
            | Action::Retire { .. } => {}
            Action::Enrol { key } => {
                self.enrol(PublicKey::parse(&key).map_err(|_| Flaw::BadSignature)?, time, None)
            }
            Action::RemoveApprover { key } => self.dismiss(|approver| approver.as_str() == key),
            Action::ChangeRules { add, remove } => self.rulebook.change(add, &remove),
            Action::ChangePolicy { policy } => self.rulebook.policy = Some(policy),
            Action::Permit { action, .. } => self.rulebook.permit(action, time),
            Action::Direct { text } => self.rulebook.directives.push(Directive { id: request, text, time }),
            Action::GoOn { .. } => {}
            Action::ResetKey => self.enrol(by, time, Some(entry)),
            Action::Redact { entry: redacted, copy } => {
                self.redactions.push(crate::history::Redaction { entry: redacted, copy, carrier: entry })
            }
            Action::WriteOff { hashes } => self.written_off.extend(hashes),
        }
        Ok(())
    }

    fn climb(
        &mut self,
        from: &str,
        to: &str,
        arrival: Arrival,
        baseline: Option<&Baseline>,
    ) -> Result<(), Flaw> {
        if from != self.stage || self.ladder.after(from).is_none_or(|next| next.id != to) {
            return Err(Flaw::Overtaken);
        }
        self.arrive(to, arrival, baseline);
        Ok(())
    }

    fn arrive(&mut self, stage: &str, arrival: Arrival, baseline: Option<&Baseline>) {
        self.stage = stage.into();
        self.arrival = arrival;
        self.baseline = baseline.cloned().or(self.baseline.take());
    }

    fn enrol(&mut self, key: PublicKey, since: Time, reset: Option<String>) {
        if !self.is_approver(&key) {
            self.approvers.push(Approver { key, since, reset, active: true });
        }
    }

    fn dismiss(&mut self, matches: impl Fn(&PublicKey) -> bool) {
        self.approvers
            .iter_mut()
            .filter(|approver| matches(&approver.key))
            .for_each(|approver| approver.active = false);
    }
}
