//! The handoff: all that someone who comes back cold needs, computed from the log.

use serde::Serialize;
use specta::Type;

use crate::{
    Next, Project, Result,
    evidence::{self, Evidence},
    journal::Subject,
    loops::Loop,
    next::Situation,
    note::{HypothesisState, Note, NoteKind, tag},
    packet::{Packet, PacketState, PacketView},
    page::{self, Section},
    stage::AxisState,
    text,
};

const VIEW: &str = "HANDOFF.md";
const MAX_BYTES: usize = 8000;
const LINE_BYTES: usize = 400;
const RECENT: u32 = 5;
const MOST: u32 = 20;

#[derive(Clone, Debug, Serialize, Type)]
pub struct Handoff {
    /// The page, in Markdown.
    pub text: String,
    pub stage: String,
    pub packet: Option<PacketView>,
    /// Every open one, the earliest date first.
    pub loops: Vec<Loop>,
    /// Those that are not rules yet.
    pub corrections: Vec<Note>,
    pub next: Next,
}

impl Project {
    /// Also brings every file in `.sprag/views/` up to date.
    pub fn handoff(&self) -> Result<Handoff> {
        let situation = self.situation(None)?;
        let next = situation.next()?;
        situation.write_briefing(&next)?;
        self.write_ledger_views()?;
        self.write_mailbox_guide();
        let suggested =
            self.suggestions()?.into_iter().map(|it| format!("{}: {}", it.id, it.title)).collect();
        Ok(Handoff {
            text: situation.write_handoff(&next, suggested)?,
            stage: situation.standing.stage.clone(),
            packet: situation.open_packet_view()?,
            loops: self.loops()?,
            corrections: self.journal.tagged(tag::TO_PROMOTE, MOST)?,
            next,
        })
    }

    /// For a watcher of the log: rewrites the views whose cost does not grow with it.
    pub fn refresh_views(&self) -> Result<()> {
        self.write_ledger_view()?;
        self.write_mailbox_guide();
        self.situation(None)?.write_packet_view()
    }

    fn lines<S: Subject>(&self, tag: &str, limit: u32, line: impl Fn(&S) -> String) -> Result<Vec<String>> {
        Ok(self.journal.tagged(tag, limit)?.iter().map(line).collect())
    }

    fn note_lines(&self, kind: NoteKind) -> Result<Vec<String>> {
        self.lines(&tag::kind(kind), RECENT, |note: &Note| note.line(LINE_BYTES))
    }

    fn packet_lines(&self, state: PacketState) -> Result<Vec<String>> {
        self.lines(state.name(), RECENT, |packet: &Packet| {
            let reason = packet.reason.as_ref().map(|reason| format!(" ({})", text::clip(reason, 200)));
            let title = text::clip(&packet.brief.title, 200);
            format!("{} {}: {title}{}", packet.id, state.name(), reason.unwrap_or_default())
        })
    }

    fn hypothesis_lines(&self, states: &[HypothesisState]) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for state in states {
            for note in self.journal.tagged::<Note>(&tag::state(*state), 2 * RECENT)? {
                let run = note
                    .evidence
                    .as_deref()
                    .map(|id| self.journal.get::<Evidence>(id))
                    .transpose()?
                    .flatten();
                let run = run.map(|it| {
                    format!("{}: `{}` {}", it.id, it.run.runnable.shell_line(), it.run.shortfall())
                });
                let grounds =
                    Vec::from_iter(note.reason.iter().chain(&run).map(|it| text::clip(it, 200))).join("; ");
                lines.push(
                    note.line(LINE_BYTES)
                        + &if grounds.is_empty() { grounds } else { format!(" ({grounds})") },
                );
            }
        }
        Ok(lines)
    }
}

