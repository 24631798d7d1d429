//! The gates and plan fields that are in force. Adding to them is free; anything else needs a waiver.

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::{Checker, config::Gate, tree::Baseline};

use super::Weakened;
use crate::{
    Project, Result,
    approval::{Standing, StandingEvent},
    journal::{Subject, Writer},
    plan::Plan,
    plan_file::PLAN,
    privacy, text,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Checks {
    pub gates: Vec<PinnedGate>,
    pub plan: Vec<PinnedField>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct PinnedGate {
    pub name: String,
    /// Masked, for people.
    pub command: String,
    /// Of the command and its folder. A gate is known by this, so renaming it is free.
    pub hash: String,
    pub optional: bool,
    pub inputs: Vec<String>,
    pub env: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct PinnedField {
    pub name: String,
    /// Masked and shortened, for people.
    pub text: String,
    /// Of its words alone, so that laying them out afresh is free.
    pub hash: String,
}

impl PinnedGate {
    /// How `now`, which runs the same command, lets more through.
    fn narrowing(&self, now: &Self) -> Option<&'static str> {
        let (excludes, covers_all) =
            (|glob: &&String| glob.starts_with('!'), now.inputs.iter().any(|glob| glob == "**"));
        let dropped = self.inputs.is_empty()
            || self.inputs.iter().filter(|it| !excludes(it)).any(|it| !now.inputs.contains(it));
        let newly_excluded = now.inputs.iter().filter(excludes).any(|glob| !self.inputs.contains(glob));
        if now.optional && !self.optional {
            Some("became optional")
        } else if now.inputs.is_empty() {
            None
        } else if (dropped && !covers_all) || newly_excluded {
            Some("has narrower inputs, so an old pass would outlive more changes")
        } else if self.env.iter().any(|name| !now.env.contains(name)) {
            Some("follows fewer variables, so an old pass would outlive more changes")
        } else {
            None
        }
    }
}

impl Checks {
    /// Takes in whatever of `other` is new or stricter.
    pub(crate) fn tighten(&mut self, other: &Self) {
        for gate in &other.gates {
            match self.gates.iter_mut().find(|known| known.hash == gate.hash) {
                Some(known) if known.narrowing(gate).is_none() => known.clone_from(gate),
                Some(_) => {}
                None => self.gates.push(gate.clone()),
            }
        }
        for field in &other.plan {
            if self.plan.iter().all(|known| known.name != field.name) {
                self.plan.push(field.clone());
            }
        }
    }

    pub(crate) fn pins_gate(&self, name: &str) -> bool {
        self.gates.iter().any(|gate| gate.name == name)
    }

    /// What `tighten` would take from `now`, less the rewritten gates: going back to the old command stays free.
    fn additions(&self, now: &Self) -> Self {
        let is_gone = |known: &&PinnedGate| now.gates.iter().all(|gate| gate.hash != known.hash);
        let mut tightened = self.clone();
        tightened.tighten(now);
        tightened.gates.retain(|gate| {
            !self.gates.contains(gate)
                && self.gates.iter().filter(is_gone).all(|known| known.name != gate.name)
        });
        tightened.plan.retain(|field| !self.plan.contains(field));
        tightened
    }

    /// Every way in which `now` asks less than these do.
    pub(super) fn weakened_by(&self, now: &Self) -> Vec<Weakened> {
        let mut items = Vec::new();
        for known in &self.gates {
            let same: Vec<&PinnedGate> = now.gates.iter().filter(|gate| gate.hash == known.hash).collect();
            let (code, change) = match (same.first(), now.gates.iter().find(|gate| gate.name == known.name)) {
                (Some(_), _) if same.iter().any(|gate| known.narrowing(gate).is_none()) => continue,
                (Some(gate), _) => ("gate-narrowed", known.narrowing(gate).unwrap_or_default().to_owned()),
                (None, Some(gate)) => {
                    ("gate-rewritten", format!("ran `{}` and now runs `{}`", known.command, gate.command))
                }
                (None, None) => {
                    ("gate-removed", format!("(`{}`) was removed or switched off", known.command))
                }
            };
            items.push(Weakened::clear(code, format!("The gate {} {change}.", known.name)));
        }
        for known in &self.plan {
            let change = match now.plan.iter().find(|field| field.name == known.name) {
                Some(field) if field.hash == known.hash => continue,
                Some(field) => format!("now read “{}”", field.text),
                None => "were removed".into(),
            };
            let message = format!("The plan's {} {change}. They were “{}”.", known.name, known.text);
            items.push(Weakened { file: Some(PLAN.into()), ..Weakened::clear("plan-changed", message) });
        }
        items
    }
}

impl Project {
    pub(super) fn present_checks(&self, config: &Checker, plan: &Plan) -> Checks {
        Checks {
            gates: config.gates.iter().filter_map(|gate| self.pin_gate(gate)).collect(),
            plan: self.pin_plan(plan),
        }
    }

    fn pin_gate(&self, gate: &Gate) -> Option<PinnedGate> {
        let command =
            privacy::readable(&self.privacy.portable(gate.command.as_ref().filter(|_| gate.enabled)?));
        Some(PinnedGate {
            name: gate.name.clone(),
            command: self.privacy.masked(&command).to_string(),
            hash: sprag_log::hash(format!("{}\0{command}", gate.cwd.as_deref().unwrap_or_default()))[..32]
                .into(),
            optional: gate.optional,
            inputs: gate.inputs.iter().map(|glob| self.privacy.clean(glob)).collect(),
            env: gate.env.clone(),
        })
    }

    pub(super) fn pin_plan(&self, plan: &Plan) -> Vec<PinnedField> {
        let guarded = [
            ("non-goals", &plan.non_goals),
            ("constraints", &plan.constraints),
            ("success criteria", &plan.success_criteria),
        ];
        let pin = |(name, text): (&str, &Option<String>)| {
            let text = text.as_deref()?;
            let words = text
                .split_whitespace()
                .map(|word| word.trim_matches(['*', '_', '`']))
                .filter(|word| !matches!(*word, "" | "-" | "+"));
            Some(PinnedField {
                name: name.into(),
                text: self.privacy.clean(&text::clip(&self.privacy.clean(text), 600)),
                hash: sprag_log::hash(words.collect::<Vec<_>>().join(" "))[..32].into(),
            })
        };
        guarded.into_iter().filter_map(pin).collect()
    }

    /// Puts in force whatever was added to the gates and the plan. Most of the time that is nothing.
    pub(crate) fn pin_checks(
        &self,
        writer: &mut Writer,
        config: &Checker,
        plan: &Plan,
        baseline: &Baseline,
    ) -> Result<()> {
        let standing = self.standing()?;
        let checks = standing.checks.additions(&self.present_checks(config, plan));
        if checks == Checks::default() && standing.first_pinned.is_some() {
            return Ok(());
        }
        writer.add::<Standing>(Standing::PREFIX, StandingEvent::Pinned { checks, baseline: baseline.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checks(name: &str, hash: &str, inputs: &[&str]) -> Checks {
        let inputs = inputs.iter().map(|glob| glob.to_string()).collect();
        let gate = PinnedGate {
            name: name.into(),
            command: hash.into(),
            hash: hash.into(),
            optional: false,
            inputs,
            env: vec![],
        };
        Checks { gates: vec![gate], plan: vec![] }
    }

    #[test]
    fn only_asking_less_is_a_weakening() {
        let pinned = checks("unit", "a", &["src/**"]);
        let codes = |now: Checks| Vec::from_iter(pinned.weakened_by(&now).into_iter().map(|item| item.code));
        for free in [&["src/**", "tests/**"][..], &[], &["**"]] {
            assert!(codes(checks("renamed", "a", free)).is_empty(), "{free:?}");
        }
        assert_eq!(codes(checks("unit", "a", &["README.md"])), ["gate-narrowed"]);
        assert_eq!(codes(checks("unit", "a", &["src/**", "!src/a.rs"])), ["gate-narrowed"]);
        assert_eq!(codes(checks("unit", "b", &["src/**"])), ["gate-rewritten"]);
        assert_eq!(codes(Checks::default()), ["gate-removed"]);
    }

    #[test]
    fn pinning_never_loosens() {
        let pinned = checks("unit", "a", &["src/**"]);
        for weaker in [checks("unit", "a", &["README.md"]), checks("unit", "b", &[])] {
            assert_eq!(pinned.additions(&weaker), Checks::default());
        }
    }
}
