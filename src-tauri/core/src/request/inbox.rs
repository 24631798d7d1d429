//! Filing requests, and listing those that wait.

use serde::Serialize;
use specta::Type;

use super::{Action, Ask, Request, RequestEvent};
use crate::{
    Project, Result, Time,
    approval::{Decision, Signatory, Standing, Verdict},
    journal::{ALL, Writer},
    loops::Loop,
};

#[derive(Clone, Debug, Serialize, Type)]
pub struct Inbox {
    /// The most urgent first.
    pub requests: Vec<RequestView>,
    pub overdue: Vec<Loop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum RequestState {
    Waiting,
    Approved,
    Rejected,
    Withdrawn,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct RequestView {
    pub id: String,
    pub kind: String,
    pub title: String,
    /// What approving does.
    pub summary: String,
    pub action: Action,
    pub state: RequestState,
    /// Whether an agent can do nothing until it is answered.
    pub holds_work: bool,
    pub actor: String,
    pub filed: Time,
    pub refreshed: Option<Time>,
    pub digest: Option<String>,
    pub decision: Option<DecisionView>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct DecisionView {
    pub verdict: Verdict,
    pub why: Option<String>,
    pub by: Signatory,
    pub time: Time,
    pub entry: String,
}

impl Project {
    pub fn inbox(&self) -> Result<Inbox> {
        let standing = self.standing()?;
        // A plan that cannot be read must not hide what waits.
        if let Ok(plan) = self.plan(&standing.ladder) {
            self.reconcile_stage_line(&standing, &plan)?;
        }
        Ok(Inbox { requests: self.waiting_requests(&standing)?, overdue: self.overdue()? })
    }

    pub fn request(&self, id: &str) -> Result<RequestView> {
        self.request_view(&self.standing()?, self.journal.find(id)?)
    }

    pub(crate) fn waiting_requests(&self, standing: &Standing) -> Result<Vec<RequestView>> {
        let open = self.journal.tagged::<Request>(Request::OPEN, ALL)?.into_iter();
        let mut views: Vec<RequestView> =
            open.map(|request| self.request_view(standing, request)).collect::<Result<_>>()?;
        views.retain(|view| view.state == RequestState::Waiting);
        views.sort_by_key(|view| (!view.holds_work, view.filed));
        Ok(views)
    }

    pub(crate) fn request_view(&self, standing: &Standing, request: Request) -> Result<RequestView> {
        let decision = standing.decision(&request.id).cloned();
        let state = match &decision {
            Some(decision) if decision.verdict == Verdict::Approved => RequestState::Approved,
            Some(_) => RequestState::Rejected,
            None if request.is_waiting(standing) => RequestState::Waiting,
            None => RequestState::Withdrawn,
        };
        let (title, summary) = self.describe_action(&request.ask.action, &standing.ladder)?;
        Ok(RequestView {
            id: request.id,
            kind: request.ask.action.kind(),
            title,
            summary,
            state,
            holds_work: request.ask.action.follows_content()
                || matches!(request.ask.action, Action::GoOn { .. } | Action::Permit { .. }),
            actor: request.actor,
            filed: request.filed,
            refreshed: request.refreshed,
            digest: request.ask.digest().map(Into::into),
            action: request.ask.action,
            decision: decision.map(|Decision { verdict, why, by, time, entry, .. }| DecisionView {
                verdict,
                why,
                by: self.signatory(&by),
                time,
                entry,
            }),
        })
    }

    pub(crate) fn waiting_request(&self, question: &str) -> Result<Option<Request>> {
        let Some(request) = self.journal.latest::<Request>(&Request::open_on(question))? else {
            return Ok(None);
        };
        Ok(request.is_waiting(&self.standing()?).then_some(request))
    }

    /// The latest request on the question, if the person has answered it.
    pub(crate) fn last_answer(
        &self,
        standing: &Standing,
        question: &str,
    ) -> Result<Option<(Request, Decision)>> {
        let request = self.journal.latest::<Request>(question)?;
        Ok(request
            .and_then(|request| standing.decision(&request.id).cloned().map(|decision| (request, decision))))
    }

    /// Gives the id of the request that now waits on this question.
    pub(crate) fn file_request(&self, writer: &mut Writer, ask: Ask) -> Result<String> {
        let Some(waiting) = self.waiting_request(&ask.action.question())? else {
            return writer.start::<Request>(RequestEvent::Filed(ask));
        };
        if waiting.ask.revision() != ask.revision() {
            writer.add::<Request>(&waiting.id, RequestEvent::Refreshed(ask))?;
        }
        Ok(waiting.id)
    }

    pub(crate) fn withdraw_request(&self, writer: &mut Writer, question: &str) -> Result<()> {
        for request in self.journal.tagged::<Request>(&Request::open_on(question), ALL)? {
            writer.add::<Request>(&request.id, RequestEvent::Closed { withdrawn: true })?;
        }
        Ok(())
    }
}
