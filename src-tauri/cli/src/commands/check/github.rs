//! A verdict in the forms that GitHub Actions shows: annotations on stdout, and a job summary.

use std::fmt::Write as _;
use std::fs::File;
use std::io::Write as _;
use std::path::Path;

use sprag_gates::parsers::Finding;
use sprag_gates::{GateResult, Verdict, locate};

use super::report;
use crate::context::Context;
use crate::error::Result;
use crate::surroundings;

/// GitHub keeps 50 annotations of a job, and a summary of up to 1 MiB.
const FINDINGS_PER_GATE: usize = 50;

pub fn publish(context: &Context, root: &Path, verdict: &Verdict) -> Result<()> {
    let workspace =
        surroundings::variable("GITHUB_WORKSPACE").and_then(|folder| Path::new(&folder).canonicalize().ok());
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let from_workspace = |file: &str| {
        let path = root.join(file);
        path.strip_prefix(workspace.as_ref().unwrap_or(&root))
            .unwrap_or(&path)
            .to_string_lossy()
            .replace('\\', "/")
    };
    context.output.print(|page| {
        for result in verdict.gates.iter().filter(|result| result.blocks()) {
            findings(result)
                .iter()
                .for_each(|finding| page.line(annotation(&result.gate, finding, from_workspace)));
        }
        if !verdict.ok && verdict.failed_gate.is_none() {
            page.line(annotation("pipeline", &Finding::new(verdict.summary()), from_workspace));
        }
    })?;
    if let Some(path) = surroundings::variable("GITHUB_STEP_SUMMARY") {
        let file = File::options().create(true).append(true).open(&path);
        if let Err(cause) = file.and_then(|mut file| file.write_all(summary(verdict).as_bytes())) {
            context.output.warn(format_args!("Cannot write the job summary to {path}: {cause}"));
        }
    }
    Ok(())
}

/// Never empty: a failure without findings has its hint.
fn findings(result: &GateResult) -> Vec<Finding> {
    match result.findings.as_slice() {
        [] => vec![result.cause.clone().unwrap_or_else(|| Finding::new(result.hint()))],
        findings => findings.iter().take(FINDINGS_PER_GATE).cloned().collect(),
    }
}

fn annotation(gate: &str, finding: &Finding, from_workspace: impl Fn(&str) -> String) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let properties = [
        ("file", finding.file.as_deref().map(from_workspace)),
        ("line", finding.line.map(|line| line.to_string())),
        ("col", finding.column.map(|column| column.to_string())),
        ("title", Some(gate.to_owned())),
    ];
    let properties = properties.into_iter().filter_map(|(name, value)| {
        Some(format!("{name}={}", escape(&value?).replace(':', "%3A").replace(',', "%2C")))
    });
    format!("::error {}::{}", properties.collect::<Vec<_>>().join(","), escape(&finding.message))
}

fn summary(verdict: &Verdict) -> String {
    let mut text =
        format!("### Sprag check\n\n{}\n\n| | Gate | Result |\n|---|---|---|\n", literal(&verdict.summary()));
    for result in &verdict.gates {
        let (mark, outcome) = (report::mark(result.status).1, report::outcome(result));
        let _ = writeln!(text, "| {mark} | {} | {} |", literal(&result.gate), literal(&outcome));
    }
    for result in verdict.gates.iter().filter(|result| result.blocks()) {
        let _ = writeln!(text, "\n#### {}\n", literal(&result.gate));
        for finding in findings(result) {
            let _ = writeln!(text, "- {}", literal(&locate(&finding)));
        }
        if result.finding_count() > FINDINGS_PER_GATE {
            let _ = writeln!(text, "- and {} more", result.finding_count() - FINDINGS_PER_GATE);
        }
    }
    text
}

/// Markdown that shows `text` as it is, on one line.
fn literal(text: &str) -> String {
    let escape = |character: char| match character {
        _ if character.is_control() => " ".to_owned(),
        _ if r"\`*_~[]<>|&#!$".contains(character) => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().take(500).map(escape).collect()
}
