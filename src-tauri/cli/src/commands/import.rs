use std::path::{Path, PathBuf};

use serde_json::json;
use sprag_core::import::{ImportOptions, Report, Source, Tool};
use sprag_core::{Project, text};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::named::named;
use crate::page::{Page, Tone};
use crate::{input, show};

/// Take over the work and history of another tool
///
/// Reads Hyper Run, HyperWorker, hyperfixer, Beads, Task Master, Backlog.md, Spec Kit and GitHub issues into
/// the project here, and does `init` if there is none. It runs nothing, changes none of the tool's files,
/// masks secrets, and adds nothing twice. What was done there counts as that tool's word, not as proof.
///
/// Examples:
///   sprag import
///   sprag import ../old-workspace --dry-run
///   gh issue list --state all --limit 1000 --json number,title,body,state,stateReason,url | sprag import -
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// A folder or a file, or - for stdin [default: the project's folder]
    path: Option<PathBuf>,
    /// Only hyper-run, hyperworker, hyperfixer, beads, task-master, backlog-md, spec-kit or github
    #[arg(long, value_name = "TOOL", value_parser = named::<Tool>)]
    from: Option<Tool>,
    /// Show what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take a HyperWorker log although its chain is broken
    #[arg(long)]
    unverified: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let here = &context.directory;
    let source = match args.path {
        Some(path) if path == Path::new("-") => Source::Piped(input::read(&path)?.1),
        path => Source::Path(path.unwrap_or_else(|| Project::find_root(here).unwrap_or(here).into())),
    };
    let options = ImportOptions { from: args.from, unverified: args.unverified };
    if args.dry_run {
        let sources = Project::preview_import(source, &context.host(), options)?;
        context.output.show(&json!({ "sources": sources }), |page| {
            sources.iter().for_each(|source| report(page, source));
            page.line(if sources.is_empty() {
                "There is nothing to import there."
            } else {
                "Nothing was written."
            });
        })?;
        return Ok(Exit::Fine);
    }
    let (_, import) = Project::import(here, source, context.host(), options)?;
    context.output.show(&import, |page| {
        import.sources.iter().for_each(|source| report(page, source));
        show::next(page, &import.next);
    })?;
    Ok(Exit::Fine)
}

fn report(page: &mut Page, report: &Report) {
    page.put(Tone::Strong, &report.title).line(match report.added {
        Some(added) if added == report.found => format!(": imported {}.", report.summary),
        Some(added) => format!(": found {}; added {}.", report.summary, added.describe()),
        None => format!(": found {}.", report.summary),
    });
    if report.masked > 0 {
        let texts = text::count(report.masked as usize, "text");
        page.put(Tone::Warning, "! ")
            .line(format_args!("Secrets were masked in {texts}. The source still has them."));
    }
    report.unmapped.iter().for_each(|line| page.put(Tone::Warning, "! ").line(line));
}
