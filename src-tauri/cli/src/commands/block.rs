use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Set the open packet aside, and say what is in the way
///
/// This is always allowed. It opens a loop, so that the person sees it. `run` then waits for a focus,
/// or for that loop to be closed.
///
/// Examples:
///   sprag block "The staging API key has expired"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// What is in the way
    #[arg(required = true)]
    reason: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    show::left(context, "Blocked", &context.project()?.block(&args.reason.join(" "))?)
}
