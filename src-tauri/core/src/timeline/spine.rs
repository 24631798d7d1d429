//! The sentences for packets, proof, requests and the project itself.

use super::{Sentence, Telling, Told, Tone::*, Voice::*};
use crate::{
    Result,
    approval::{Flaw, Standing, StandingEvent, Statement, Verdict},
    evidence::{Evidence, EvidenceEvent, Review, ReviewEvent},
    packet::{Packet, PacketEvent},
    request::{Request, RequestEvent},
    text::{clip, count, some_of},
};

impl Told for Packet {
    fn tell(event: PacketEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let Some(packet) = telling.project.journal.get::<Self>(telling.subject)? else { return Ok(None) };
        let title = clip(&packet.brief.title, 200);
        let (voice, tone, text) = match event {
            PacketEvent::Planned(_)
                if packet.opening.is_some_and(|opening| opening.time == packet.planned) =>
            {
                return Ok(None);
            }
            PacketEvent::Planned(_) => (Claim, Plain, format!("Planned “{title}”")),
            PacketEvent::Imported { origin, state, .. } => {
                (Claim, Plain, format!("Imported “{title}” from {}, as {}", origin.tool, state.name()))
            }
            PacketEvent::Edited(_) => (Claim, Plain, format!("Edited “{title}”")),
            PacketEvent::Restated(_) => return Ok(None),
            PacketEvent::Moved { .. } => (Claim, Plain, format!("Moved “{title}” in the order")),
            PacketEvent::Opened { .. } => (Claim, Plain, format!("Opened “{title}”")),
            PacketEvent::Cited { cites } if cites.is_empty() => (Claim, Plain, "Now cites no note".into()),
            PacketEvent::Cited { cites } => (
                Claim,
                Plain,
                format!("Now cites {}", some_of(&Vec::from_iter(cites.iter().map(|it| &it.id)))),
            ),
            PacketEvent::Rebased { .. } => (Machine, Plain, format!("Merged other work beneath “{title}”")),
            PacketEvent::Tightened { criteria } => {
                let criteria =
                    Vec::from_iter(criteria.iter().map(|it| it.describe(&telling.standing.ladder)));
                (Claim, Plain, format!("Set the criteria: {}", some_of(&criteria)))
            }
            PacketEvent::Refused(refusal) => {
                let first = refusal.findings.first().map_or("", |finding| &finding.message);
                let more =
                    (refusal.findings.len() > 1).then(|| format!(" (+{} more)", refusal.findings.len() - 1));
                (Machine, Bad, format!("Not done: {first}{}", more.unwrap_or_default()))
            }
            PacketEvent::Completed(_) => (Machine, Good, format!("Done: “{title}”")),
            PacketEvent::Blocked { reason, .. } => (Claim, Bad, format!("Blocked: {reason}")),
            PacketEvent::Dropped { reason } => (Claim, Plain, format!("Dropped “{title}”: {reason}")),
            PacketEvent::Reopened { reason } => (Machine, Bad, format!("Reopened “{title}”: {reason}")),
        };
        Ok(Some(Sentence::new(voice, tone, text).in_packet(Some(packet.id))))
    }
}

impl Told for Evidence {
    fn tell(EvidenceEvent::Recorded(run): EvidenceEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let axis =
            run.axis.as_deref().and_then(|axis| telling.standing.ladder.axis(axis)).filter(|_| run.passed());
        let proves = axis.map(|axis| format!(", proving {}", axis.title)).unwrap_or_default();
        let text = format!("`{}` {}{proves}", run.runnable.shell_line(), run.shortfall());
        Ok(Some(Sentence::new(Machine, if run.passed() { Good } else { Bad }, text).in_packet(run.packet)))
    }
}

impl Told for Review {
    fn tell(ReviewEvent::Given(review): ReviewEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let topic = telling.standing.ladder.axis(&review.topic).map_or("its own work", |axis| &axis.title);
        let text = format!("Reviewed {topic}: {}", review.text);
        Ok(Some(Sentence::new(Claim, if review.passed { Plain } else { Bad }, text).in_packet(review.packet)))
    }
}

