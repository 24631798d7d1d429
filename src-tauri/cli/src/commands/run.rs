use sprag_core::packet::RunOptions;
use sprag_core::stage::TargetOptions;

use super::packet::Terms;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Open or resume a packet, and print its briefing
///
/// With no focus, Sprag takes the one that the last packet named, then the next ready packet, then
/// the stage's most pressing missing axis. When the stage is ready it opens nothing and points to
/// `advance`. An open packet is always resumed, never replaced.
///
/// Examples:
///   sprag run
///   sprag run "Search notes by tag" --check "pytest -k tag" --scope "src/**" --scope "tests/**"
///   sprag run --auto --until beta
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// What the packet is to do
    focus: Vec<String>,
    #[command(flatten)]
    terms: Terms,
    /// Ask the person for leave to advance without a click, up to the target
    #[arg(long)]
    auto: bool,
    /// The stage to work toward, in place of the plan's Target Stage; implies --auto
    #[arg(long, value_name = "STAGE")]
    until: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let target = TargetOptions { auto: args.auto, until: args.until };
    let options = RunOptions { focus: Some(args.focus.join(" ")), packet: args.terms.into(), target };
    let project = context.project()?;
    if project.vanished()? > 0 {
        context.output.warn("Entries have vanished from the log. `sprag repair` brings them back.");
    }
    show::briefed(context, &project.run(options)?)
}
