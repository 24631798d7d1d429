//! The result of a run. Its JSON is hyperfixer's, with a few fields added.

use serde::{Deserialize, Serialize};

use crate::parsers::{Finding, TestCounts};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// At least one gate passed, and none failed or broke down.
    pub ok: bool,
    pub generated_at: String,
    pub duration_ms: u32,
    pub failed_gate: Option<String>,
    /// The first thing to fix, in one line.
    pub hint: Option<String>,
    /// Stands for the config and the content that were judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs_fingerprint: Option<String>,
    /// Enabled gates that the caller's selection left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filtered_gates: Vec<String>,
    pub gates: Vec<GateResult>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub enum GateStatus {
    Pass,
    /// The work is wrong.
    Fail,
    #[default]
    Skip,
    /// The tool could not judge the work.
    Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct GateResult {
    pub gate: String,
    pub status: GateStatus,
    pub duration_ms: u32,
    pub exit_code: Option<i32>,
    pub findings: Vec<Finding>,
    /// Present when `findings` holds only the first thousand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub findings_total: Option<u32>,
    pub output_tail: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests: Option<TestCounts>,
    /// SHA-256 of the whole output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_hash: Option<String>,
    /// The line most likely to explain a failure that has no findings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Finding>,
    /// Files that the command names and was seen to write, which are therefore not its inputs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<String>,
    /// Why the gate ran, or why it did not have to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// What a verdict asks of its reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Passed,
    Failed,
    NothingRan,
    ToolBroke,
}

impl Verdict {
    pub(crate) fn new(gates: Vec<GateResult>, filtered_gates: Vec<String>, duration_ms: u32) -> Self {
        let blocking = gates.iter().find(|result| result.blocks());
        let ok = blocking.is_none() && gates.iter().any(|result| result.status == GateStatus::Pass);
        let nothing_ran = || "[pipeline] no gates executed, check gates config and --max-cost".to_owned();
        Self {
            ok,
            generated_at: format!("{:.3}", jiff::Timestamp::now()),
            duration_ms,
            failed_gate: blocking.map(|result| result.gate.clone()),
            hint: (!ok).then(|| blocking.map_or_else(nothing_ran, GateResult::hint)),
            inputs_fingerprint: None,
            filtered_gates,
            gates,
        }
    }

    pub fn conclusion(&self) -> Conclusion {
        let any = |status| self.gates.iter().any(|result| result.status == status);
        if any(GateStatus::Fail) {
            Conclusion::Failed
        } else if any(GateStatus::Error) {
            Conclusion::ToolBroke
        } else if any(GateStatus::Pass) {
            Conclusion::Passed
        } else {
            Conclusion::NothingRan
        }
    }

    /// The hint, or for a pass, how much of the pipeline it covers.
    pub fn summary(&self) -> String {
        match (&self.hint, self.filtered_gates.as_slice()) {
            (Some(hint), _) => hint.clone(),
            (None, []) => "OK, nothing to fix".to_owned(),
            (None, left_out) => format!(
                "OK, nothing to fix, {} gate(s) not run ({}), verify with a full run",
                left_out.len(),
                left_out.join(", ")
            ),
        }
    }
}

impl GateResult {
    pub(crate) fn unrun(gate: &str, status: GateStatus, note: impl Into<String>) -> Self {
        Self { gate: gate.to_owned(), status, note: Some(note.into()), ..Self::default() }
    }

    pub fn blocks(&self) -> bool {
        matches!(self.status, GateStatus::Fail | GateStatus::Error)
    }

    pub fn finding_count(&self) -> usize {
        self.findings_total.map_or(self.findings.len(), |total| total as usize)
    }

    /// One line on what went wrong, such as `[unit] a.ts:7, MESSAGE (+2 more)`.
    pub fn hint(&self) -> String {
        let exit = format!("exit code {}", self.exit_code.unwrap_or_default());
        let text = match (self.findings.first(), &self.note, &self.cause) {
            (Some(first), ..) if self.finding_count() > 1 => {
                format!("{} (+{} more)", locate(first), self.finding_count() - 1)
            }
            (Some(only), ..) => locate(only),
            (None, Some(note), _) => note.clone(),
            (None, None, Some(cause)) if cause.file.is_some() => format!("{} ({exit})", locate(cause)),
            (None, None, Some(cause)) => format!("{exit}: {}", cause.message),
            (None, None, None) => exit,
        };
        format!("[{}] {text}", self.gate).replace(char::is_control, " ")
    }
}

/// A finding as `file:line, message`, less the parts that it lacks.
pub fn locate(finding: &Finding) -> String {
    match (&finding.file, finding.line) {
        (Some(file), Some(line)) => format!("{file}:{line}, {}", finding.message),
        (Some(file), None) => format!("{file}, {}", finding.message),
        (None, _) => finding.message.clone(),
    }
}
