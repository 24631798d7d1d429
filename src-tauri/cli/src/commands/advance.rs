use sprag_core::stage::AdvanceOptions;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// Ask the person to approve the next stage
///
/// Runs the gates, any stale proof, and all that finished packets proved. If they pass it files a
/// request and exits 4; under a signed grant it moves the stage itself.
///
/// Examples:
///   sprag advance
///   sprag advance --retire p3fa9
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// Ask the person to retire this finished packet's criteria that no longer pass
    #[arg(long, value_name = "ID")]
    retire: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let answer = context.project()?.advance(AdvanceOptions { retire: args.retire })?;
    context.output.show(&answer, |page| {
        match &answer.request {
            Some(request) => show::request_line(page.put(Tone::Good, "Asked the person: "), request),
            None if answer.advanced => {
                page.put(Tone::Good, "Advanced").line(format_args!(" to {} under a grant.", answer.stage))
            }
            None if answer.findings.is_empty() => page.line("The last stage is proven."),
            None => page.put(Tone::Bad, "The stage is not ready.").end(),
        }
        if answer.findings.is_empty() {
            show::readiness(page, &answer.readiness);
        }
        show::findings(page, &answer.findings);
        show::next(page, &answer.next);
    })?;
    Ok(answer.ending())
}