impl Told for Request {
    fn tell(event: RequestEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let Some(request) = telling.project.journal.get::<Self>(telling.subject)? else { return Ok(None) };
        let verb = match event {
            RequestEvent::Filed(_)
                if telling.standing.decision(&request.id).is_some_and(|it| it.entry == telling.entry) =>
            {
                return Ok(None);
            }
            RequestEvent::Filed(_) => "Asked",
            RequestEvent::Refreshed(_) => "Refreshed the request",
            RequestEvent::Closed { withdrawn: true } => "Withdrew the request",
            RequestEvent::Closed { withdrawn: false } => return Ok(None),
            RequestEvent::Lifted { reason } => {
                return Ok(Some(Sentence::new(Claim, Plain, format!("Ended the pause: {reason}"))));
            }
        };
        let (title, _) = telling.project.describe_action(&request.ask.action, &telling.standing.ladder)?;
        Ok(Some(
            Sentence::new(Claim, Plain, format!("{verb}: {title}")).in_packet(request.ask.action.packet()),
        ))
    }
}

impl Told for Standing {
    fn tell(event: StandingEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let ladder = &telling.standing.ladder;
        if let Some((_, flaw)) = telling.standing.flawed.iter().find(|(entry, _)| entry == telling.entry) {
            let tone = if *flaw == Flaw::Overtaken { Plain } else { Bad };
            return Ok(Some(Sentence::new(Claim, tone, format!("Had no effect: {flaw}"))));
        }
        Ok(Some(match event {
            StandingEvent::Created { stage, .. } => {
                Sentence::new(Claim, Plain, format!("Started the project at {}", ladder.stage(&stage).title))
            }
            StandingEvent::Enrolled { key } => {
                Sentence::new(Claim, Plain, format!("Enrolled the first approver, {}", key.fingerprint()))
            }
            StandingEvent::Decided { statement, .. } => {
                let Ok(Statement { verdict, why, action, .. }) = serde_json::from_str(&statement) else {
                    return Ok(None);
                };
                let (title, _) = telling.project.describe_action(&action, ladder)?;
                let sentence = match verdict {
                    Verdict::Approved => Sentence::new(Signature, Good, format!("Approved: {title}")),
                    Verdict::Rejected => Sentence::new(
                        Signature,
                        Bad,
                        format!("Rejected: {title}. {}", why.unwrap_or_default()),
                    ),
                };
                sentence.in_packet(action.packet())
            }
            StandingEvent::Advanced { to, .. } => {
                Sentence::new(Machine, Good, format!("Advanced to {} under a grant", ladder.stage(&to).title))
            }
            StandingEvent::Begun { track } => {
                let title = telling.project.track_title(Some(&track))?;
                Sentence::new(Claim, Plain, format!("Made “{title}” the active track"))
            }
            StandingEvent::Revoked { grant } => {
                Sentence::new(Claim, Plain, format!("Ended the grant {grant}"))
            }
            StandingEvent::Pinned { checks, .. } => {
                let gates = (!checks.gates.is_empty()).then(|| count(checks.gates.len(), "gate"));
                let pinned = Vec::from_iter(
                    gates
                        .into_iter()
                        .chain(checks.plan.iter().map(|field| format!("the plan's {}", field.name))),
                );
                if pinned.is_empty() {
                    return Ok(None);
                }
                Sentence::new(Machine, Plain, format!("Pinned {}", pinned.join(", ")))
            }
            StandingEvent::RulesAdded { rules } => {
                Sentence::new(Claim, Plain, crate::rules::words::of_addition(&rules))
            }
            StandingEvent::PolicySet { policy } => {
                Sentence::new(Claim, Plain, format!("Set the policy: {}", policy.sentences().join(" ")))
            }
            StandingEvent::Acknowledged { reply, .. } => {
                Sentence::new(Claim, Plain, format!("Answered a directive: {reply}"))
            }
            StandingEvent::Targeted { stage: Some(stage) } => {
                Sentence::new(Claim, Plain, format!("Set the target to {}", ladder.stage(&stage).title))
            }
            StandingEvent::Cleaned { .. } => return Ok(None),
            StandingEvent::Targeted { stage: None } => {
                Sentence::new(Claim, Plain, "Returned to the plan's target")
            }
        }))
    }
}
