//! Running one gate's command and judging how it ended.

use std::path::Path;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::{Context, Progress};
use crate::config::Gate;
use crate::parsers::{self, Finding, TestCounts};
use crate::process::{self, End, Finished, Launch, Stream};
use crate::{Command, GateResult, GateStatus};

const MAX_FINDINGS: usize = 1000;
const TAIL_CHARACTERS: usize = 4000;

pub fn milliseconds(duration: Duration) -> u32 {
    duration.as_millis().try_into().unwrap_or(u32::MAX)
}

/// Runs `batches`, the forms of `written` with `{changed}` filled in, within one time limit.
pub fn execute(context: &Context<'_>, gate: &Gate, written: &Command, batches: &[Command]) -> GateResult {
    let started = Instant::now();
    let folder = gate.folder(context.root);
    let log = context.options.state.log_file(&gate.name);
    let mut unfinished = [Vec::new(), Vec::new()];
    let mut relay = |stream: Stream, bytes: &[u8]| {
        if context.options.live_output {
            let text = whole_characters(&mut unfinished[stream as usize], bytes);
            (context.progress)(Progress::Output { gate: gate.name.clone(), stream, text });
        }
    };
    let mut whole: Option<GateResult> = None;
    for command in batches {
        let finished = process::run(Launch {
            timeout: gate.time_limit().saturating_sub(started.elapsed()),
            log: Some(&log),
            on_output: Some(&mut relay),
            ..Launch::new(command, &folder, context.environment, context.cancel)
        });
        let part = judge(gate, written, &finished, &folder);
        whole = Some(match whole {
            Some(earlier) => merge(earlier, part),
            None => part,
        });
        if finished.exit_code.is_none() {
            break;
        }
    }
    let mut result = whole.unwrap_or_default();
    result.duration_ms = milliseconds(started.elapsed());
    let objection = match result.tests.filter(|_| result.status == GateStatus::Pass) {
        Some(TestCounts { ran: 0, .. }) => Some("no tests ran"),
        // A pipe or a careless wrapper lost the runner's exit code.
        Some(TestCounts { failed: 1.., .. }) => Some("tests failed, although the command exited 0"),
        _ => None,
    };
    if let Some(objection) = objection {
        (result.status, result.note) = (GateStatus::Fail, Some(objection.into()));
    }
    let total = result.findings.len();
    if total > MAX_FINDINGS {
        result.findings.truncate(MAX_FINDINGS);
        result.findings_total = total.try_into().ok();
        let dropped = total - MAX_FINDINGS;
        let plural = if dropped == 1 { "" } else { "s" };
        result.note.get_or_insert(format!("{dropped} more finding{plural} not recorded"));
    }
    result
}

fn judge(gate: &Gate, written: &Command, finished: &Finished, folder: &Path) -> GateResult {
    let (status, note) = match &finished.end {
        End::Exited(0) => (GateStatus::Pass, None),
        End::Exited(_) => (GateStatus::Fail, None),
        End::Signalled(name) => (GateStatus::Error, Some(format!("killed by {name}"))),
        End::TimedOut => {
            (GateStatus::Error, Some(format!("timed out after {}ms", gate.time_limit().as_millis())))
        }
        End::Cancelled => (GateStatus::Error, Some("interrupted".into())),
        End::NotStarted(why) => {
            // A program that did start, and then missed a tool of its own, is not excused.
            let excused =
                gate.optional && (finished.exit_code.is_none() || matches!(written, Command::Shell(_)));
            let status = if excused { GateStatus::Skip } else { GateStatus::Error };
            (status, Some(format!("command failed to start: {why}")))
        }
    };
    let mut result = GateResult {
        gate: gate.name.clone(),
        status,
        note,
        exit_code: finished.exit_code,
        output_tail: finished.tail(TAIL_CHARACTERS).to_owned(),
        output_hash: Some(finished.output_hash.clone()),
        ..GateResult::default()
    };
    if matches!(finished.end, End::Exited(_)) && !finished.output.is_empty() {
        let report = parsers::read(gate.parser, written, &finished.output, folder);
        // The tests that ran may be in the part of the output that was cut.
        result.tests = report.tests.filter(|tests| tests.ran > 0 || !finished.cut);
        result.findings = report.findings.into_iter().map(|finding| from_root(gate, finding)).collect();
        if status == GateStatus::Fail && result.findings.is_empty() {
            result.cause =
                parsers::likely_cause(&finished.output, folder).map(|cause| from_root(gate, cause));
        }
    }
    result
}

fn from_root(gate: &Gate, mut finding: Finding) -> Finding {
    let cwd = gate.cwd.as_deref().unwrap_or_default().trim_start_matches("./").trim_end_matches('/');
    if let Some(file) = &mut finding.file
        && !matches!(cwd, "" | ".")
        && Path::new(file).is_relative()
    {
        *file = format!("{cwd}/{}", file.trim_start_matches("./"));
    }
    finding
}

/// The graver of two batches speaks for both.
fn merge(mut earlier: GateResult, mut later: GateResult) -> GateResult {
    let gravity = |result: &GateResult| match result.status {
        GateStatus::Pass => 0,
        GateStatus::Skip => 1,
        GateStatus::Error => 2,
        GateStatus::Fail => 3,
    };
    let mut findings = std::mem::take(&mut earlier.findings);
    findings.append(&mut later.findings);
    let tests = earlier.tests.into_iter().chain(later.tests).reduce(|a, b| TestCounts {
        ran: a.ran.saturating_add(b.ran),
        failed: a.failed.saturating_add(b.failed),
        skipped: a.skipped.saturating_add(b.skipped),
    });
    let hashes: String =
        [earlier.output_hash.take(), later.output_hash.take()].into_iter().flatten().collect();
    let graver = if gravity(&later) > gravity(&earlier) { later } else { earlier };
    GateResult { findings, tests, output_hash: Some(hex::encode(Sha256::digest(hashes))), ..graver }
}

/// Decodes what has arrived, holding back a character that the next piece will finish.
fn whole_characters(unfinished: &mut Vec<u8>, bytes: &[u8]) -> String {
    unfinished.extend_from_slice(bytes);
    let held = unfinished.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
    let ready: Vec<u8> = unfinished.drain(..unfinished.len() - held).collect();
    String::from_utf8_lossy(&ready).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn live_output_never_splits_a_character() {
        let mut unfinished = Vec::new();
        let pieces = "é✓𝄞".bytes().map(|byte| super::whole_characters(&mut unfinished, &[byte]));
        assert_eq!(pieces.collect::<String>(), "é✓𝄞");
    }
}
