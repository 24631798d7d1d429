//! `complete`: Sprag runs the checks itself, and closes the packet or says why not.

use serde::Serialize;
use specta::Type;

use super::{Acceptance, Packet, PacketEvent, PacketState, PacketView, Refusal, judge::Judged};
use crate::{
    Ending, Error, ErrorCode, Finding, FindingCode, Next, Project, Result,
    approval::{Standing, Verdict},
    checks::{GateRun, Weakened},
    content::Content,
    evidence::Run,
    finding::ending_of,
    journal::Writer,
    request::{Action, Ask, RequestView},
    rules::Directive,
    text,
};

#[derive(Clone, Debug, Default)]
pub struct CompleteOptions {
    /// The next packet's focus.
    pub next: Option<String>,
    /// Ask the person to vouch for work that no command can prove.
    pub sign_off: bool,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Completion {
    pub done: bool,
    pub packet: PacketView,
    pub findings: Vec<Finding>,
    pub gates: Vec<GateRun>,
    /// Doubtful or waived weakenings. They do not block, and the person will see them.
    pub noted: Vec<Weakened>,
    /// The waiver or sign-off that it waits for.
    pub request: Option<RequestView>,
    pub next: Next,
}

impl Completion {
    pub fn ending(&self) -> Ending {
        ending_of(&self.findings)
    }
}

impl Project {
    pub fn complete(&self, options: CompleteOptions) -> Result<Completion> {
        let standing = self.standing_from_entries()?;
        let packet: Packet = self.journal.reread(&self.require_packet()?.id)?;
        let plan = self.required_plan(&standing.ladder)?;
        let next = text::optional("next focus", options.next.as_deref())?;
        next.iter().try_for_each(|next| self.privacy.refuse_secret(next))?;
        let config = self.gate_config()?;

        let Judged { content, gates, runs, wrote, mut findings, report, needs_person, readings } =
            self.judge_packet(&standing, &config, &packet, options.sign_off)?;
        let passed = findings.is_empty() && report.blocking.is_empty();
        let escalated = passed && self.needs_escalation(&standing, &packet, &content, &mut findings)?;
        let accepted = findings.is_empty().then(|| self.capture(&content)).transpose()?;

        let mut writer = self.writer()?;
        let id = &packet.id;
        if self
            .journal
            .get::<Packet>(id)?
            .is_none_or(|now| now.state != PacketState::Open || now.brief != packet.brief)
        {
            let message = format!("Another command changed {id} while its checks ran.");
            return Err(Error::new(ErrorCode::NotReady, message, "See `sprag status`."));
        }
        let evidence = writer.record(runs.into_iter().map(|run| Run { packet: Some(id.clone()), ..run }))?;
        let mut request = self.ask_waiver(&mut writer, &report, Some(id), &content, &mut findings)?;
        if findings.is_empty() {
            // One may have come while the checks ran.
            findings.extend(self.directives()?.iter().map(Directive::finding));
        }
        if (needs_person || escalated) && findings.is_empty() {
            request = self.ask_sign_off(&mut writer, &standing, &packet, &content, &mut findings)?;
        } else {
            self.withdraw_request(&mut writer, &Action::sign_off_question(id))?;
        }
        let event = match accepted.filter(|_| findings.is_empty()) {
            Some(accepted) => {
                self.pin_checks(&mut writer, &config, &plan, &accepted)?;
                writer.record_readings(readings, id)?;
                self.pause_after(&mut writer, &packet, &content, &report.noted)?;
                PacketEvent::Completed(Acceptance {
                    content: accepted,
                    gates: gates.clone(),
                    evidence,
                    noted: report.noted.clone(),
                    next,
                    sealed: self.seals_of(&packet),
                })
            }
            None => {
                // A gate that has judged the work is in force. One that could not start may still be mended.
                let all_started = findings.iter().all(|finding| finding.code != FindingCode::ToolError);
                if let Some(opening) = packet.opening.as_ref().filter(|_| all_started) {
                    self.pin_checks(&mut writer, &config, &plan, &opening.baseline)?;
                }
                let (digest, findings) = (content.digest.clone(), findings.clone());
                PacketEvent::Refused(Refusal { digest, findings, gates: gates.clone(), wrote })
            }
        };
        writer.add::<Packet>(id, event)?;
        writer.commit()?;
        drop(writer);

        let situation = self.situation(Some(&content))?;
        situation.write_packet_view()?;
        Ok(Completion {
            done: findings.is_empty(),
            packet: self.packet_view(&standing, self.journal.find(id)?, &situation.content)?,
            findings,
            gates,
            noted: report.noted,
            request: request.map(|id| self.request(&id)).transpose()?,
            next: situation.next()?,
        })
    }

    fn ask_sign_off(
        &self,
        writer: &mut Writer,
        standing: &Standing,
        packet: &Packet,
        content: &Content,
        findings: &mut Vec<Finding>,
    ) -> Result<Option<String>> {
        if let Some((request, decision)) =
            self.last_answer(standing, &Action::sign_off_question(&packet.id))?
            && decision.verdict == Verdict::Rejected
            && request.ask.digest() == Some(&content.digest)
        {
            let message = format!("The person did not sign this work off: {}", decision.reason());
            findings.push(
                Finding::new(FindingCode::Rejected, "sign-off", message)
                    .with_hint("Change the work, then ask again."),
            );
            return Ok(None);
        }
        let mut sentences = self.escalations(packet, &content.digest)?;
        sentences.push("A person has to look at this work and sign it off.".into());
        findings.push(Finding::new(FindingCode::SignOffNeeded, "sign-off", sentences.join(" ")));
        self.file_request(writer, self.sign_off_ask(packet, content)?).map(Some)
    }

    pub(crate) fn sign_off_ask(&self, packet: &Packet, content: &Content) -> Result<Ask> {
        let since = packet.opening.as_ref().map(|opening| opening.baseline.clone());
        Ok(Ask {
            content: Some(self.capture(content)?),
            since,
            ..Action::SignOff { packet: packet.id.clone() }.into()
        })
    }
}
