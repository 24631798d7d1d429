//! `advance`: prove the stage again where it has to be, then ask the person, or go on under their grant.

use serde::Serialize;
use specta::Type;

use super::Readiness;
use crate::{
    Ending, Error, ErrorCode, Finding, FindingCode, Next, Project, Result,
    approval::{Grant, Standing, StandingEvent, Verdict},
    checks::Report,
    content::{Content, LazyContent},
    evidence::{Evidence, Run},
    finding::ending_of,
    journal::{ALL, Subject, Writer},
    packet::{Packet, PacketEvent, PacketState},
    request::{Action, Ask, Proof, RequestView, Retired},
};

#[derive(Clone, Debug, Default)]
pub struct AdvanceOptions {
    /// Finished packets whose failing criteria the person is asked to retire.
    pub retire: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Advance {
    /// Whether the stage moved, which it does only under a grant.
    pub advanced: bool,
    pub stage: String,
    pub request: Option<RequestView>,
    pub findings: Vec<Finding>,
    pub readiness: Vec<Readiness>,
    pub next: Next,
}

impl Advance {
    pub fn ending(&self) -> Ending {
        ending_of(&self.findings).max(if self.request.is_some() { Ending::Waiting } else { Ending::Fine })
    }
}

/// The outcome of trying a stage's gates and proofs on one content.
pub(crate) struct Trial {
    pub content: Content,
    pub runs: Vec<Run>,
    /// What is wrong apart from `failed`.
    pub findings: Vec<Finding>,
    pub failed: Vec<(Proof, Run)>,
    pub report: Report,
}

impl Project {
    pub fn advance(&self, options: AdvanceOptions) -> Result<Advance> {
        let standing = self.standing_from_entries()?;
        self.required_plan(&standing.ladder)?;
        let retiring: Vec<Packet> =
            options.retire.iter().map(|id| self.journal.find(id)).collect::<Result<_>>()?;
        let content = LazyContent::new(self, None);
        let rows = self.readiness(&standing.ladder, standing.current(), &content)?;
        let unproven: Vec<Finding> = rows
            .iter()
            .filter(|row| row.needs_work())
            .map(Readiness::finding)
            .chain(self.holding_the_stage(&standing)?)
            .collect();
        if !unproven.is_empty() {
            return self.advance_result(false, None, unproven, content.get()?);
        }

        let reviews: Vec<String> =
            rows.iter().filter_map(|row| Some(row.review.as_ref()?.id.clone())).collect();
        let mut proofs = self.stage_proofs(&standing, &rows)?;
        let to = standing.ladder.after(&standing.stage).map(|stage| stage.id.clone());
        let grant = to
            .as_ref()
            .map(|to| self.usable_grant(&standing, to, &reviews, !retiring.is_empty()))
            .transpose()?
            .flatten();
        let mut trial = self.try_stage(&standing, &proofs, content.force()?, grant.is_some())?;

        let may_retire =
            |proof: &Proof| proof.axes.is_empty() && retiring.iter().any(|it| proof.packets.contains(&it.id));
        let retire: Vec<Proof> =
            trial.failed.extract_if(.., |(proof, _)| may_retire(proof)).map(|(proof, _)| proof).collect();
        proofs.retain(|proof| !retire.contains(proof));
        let retire = retire
            .into_iter()
            .map(|proof| Retired { command: proof.run.shell_line(), packets: proof.packets })
            .collect();

        let baseline = self.capture(&trial.content)?;
        let mut writer = self.writer()?;
        let (findings, mut request) = self.record_trial(&mut writer, &mut trial)?;
        let now = self.standing()?;
        if now.stage != standing.stage {
            return Err(Error::new(
                ErrorCode::NotReady,
                "The stage moved while its proofs ran.",
                "See `sprag status`.",
            ));
        }
        let from = standing.stage.clone();
        let grant = grant.filter(|grant| now.grants.contains(grant));
        let mut advanced = false;
        match (to.filter(|_| findings.is_empty()), grant) {
            (None, _) => self.withdraw_request(&mut writer, Action::ADVANCE)?,
            (Some(to), Some(grant)) => {
                let (content, since) = (Some(baseline.clone()), standing.baseline.clone());
                let action = Action::ReviewStage { from: from.clone(), to: to.clone() };
                self.file_request(&mut writer, Ask { action, content, since, proofs, reviews })?;
                self.withdraw_request(&mut writer, Action::ADVANCE)?;
                let event =
                    StandingEvent::Advanced { from, to: to.clone(), grant: grant.id.clone(), baseline };
                writer.add::<Standing>(Standing::PREFIX, event)?;
                self.commit_stage(&mut writer, &to)?;
                advanced = self.standing()?.stage == to;
            }
            (Some(to), None) => {
                let action = Action::Advance { from, to, retire };
                let ask = Ask {
                    action,
                    content: Some(baseline),
                    since: standing.baseline.clone(),
                    proofs,
                    reviews,
                };
                request = Some(self.file_request(&mut writer, ask)?);
            }
        }
        writer.commit()?;
        drop(writer);
        self.advance_result(advanced, request, findings, &trial.content)
    }

