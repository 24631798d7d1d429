//! `run --auto --until`: the stage to work toward, and leave to get there without a click.

use jiff::SignedDuration;
use sprag_log::Signer;

use crate::{
    Error, ErrorCode, Project, Result, Time,
    approval::{Grant, Standing, StandingEvent, Verdict},
    journal::Subject,
    plan::Plan,
    request::{Action, RequestView},
    when,
};

/// How long the grant that an agent asks for would last.
const GRANT_TERM: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Debug, Default)]
pub struct TargetOptions {
    pub auto: bool,
    /// Implies `auto`, and outranks the plan's Target Stage.
    pub until: Option<String>,
}

impl Project {
    /// Sets or clears the run's own target, and gives the request for a grant if one is needed.
    pub(crate) fn aim_at_target(
        &self,
        standing: &Standing,
        plan: &Plan,
        options: &TargetOptions,
        is_new_run: bool,
    ) -> Result<Option<RequestView>> {
        let ladder = &standing.ladder;
        let auto = options.auto || options.until.is_some();
        let own = match &options.until {
            Some(typed) => Some(ladder.find_stage(typed)?.id.clone()),
            None => standing.target.clone().filter(|_| auto || !is_new_run),
        };
        if !auto && own == standing.target {
            return Ok(None);
        }
        let target = own.clone().or(plan.target_stage.clone());
        if auto && target.is_none() {
            let hint = "Add `--until STAGE`, or set Target Stage in plan.md.";
            return Err(Error::new(ErrorCode::Usage, "`--auto` needs a stage to stop at.", hint));
        }

        let mut writer = self.writer()?;
        if own != standing.target {
            writer.add::<Standing>(Standing::PREFIX, StandingEvent::Targeted { stage: own })?;
        }
        let now = self.host.now();
        let ahead = |target: &String| ladder.position(target) > ladder.position(&standing.stage);
        let mut request = None;
        if let Some(up_to) =
            target.filter(|target| auto && ahead(target) && standing.grant_for(target, now).is_none())
        {
            let same = |action: &Action| matches!(action, Action::Grant { up_to: asked, until } if *asked == up_to && *until > now);
            let refused = self
                .last_answer(standing, Action::GRANT)?
                .is_some_and(|(it, decision)| decision.verdict == Verdict::Rejected && same(&it.ask.action));
            request = match self.waiting_request(Action::GRANT)?.filter(|waiting| same(&waiting.ask.action)) {
                Some(waiting) => Some(waiting.id),
                None if refused => None,
                None => Some(self.file_request(
                    &mut writer,
                    Action::Grant { up_to, until: Time(now.0 + GRANT_TERM) }.into(),
                )?),
            };
        }
        writer.commit()?;
        request.map(|id| self.request(&id)).transpose()
    }

    /// The person's leave to advance without a click, up to a stage and until a time as people type it.
    pub fn grant(&self, up_to: &str, until: &str, signer: &Signer) -> Result<Grant> {
        let up_to = self.standing()?.ladder.find_stage(up_to)?.id.clone();
        let until = Time(when::parse(until, &self.host.local_now())?);
        if until <= self.host.now() {
            return Err(Error::new(
                ErrorCode::BadInput,
                format!("{until} has passed."),
                "Name a later time, such as `friday` or `3d`.",
            ));
        }
        let id = self.sign_own(Action::Grant { up_to: up_to.clone(), until }, signer)?;
        Ok(Grant { id, up_to, until })
    }

    /// Ends the grants whose ids begin so; all of them for an empty id. Taking leave away needs no signature.
    pub fn revoke_grants(&self, id: &str) -> Result<Vec<Grant>> {
        let mut writer = self.writer()?;
        let mut grants = self.standing()?.grants;
        grants.retain(|grant| grant.id.starts_with(id));
        if grants.is_empty() && !id.is_empty() {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("There is no grant {id}."),
                "`sprag grant list` shows them.",
            ));
        }
        for grant in &grants {
            writer.add::<Standing>(Standing::PREFIX, StandingEvent::Revoked { grant: grant.id.clone() })?;
        }
        writer.commit()?;
        Ok(grants)
    }
}
