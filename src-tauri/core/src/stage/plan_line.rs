//! The plan's Current Stage line follows the log. Editing it moves nothing, and becomes a request.

use std::fs;

use crate::{
    Project, Result,
    approval::Standing,
    error::At,
    journal::Writer,
    plan::{self, Plan},
    plan_file::{PLAN, plan_bytes},
    project::replace_file,
    request::Action,
};

/// Names the stage that the plan is about to get, so that a crash in between is not taken for a hand's edit.
const PENDING: &str = "stage-pending";

impl Project {
    /// Commits events that settle the stage on `stage`, and rewrites the plan's line to match.
    pub(crate) fn commit_stage(&self, writer: &mut Writer, stage: &str) -> Result<()> {
        let pending = self.local().join(PENDING);
        fs::write(&pending, stage).at(&pending)?;
        writer.commit()?;
        let standing = self.standing()?;
        self.rewrite_stage_line(&standing)?;
        self.prune_baselines(&standing)
    }

    fn rewrite_stage_line(&self, standing: &Standing) -> Result<()> {
        let bytes = plan_bytes(&self.root)?;
        if let Some(text) =
            str::from_utf8(&bytes).ok().filter(|text| (1..=plan::MAX_BYTES).contains(&text.len()))
        {
            replace_file(
                &self.root.join(PLAN),
                plan::with_stage(text, &standing.current().title).as_bytes(),
            )?;
        }
        let pending = self.local().join(PENDING);
        fs::remove_file(&pending).at(&pending)
    }

    /// Files, or withdraws, the request that a hand's edit stands for.
    pub(crate) fn reconcile_stage_line(&self, standing: &Standing, plan: &Plan) -> Result<()> {
        let edit = |standing: &Standing, plan: &Plan| {
            let to = plan.current_stage.clone().filter(|stage| *stage != standing.stage)?;
            Some(Action::SetStage { from: standing.stage.clone(), to })
        };
        let waiting = self.waiting_request(Action::SET_STAGE)?.map(|request| request.ask.action);
        if edit(standing, plan) == waiting {
            return Ok(());
        }
        // Commands that only report must work where nothing can be written.
        let Ok(mut writer) = self.writer() else { return Ok(()) };
        let standing = self.standing()?;
        if fs::read_to_string(self.local().join(PENDING)).is_ok_and(|stage| stage == standing.stage) {
            self.rewrite_stage_line(&standing)?;
        }
        match edit(&standing, &self.plan(&standing.ladder)?) {
            Some(action) => drop(self.file_request(&mut writer, action.into())?),
            None => self.withdraw_request(&mut writer, Action::SET_STAGE)?,
        }
        writer.commit()
    }
}
