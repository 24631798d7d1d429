//! Approving and rejecting: the only calls that take a private key.

use serde::Serialize;
use specta::Type;
use sprag_gates::tree::Baseline;
use sprag_log::{Signed, Signer};

use super::{Standing, StandingEvent, Statement, Verdict};
use crate::{
    Ending, Error, ErrorCode, Finding, Next, Project, Result,
    content::{Content, LazyContent},
    evidence::Review,
    finding::ending_of,
    journal::{Subject, Writer},
    request::{Action, Ask, Present, Request, RequestEvent, RequestView},
    text,
};

#[derive(Clone, Debug, Serialize, Type)]
pub struct Approval {
    /// False for a rejection, and when `findings` stand in the way.
    pub approved: bool,
    pub request: RequestView,
    pub stage: String,
    pub findings: Vec<Finding>,
    pub next: Next,
}

impl Approval {
    pub fn ending(&self) -> Ending {
        ending_of(&self.findings)
    }
}

/// What is about to be signed.
struct Answer {
    request: String,
    verdict: Verdict,
    why: Option<String>,
    action: Action,
    content: Option<Baseline>,
    rests_on: Vec<String>,
}

impl Project {
    /// `shown` is the revision that the person has read. Without one, it is the request as it was last filed.
    pub fn approve(&self, id: &str, signer: &Signer, shown: Option<&str>) -> Result<Approval> {
        let (standing, request) = self.undecided(id, signer)?;
        let content = self.scan_afresh()?;
        let ask = match self.present_ask(&standing, &request, &content)? {
            Present::Ask(ask) => *ask,
            Present::Unproven(findings) => return self.approval(&request.id, findings),
            Present::Moot => {
                let mut writer = self.writer()?;
                self.withdraw_request(&mut writer, &request.ask.action.question())?;
                writer.commit()?;
                let message = format!("What {} was about has been undone, so it was withdrawn.", request.id);
                return Err(Error::new(
                    ErrorCode::AlreadyDecided,
                    message,
                    "`sprag inbox` shows what still waits.",
                ));
            }
        };
        if ask.revision() != shown.map_or_else(|| request.ask.revision(), Into::into) {
            return Err(self.refresh(&request, ask, &content)?);
        }

        let mut trial = None;
        let mut arrival = ask.content.clone();
        match &ask.action {
            Action::Advance { .. } => trial = Some(self.try_stage(&standing, &ask.proofs, content, true)?),
            Action::SetStage { .. } => arrival = Some(self.capture(&content)?),
            _ => {}
        }
        if let Some(trial) =
            trial.as_ref().filter(|trial| Some(trial.content.digest.as_str()) != ask.digest())
        {
            let ask = Ask { content: Some(self.capture(&trial.content)?), ..ask };
            return Err(self.refresh(&request, ask, &trial.content)?);
        }

        let mut writer = self.writer()?;
        self.undecided(&request.id, signer)?;
        if ask.revision() != request.ask.revision() {
            writer.add::<Request>(&request.id, RequestEvent::Refreshed(ask.clone()))?;
        }
        let mut findings = trial
            .as_mut()
            .map(|trial| self.record_trial(&mut writer, trial))
            .transpose()?
            .unwrap_or_default()
            .0;
        writer.commit()?;
        let mut rests_on = self.journal.entries_of(&request.id)?;
        if let Some(trial) = trial.as_ref().filter(|_| findings.is_empty()) {
            let reviews: Vec<Review> =
                ask.reviews.iter().map(|id| self.journal.reread(id)).collect::<Result<_>>()?;
            let rows = self.readiness(
                &standing.ladder,
                standing.current(),
                &LazyContent::new(self, Some(&trial.content)),
            )?;
            let unproven = rows
                .iter()
                .filter(|row| row.needs_work() && reviews.iter().all(|it| it.judgement.topic != row.axis));
            findings.extend(unproven.map(|row| row.finding()));
            rests_on.extend(rows.into_iter().filter_map(|row| Some(row.evidence?.entry)));
            for review in &reviews {
                rests_on.extend(self.journal.entries_of(&review.id)?);
            }
        }
        if findings.is_empty() {
            let (request, rests_on) = (request.id.clone(), rests_on.into_iter().collect());
            let answer = Answer {
                request,
                verdict: Verdict::Approved,
                why: None,
                action: ask.action,
                content: arrival,
                rests_on,
            };
            self.sign(&mut writer, answer, signer)?;
        }
        drop(writer);
        self.approval(&request.id, findings)
    }

    /// The agent reads the reason next.
    pub fn reject(&self, id: &str, why: &str, signer: &Signer) -> Result<Approval> {
        let why = Some(text::required("reason", why)?);
        let mut writer = self.writer()?;
        let (_, Request { id, ask, .. }) = self.undecided(id, signer)?;
        let rests_on = self.journal.entries_of(&id)?.into_iter().collect();
        let answer = Answer {
            request: id.clone(),
            verdict: Verdict::Rejected,
            why,
            action: ask.action,
            content: ask.content,
            rests_on,
        };
        self.sign(&mut writer, answer, signer)?;
        drop(writer);
        self.approval(&id, Vec::new())
    }

    /// Something that the person does unasked. Gives the id of the request that records it.
    pub(crate) fn sign_own(&self, action: Action, signer: &Signer) -> Result<String> {
        self.sign_own_with(self.writer()?, action, signer)
    }

