use serde_json::json;

use super::check::Flags;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::surroundings;

/// Look for faults in the set-up
///
/// Finds a bad config, a gate whose program or folder is missing, an input that matches no file and
/// a git hook that would not run. Runs no gate and changes nothing. Exits 2 on any problem.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let checker = args.flags.open(context, surroundings::environment());
    let problems = checker.map_or_else(|error| vec![error.into()], |checker| checker.problems());
    context.output.show(&json!({ "ok": problems.is_empty(), "problems": problems }), |page| {
        for problem in &problems {
            page.put(Tone::Bad, "✗ ").line(&problem.message);
            page.put(Tone::Faint, format_args!("  {}", problem.hint)).end();
        }
        if problems.is_empty() && !args.flags.quiet {
            page.put(Tone::Good, "✓ ").line("No problems found.");
        }
    })?;
    Ok(if problems.is_empty() { Exit::Fine } else { Exit::Usage })
}
