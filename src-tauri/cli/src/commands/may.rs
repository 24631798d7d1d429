use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Ask whether you may take an action
///
/// Exits 0 if a rule or the person allows it, and 1 if the person refused. Otherwise it asks the person and
/// exits 4. Their yes covers exactly these words, for a day.
///
/// Examples:
///   sprag may "git push origin main" --why "The release job runs from main"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The exact command, or the action in words
    action: String,
    /// Why it is needed
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let permission = context.project()?.may(&args.action, args.why.as_deref())?;
    context.output.show(&permission, |page| {
        page.line(&permission.summary);
        permission.request.iter().for_each(|request| show::asked(page, request));
    })?;
    Ok(permission.ending())
}
