//! The rules as an agent reads them.

use super::{Policy, RuleKind, RuleState};
use crate::{Result, next::Situation, page::Section, text};

impl Situation<'_> {
    pub(crate) fn directives_section(&self) -> Section {
        let directives = self.standing.rulebook.directives.iter();
        Section::new("From the person", directives.map(|it| format!("{} ({})", it.text, it.id)))
    }

    pub(crate) fn rules_section(&self) -> Result<Section> {
        let views = self.project.ranked_rules(&self.standing)?;
        let mut lines = Vec::new();
        for view in &views {
            let clash = match &view.standing {
                RuleState::InForce => String::new(),
                RuleState::Clashes(other) => format!(", clashes with {other}"),
                RuleState::Overruled(_) | RuleState::Dormant => continue,
            };
            let beaten = views.iter().filter(|it| it.standing == RuleState::Overruled(view.rule.id.clone()));
            let beaten = String::from_iter(beaten.map(|it| format!(" (overrules “{}”)", it.sentence)));
            let how = match view.rule.kind {
                RuleKind::Ask => " (`sprag may ACTION`)",
                RuleKind::Stop => " (`sprag block REASON`)",
                _ => "",
            };
            lines.push(format!("[{}{clash}] {}{how}{beaten}", text::name_of(&view.rule.tier), view.sentence));
        }
        let subagents = self.standing.rulebook.policy().on_subagents();
        lines.extend((subagents != Policy::default().on_subagents()).then(|| subagents.into()));
        Ok(Section::new("Rules, the highest first (`sprag rule list`)", lines))
    }
}
