use std::fs;
use std::path::PathBuf;

use crate::context::Context;
use crate::error::{Exit, Result};

/// Write out a signed answer, to check it without Sprag
///
/// Writes ID.json, the exact text that was signed, and ID.json.sig.
///
/// Examples:
///   sprag signature r81d0 /tmp/proof
///   ssh-keygen -Y verify -n sprag -f allowed_signers -I me -s /tmp/proof/ID.json.sig < /tmp/proof/ID.json
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// A decided request's id
    id: String,
    /// The folder to write to; without one, the text and its signature are printed
    folder: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let signed = project.signed_answer(&args.id)?;
    let mut shown = format!("{}\n{}", signed.statement, signed.signature);
    if let Some(folder) = &args.folder {
        let file = folder.join(project.request(&args.id)?.id).with_extension("json");
        let signature = file.with_extension("json.sig");
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&file, &signed.statement))
            .and_then(|()| fs::write(&signature, &signed.signature))
            .map_err(|cause| sprag_core::Error::disk(folder, cause))?;
        shown = format!("{}\n{}", file.display(), signature.display());
    }
    context.output.show(&signed, |page| page.text(&shown))?;
    Ok(Exit::Fine)
}
