//! The part of the project's standing that rules, policy and directives fold into.

use serde::{Deserialize, Serialize};

use super::{Convergence, Directive, Permit, Policy, Rule, RuleKind};
use crate::{Time, approval::Flaw};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rulebook {
    /// The oldest first.
    pub rules: Vec<Rule>,
    /// The ids of those that a person signed.
    pub signed: Vec<String>,
    /// None until someone has answered.
    pub policy: Option<Policy>,
    /// Those that no agent has acknowledged.
    pub directives: Vec<Directive>,
    pub permits: Vec<Permit>,
}

impl Rulebook {
    pub fn policy(&self) -> Policy {
        self.policy.clone().unwrap_or_default()
    }

    /// Whether the rule gives an agent more room than it had.
    pub(super) fn is_loosened_by(&self, rule: &Rule) -> bool {
        match rule.kind {
            RuleKind::Allow | RuleKind::Careful => true,
            // One more seat could outvote the others.
            RuleKind::Reviewer => rule.run.is_some() && self.policy().convergence == Convergence::Majority,
            _ => false,
        }
    }

    /// Takes those of the unsigned rules that need no signature.
    pub fn tighten(&mut self, rules: &[Rule]) -> Result<(), Flaw> {
        let mut all = Ok(());
        for rule in rules {
            if self.is_loosened_by(rule) {
                // Another branch may have brought in majority votes since the seat was added.
                all =
                    Err(if rule.kind == RuleKind::Reviewer { Flaw::Overtaken } else { Flaw::UnsignedLeave });
            } else if self.rules.iter().all(|known| known.id != rule.id && !known.says_the_same(rule)) {
                self.rules.push(rule.clone());
            }
        }
        all
    }

    pub fn tighten_policy(&mut self, policy: &Policy) {
        self.policy = Some(self.policy().tightened(policy));
    }

    /// A rule goes only if it is the one that the person was shown.
    pub fn change(&mut self, add: Vec<Rule>, remove: &[Rule]) {
        self.rules.retain(|rule| !remove.iter().any(|it| it.id == rule.id && it.says_the_same(rule)));
        for rule in add {
            if self.rules.iter().all(|known| known.id != rule.id) {
                self.signed.push(rule.id.clone());
                self.rules.push(rule);
            }
        }
        self.signed.retain(|id| self.rules.iter().any(|rule| &rule.id == id));
    }

    pub fn permit(&mut self, action: String, time: Time) {
        self.permits.retain(|permit| permit.until > time);
        self.permits.push(Permit::from(action, time));
    }
}
