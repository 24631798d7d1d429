//! Findings as an agent is told them, in few bytes.

use sprag_core::{Finding, text};

const FINDINGS_TOLD: usize = 8;
const OUTPUT_BYTES: usize = 700;

pub const WAY_OUT: &str = "If you cannot finish honestly, say why: `sprag block REASON`.";

pub fn findings(findings: &[Finding]) -> String {
    let mut lines = Vec::from_iter(findings.iter().take(FINDINGS_TOLD).map(|finding| {
        let place = finding.place().filter(|place| !finding.message.contains(place));
        let parts = [place, Some(text::clip(&finding.message, 400)), finding.hint.clone()];
        format!("- {}", Vec::from_iter(parts.into_iter().flatten()).join(" "))
    }));
    lines.extend(
        findings
            .get(FINDINGS_TOLD..)
            .filter(|rest| !rest.is_empty())
            .map(|rest| format!("- and {} more", rest.len())),
    );
    lines.extend(first_output(findings));
    lines.join("\n")
}

/// The end of what the first failing command printed.
pub fn first_output(findings: &[Finding]) -> Option<String> {
    findings.iter().find_map(|finding| Some(output(finding.output.as_deref()?)))
}

pub fn output(output: &str) -> String {
    let end = &output[output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES))..];
    format!("The failing command's output ended:\n{}", end.trim())
}
