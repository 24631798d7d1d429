use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::arguments;
use crate::context::Context;
use crate::error::{Exit, Result};

/// Write the man pages: one for sprag, and one for each command
///
/// Examples:
///   sprag man ~/.local/share/man/man1
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The folder to write to
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, context: &Context) -> Result<Exit> {
    fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(arguments::grammar(), &folder))
        .map_err(|cause| sprag_core::Error::disk(&folder, cause))?;
    let shown = folder.display().to_string();
    context
        .output
        .show(&json!({ "folder": shown }), |page| page.line(format_args!("Wrote the pages to {shown}")))?;
    Ok(Exit::Fine)
}
