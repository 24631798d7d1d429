use super::check::{Flags, Reporter};
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::surroundings;

/// Run the gates' fix commands, then the gates
///
/// Fix commands run in the order of the config. Only the gates decide the exit code.
///
/// Examples:
///   sprag fix
///   sprag fix --only format --changed
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    /// Wait for a run that is in progress, instead of refusing
    #[arg(long)]
    wait: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let mut checker = args.flags.open(context, surroundings::environment())?;
    checker.options.wait_for_lock = args.wait;
    let reporter = Reporter::new(context, &checker, &args.flags);
    let verdict = checker.fix(&context.cancel, &|event| reporter.follow(event))?;
    reporter.show(&verdict)?;
    Ok(verdict.conclusion().into())
}
