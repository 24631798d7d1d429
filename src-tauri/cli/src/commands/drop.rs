use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Give a packet up
///
/// Its changes stay in the files, and whatever they weakened still needs a waiver. A template's
/// packet or a critical one is the person's to drop: without --key this files a request and exits 4.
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
    #[command(flatten)]
    key: crate::key::Key,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    show::left(
        context,
        "Dropped",
        &context.project()?.drop_packet(
            args.packet.as_deref(),
            &args.reason.join(" "),
            args.key.named()?.as_ref(),
        )?,
    )
}
