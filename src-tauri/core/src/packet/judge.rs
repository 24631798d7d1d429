//! The rules of "done".

use sprag_gates::{Checker, GateStatus, tree::Accuracy};

use super::{Means, Packet, Scope};
use crate::{
    Error, ErrorCode, Finding, FindingCode, Project, Result,
    approval::Standing,
    checks::{GateRun, Report},
    content::{Content, LazyContent},
    evidence::{Evidence, Run, Runnable, Settled, can_fail, tag},
    journal::ALL,
    rules::Reading,
    stage::AxisState,
    text,
};

pub(super) struct Judged {
    pub content: Content,
    pub gates: Vec<GateRun>,
    pub runs: Vec<Run>,
    /// Files that the checks created just now.
    pub wrote: Vec<String>,
    /// All but those of `report`.
    pub findings: Vec<Finding>,
    pub report: Report,
    pub needs_person: bool,
    pub readings: Vec<Reading>,
}

/// What running the gates and criteria showed.
#[derive(Default)]
struct Shown {
    gates: Vec<GateRun>,
    runs: Vec<Run>,
    findings: Vec<Finding>,
    /// A criterion is proven by something that ran.
    proven: bool,
    /// And it had failed before the work.
    turned_green: bool,
    readings: Vec<Reading>,
}

impl Project {
    pub(super) fn judge_packet(
        &self,
        standing: &Standing,
        config: &Checker,
        packet: &Packet,
        sign_off: bool,
    ) -> Result<Judged> {
        let settled = match self
            .on_still_content(self.scan()?, |content| self.show(standing, config, packet, content))
        {
            Err(Error { code: ErrorCode::FilesChanged, message, hint }) => {
                let findings =
                    vec![Finding::new(FindingCode::FilesChanged, "files", message).with_hint(hint)];
                Settled {
                    value: Shown { findings, ..Shown::default() },
                    content: self.scan()?,
                    wrote: Vec::new(),
                }
            }
            settled => settled?,
        };
        let Settled {
            value: Shown { gates, runs, mut findings, proven, turned_green, readings },
            content,
            wrote,
        } = settled;
        let earlier: Vec<Evidence> = self.journal.tagged(&tag::in_packet(&packet.id), ALL)?;
        let signed_off = standing.is_signed_off(&packet.id, &content.digest);
        let wants_word = packet.brief.criteria.iter().any(|it| matches!(it.means, Means::Person { .. }));
        let report = self.weakening(standing, config, &content, Some(packet), &gates, &runs)?;

        // What a check leaves behind is not the agent's work.
        let by_checks = Vec::from_iter(
            wrote.iter().chain(&packet.wrote).chain(earlier.iter().flat_map(|it| &it.run.wrote)),
        );
        let may_be_unchanged = turned_green || wants_word || signed_off || !report.blocking.is_empty();
        let all_passed = findings.is_empty();
        findings.extend(self.judge_changes(packet, &content, &by_checks, may_be_unchanged)?);

        let mut proof_ran = proven || gates.iter().any(|run| is_proof(run, config, standing));
        for evidence in earlier.iter().filter(|it| it.run.passed() && it.run.digest == content.digest) {
            let latest = self.last_run(&evidence.run.runnable, Some(&content.digest))?;
            proof_ran = proof_ran
                || (latest.is_some_and(|it| it.run.passed())
                    && self.journal.reread::<Evidence>(&evidence.id)?.run.passed());
        }
        let unread = packet.lacks_read_back(earlier.iter().map(|it| &it.run).chain(&runs), &content.digest);
        findings.extend(self.unmet_duties(packet, !unread || signed_off || sign_off)?);
        let needs_person = !signed_off && (wants_word || (sign_off && (unread || !proof_ran)));
        if all_passed && !proof_ran && !signed_off && !needs_person && report.blocking.is_empty() {
            findings.push(Finding::new(FindingCode::NoProof, "proof", "Nothing that could fail has passed on these files.").with_hint(
                "Prove the work with `sprag verify -- COMMAND`. If no command can, ask the person: `sprag complete --sign-off`.",
            ));
        }
        findings.extend(self.stale_citations(packet)?);
        findings.extend(self.self_review_finding(standing.current(), &content.digest)?);
        findings.extend(self.broken_rules(standing, report.since.as_ref(), &content)?);
        Ok(Judged { content, gates, runs, wrote, findings, report, needs_person, readings })
    }

    fn show(
        &self,
        standing: &Standing,
        config: &Checker,
        packet: &Packet,
        content: &Content,
    ) -> Result<Shown> {
        let (gates, findings) = self.run_gates(config, content, false)?;
        let mut shown = Shown { gates, findings, ..Shown::default() };
        for criterion in &packet.brief.criteria {
            if let Some(runnable) = criterion.command() {
                let passed = self.show_command(&mut shown, &runnable, None, content)?;
                shown.turned_green |= passed && criterion.red == Some(true);
            }
        }
        for criterion in &packet.brief.criteria {
            if let Means::Axis { axis } = &criterion.means {
                shown.turned_green |= self.show_axis(&mut shown, standing, axis, content)?;
            }
        }
        if shown.findings.is_empty() {
            shown.readings = self.measure(standing, &mut shown.findings)?;
        }
        Ok(shown)
    }

