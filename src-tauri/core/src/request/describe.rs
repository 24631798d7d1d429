//! Each kind of request in words.

use sprag_log::PublicKey;

use super::Action;
use crate::{Project, Result, packet::Packet, rules::words, stage::Ladder, text};

impl Project {
    /// A title, and what approving does.
    pub(crate) fn describe_action(&self, action: &Action, ladder: &Ladder) -> Result<(String, String)> {
        let stage = |id: &str| &ladder.stage(id).title;
        let fingerprint = |key: &str| {
            PublicKey::parse(key).map_or_else(|_| "that is not valid".into(), |key| key.fingerprint())
        };
        let packet = action.packet().map(|id| self.journal.get::<Packet>(id)).transpose()?.flatten();
        let packet = packet.map(|packet| format!("“{}”", text::clip(&packet.brief.title, 80)));
        Ok(match action {
            Action::Advance { from, to, retire } => {
                let retires = (!retire.is_empty()).then(|| {
                    format!(" It retires {} that no longer pass.", text::count(retire.len(), "check"))
                });
                let summary = format!(
                    "Runs the proofs of {} again, signs, and moves the stage.{}",
                    stage(from),
                    retires.unwrap_or_default()
                );
                (format!("Advance to {}", stage(to)), summary)
            }
            Action::SetStage { from, to } => (
                format!("Set the stage to {}", stage(to)),
                format!(
                    "Current Stage was edited in plan.md. Approving leaves {} with no proof; rejecting restores the line.",
                    stage(from)
                ),
            ),
            Action::ReviewStage { from, to } => (
                format!("Review the move to {}", stage(to)),
                format!(
                    "{} was proven and left under a grant. Approving marks it as seen; rejecting ends the grant.",
                    stage(from)
                ),
            ),
            Action::Grant { up_to, until } => (
                format!("Advance without a click up to {}", stage(up_to)),
                format!(
                    "Until {until}, a stage that commands alone have proven is left without asking. It covers no waiver."
                ),
            ),
            Action::Waiver { items, .. } => (
                format!(
                    "Accept weaker checks{}",
                    packet.map(|title| format!(" in {title}")).unwrap_or_default()
                ),
                match items.as_slice() {
                    [only] => only.message.clone(),
                    _ => {
                        format!("{} would let more through than before.", text::count(items.len(), "change"))
                    }
                },
            ),
            Action::SignOff { .. } => (
                format!("Sign off {}", packet.unwrap_or_else(|| "a packet".into())),
                "Your signature stands in for what no command can prove, on exactly these files.".into(),
            ),
            Action::SwitchTrack { from, to, why } => {
                let (left, entered) = (self.track_title(from.as_deref())?, self.track_title(to.as_deref())?);
                let why = why.as_ref().map(|why| format!(" The reason given: {why}")).unwrap_or_default();
                (
                    if to.is_some() {
                        format!("Switch to “{entered}”")
                    } else {
                        format!("Park “{left}”")
                    },
                    format!("“{left}” is parked as it stands, and packets then come from “{entered}”.{why}"),
                )
            }
            Action::EditPacket { packet, brief } => {
                let losses = self.journal.get::<Packet>(packet)?.map(|it| it.losses(brief, ladder));
                let losses = losses.filter(|losses| !losses.is_empty()).map(|it| it.join("; "));
                (
                    format!("Ask less of “{}”", text::clip(&brief.title, 80)),
                    losses.map_or("It takes new terms.".into(), |it| {
                        format!("It would no longer be held to: {it}.")
                    }),
                )
            }
            Action::DropPacket { packet, reason } => {
                let title = self.journal.get::<Packet>(packet)?.map(|it| text::clip(&it.brief.title, 80));
                (
                    format!("Drop “{}”", title.as_ref().unwrap_or(packet)),
                    format!("What comes after it would go ahead without it. The reason given: {reason}"),
                )
            }
            Action::Answer { track, answers } => (
                format!("Change the answers for “{}”", self.track_title(Some(track))?),
                format!(
                    "From now on: {}. Finished packets that rested on the old answers are reopened.",
                    crate::template::describe(answers)
                ),
            ),
            Action::Spawn { workstream: it } => {
                let template = it.template.as_ref().map(|name| format!(" from the template {name}"));
                (
                    format!("Start the workstream “{}”", it.name),
                    format!(
                        "The program would oversee {}. If that is no project yet, it is made one{}. {}",
                        it.path,
                        template.unwrap_or_default(),
                        it.purpose.as_deref().unwrap_or_default()
                    ),
                )
            }
            Action::Retire { member, reason } => (
                format!("Retire the workstream “{}”", self.member_name(member)?),
                format!(
                    "It is left out of roll-ups for good. Its folder stays. {}",
                    reason.as_deref().unwrap_or_default()
                ),
            ),
            Action::Enrol { key } => (
                "Add an approver".into(),
                format!("The key {} could then approve anything.", fingerprint(key)),
            ),
            Action::RemoveApprover { key } => (
                "Remove an approver".into(),
                format!("The key {} could no longer approve.", fingerprint(key)),
            ),
            Action::ChangeRules { add, remove } => words::of_rules(add, remove),
            Action::ChangePolicy { policy } => words::of_policy(policy),
            Action::GoOn { after, reasons } => words::of_pause(self.journal.get(after)?, reasons),
            Action::Permit { action, why } => words::of_permit(action, why.as_deref()),
            Action::Direct { text } => (format!("Tell the agent “{}”", text::clip(text, 200)), text.clone()),
            Action::Redact { entry, .. } => {
                (format!("Redact the entry {entry:.12}"), "A cleaned copy stands in for the entry.".into())
            }
            Action::WriteOff { hashes } => (
                format!("Write off {} of the log", text::count(hashes.len(), "file")),
                "The audit no longer reports that they are lost or lack authority.".into(),
            ),
            Action::ResetKey => (
                "Replace a lost key".into(),
                "The new key is unverified for everyone who has not pinned it.".into(),
            ),
        })
    }
}
