//! `plan.md` on disk: reading it, and saving the person's edits.

use std::path::Path;

use serde::Serialize;
use specta::Type;
use sprag_log::Signer;

use crate::{
    Error, ErrorCode, Project, Result,
    plan::{self, Plan, PlanError},
    project::{read_up_to, replace_file},
    stage::Ladder,
};

pub(crate) const PLAN: &str = "plan.md";

/// The plan as its editor needs it, also when it cannot be understood.
#[derive(Clone, Debug, Serialize, Type)]
pub struct PlanView {
    pub text: String,
    /// For `save_plan`, so that an edit made elsewhere meanwhile is not overwritten.
    pub revision: String,
    pub plan: Option<Plan>,
    pub problem: Option<Error>,
}

impl From<PlanError> for Error {
    fn from(cause: PlanError) -> Self {
        let code = match cause {
            PlanError::Empty => ErrorCode::EmptyPlan,
            PlanError::UnclearStage { .. } => ErrorCode::UnclearStage,
            PlanError::TooLarge | PlanError::NotUtf8 { .. } => ErrorCode::BadPlan,
        };
        Self::new(code, format!("{cause}."), cause.hint())
    }
}

pub(crate) fn plan_bytes(root: &Path) -> Result<Vec<u8>> {
    Ok(read_up_to(&root.join(PLAN), plan::MAX_BYTES)?.unwrap_or_default())
}

/// A plan that is absent or blank has no fields; only work that needs one refuses it.
pub(crate) fn parse_plan(bytes: &[u8], ladder: &Ladder) -> Result<Plan> {
    if bytes.len() > plan::MAX_BYTES {
        return Err(PlanError::TooLarge.into());
    }
    match Plan::from_bytes(bytes, &ladder.names()) {
        Err(PlanError::Empty) => Ok(Plan::default()),
        parsed => Ok(parsed?),
    }
}

impl Project {
    pub(crate) fn plan(&self, ladder: &Ladder) -> Result<Plan> {
        parse_plan(&plan_bytes(&self.root)?, ladder)
    }

    /// For work that follows the plan: a draft will do, but a blank or missing file is an error.
    pub(crate) fn required_plan(&self, ladder: &Ladder) -> Result<Plan> {
        let bytes = plan_bytes(&self.root)?;
        parse_plan(&bytes, ladder).and_then(|plan| {
            if plan == Plan::default() { Ok(Plan::from_bytes(&bytes, &ladder.names())?) } else { Ok(plan) }
        })
    }

    pub fn plan_view(&self) -> Result<PlanView> {
        let bytes = plan_bytes(&self.root)?;
        let parsed = parse_plan(&bytes, &self.standing()?.ladder);
        Ok(PlanView {
            text: String::from_utf8_lossy(&bytes).into_owned(),
            revision: sprag_log::hash(&bytes),
            plan: parsed.clone().ok(),
            problem: parsed.err(),
        })
    }

    /// Saves the person's edit. With their key, what they changed in the guarded fields needs no later waiver.
    pub fn save_plan(&self, text: &str, revision: &str, signer: Option<&Signer>) -> Result<PlanView> {
        let standing = self.standing()?;
        let plan = parse_plan(text.as_bytes(), &standing.ladder)?;
        let old = plan_bytes(&self.root)?;
        if sprag_log::hash(&old) != revision {
            let hint = "Copy your edit, load the plan again, and apply it there.";
            return Err(Error::new(
                ErrorCode::PlanChanged,
                "plan.md was changed while you were editing it.",
                hint,
            ));
        }
        // The editor got a lossy or cut copy of such a file, and saving that would lose the rest.
        if let Err(unreadable @ Error { code: ErrorCode::BadPlan, .. }) = parse_plan(&old, &standing.ladder) {
            return Err(unreadable);
        }
        replace_file(&self.root.join(PLAN), text.as_bytes())?;
        let signer = signer.filter(|signer| standing.is_approver(signer.public_key()));
        if let Some((signer, waiver)) = signer.zip(self.plan_waiver(&standing, &plan)) {
            self.sign_own(waiver, signer)?;
        }
        self.plan_view()
    }
}
