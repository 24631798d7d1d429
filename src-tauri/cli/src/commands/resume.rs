use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Print the open packet's briefing again, or take up a named packet
///
/// Examples:
///   sprag resume
///   sprag resume p3fa9
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// A blocked or planned packet, or one of several that a merge left open
    id: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    show::briefed(context, &context.project()?.resume(args.id.as_deref())?)
}
