use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Have the reviewers judge the open packet
///
/// `complete` does this by itself for a packet of elevated or critical risk. Each reviewer gets the packet,
/// the rules and the diff on stdin, and ends with a line such as `verdict: pass`. It votes once on the
/// same files. Reviewers are rules: see `sprag rule --help`.
///
/// Examples:
///   sprag council
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Exit> {
    let convened = context.project()?.convene()?;
    context.output.show(&convened, |page| {
        convened.sitting.iter().for_each(|sitting| show::sitting(page, sitting));
        show::findings(page, &convened.findings);
    })?;
    Ok(convened.ending())
}