    fn show_command(
        &self,
        shown: &mut Shown,
        runnable: &Runnable,
        axis: Option<&str>,
        content: &Content,
    ) -> Result<bool> {
        let run = match self.execute(runnable, content) {
            Ok(run) => Run { axis: axis.map(Into::into), ..run },
            Err(error) => {
                return Finding::of_tool(runnable, error)
                    .map(|finding| shown.findings.push(finding))
                    .map(|()| false);
            }
        };
        let passed = run.passed();
        if !passed {
            let code = if axis.is_some() { FindingCode::AxisUnproven } else { FindingCode::CriterionFailed };
            shown.findings.push(Finding::of_run(code, "The check", &run));
        }
        shown.proven |= passed;
        shown.runs.push(run);
        Ok(passed)
    }

    /// Says whether a command proves the axis.
    fn show_axis(
        &self,
        shown: &mut Shown,
        standing: &Standing,
        axis: &str,
        content: &Content,
    ) -> Result<bool> {
        let Some(row) = self.axis_readiness(standing, axis, &LazyContent::new(self, Some(content)))? else {
            return Ok(false);
        };
        if let Some(evidence) = &row.evidence {
            if row.state == AxisState::Proven && self.journal.reread::<Evidence>(&evidence.id)?.run.passed() {
                shown.proven = true;
                return Ok(true);
            }
            return self.show_command(shown, &evidence.run.runnable, Some(axis), content);
        }
        // A check that was given for an aimed packet is the command for its axis.
        if let Some(run) = shown
            .runs
            .iter_mut()
            .find(|run| run.passed() && run.axis.is_none())
            .filter(|_| row.note.is_none())
        {
            run.axis = Some(axis.into());
            return Ok(true);
        }
        shown.findings.extend(row.needs_work().then(|| row.finding()));
        Ok(false)
    }

    fn judge_changes(
        &self,
        packet: &Packet,
        content: &Content,
        by_checks: &[&String],
        may_be_unchanged: bool,
    ) -> Result<Option<Finding>> {
        let Some(opening) = &packet.opening else { return Ok(None) };
        let mut comparison = self.compare(&opening.baseline, content)?;
        comparison.changes.added.retain(|path| !by_checks.contains(&path));
        let unknown = comparison.accuracy == Accuracy::Unknown;
        let changed: Vec<&str> = comparison.changes.paths().collect();
        let scope = Scope::new(&packet.brief.scope)?;
        let strays: Vec<&str> =
            changed.iter().copied().filter(|path| packet.brief.read_only || !scope.allows(path)).collect();
        let about_files = |code, message: String| Finding {
            file: strays.first().map(|path| self.privacy.clean(path)),
            ..Finding::new(code, "files", self.privacy.clean(&message))
        };

        Ok(if unknown && (packet.brief.read_only || !packet.brief.scope.is_empty()) {
            let message = "Files changed, and the packet's baseline is no longer here to say which.".into();
            Some(
                about_files(FindingCode::OutOfScope, message)
                    .with_hint("Fetch the commit that the packet was opened on."),
            )
        } else if packet.brief.read_only {
            let message = format!("The packet is read-only, but {} changed.", text::some_of(&strays));
            (!strays.is_empty())
                .then(|| about_files(FindingCode::ReadOnlyChanged, message).with_hint("Undo the changes."))
        } else if !strays.is_empty() {
            let message = format!(
                "Changed outside the scope ({}): {}.",
                packet.brief.scope.join(", "),
                text::some_of(&strays)
            );
            Some(
                about_files(FindingCode::OutOfScope, message)
                    .with_hint("Undo that, and give it a packet of its own."),
            )
        } else if changed.is_empty() && !unknown && !may_be_unchanged {
            let message = "No file has changed since the packet was opened, and no criterion went from failing to passing.";
            Some(
                Finding::new(FindingCode::NoChange, "files", message)
                    .with_hint("Do the work. If none is needed, say so: `sprag drop REASON`."),
            )
        } else {
            None
        })
    }
}

/// A gate that cannot fail counts only if it was in force before the work: the agent cannot add its own `true`.
fn is_proof(run: &GateRun, config: &Checker, standing: &Standing) -> bool {
    let command = || config.gates.iter().find(|gate| gate.name == run.gate)?.command.as_ref();
    run.status == GateStatus::Pass
        && (standing.checks.pins_gate(&run.gate) || command().is_some_and(can_fail))
}
