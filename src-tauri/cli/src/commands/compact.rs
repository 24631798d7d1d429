use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};

/// Pack old entries, to keep git quick
///
/// Moves the committed entries of each day that is over two weeks old into one file, byte for byte.
/// `audit` says when it is worth doing. Fetch first, and commit the result by itself.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Exit> {
    let compacted = context.project()?.compact()?;
    context.output.show(&compacted, |page| match compacted.entries {
        0 => page.line("There is nothing old enough to pack."),
        entries => {
            let days = text::count(compacted.days as usize, "day");
            page.line(format_args!("Packed {entries} entries of {days}. Commit .sprag now."));
        }
    })?;
    Ok(Exit::Fine)
}
