use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// Keep an idea for later, and go on with the work in hand
///
/// It goes to the backlog. The active track and the open packet stay as they are.
///
/// Examples:
///   sprag later "Export to PDF"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The idea, in one line
    #[arg(required = true)]
    text: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let (idea, next) = (project.later(&args.text.join(" "))?, project.next()?);
    context.output.show(&json!({ "idea": idea, "next": next }), |page| {
        page.put(Tone::Plain, "Kept for later as ").put(Tone::Accent, &idea.id).line(".");
        show::next(page, &next);
    })?;
    Ok(Exit::Fine)
}
