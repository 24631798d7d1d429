use std::path::PathBuf;

use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Hand a file over, and check that it arrived
///
/// The copy is read back at its destination before it counts as sent. Nothing there is ever overwritten
/// or removed, and a file that holds a secret is refused.
///
/// Examples:
///   sprag send report.pdf /mnt/shared/outbox
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The file to copy
    file: PathBuf,
    /// A folder that exists, or a new name in one
    destination: PathBuf,
    /// What it is for
    summary: Option<String>,
}

pub fn run(Args { file, destination, summary }: Args, context: &Context) -> Result<Exit> {
    let capture = context.project()?.send_file(&file, &destination, summary.as_deref())?;
    context
        .output
        .show(&json!({ "capture": capture }), |page| show::captures(page, std::slice::from_ref(&capture)))?;
    Ok(Exit::Fine)
}
