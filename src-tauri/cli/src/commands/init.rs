use std::path::PathBuf;

use sprag_core::Project;
use sprag_core::approval::Keyring;
use sprag_core::init::{FileChange, InitOptions};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// Make this folder a project
///
/// Drafts plan.md from the README and sprag.toml from the stack, and adds a short marked block to
/// AGENTS.md. It overwrites nothing, and is safe to run again.
///
/// Examples:
///   sprag init
///   sprag init --approver ~/.ssh/id_ed25519.pub
///   sprag init --template event-planning --answer date=2027-06-12
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// Enrol this SSH key as the first approver; otherwise the app enrols its own
    #[arg(long, value_name = "KEY.pub")]
    approver: Option<PathBuf>,
    /// Start from a template, or its .toml file; `sprag template list` shows them
    #[arg(long = "template", value_name = "NAME")]
    name: Option<String>,
    #[command(flatten)]
    form: super::template::Form,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let approver = args.approver.as_deref().map(Keyring::read_public).transpose()?;
    let template = args.name.map(|name| args.form.filled(name)).transpose()?;
    let (project, answer) =
        Project::init(&context.directory, context.host(), InitOptions { approver, template })?;
    let (prose, questions) = (project.track(None)?.about.prose, project.questions(None).unwrap_or_default());
    context.output.show(&answer, |page| {
        let verb = if answer.created { "is now" } else { "is already" };
        page.put(Tone::Strong, &answer.preview.name)
            .line(format_args!(" {verb} a Sprag project, at {}.", answer.preview.stage));
        page.table(answer.preview.files.iter().map(|file| {
            let (tone, change) = match file.change {
                FileChange::Created => (Tone::Good, "wrote"),
                FileChange::Extended => (Tone::Good, "added to"),
                FileChange::Kept => (Tone::Faint, "kept"),
            };
            [(tone, change.into()), (Tone::Plain, file.path.clone())]
        }));
        if !questions.is_empty() {
            show::heading(page, "Questions (`sprag template answer NAME=TEXT`)");
            super::template::questions(page, &questions);
        }
        if !prose || !answer.preview.gates.is_empty() {
            show::heading(page, "Gates");
        }
        page.table(
            answer
                .preview
                .gates
                .iter()
                .map(|gate| [(Tone::Plain, gate.name.clone()), (Tone::Faint, gate.command.clone())]),
        );
        if answer.preview.gates.is_empty() && !prose {
            page.line("None yet. Add the project's checks to sprag.toml.");
        }
        if let Some(request) = &answer.request {
            page.put(Tone::Plain, "An approver has to accept the key: ");
            show::request_line(page, request);
        }
        show::next(page, &answer.next);
    })?;
    Ok(Exit::Fine)
}
