use sprag_core::Project;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show::history;

/// Bring a project up to this version of Sprag
///
/// Entries are never rewritten: every version reads the formats before it. This builds the index
/// and the views again, and audits the log. It is safe to run at any time.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Exit> {
    let migrated = Project::open_for_repair(&context.directory, context.host())?.migrate()?;
    context.output.show(&migrated, |page| {
        page.line(format_args!("The log has format {}, which is the newest.", migrated.format));
        history::audit(page, &migrated.audit);
    })?;
    Ok(history::exit(&migrated.audit))
}