impl Situation<'_> {
    fn open_packet_view(&self) -> Result<Option<PacketView>> {
        self.packet.clone().map(|it| self.project.packet_view(&self.standing, it, &self.content)).transpose()
    }

    pub(crate) fn write_handoff(&self, next: &Next, suggested: Vec<String>) -> Result<String> {
        use HypothesisState::*;
        let (project, now) = (self.project, self.project.host.now());
        let (overdue, waiting): (Vec<Loop>, Vec<Loop>) =
            project.loops()?.into_iter().partition(|it| it.due < now);
        let requests = project.waiting_requests(&self.standing)?;
        let blocked = project.packet_lines(PacketState::Blocked)?;
        let tried = [project.note_lines(NoteKind::AntiPattern)?, project.packet_lines(PacketState::Dropped)?];
        let corrections = project.lines(tag::TO_PROMOTE, MOST, |note: &Note| note.line(LINE_BYTES))?;
        let ready = project.packets_in_turn(&self.standing, 3)?;
        let kinds =
            [NoteKind::Decision, NoteKind::Constraint, NoteKind::Finding].map(|it| project.note_lines(it));
        let then = match &self.packet {
            Some(open) => {
                format!("Go on with {} ({}). {}", open.id, text::clip(&open.brief.title, 200), next.text)
            }
            None => next.text.clone(),
        };
        let sections = [
            Section::new("Overdue", overdue.iter().map(|it| it.line(now))),
            Section::new("Where things stand", self.standing_lines()?),
            self.directives_section(),
            Section::new("The open packet", self.open_packet_lines()?),
            Section::new(
                "Waiting for a person",
                requests.iter().map(|it| format!("{}: {}", it.id, it.title)),
            ),
            Section::new("Open loops", waiting.iter().map(|it| it.line(now))),
            Section::new("Blocked", blocked),
            Section::new("Ruled out: do not test again", project.hypothesis_lines(&[Excluded])?),
            Section::new(
                "Confirmed, or still possible",
                project.hypothesis_lines(&[Confirmed, Suspect, Open])?,
            ),
            Section::new("Tried and given up", tried.concat()),
            Section::new(
                "Latest notes (`sprag ledger` has all)",
                kinds.into_iter().collect::<Result<Vec<_>>>()?.concat(),
            ),
            Section::new("Done lately", project.packet_lines(PacketState::Done)?),
            Section::new("Ready to open", ready.iter().map(|it| format!("{}: {}", it.id, it.brief.title))),
            Section::new("Corrections to promote (`sprag note promote ID`)", corrections),
            Section::new("Suggested (`sprag suggestion list`)", suggested),
            Section::new("Next", [then]),
        ];
        let page = page::fit(&format!("Handoff for {}, as of {now}", project.name()), &sections, MAX_BYTES);
        project.write_view(VIEW, &page);
        Ok(page)
    }

    fn standing_lines(&self) -> Result<Vec<String>> {
        let (ladder, rows) = (&self.standing.ladder, self.readiness()?);
        let target =
            self.target().map(|target| format!(", with {} as the target", ladder.stage(target).title));
        let mut lines =
            Vec::from_iter(self.plan.product.as_ref().map(|it| format!("Product: {}", text::clip(it, 300))));
        lines.push(format!("Stage: {}{}", self.standing.current().title, target.unwrap_or_default()));
        for (state, label) in [
            (AxisState::Proven, "Proven"),
            (AxisState::Stale, "Stale"),
            (AxisState::Missing, "Not proven yet"),
        ] {
            let axes =
                Vec::from_iter(rows.iter().filter(|row| row.state == state).map(|row| row.axis.as_str()));
            lines.extend((!axes.is_empty()).then(|| format!("{label}: {}", axes.join(", "))));
        }
        Ok(lines)
    }

    fn open_packet_lines(&self) -> Result<Vec<String>> {
        let Some(packet) = self.open_packet_view()? else { return Ok(Vec::new()) };
        let mut lines = vec![format!("{}: {}", packet.id, packet.title)];
        lines.extend(
            packet.criteria.iter().map(|it| format!("Criterion, {}: {}", text::name_of(&it.state), it.text)),
        );
        lines.extend(packet.findings.iter().map(|it| format!("Last refused because: {}", it.message)));
        let runs = self.project.journal.tagged::<Evidence>(&evidence::tag::in_packet(&packet.id), MOST)?;
        let mut seen = std::collections::HashSet::new();
        seen.extend(packet.criteria.iter().filter_map(|it| Some(it.evidence.as_ref()?.run.runnable.key())));
        let runs = runs.iter().filter(|it| seen.insert(it.run.runnable.key())).take(RECENT as usize);
        lines.extend(
            runs.map(|it| {
                format!("Ran {}: `{}` {}", it.id, it.run.runnable.shell_line(), it.run.shortfall())
            }),
        );
        Ok(lines)
    }
}
