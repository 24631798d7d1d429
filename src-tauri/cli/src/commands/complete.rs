use sprag_core::packet::CompleteOptions;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// Run the gates and criteria, and close the packet if they prove it
///
/// Findings keep the packet open. Exits 1 when the work is refused, 3 when a tool broke, and 4 when a
/// person has to sign a waiver or sign the work off.
///
/// Examples:
///   sprag complete
///   sprag complete --next "Export notes as Markdown"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The next packet's focus
    #[arg(long, value_name = "TEXT")]
    next: Option<String>,
    /// Ask the person to vouch for work that no command can prove
    #[arg(long)]
    sign_off: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let answer = context.project()?.complete(CompleteOptions { next: args.next, sign_off: args.sign_off })?;
    context.output.show(&answer, |page| {
        let (tone, verdict) = if answer.done { (Tone::Good, "Done ") } else { (Tone::Bad, "Not done ") };
        show::packet_line(page.put(tone, verdict), &answer.packet);
        show::gates(page, &answer.gates);
        show::criteria(page, &answer.packet.criteria);
        show::findings(page, &answer.findings);
        if !answer.noted.is_empty() {
            show::heading(page, "Noted for the person's review");
            show::weakened(page, &answer.noted);
        }
        show::next(page, &answer.next);
    })?;
    Ok(answer.ending())
}
