//! The briefing: all that an agent has to read for a packet.

use super::{Briefed, Means, Packet};
use crate::{
    Next, Result,
    evidence::{SELF_REVIEW, questions::command_for},
    next::Situation,
    page::{self, Section},
};

/// Under 4 KB, with room for what a host puts around it.
const MAX_BYTES: usize = 3900;
const VIEW: &str = "packet.md";

impl Situation<'_> {
    pub(super) fn briefed(&self, opened: bool) -> Result<Briefed> {
        let next = self.next()?;
        let briefing = self.write_briefing(&next)?;
        self.write_handoff(&next, Vec::new())?;
        let packet =
            self.packet.clone().map(|packet| self.project.packet_view(&self.standing, packet, &self.content));
        Ok(Briefed { packet: packet.transpose()?, opened, briefing, notice: None, request: None, next })
    }

    /// Keeps `packet.md` and `HANDOFF.md` true for agents that only read files.
    pub(crate) fn write_packet_view(&self) -> Result<()> {
        let next = self.next()?;
        self.write_handoff(&next, Vec::new())?;
        self.write_briefing(&next).map(drop)
    }

    pub(crate) fn write_briefing(&self, next: &Next) -> Result<Option<String>> {
        let briefing = self.packet.as_ref().map(|packet| self.briefing(packet, next)).transpose()?;
        let idle = || format!("# No packet is open\n\n{}\n", next.text);
        self.project.write_view(VIEW, &briefing.clone().unwrap_or_else(idle));
        Ok(briefing)
    }

    fn briefing(&self, packet: &Packet, next: &Next) -> Result<String> {
        let (plan, stage, now) = (&self.plan, self.standing.current(), self.project.host.now());
        let labelled =
            |label: &str, text: &Option<String>| text.as_ref().map(|text| format!("{label}: {text}"));
        let overdue = self.project.overdue()?.into_iter().map(|it| it.line(now));
        let findings = packet.refusal.iter().flat_map(|refusal| &refusal.findings);
        let target = self
            .target()
            .map(|target| format!(", on the way to {}", self.standing.ladder.stage(target).title));
        let target = target.filter(|_| self.target() != Some(&stage.id));

        let staged = !self.project.is_beside_the_ladder(&self.standing)?;
        let work = [
            Some(packet.brief.title.clone()),
            packet.brief.detail.clone(),
            labelled("Why it is back", &packet.reason),
            staged.then(|| format!("At {}{}: {}", stage.title, target.unwrap_or_default(), stage.work)),
        ];
        let context = [
            labelled("Product", &plan.product),
            labelled("Users", &plan.target_users),
            labelled("MVP", &plan.mvp),
            labelled("Success", &plan.success_criteria),
            labelled("Focus", &plan.current_focus),
            labelled("Built with", &plan.build_style),
        ];
        let limits = [
            packet.brief.read_only.then(|| "Change no file: this packet is read-only.".into()),
            (!packet.brief.scope.is_empty())
                .then(|| format!("Change nothing outside: {}", packet.brief.scope.join(", "))),
            labelled("Non-goals", &plan.non_goals),
            labelled("Constraints", &plan.constraints),
            (staged && !stage.avoid.is_empty()).then(|| format!("Not at this stage: {}", stage.avoid)),
            Some("Weaken no test, gate or plan limit: that takes a person's signature.".into()),
        ];
        let then = [
            next.text.clone(),
            "`sprag complete --next TEXT` also names the next packet. If you cannot finish honestly, `sprag block REASON`.".into(),
        ];
        let sections = [
            self.directives_section(),
            Section::new("Overdue", overdue),
            Section::new("Do", work.into_iter().flatten()),
            Section::new("Fix first", findings.map(|finding| finding.message.clone())),
            Section::new("The track", self.project.track_lines(packet.brief.track.as_deref())?),
            Section::new("The plan (plan.md)", context.into_iter().flatten()),
            Section::new("Do not", limits.into_iter().flatten()),
            self.rules_section()?,
            Section::new("Known already (`sprag ledger WORDS` finds more)", self.project.notes_for(packet)?),
            Section::new("Tools at hand (`sprag tool run NAME`)", self.project.tools_for(packet)?),
            Section::new("How it is checked", self.checks(packet)),
            Section::new("Next", then),
        ];
        Ok(page::fit(&format!("Packet {}", packet.id), &sections, MAX_BYTES))
    }

    fn checks(&self, packet: &Packet) -> Vec<String> {
        let ladder = &self.standing.ladder;
        let mut lines =
            Vec::from_iter(packet.brief.criteria.iter().map(|criterion| match &criterion.means {
                Means::Command { run } if criterion.red == Some(false) => {
                    format!("`{}` must pass. It already did, so it proves nothing new.", run.shell_line())
                }
                Means::Command { run } => format!("`{}` must pass.", run.shell_line()),
                Means::Claim { claim } => format!("This must hold: {}.", claim.describe()),
                Means::Axis { axis } => {
                    let review = ladder
                        .axis(axis)
                        .filter(|it| it.judgement)
                        .map(|_| format!(" If none can: {}.", command_for(axis)));
                    format!(
                        "Prove it with a command that could fail: `sprag verify --axis {axis} -- COMMAND`.{}",
                        review.unwrap_or_default()
                    )
                }
                Means::Person { text } => format!("A person must confirm: {text}"),
            }));
        if !packet.brief.asks.is_empty() {
            let asks = packet.brief.asks.join(", ");
            lines.insert(
                0,
                format!("Get the person's answers, and record them with `sprag template answer`: {asks}"),
            );
        }
        lines.extend(packet.brief.records.iter().map(|record| record.demand().into()));
        let gates = Vec::from_iter(
            self.standing.checks.gates.iter().map(|gate| format!("{} (`{}`)", gate.name, gate.command)),
        );
        if !gates.is_empty() {
            lines.push(format!("Every gate must pass; `sprag check` runs them: {}", gates.join(", ")));
        } else if lines.is_empty() {
            lines.push("There are no gates, so prove the work yourself: `sprag verify -- COMMAND`.".into());
        }
        if self.standing.current().self_review {
            lines
                .push(format!("Last of all, weigh the work against the plan: {}.", command_for(SELF_REVIEW)));
        }
        lines
    }
}
