//! The gates, as a packet or a stage is judged by them.

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::{
    Checker, GateResult, GateStatus,
    config::Gate,
    parsers::TestCounts,
    pipeline::{self, Options, State},
};

use crate::{Error, Finding, FindingCode, Progress, Project, Result, content::Content, text};

/// A gate as people are shown it.
#[derive(Clone, Debug, PartialEq, Serialize, Type)]
pub struct GateSummary {
    pub name: String,
    pub command: String,
    pub cost: f64,
    pub enabled: bool,
}

impl GateSummary {
    pub(crate) fn of(gate: &Gate) -> Self {
        let command = gate.command.as_ref().map(ToString::to_string).unwrap_or_default();
        Self { name: gate.name.clone(), command, cost: gate.cost, enabled: gate.enabled }
    }
}

/// What the log keeps of a gate's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct GateRun {
    pub gate: String,
    pub status: GateStatus,
    pub duration_ms: u32,
    pub cached: bool,
    pub tests: Option<TestCounts>,
    pub output_hash: Option<String>,
}

impl Project {
    /// The gates as they are configured now. Nothing runs.
    pub fn gate_config(&self) -> Result<Checker> {
        Ok(Checker::open(&self.root, None, None, self.host.environment.clone())?)
    }

    /// Runs every enabled gate; if `afresh`, with no cache.
    pub(crate) fn run_gates(
        &self,
        config: &Checker,
        content: &Content,
        afresh: bool,
    ) -> Result<(Vec<GateRun>, Vec<Finding>)> {
        if !config.gates.iter().any(|gate| gate.enabled) {
            return Ok(Default::default());
        }
        // A verdict written among the project's files would move the digest under the proof.
        let state = State { out_dir: None, ..config.options.state.clone() };
        let live_output = self.host.live_output;
        let options =
            Options { state, use_cache: !afresh, wait_for_lock: true, live_output, ..config.options.clone() };
        let host = &self.host;
        let report = |event| host.report(Progress::Gate { event });
        let verdict = pipeline::run(
            &config.gates,
            &options,
            &mut content.tree.reopen(),
            &host.environment,
            &host.cancel,
            &report,
        )?;
        if host.cancel.is_cancelled() {
            return Err(Error::cancelled());
        }
        let findings = verdict
            .gates
            .iter()
            .filter(|result| result.blocks())
            .map(|result| self.gate_finding(result))
            .collect();
        let run = |GateResult { gate, status, duration_ms, cached, tests, output_hash, .. }| GateRun {
            gate,
            status,
            duration_ms,
            cached,
            tests,
            output_hash,
        };
        Ok((verdict.gates.into_iter().map(run).collect(), findings))
    }

    fn gate_finding(&self, result: &GateResult) -> Finding {
        let cause =
            result.findings.first().or(result.cause.as_ref()).cloned().map(|cause| self.clean_cause(cause));
        let message = self.privacy.clean(&text::clip(&self.privacy.clean(&result.hint()), 400));
        let finding = match result.status {
            GateStatus::Fail => Finding::new(FindingCode::GateFailed, &result.gate, message),
            _ => Finding::new(FindingCode::ToolError, &result.gate, message)
                .with_hint("The gate could not judge the work. Mend the tool, not the code."),
        };
        finding.caused_by(cause.as_ref()).with_output(&self.masked_tail(&result.output_tail))
    }
}
