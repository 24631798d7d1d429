use serde::Serialize;
use sprag_gates::{LastVerdict, Verdict};

use super::check::Flags;
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::surroundings;

/// Print the first thing to fix, from the last check
///
/// Runs no gate, and exits as that check did. If files have changed since, a failure comes with a
/// warning and a pass is refused. Give it the same --config and --out-dir as the check had.
///
/// Examples:
///   sprag check --quiet || sprag hint
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    verdict: &'a Verdict,
    current: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let LastVerdict { verdict, current } =
        args.flags.open(context, surroundings::environment())?.last_verdict()?;
    if !current && verdict.ok {
        let message = "the last verdict is stale: files or gates have changed since it passed";
        return Err(Error::new(Exit::Usage, "stale-verdict", message, "Run `sprag check` again."));
    } else if !current {
        context.output.warn("this verdict is stale: files or gates have changed. Run `sprag check` again.");
    }
    context.output.show(&Answer { verdict: &verdict, current }, |page| page.line(verdict.summary()))?;
    Ok(verdict.conclusion().into())
}