    /// As `sign_own`, in one entry with the events that the writer has gathered.
    pub(crate) fn sign_own_with(
        &self,
        mut writer: Writer,
        action: Action,
        signer: &Signer,
    ) -> Result<String> {
        if action != Action::ResetKey {
            self.require_approver(&self.standing_from_entries()?, signer)?;
        }
        let request = writer.start::<Request>(RequestEvent::Filed(action.clone().into()))?;
        let answer = Answer {
            request: request.clone(),
            verdict: Verdict::Approved,
            why: None,
            action,
            content: None,
            rests_on: Vec::new(),
        };
        self.sign(&mut writer, answer, signer)?;
        Ok(request)
    }

    fn undecided(&self, id: &str, signer: &Signer) -> Result<(Standing, Request)> {
        let standing = self.standing_from_entries()?;
        let request: Request = self.journal.reread(&self.journal.find::<Request>(id)?.id)?;
        self.require_approver(&standing, signer)?;
        if !request.is_waiting(&standing) {
            let message = format!("{} is no longer waiting: it was decided or withdrawn.", request.id);
            return Err(Error::new(
                ErrorCode::AlreadyDecided,
                message,
                "`sprag inbox` shows what still waits.",
            ));
        }
        Ok((standing, request))
    }

    pub(crate) fn require_approver(&self, standing: &Standing, signer: &Signer) -> Result<()> {
        if standing.is_approver(signer.public_key()) {
            return Ok(());
        }
        let message =
            format!("The key {} is not an approver of this project.", signer.public_key().fingerprint());
        let hint = match standing.approvers.is_empty() {
            true => "Nobody is yet. Enrol it with `sprag approver add KEY.pub`, or in the app's Settings.",
            false => "Use an enrolled key, or have an approver accept `sprag approver add KEY.pub`.",
        };
        Err(Error::new(ErrorCode::NotEnrolled, message, hint))
    }

    /// Brings the request up to date, and gives the error that sends the person back to read it.
    fn refresh(&self, request: &Request, ask: Ask, content: &Content) -> Result<Error> {
        let moved = request.ask.content.as_ref().map(|filed| self.compare(filed, content)).transpose()?;
        let paths = Vec::from_iter(moved.iter().flat_map(|moved| moved.changes.paths()));
        let what = if paths.is_empty() {
            "What it asks has".into()
        } else {
            format!("{} has", text::some_of(&paths))
        };
        let mut writer = self.writer()?;
        if ask.revision() != request.ask.revision() {
            writer.add::<Request>(&request.id, RequestEvent::Refreshed(ask))?;
        }
        writer.commit()?;
        let message = format!(
            "{what} changed since {} was shown, so it was refreshed and nothing was signed.",
            request.id
        );
        Ok(Error::new(
            ErrorCode::RequestRefreshed,
            message,
            format!("Read it again with `sprag inbox {}`, then approve.", request.id),
        ))
    }

    fn sign(&self, writer: &mut Writer, answer: Answer, signer: &Signer) -> Result<()> {
        let standing = self.standing()?;
        let Answer { request, verdict, why, action, content, rests_on } = answer;
        let stage = match (&action, verdict) {
            (Action::Advance { to, .. } | Action::SetStage { to, .. }, Verdict::Approved) => Some(to.clone()),
            (Action::SetStage { from, .. }, Verdict::Rejected) => Some(from.clone()),
            _ => None,
        };
        if matches!((&action, verdict), (Action::ReviewStage { .. }, Verdict::Rejected)) {
            for grant in &standing.grants {
                writer
                    .add::<Standing>(Standing::PREFIX, StandingEvent::Revoked { grant: grant.id.clone() })?;
            }
        }
        if verdict == Verdict::Approved {
            self.enact(writer, &action, signer)?;
        }
        let statement = Statement {
            project: standing.ids[0].clone(),
            parents: writer.parents(Standing::PREFIX)?,
            request: request.clone(),
            verdict,
            why,
            action,
            digest: content.as_ref().map(|content| content.digest.clone()),
            rests_on,
            time: self.host.now(),
        };
        let mut statement = serde_json::to_value(statement).expect("a statement is plain data");
        self.privacy.admit(&mut statement)?;
        let Signed { statement, signature } = signer.sign(statement.to_string())?;
        let baseline = content.filter(|_| stage.is_some() && verdict == Verdict::Approved);
        writer
            .add::<Standing>(Standing::PREFIX, StandingEvent::Decided { statement, signature, baseline })?;
        writer.add::<Request>(&request, RequestEvent::Closed { withdrawn: false })?;
        match stage {
            Some(stage) => self.commit_stage(writer, &stage),
            None => writer.commit(),
        }
    }

    fn approval(&self, id: &str, findings: Vec<Finding>) -> Result<Approval> {
        let situation = self.situation(None)?;
        situation.write_packet_view()?;
        let standing = &situation.standing;
        Ok(Approval {
            approved: standing.decision(id).is_some_and(|decision| decision.verdict == Verdict::Approved),
            request: self.request(id)?,
            stage: standing.stage.clone(),
            findings,
            next: situation.next()?,
        })
    }

    /// The exact text that was signed for a request, with its signature, for `ssh-keygen -Y verify`.
    pub fn signed_answer(&self, id: &str) -> Result<Signed> {
        let request = self.request(id)?;
        let missing = || {
            Error::new(
                ErrorCode::NotFound,
                format!("Nobody has signed an answer to {}.", request.id),
                "`sprag inbox` shows what waits.",
            )
        };
        let entry = self.journal.entry(&request.decision.as_ref().ok_or_else(missing)?.entry)?;
        let signed =
            entry.content.events.into_iter().find_map(|event| match crate::journal::decode(event)? {
                StandingEvent::Decided { statement, signature, .. } => Some(Signed { statement, signature }),
                _ => None,
            });
        signed.ok_or_else(missing)
    }
}
