//! Claims that the log carries: checked when they are written, and again on request.

use serde::Serialize;
use specta::Type;

use super::Claim;
use crate::{
    Error, ErrorCode, Project, Result,
    evidence::{Evidence, tag},
    history::{Audit, Problem, ProblemCode},
    import::Record,
    journal::ALL,
    loops::Loop,
    note::{self, Note},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimOutcome {
    Holds,
    Fails,
    /// Its command could not start or did not end.
    Error,
    /// It runs a command, and that was not asked for.
    Skipped,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct TriedClaim {
    /// The note, loop or evidence that carries it.
    pub subject: String,
    pub claim: String,
    pub outcome: ClaimOutcome,
    pub why: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct ClaimsAudit {
    #[serde(flatten)]
    pub audit: Audit,
    pub claims: Vec<TriedClaim>,
}

impl Project {
    /// The audit, with a problem added for each claim that no longer holds.
    pub fn audit_claims(&self, mut audit: Audit, run_commands: bool) -> Result<ClaimsAudit> {
        use ClaimOutcome::*;
        let claims = self.try_claims(run_commands)?;
        for it in claims.iter().filter(|it| matches!(it.outcome, Fails | Error)) {
            let why = it.why.as_deref().unwrap_or_default().trim_end_matches('.');
            let message = format!("{} claims that {}, but {why}.", it.subject, it.claim);
            let hint = "Make it true again. If it need not be, withdraw its note, or record that with `sprag claim`.";
            audit.problems.push(Problem::new(ProblemCode::ClaimFailed, message, hint));
            audit.ok = false;
        }
        for (outcome, what) in
            [(Holds, "Claims that hold"), (Skipped, "Claims skipped, since they run commands")]
        {
            let count = claims.iter().filter(|it| it.outcome == outcome).count();
            audit.notices.extend((count > 0 || outcome == Holds).then(|| format!("{what}: {count}.")));
        }
        Ok(ClaimsAudit { audit, claims })
    }

    pub(crate) fn claim_that_holds(&self, claim: Claim) -> Result<Claim> {
        let claim = self.admit_claim(claim)?;
        match self.why_not(&claim)? {
            None => Ok(claim),
            Some(why) => Err(Error::new(
                ErrorCode::FalseClaim,
                format!("The claim does not hold: {why}."),
                "Make it true, or claim what is.",
            )),
        }
    }

    /// Tries again the claims of current notes and of loops, and each other claim whose last try passed.
    /// Commands come from the log, which anyone may have written, so they run only when asked for.
    pub fn try_claims(&self, run_commands: bool) -> Result<Vec<TriedClaim>> {
        let notes =
            self.journal.tagged::<Note>(note::tag::CLAIMS, ALL)?.into_iter().map(|it| (it.id, it.body.claim));
        let mut loops = Vec::new();
        for Loop { id, claim, closed, .. } in self.journal.tagged(Loop::CLAIMS, ALL)? {
            // A loop cannot be withdrawn, so its claim is given up by a later try that fails.
            let last =
                claim.as_ref().map(|claim| self.last_run(&claim.runnable(), None)).transpose()?.flatten();
            if last.is_none_or(|it| it.run.passed() || Some(it.time) < closed) {
                loops.push((id, claim));
            }
        }
        let mut runs = self.journal.tagged::<Evidence>(tag::CLAIMS, ALL)?;
        let mut seen = std::collections::HashSet::new();
        runs.retain(|it| seen.insert(it.run.runnable.key()) && it.run.passed());
        let runs = runs.into_iter().map(|Evidence { id, run, .. }| {
            let claim = Claim::in_command(&run.runnable.command);
            (id, claim.and_then(|claim| claim.checked(run.runnable.cwd.as_deref()).ok()))
        });

        // Sprag's own try of a claim stands in for another tool's.
        let mut imported = self.journal.tagged::<Record>(Record::CLAIMS, ALL)?;
        imported.retain(|it| it.claim.as_ref().is_some_and(|claim| !seen.contains(&claim.runnable().key())));
        let imported = imported.into_iter().map(|it| (it.origin.id, it.claim));

        let mut tried = Vec::new();
        for (subject, claim) in notes.chain(loops).chain(runs).chain(imported) {
            let Some(claim) = claim else { continue };
            let (outcome, why) = if claim.runs_a_command() && !run_commands {
                (ClaimOutcome::Skipped, None)
            } else {
                match claim.clone().checked(None).and_then(|claim| self.why_not(&claim)) {
                    Ok(None) => (ClaimOutcome::Holds, None),
                    Ok(why) => (ClaimOutcome::Fails, why),
                    Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
                    Err(error) => (ClaimOutcome::Error, Some(error.message)),
                }
            };
            tried.push(TriedClaim { subject, claim: claim.describe(), outcome, why });
        }
        Ok(tried)
    }

    fn why_not(&self, claim: &Claim) -> Result<Option<String>> {
        if !claim.runs_a_command() {
            return Ok(self.try_on_files(claim).err());
        }
        Ok(self.execute(&claim.runnable(), &self.scan()?)?.cause.map(|cause| cause.message))
    }
}
