use super::install::{Tool, agent, git};
use crate::context::Context;
use crate::error::{Exit, Result};

/// Undo `sprag install`
///
/// Takes out only what Sprag put in.
///
/// Examples:
///   sprag uninstall git
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The tool to disconnect from
    tool: Tool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    match args.tool.agent() {
        Some(agent) => agent::uninstall(context, agent, args.dry_run),
        None => git::uninstall(context, args.dry_run),
    }
}
