use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};

/// Say which tools you have that are not programs
///
/// A packet opens only if each tool that it needs is a program on the PATH, or is named here or in
/// SPRAG_CAPABILITIES. The list is kept for each agent, in this checkout.
///
/// Examples:
///   sprag capability add browser web-search
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Say that you have these
    Add {
        /// Their names, as packets give them
        #[arg(required = true)]
        names: Vec<String>,
    },
    /// List what you have said
    List,
    /// Say that you no longer have these
    Remove {
        /// Their names
        #[arg(required = true)]
        names: Vec<String>,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    match args.verb {
        Verb::Add { names } => project.declare(&names, true)?,
        Verb::Remove { names } => project.declare(&names, false)?,
        Verb::List => {}
    }
    let capabilities = project.capabilities();
    context.output.show(&json!({ "capabilities": capabilities }), |page| match capabilities.as_slice() {
        [] => page.line("You have named no tool beside the programs on the PATH."),
        names => page.line(format_args!("You have: {}", names.join(", "))),
    })?;
    Ok(Exit::Fine)
}
