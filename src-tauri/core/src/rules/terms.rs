//! What a change of the rules or the policy comes to, so that the person sees what they would give up.

use serde::Serialize;
use specta::Type;

use super::{Rule, RuleState};
use crate::{Project, Result, approval::Standing, request::Action, text};

/// Sentences that hold only before the change, and only after it.
#[derive(Clone, Debug, Default, Serialize, Type)]
#[serde(rename = "RuleTerms")]
pub struct Terms {
    pub ended: Vec<String>,
    pub begun: Vec<String>,
}

impl Project {
    pub(crate) fn terms(&self, standing: &Standing, action: &Action) -> Result<Terms> {
        let mut book = standing.rulebook.clone();
        match action {
            Action::ChangeRules { add, remove } => book.change(add.clone(), remove),
            Action::ChangePolicy { policy } => book.policy = Some(policy.clone()),
            _ => return Ok(Terms::default()),
        }
        let track = self.active_track_id(standing)?;
        let [before, after] = [&standing.rulebook, &book].map(|book| {
            let rules = book.ranked(track.as_deref()).into_iter();
            let held =
                rules.filter(|it| !matches!(it.standing, RuleState::Overruled(_))).map(|it| line(&it.rule));
            Vec::from_iter(held.chain(book.policy().sentences()))
        });
        let only = |these: &[String], those: &[String]| {
            these.iter().filter(|it| !those.contains(it)).cloned().collect()
        };
        Ok(Terms { ended: only(&before, &after), begun: only(&after, &before) })
    }
}

fn line(rule: &Rule) -> String {
    let pinned =
        rule.hash.as_ref().map(|hash| format!(", as of `{}`", text::clip(hash, 13))).unwrap_or_default();
    format!("{}{pinned} ({})", rule.sentence(), text::name_of(&rule.tier))
}
