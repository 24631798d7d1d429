//! `plan.md`: what the person wants built, read as people type it. Pure: text in, text out.

mod agents;
mod draft;
mod error;
mod field;
mod lines;
mod outline;
mod rewrite;
mod stage;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use agents::with_agents_block;
pub use draft::draft;
pub use error::PlanError;
pub use rewrite::{with_stage, without_stage};
pub use stage::{StageName, software_stage_names};

use field::Field;
use outline::Outline;

/// The largest plan that is read, in bytes.
pub const MAX_BYTES: usize = 1 << 20;

/// The fields of a plan. One that is absent, or holds only a placeholder, is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub product: Option<String>,
    pub target_users: Option<String>,
    pub mvp: Option<String>,
    pub build_style: Option<String>,
    pub non_goals: Option<String>,
    pub constraints: Option<String>,
    pub success_criteria: Option<String>,
    pub current_focus: Option<String>,
    /// A stage id.
    pub current_stage: Option<String>,
    /// A stage id.
    pub target_stage: Option<String>,
}

impl Plan {
    /// Reads a plan from the bytes of its file.
    pub fn from_bytes(bytes: &[u8], stages: &[StageName]) -> Result<Plan, PlanError> {
        let text = str::from_utf8(bytes).map_err(|error| PlanError::NotUtf8 {
            line: 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count(),
        })?;
        Plan::parse(text, stages)
    }

    /// Reads a plan whose stages are among `stages`. Blank text is [`PlanError::Empty`]; an untouched
    /// draft is read, and [`Plan::is_empty`] says so.
    pub fn parse(text: &str, stages: &[StageName]) -> Result<Plan, PlanError> {
        if text.len() > MAX_BYTES {
            return Err(PlanError::TooLarge);
        }
        if lines::trim(text).is_empty() {
            return Err(PlanError::Empty);
        }
        let outline = Outline::of(text);
        let mut plan = Plan {
            product: outline.text(Field::Product).or_else(|| outline.title()),
            target_users: outline.text(Field::TargetUsers),
            mvp: outline.text(Field::Mvp).or_else(|| outline.brief()),
            build_style: outline.text(Field::BuildStyle),
            non_goals: outline.text(Field::NonGoals),
            constraints: outline.text(Field::Constraints),
            success_criteria: outline.text(Field::SuccessCriteria),
            current_focus: outline.text(Field::CurrentFocus),
            current_stage: stage::read(&outline, Field::CurrentStage, stages)?,
            target_stage: stage::read(&outline, Field::TargetStage, stages)?,
        };
        if plan.is_empty() {
            // A plan in free prose, or with headings in another language, still says what the work is.
            plan.product = outline.first_free_paragraph();
        }
        Ok(plan)
    }

    /// Whether the plan says nothing about the work. Stages alone do not count.
    pub fn is_empty(&self) -> bool {
        [
            &self.product,
            &self.target_users,
            &self.mvp,
            &self.build_style,
            &self.non_goals,
            &self.constraints,
            &self.success_criteria,
            &self.current_focus,
        ]
        .iter()
        .all(|field| field.is_none())
    }
}
