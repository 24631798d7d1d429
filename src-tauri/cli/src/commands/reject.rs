use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::Key;
use crate::show;

/// Refuse a request, with a reason that the agent reads next (people only)
///
/// Examples:
///   sprag reject r81d0 --why "Search is still case-sensitive"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The request's id
    id: String,
    /// What has to change
    #[arg(long, value_name = "TEXT")]
    why: String,
    #[command(flatten)]
    key: Key,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    show::approval(context, &context.project()?.reject(&args.id, &args.why, &args.key.open()?)?)
}
