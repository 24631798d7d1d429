use sprag_core::evidence::{Verified, VerifyOptions};
use sprag_gates::Command;
use sprag_gates::config::parse_duration;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// Run a command and record the result as evidence
///
/// The evidence holds for exactly the files that it ran on. A pass proves the axis that it is tagged
/// with; a passing test run with no tag counts for validation_coverage. No shell is involved.
/// Exits 1 if the command fails, and 3 if it cannot start or times out.
///
/// Examples:
///   sprag verify -- cargo test
///   sprag verify --axis persistence --name "survives a restart" -- pytest tests/test_store.py
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The axis that a pass proves; `sprag status` lists this stage's
    #[arg(long)]
    axis: Option<String>,
    /// What the command shows, for people
    #[arg(long)]
    name: Option<String>,
    /// Seconds, or a time such as 20m [default: 10m]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<String>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "ARGV")]
    argv: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let timeout = args.timeout.as_deref().map(parse_duration).transpose()?;
    let options = VerifyOptions { axis: args.axis, name: args.name, timeout };
    let verified = context.project()?.verify(&Command::Argv(args.argv), options)?;
    report(context, &verified)
}

pub fn report(context: &Context, verified: &Verified) -> Result<Exit> {
    context.output.show(verified, |page| {
        let evidence = &verified.evidence;
        show::output(page, &evidence.run.tail);
        let (tone, mark) = match (evidence.run.passed(), verified.ok) {
            (true, _) => (Tone::Good, "✓ "),
            (false, true) => (Tone::Warning, "! "),
            (false, false) => (Tone::Bad, "✗ "),
        };
        page.put(tone, mark).put(Tone::Plain, &verified.summary);
        page.put(
            Tone::Faint,
            format_args!("  {} ms; all output: sprag output {}", evidence.run.duration_ms, evidence.id),
        )
        .end();
        show::next(page, &verified.next);
    })?;
    Ok(verified.ending())
}
