//! Showing a run of the gates: a live line while it lasts, then the verdict.

use std::sync::{Mutex, MutexGuard, PoisonError};

use sprag_gates::pipeline::Progress;
use sprag_gates::{Checker, Conclusion, GateResult, GateStatus, Verdict};

use super::Flags;
use crate::context::Context;
use crate::error::Result;
use crate::output::Spinner;
use crate::page::{Page, Tone};

const FINDINGS_SHOWN: usize = 10;
const OUTPUT_LINES_SHOWN: usize = 15;

pub struct Reporter<'a> {
    context: &'a Context,
    checker: &'a Checker,
    quiet: bool,
    live: Mutex<Live>,
}

#[derive(Default)]
struct Live {
    spinner: Option<Spinner>,
    running: Vec<String>,
}

impl<'a> Reporter<'a> {
    pub fn new(context: &'a Context, checker: &'a Checker, flags: &Flags) -> Self {
        Self { context, checker, quiet: flags.quiet, live: Mutex::default() }
    }

    pub fn follow(&self, event: Progress) {
        if self.quiet {
            return;
        }
        let mut live = self.live();
        match event {
            Progress::Started { gate } => live.running.push(gate),
            Progress::Finished { result } => live.running.retain(|gate| *gate != result.gate),
            Progress::Fixed { result } => self.context.output.aside(|page| fixer(page, &result)),
            Progress::Output { .. } => {}
        }
        if !live.running.is_empty() {
            let text = format!("Running {}", live.running.join(", "));
            live.spinner.get_or_insert_with(|| self.context.output.spinner()).say(text);
        }
    }

    pub fn show(&self, verdict: &Verdict) -> Result<()> {
        *self.live() = Live::default();
        self.context.output.show(verdict, |page| {
            if !self.quiet {
                self.verdict(page, verdict);
            }
        })
    }

    fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn verdict(&self, page: &mut Page, verdict: &Verdict) {
        if self.checker.detected {
            page.put(
                Tone::Faint,
                "No gates are configured, so these were detected from the project's files.",
            )
            .end();
        }
        let width = verdict.gates.iter().map(|result| result.gate.chars().count()).max().unwrap_or_default();
        for result in &verdict.gates {
            let (tone, mark) = mark(result.status);
            page.put(tone, mark).put(Tone::Strong, format_args!(" {:width$}  ", result.gate));
            page.put(Tone::Faint, outcome(result)).end();
            if let Some(why) = result.why.as_ref().filter(|_| self.checker.options.explain) {
                page.line(format_args!("    {} because {why}", if result.cached { "Cached" } else { "Ran" }));
            }
            if result.blocks() {
                self.details(page, result);
            }
        }
        if !verdict.gates.is_empty() {
            page.end();
        }
        let tone = match verdict.conclusion() {
            Conclusion::Passed => Tone::Good,
            Conclusion::Failed => Tone::Bad,
            Conclusion::NothingRan | Conclusion::ToolBroke => Tone::Warning,
        };
        page.put(tone, verdict.summary()).end();
        if verdict.conclusion() == Conclusion::ToolBroke {
            page.line("The gate could not judge the work, so do not edit code for this.");
        }
    }

    fn details(&self, page: &mut Page, result: &GateResult) {
        for finding in result.findings.iter().take(FINDINGS_SHOWN) {
            page.put(Tone::Plain, "    ");
            if let Some(file) = &finding.file {
                let numbers = [finding.line, finding.column]
                    .into_iter()
                    .map_while(|number| Some(format!(":{}", number?)));
                page.put(Tone::Accent, format_args!("{file}{}  ", numbers.collect::<String>()));
            }
            page.line(&finding.message);
        }
        if result.finding_count() > FINDINGS_SHOWN {
            page.put(Tone::Faint, format_args!("    and {} more", result.finding_count() - FINDINGS_SHOWN))
                .end();
        }
        if result.findings.is_empty() {
            last_lines(page, result);
        }
        if !result.output_tail.is_empty() {
            let log = self.checker.options.state.log_file(&result.gate);
            let log = log.strip_prefix(&self.context.directory).unwrap_or(&log);
            page.put(Tone::Faint, format_args!("    Full output: {}", log.display())).end();
        }
    }
}

fn fixer(page: &mut Page, result: &GateResult) {
    let (tone, mark) = mark(result.status);
    page.put(tone, mark).put(Tone::Strong, format_args!(" fix {}  ", result.gate));
    page.put(Tone::Faint, outcome(result)).end();
    if result.blocks() {
        last_lines(page, result);
    }
}

fn last_lines(page: &mut Page, result: &GateResult) {
    let output = anstream::adapter::strip_str(result.output_tail.trim_end()).to_string();
    let lines: Vec<&str> = output.lines().collect();
    for line in &lines[lines.len().saturating_sub(OUTPUT_LINES_SHOWN)..] {
        page.put(Tone::Faint, "    │").line(format!(" {line}").trim_end());
    }
}

pub fn mark(status: GateStatus) -> (Tone, &'static str) {
    match status {
        GateStatus::Pass => (Tone::Good, "✓"),
        GateStatus::Fail => (Tone::Bad, "✗"),
        GateStatus::Skip => (Tone::Faint, "-"),
        GateStatus::Error => (Tone::Warning, "!"),
    }
}

/// Such as `1.2 s, 3 of 40 tests failed`.
pub fn outcome(result: &GateResult) -> String {
    let time = match result.duration_ms {
        _ if result.cached => Some("cached".to_owned()),
        _ if result.why.is_none() && result.exit_code.is_none() => None,
        milliseconds @ ..1000 => Some(format!("{milliseconds} ms")),
        milliseconds => Some(format!("{:.1} s", f64::from(milliseconds) / 1000.0)),
    };
    let tests = result.tests.filter(|tests| tests.ran > 0).map(|tests| {
        let ran = format!("{} test{}", tests.ran, if tests.ran == 1 { "" } else { "s" });
        if tests.failed > 0 { format!("{} of {ran} failed", tests.failed) } else { ran }
    });
    let skipped =
        result.tests.filter(|tests| tests.skipped > 0).map(|tests| format!("{} skipped", tests.skipped));
    let note = result.note.clone().filter(|_| !result.cached);
    [time, tests, skipped, note].into_iter().flatten().collect::<Vec<_>>().join(", ")
}
