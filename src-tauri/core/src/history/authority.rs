//! Entries that claim a person's authority: whether they have it, and what their signatures rest on.

use std::collections::{BTreeMap, HashMap};

use sprag_log::PublicKey;

use super::{Problem, ProblemCode, files::entry_path, problem::Step};
use crate::{
    Project, Result,
    approval::{Flaw, Standing, StandingEvent, Statement},
    journal::{Survey, decode},
};

impl Project {
    /// The entries that signatures name, each with the signed entry.
    pub(super) fn signed_for(&self, standing: &Standing) -> Result<HashMap<String, String>> {
        let mut named = HashMap::new();
        for decision in &standing.decisions {
            for event in self.journal.entry(&decision.entry)?.content.events {
                if let Some(StandingEvent::Decided { statement, .. }) = decode(event)
                    && let Ok(Statement { parents, rests_on, .. }) = serde_json::from_str(&statement)
                {
                    named.extend(
                        parents.into_iter().chain(rests_on).map(|hash| (hash, decision.entry.clone())),
                    );
                }
            }
        }
        Ok(named)
    }

    /// `trusted` are the keys that the caller names. Without any, only a key that let itself in needs a pin.
    pub(super) fn untrusted_approvers(
        &self,
        standing: &Standing,
        trusted: Option<&[PublicKey]>,
    ) -> Vec<Problem> {
        let mut problems = BTreeMap::new();
        for approver in &standing.approvers {
            let (key, fingerprint) = (&approver.key, approver.key.fingerprint());
            let signed = standing.decisions.iter().find(|decision| decision.by == *key).map(|it| &it.entry);
            let problem = match (trusted, &approver.reset) {
                (Some(trusted), _) if !trusted.contains(key) && (approver.active || signed.is_some()) => {
                    let deed =
                        signed.map_or("is an approver".into(), |entry| format!("signed the entry {entry}"));
                    let message =
                        format!("The key {fingerprint} {deed}, and is not among the approvers named.");
                    let hint =
                        "If you know whose it is, add it to the file: `sprag approver list --json` has it.";
                    Problem {
                        hash: signed.cloned(),
                        ..Problem::new(ProblemCode::UntrustedApprover, message, hint)
                    }
                }
                (None, Some(entry)) if !self.signatory(key).verified => {
                    let message = format!(
                        "The key {fingerprint} made itself an approver in place of a lost one, in the entry {entry}."
                    );
                    let hint =
                        "If you know whose it is, pin it in the app's Settings, or name it with --approvers.";
                    Problem::new(ProblemCode::UntrustedApprover, message, hint).about(entry)
                }
                _ => continue,
            };
            problems.insert(fingerprint, problem);
        }
        problems.into_values().collect()
    }
}

/// An entry that is `loose` was dropped in by hand, and can be set aside without leaving a hole.
pub fn unauthorised(standing: &Standing, survey: &Survey, loose: impl Fn(&str) -> bool) -> Vec<Problem> {
    let problem = |(entry, flaw): &(String, Flaw)| {
        let code = match flaw {
            Flaw::BadSignature | Flaw::UnknownSigner => ProblemCode::ForgedApproval,
            Flaw::Replayed => ProblemCode::ReplayedApproval,
            Flaw::UnsignedApprover => ProblemCode::UnsignedApprover,
            Flaw::UnsignedLeave => ProblemCode::UnsignedRule,
            Flaw::NoGrant | Flaw::Rival | Flaw::Overtaken => ProblemCode::UnsignedStage,
        };
        let message = format!("The entry {entry} lacks authority: {flaw}.");
        let problem = match survey.present.get(entry).filter(|_| loose(entry)) {
            Some(day) => Problem::repairable(code, message, vec![Step::SetAside(entry_path(day, entry))]),
            None => Problem::for_a_person(code, message, "Find out who wrote it."),
        };
        problem.about(entry)
    };
    standing.unauthorised().map(problem).collect()
}
