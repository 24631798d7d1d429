//! Where the policy or a floor holds the work.

use super::Resumer;
use crate::{
    Error, ErrorCode, Next, NextAction, Project, Result,
    next::Situation,
    request::{Action, Request, RequestEvent},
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

impl Project {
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
