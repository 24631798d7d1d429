//! Where the policy or a floor holds the work.

use super::{Mode, Opinion, Resumer, Trigger};
use crate::{
    Error, ErrorCode, Next, NextAction, Project, Result,
    checks::Weakened,
    content::Content,
    journal::Writer,
    next::Situation,
    packet::{Packet, Risk, Scope},
    request::{Action, Ask, Request, RequestEvent},
    text,
};

impl Situation<'_> {
    /// What comes before any other next action.
    pub(crate) fn held(&self) -> Result<Option<Next>> {
        if self.packet.is_some() {
            let directive = self.standing.rulebook.directives.first();
            return Ok(directive.map(|it| Next {
                action: NextAction::Fix,
                text: it.notice(),
                command: None,
            }));
        }
        let pause = self.project.pause_notice()?;
        Ok(pause.map(|(cause, way_on)| Next {
            action: NextAction::Wait,
            text: format!("Wait: {cause} {way_on}"),
            command: None,
        }))
    }
}

impl Packet {
    /// The tag of the unfinished packets in its phase.
    pub(crate) fn phase_tag(&self) -> Option<String> {
        Some(format!(
            "phase:{}/{}",
            self.brief.track.as_deref().unwrap_or_default(),
            self.brief.phase.as_ref()?
        ))
    }
}

impl Project {
    /// For a packet that is being closed: asks the person whether to go on, where the policy says so.
    pub(crate) fn pause_after(
        &self,
        writer: &mut Writer,
        packet: &Packet,
        content: &Content,
        noted: &[Weakened],
    ) -> Result<()> {
        let policy = self.policy()?;
        let since = packet.opening.as_ref().map(|opening| opening.baseline.clone());
        let mut reasons = Vec::new();
        match (policy.mode, packet.brief.phase.as_ref().zip(packet.phase_tag())) {
            (Mode::StepByStep, _) => reasons.push("a packet is done".to_owned()),
            (Mode::Hybrid, Some((phase, tag))) if self.journal.count_tagged::<Packet>(&tag)? <= 1 => {
                reasons.push(format!("the phase “{phase}” is done"))
            }
            _ => {}
        }
        for trigger in &policy.pause_on {
            let (holds, reason) = match trigger {
                Trigger::ElevatedRisk => {
                    (packet.brief.risk == Risk::Elevated, "a packet of elevated risk is done")
                }
                Trigger::DoubtfulChange => (noted.iter().any(|it| !it.clear), "a check may have got weaker"),
                Trigger::Dissent => {
                    let last = self.sittings(&packet.id)?.into_iter().next();
                    let mut votes = last.iter().flat_map(|sitting| &sitting.votes);
                    (votes.any(|vote| vote.opinion != Opinion::Pass), "a reviewer was outvoted")
                }
            };
            reasons.extend(holds.then(|| reason.to_owned()));
        }
        if let Some(since) = since.as_ref().filter(|_| !policy.pause_paths.is_empty()) {
            let (watched, comparison) = (Scope::new(&policy.pause_paths)?, self.compare(since, content)?);
            let paths = Vec::from_iter(comparison.changes.paths().filter(|path| watched.allows(path)));
            reasons.extend(
                (!paths.is_empty())
                    .then(|| self.privacy.clean(&format!("{} changed", text::some_of(&paths)))),
            );
        }
        if !reasons.is_empty() {
            let action = Action::GoOn { after: packet.id.clone(), reasons };
            self.file_request(writer, Ask { content: Some(self.capture(content)?), since, ..action.into() })?;
        }
        Ok(())
    }

    /// Why the work is paused, and the way on.
    fn pause_notice(&self) -> Result<Option<(String, String)>> {
        let Some(Request { id, ask, .. }) = self.waiting_request(Action::GO_ON)? else { return Ok(None) };
        let Action::GoOn { reasons, .. } = ask.action else { return Ok(None) };
        let way_on = match self.policy()?.resume {
            Resumer::Person => format!("Only a person can end it, in the app or with `sprag approve {id}`."),
            Resumer::Anyone => "If going on is safe, say why: `sprag policy lift REASON`.".into(),
        };
        Ok(Some((format!("the policy pauses work here, as {}.", reasons.join(" and ")), way_on)))
    }

    pub(crate) fn refuse_while_paused(&self) -> Result<()> {
        self.pause_notice()?.map_or(Ok(()), |(cause, way_on)| {
            Err(Error::new(ErrorCode::Paused, format!("No packet was opened: {cause}"), way_on))
        })
    }

    /// Ends a pause without the person, where the policy allows that.
    pub fn lift_pause(&self, reason: &str) -> Result<Next> {
        let reason = text::required("reason", reason)?;
        let mut writer = self.writer()?;
        let Some(pause) = self.waiting_request(Action::GO_ON)? else {
            return Err(Error::new(ErrorCode::NotFound, "The work is not paused.", "See `sprag status`."));
        };
        if self.standing_from_entries()?.rulebook.policy().resume == Resumer::Person {
            let hint = format!("They can in the app, or with `sprag approve {}`.", pause.id);
            return Err(Error::new(ErrorCode::Paused, "Only a person may end this pause.", hint));
        }
        writer.add::<Request>(&pause.id, RequestEvent::Lifted { reason })?;
        writer.commit()?;
        drop(writer);
        self.next()
    }
}
