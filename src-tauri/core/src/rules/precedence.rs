//! Which rules hold when they conflict.

use serde::Serialize;
use specta::Type;

use super::{Rule, RuleKind, Rulebook};
use crate::{Project, Result, approval::Standing};

#[derive(Clone, Debug, PartialEq, Serialize, Type)]
#[serde(tag = "state", content = "other", rename_all = "kebab-case")]
pub enum RuleState {
    InForce,
    /// By this rule of a higher tier.
    Overruled(String),
    /// With this rule, and neither wins.
    Clashes(String),
    /// Its track is not the active one.
    Dormant,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct RuleView {
    pub rule: Rule,
    pub sentence: String,
    pub signed: bool,
    pub standing: RuleState,
}

impl Rule {
    pub(super) fn conflicts_with(&self, other: &Self) -> bool {
        let bans = |banned: &Self, fixed: &Self| {
            (banned.kind, fixed.kind) == (RuleKind::Banned, RuleKind::Fixed)
                && super::phrase::count(&fixed.text, &banned.text) > 0
        };
        let together = self.track.is_none() || other.track.is_none() || self.track == other.track;
        self.id != other.id
            && together
            && ((self.topic.is_some() && self.topic == other.topic) || bans(self, other) || bans(other, self))
    }
}

impl Rulebook {
    /// The highest tier first.
    pub(super) fn ranked(&self, track: Option<&str>) -> Vec<RuleView> {
        let awake = |rule: &Rule| rule.track.is_none() || rule.track.as_deref() == track;
        let signed = |rule: &Rule| self.signed.contains(&rule.id);
        // An agent must not get rid of a rule by adding one above it.
        let beats = |(high_at, high): (usize, &Rule), (low_at, low): (usize, &Rule)| {
            high.tier < low.tier && (signed(high) || (high_at < low_at && !signed(low)))
        };
        let state = |this: (usize, &Rule)| {
            let rivals = || {
                self.rules
                    .iter()
                    .enumerate()
                    .filter(|(_, other)| awake(other) && other.conflicts_with(this.1))
            };
            if !awake(this.1) {
                RuleState::Dormant
            } else if let Some((_, winner)) = rivals().find(|other| beats(*other, this)) {
                RuleState::Overruled(winner.id.clone())
            } else if let Some((_, other)) = rivals().find(|other| !beats(this, *other)) {
                RuleState::Clashes(other.id.clone())
            } else {
                RuleState::InForce
            }
        };
        let mut views = Vec::from_iter(self.rules.iter().enumerate().map(|(at, rule)| RuleView {
            rule: rule.clone(),
            sentence: rule.sentence(),
            signed: signed(rule),
            standing: state((at, rule)),
        }));
        views.sort_by_key(|view| view.rule.tier);
        views
    }
}

impl Project {
    /// Every rule, the highest tier first.
    pub fn rules(&self) -> Result<Vec<RuleView>> {
        self.ranked_rules(&self.standing()?)
    }

    pub(crate) fn ranked_rules(&self, standing: &Standing) -> Result<Vec<RuleView>> {
        Ok(standing.rulebook.ranked(self.active_track_id(standing)?.as_deref()))
    }

    /// The rules of one kind that an agent is held to now.
    pub(crate) fn rules_in_force(&self, standing: &Standing, kind: RuleKind) -> Result<Vec<Rule>> {
        let holds = |it: &RuleView| matches!(it.standing, RuleState::InForce | RuleState::Clashes(_));
        let views = self.ranked_rules(standing)?.into_iter();
        Ok(views.filter(|view| view.rule.kind == kind && holds(view)).map(|view| view.rule).collect())
    }
}
