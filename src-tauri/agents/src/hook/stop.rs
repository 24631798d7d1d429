//! An agent that stops on an unproven packet of its own is sent back, a few times.

use std::path::Path;

use sprag_core::{Ending, Host, NextAction, Project, Result, packet::Bounds, text};

use super::{
    dialect::{Answer, Input},
    session::Session,
};
use crate::words;

/// Counted here, since not every agent has a limit of its own.
const MAX_REFUSALS: u32 = 3;

pub fn answer(input: &Input, root: &Path, host: Host) -> Result<Option<Answer>> {
    let mut session = Session::open(root, &input.session);
    let holds = session.holds_packet();
    if holds == Some(false) || (holds == Some(true) && !session.state.working) {
        return Ok(None);
    }
    let project = Project::open(root, host)?;
    let broken_off = input.field("status").is_some_and(|status| status != "completed");
    let answer = match project.bounds()? {
        Some(packet) if !broken_off && (holds.is_some() || seems_to_hold(&session, &project, &packet)?) => {
            session.take();
            judge(&mut session, &project, &packet.id)?
        }
        _ => None,
    };
    if !matches!(answer, Some(Answer::Hold(_))) {
        session.update(|state| (state.working, state.refusals) = (false, 0));
    }
    Ok(answer)
}

/// For a packet that was taken where no hook saw it, as when hooks are installed in mid-session.
fn seems_to_hold(session: &Session, project: &Project, packet: &Bounds) -> Result<bool> {
    Ok([project.host().actor.as_str(), "agent"].contains(&packet.actor.as_str())
        && session.state.began.is_none_or(|began| began <= packet.opened)
        && project.digest()? != packet.digest)
}

fn judge(session: &mut Session, project: &Project, id: &str) -> Result<Option<Answer>> {
    if matches!(project.next()?.action, NextAction::Wait | NextAction::Stop) {
        return Ok(None);
    }
    // The agent may have stopped halfway to ask something, so a pass here must not close the packet.
    let findings = project.rehearse()?;
    let notice = |what: String| Ok(Some(Answer::Notice(format!("Sprag: packet {id} {what}"))));
    let Some(first) = findings.first() else {
        return notice("passes its checks and is still open. `sprag complete` closes it.".into());
    };
    let is_mendable = findings.iter().any(|finding| finding.ending() != Ending::Tool);
    if is_mendable && session.state.refusals < MAX_REFUSALS && session.update(|state| state.refusals += 1) {
        return Ok(Some(Answer::Hold(format!(
            "Sprag: packet {id} is not done.\n{}\nFix that, then run `sprag complete`. {}",
            words::findings(&findings),
            words::WAY_OUT
        ))));
    }
    notice(format!("is not done. {}", text::clip(&first.message, 200)))
}
