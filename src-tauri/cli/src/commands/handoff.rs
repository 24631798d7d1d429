use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;

/// Show all that someone who comes back cold needs to know
///
/// It is computed from the log, so there is nothing to write before you stop. It also brings the files in
/// .sprag/views/ up to date.
///
/// Examples:
///   sprag handoff
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Exit> {
    let handoff = context.project()?.handoff()?;
    context.output.show(&handoff, |page| {
        for line in handoff.text.lines() {
            page.put(if line.starts_with('#') { Tone::Strong } else { Tone::Plain }, line).end();
        }
    })?;
    Ok(Exit::Fine)
}
