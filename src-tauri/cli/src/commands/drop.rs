use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Give a packet up
///
/// Its changes stay in the files, and whatever they weakened still needs a waiver.
///
/// Examples:
///   sprag drop "Search by tag exists already"
///   sprag drop --packet p3fa9 "No longer in the plan"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// Why it is not needed
    #[arg(required = true)]
    reason: Vec<String>,
    /// A planned or blocked packet, in place of the open one
    #[arg(long, value_name = "ID")]
    packet: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    show::left(
        context,
        "Dropped",
        &context.project()?.drop_packet(args.packet.as_deref(), &args.reason.join(" "))?,
    )
}
