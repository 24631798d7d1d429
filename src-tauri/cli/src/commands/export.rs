use std::path::PathBuf;

use serde_json::json;
use sprag_core::export::{Format, Selection};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::named::named;

/// Write a report of proof, decisions and approvals, or the whole log
///
/// HTML is one self-contained page for a client or an auditor, Markdown suits a pull request, and JSON Lines
/// hold every event. A report written among the project's files changes them, and so makes proof stale.
///
/// Examples:
///   sprag export --stage beta --output ../beta.html
///   sprag export --packet p3fa9 | gh pr create --body-file - --title "Search by tag"
///   sprag export --format jsonl
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// html, markdown or jsonl [default: by the file's ending, or else markdown]
    #[arg(long, value_parser = named::<Format>)]
    format: Option<Format>,
    /// Only this stage
    #[arg(long)]
    stage: Option<String>,
    /// Only this track
    #[arg(long)]
    track: Option<String>,
    /// Only these packets
    #[arg(long, value_name = "ID")]
    packet: Vec<String>,
    /// The file to write, or to replace [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let by_ending = || named(args.output.as_ref()?.extension()?.to_str()?).ok();
    let format = args.format.or_else(by_ending).unwrap_or(Format::Markdown);
    let selection = Selection { stage: args.stage, track: args.track, packets: args.packet };
    let text = context.project()?.export(format, &selection)?;
    match args.output {
        Some(path) => {
            sprag_core::replace_file(&path, text.as_bytes())?;
            let answer = json!({ "format": format, "path": path.to_string_lossy() });
            context.output.show(&answer, |page| page.line(format_args!("Wrote {}.", path.display())))
        }
        None if context.output.json => {
            context.output.show(&json!({ "format": format, "text": text }), |_| {})
        }
        None => context.output.verbatim(&text),
    }?;
    Ok(Exit::Fine)
}
