use super::MAX_BYTES;

/// Why a plan cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    #[error("plan.md says nothing about the work yet")]
    Empty,
    #[error("plan.md line {line}: {field} {value:?} is not clearly one of {}", choices.join(", "))]
    UnclearStage { field: &'static str, line: usize, value: String, choices: Vec<String> },
    #[error("plan.md is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("plan.md line {line} is not UTF-8 text")]
    NotUtf8 { line: usize },
}

impl PlanError {
    pub fn code(&self) -> &'static str {
        match self {
            PlanError::Empty => "plan-empty",
            PlanError::UnclearStage { .. } => "plan-unclear-stage",
            PlanError::TooLarge => "plan-too-large",
            PlanError::NotUtf8 { .. } => "plan-not-utf8",
        }
    }

    /// The way out.
    pub fn hint(&self) -> String {
        match self {
            PlanError::Empty => {
                "Write one sentence under \"## Product\" in plan.md about what you are building.".into()
            }
            PlanError::UnclearStage { field, line, choices, .. } => {
                format!("Give {field} exactly one of these names on line {line}: {}.", choices.join(", "))
            }
            PlanError::TooLarge => "Move the detail to other files and link to them from plan.md.".into(),
            PlanError::NotUtf8 { .. } => "Save plan.md again with the encoding UTF-8.".into(),
        }
    }
}
