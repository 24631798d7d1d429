use std::path::PathBuf;

use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Keep a file's bytes with the project, by their hash
///
/// For a screenshot, a log or an answer that cannot be made again. Secrets in text are masked. A capture
/// is committed, and may hold 10 MB. It is your word, not proof: for that, use `sprag verify`.
///
/// Examples:
///   sprag capture shot.png "The empty state in dark mode"
///   curl -s localhost:8080/health | sprag capture -
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The file, or - for standard input
    #[arg(required_unless_present = "list")]
    file: Option<PathBuf>,
    /// What it shows
    summary: Option<String>,
    /// List what was captured and sent
    #[arg(long, conflicts_with = "file")]
    list: bool,
}

pub fn run(Args { file, summary, .. }: Args, context: &Context) -> Result<Exit> {
    let (project, summary) = (context.project()?, summary.as_deref());
    let capture = match file {
        Some(file) if file.as_os_str() == "-" => {
            project.capture_from("standard input", std::io::stdin(), summary)
        }
        Some(file) => project.capture_file(&file, summary),
        None => {
            let captures = project.captures(None, u32::MAX)?;
            context.output.show(&json!({ "captures": captures }), |page| show::captures(page, &captures))?;
            return Ok(Exit::Fine);
        }
    }?;
    context
        .output
        .show(&json!({ "capture": capture }), |page| show::captures(page, std::slice::from_ref(&capture)))?;
    Ok(Exit::Fine)
}
