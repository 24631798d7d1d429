pub mod git;

use crate::context::Context;
use crate::error::{Exit, Result};

/// Connect Sprag to another tool
///
/// What is there already stays, installing twice changes nothing, and `sprag uninstall` undoes it.
///
/// Examples:
///   sprag install git --dry-run
///   sprag install git
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The tool to connect to
    tool: Tool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Tool {
    /// Run the gates up to cost 50 on each commit, and all of them on each push
    Git,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    match args.tool {
        Tool::Git => git::install(context, args.dry_run),
    }
}
