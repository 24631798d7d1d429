use sprag_core::{Project, text};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;

/// Answer the letters of agents that can only read and write files
///
/// Every command takes in .sprag/mailbox/ first, and so does the app. Letters that would run the
/// project's commands are held until they are allowed. .sprag/views/MAILBOX.md tells the agent how.
///
/// Examples:
///   sprag mailbox
///   sprag mailbox --run
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// Also answer the letters that run commands
    #[arg(long)]
    run: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = Project::open(&context.directory, context.host())?;
    project.refresh_views()?;
    let mail = project.take_mail(|_| args.run)?;
    context.output.show(&mail, |page| {
        mail.answered.iter().for_each(|name| page.put(Tone::Good, "Answered ").line(name));
        for held in &mail.held {
            page.put(Tone::Warning, "Held ").line(format_args!(
                "{}: {}",
                held.name,
                text::clip(&held.text, usize::MAX)
            ));
        }
        if !mail.held.is_empty() {
            page.line("Allow them with `sprag mailbox --run`.");
        } else if mail.answered.is_empty() {
            page.line("The mailbox is empty.");
        }
    })?;
    Ok(Exit::Fine)
}