    fn advance_result(
        &self,
        advanced: bool,
        request: Option<String>,
        findings: Vec<Finding>,
        content: &Content,
    ) -> Result<Advance> {
        let situation = self.situation(Some(content))?;
        let unfinished = findings.iter().find(|it| {
            matches!(
                it.code,
                FindingCode::GateFailed
                    | FindingCode::ToolError
                    | FindingCode::Rejected
                    | FindingCode::MeasureWorse
            )
        });
        Ok(Advance {
            advanced,
            stage: situation.standing.stage.clone(),
            request: request.map(|id| self.request(&id)).transpose()?,
            next: unfinished.map_or_else(|| situation.next(), |_| Ok(Next::fix("sprag advance")))?,
            findings,
            readiness: situation.readiness()?,
        })
    }

    /// Each command once: those of the axes, and all that finished packets proved.
    pub(crate) fn stage_proofs(&self, standing: &Standing, rows: &[Readiness]) -> Result<Vec<Proof>> {
        let mut proofs = indexmap::IndexMap::<String, Proof>::new();
        let blank = |run: &crate::evidence::Runnable| Proof {
            run: run.clone(),
            axes: Vec::new(),
            packets: Vec::new(),
        };
        for row in rows {
            let Some(Evidence { run: Run { runnable, .. }, .. }) = &row.evidence else { continue };
            proofs.entry(runnable.key()).or_insert_with(|| blank(runnable)).axes.push(row.axis.clone());
        }
        for packet in self.journal.tagged::<Packet>(Packet::PROVES, ALL)? {
            for run in packet.brief.criteria.iter().filter_map(|criterion| criterion.command()) {
                let retired =
                    |it: &Retired| it.packets.contains(&packet.id) && it.command == run.shell_line();
                if !standing.retired.iter().any(retired) {
                    proofs.entry(run.key()).or_insert_with(|| blank(&run)).packets.push(packet.id.clone());
                }
            }
        }
        Ok(proofs.into_values().collect())
    }

