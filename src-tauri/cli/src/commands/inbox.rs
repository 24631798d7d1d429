use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// List what waits for a person, or read one request
///
/// Examples:
///   sprag inbox
///   sprag inbox r81d0 --diff
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The request to read in full
    id: Option<String>,
    /// Show the changed lines too
    #[arg(long, requires = "id")]
    diff: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    if let Some(id) = &args.id {
        let review = project.review(id)?;
        context.output.show(&review, |page| show::review(page, &review, args.diff))?;
        return Ok(Exit::Fine);
    }
    let inbox = project.inbox()?;
    context.output.show(&inbox, |page| {
        let requests =
            inbox.requests.iter().map(|it| (&it.id, it.title.clone(), format!("asked {}", it.filed)));
        let overdue = inbox
            .overdue
            .iter()
            .map(|it| (&it.id, sprag_core::text::clip(&it.text, 100), format!("was due {}", it.due)));
        page.table(
            requests.chain(overdue).map(|(id, text, time)| {
                [(Tone::Accent, id.clone()), (Tone::Plain, text), (Tone::Faint, time)]
            }),
        );
        match inbox.requests.first() {
            Some(first) => {
                page.text(&format!("\nRead one with `sprag inbox {}`, or decide it in the app.", first.id))
            }
            None if inbox.overdue.is_empty() => page.line("Nothing is waiting for a person."),
            None => {}
        }
    })?;
    Ok(Exit::Fine)
}
