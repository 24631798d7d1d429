//! Asking the person to accept weaker checks.

use super::{Checks, Report};
use crate::{
    Finding, FindingCode, Project, Result,
    approval::{Standing, Verdict},
    content::Content,
    journal::Writer,
    plan::Plan,
    request::{Action, Ask},
};

const MAX_FINDINGS: usize = 20;

impl Project {
    /// The question that the report puts to the person, if it has one.
    pub(crate) fn waiver_ask(
        &self,
        report: &Report,
        packet: Option<&str>,
        content: &Content,
    ) -> Result<Option<Ask>> {
        if report.blocking.is_empty() {
            return Ok(None);
        }
        let action = Action::Waiver {
            packet: packet.map(Into::into),
            items: report.blocking.clone(),
            checks: report.checks.clone(),
        };
        Ok(Some(Ask { content: Some(self.capture(content)?), since: report.since.clone(), ..action.into() }))
    }

    /// Files, refreshes or withdraws the request for a waiver, and adds its items to `findings`.
    pub(crate) fn ask_waiver(
        &self,
        writer: &mut Writer,
        report: &Report,
        packet: Option<&str>,
        content: &Content,
        findings: &mut Vec<Finding>,
    ) -> Result<Option<String>> {
        let question = Action::waiver_question(packet);
        let Some(ask) = self.waiver_ask(report, packet, content)? else {
            return self.withdraw_request(writer, &question).map(|()| None);
        };
        let refusal = self.last_answer(&self.standing()?, &question)?.filter(|(request, decision)| {
            let Action::Waiver { items, .. } = &request.ask.action else { return false };
            let all_refused = report.blocking.iter().all(|item| items.iter().any(|it| it.key == item.key));
            decision.verdict == Verdict::Rejected && all_refused
        });
        let (code, hint) = match &refusal {
            Some((_, decision)) => (
                FindingCode::Rejected,
                format!("Undo it. The person refused a waiver: {}", decision.reason()),
            ),
            None => (FindingCode::Weakened, "Undo it, or wait for the person to sign a waiver.".into()),
        };
        findings.extend(report.blocking.iter().take(MAX_FINDINGS).map(|item| Finding {
            file: item.file.clone(),
            line: item.line,
            ..Finding::new(code, &item.code, &item.message).with_hint(&hint)
        }));
        refusal.is_none().then(|| self.file_request(writer, ask)).transpose()
    }

    /// What the person signs when they change the plan's guarded fields themselves.
    pub(crate) fn plan_waiver(&self, standing: &Standing, plan: &Plan) -> Option<Action> {
        let checks = Checks { plan: self.pin_plan(plan), ..standing.checks.clone() };
        let mut items = standing.checks.weakened_by(&checks);
        items.iter_mut().for_each(|item| item.key.clear());
        (!items.is_empty()).then_some(Action::Waiver { packet: None, items, checks: Some(checks) })
    }
}