    /// Runs the gates and the proofs. Unless `afresh`, a pass on this very content is taken as it stands.
    pub(crate) fn try_stage(
        &self,
        standing: &Standing,
        proofs: &[Proof],
        content: Content,
        afresh: bool,
    ) -> Result<Trial> {
        let config = self.gate_config()?;
        let settled = self.on_still_content(content, |content| {
            let (gates, mut findings) = self.run_gates(&config, content, afresh)?;
            let (mut runs, mut failed) = (Vec::new(), Vec::new());
            for proof in proofs {
                let known = if afresh { None } else { self.last_run(&proof.run, Some(&content.digest))? };
                if let Some(known) = known
                    && self.journal.reread::<Evidence>(&known.id)?.run.passed()
                {
                    continue;
                }
                let execute = if proof.axes.is_empty() { Self::execute } else { Self::execute_for_axis };
                match execute(self, &proof.run, content) {
                    Ok(run) => {
                        let run = Run { axis: proof.axes.first().cloned(), ..run };
                        failed.extend((!run.passed()).then(|| (proof.clone(), run.clone())));
                        runs.push(run);
                    }
                    Err(error) => findings.push(Finding::of_tool(&proof.run, error)?),
                }
            }
            self.measure(standing, &mut findings)?;
            Ok((gates, findings, runs, failed))
        })?;
        let (gates, findings, runs, failed) = settled.value;
        let report = self.weakening(standing, &config, &settled.content, None, &gates, &[])?;
        Ok(Trial { content: settled.content, runs, findings, failed, report })
    }

    /// Records the runs, reopens what regressed, and asks for any waiver. Gives the findings and that request.
    pub(crate) fn record_trial(
        &self,
        writer: &mut Writer,
        trial: &mut Trial,
    ) -> Result<(Vec<Finding>, Option<String>)> {
        writer.record(std::mem::take(&mut trial.runs))?;
        let mut findings = std::mem::take(&mut trial.findings);
        for (proof, run) in &trial.failed {
            if !proof.axes.is_empty() {
                let role = format!("The proof of {},", proof.axes.join(" and "));
                findings.push(Finding::of_run(FindingCode::AxisUnproven, &role, run));
            }
            // One packet is enough to mend a command that many share.
            let Some(id) = proof.packets.first() else { continue };
            let finding =
                Finding::of_run(FindingCode::Regression, &format!("A criterion that {id} had proven,"), run);
            if self.journal.get::<Packet>(id)?.is_some_and(|packet| packet.state == PacketState::Done) {
                writer.add::<Packet>(id, PacketEvent::Reopened { reason: finding.message.clone() })?;
            }
            findings.push(finding.with_hint(format!(
                "Mend it, or ask the person to retire it: `sprag advance --retire {id}`."
            )));
        }
        let request = self.ask_waiver(writer, &trial.report, None, &trial.content, &mut findings)?;
        Ok((findings, request))
    }

    /// Words, a retired criterion or a stage that the person has just refused are theirs to decide.
    pub(crate) fn usable_grant<'a>(
        &self,
        standing: &'a Standing,
        to: &str,
        reviews: &[String],
        retires: bool,
    ) -> Result<Option<&'a Grant>> {
        let refused = self.last_answer(standing, Action::ADVANCE)?.is_some_and(|(request, decision)| {
            decision.verdict == Verdict::Rejected
                && matches!(&request.ask.action, Action::Advance { to: asked, .. } if asked == to)
        });
        Ok(standing.grant_for(to, self.host.now()).filter(|_| reviews.is_empty() && !retires && !refused))
    }
}

impl Readiness {
    pub(crate) fn finding(&self) -> Finding {
        let verify = format!("`sprag verify --axis {} -- COMMAND`", self.axis);
        let hint = match self.judgement {
            true => format!(
                "Prove it with {verify}, or give your review for the person to weigh: {}.",
                crate::evidence::questions::command_for(&self.axis)
            ),
            false => format!("Prove it with {verify}."),
        };
        let finding = match (&self.evidence, &self.note) {
            (Some(evidence), _) => Finding::of_run(
                FindingCode::AxisUnproven,
                &format!("The proof of {},", self.title),
                &evidence.run,
            ),
            (None, note) => {
                let message =
                    format!("{} is not proven. {}", self.title, note.as_deref().unwrap_or_default());
                Finding::new(FindingCode::AxisUnproven, &self.axis, message.trim_end())
            }
        };
        finding.with_hint(hint)
    }
}
