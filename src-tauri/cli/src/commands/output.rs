use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};

/// Print all that a recorded run printed
///
/// The checkout that made the run keeps its output for a while. Elsewhere the log's short tail is shown.
///
/// Examples:
///   sprag output e41c7
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The evidence's id
    id: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let output = context.project()?.full_output(&args.id)?;
    context.output.show(&json!({ "output": output }), |page| page.text(&output))?;
    Ok(Exit::Fine)
}
