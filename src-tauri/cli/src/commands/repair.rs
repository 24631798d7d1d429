use sprag_core::Project;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::Key;
use crate::show::history;

/// Mend the history from git or the witness
///
/// Restores lost and changed entries, moves damaged and stray files to .sprag/local/set-aside, and
/// builds the index again. Exits 1 if a problem remains.
///
/// Examples:
///   sprag repair
///   sprag repair --write-off --key ~/.ssh/id_ed25519
#[derive(clap::Args)]
#[command(verbatim_doc_comment, mut_arg("file", |key| key.requires("write_off")))]
pub struct Args {
    /// Sign for what cannot be mended, so that `audit` stops naming it (people only)
    #[arg(long)]
    write_off: bool,
    #[command(flatten)]
    key: Key,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let signer = args.write_off.then(|| args.key.open()).transpose()?;
    let project = Project::open_for_repair(&context.directory, context.host())?;
    let repair = signer.map_or_else(|| project.repair(), |signer| project.write_off(None, &signer))?;
    context.output.show(&repair, |page| {
        history::lines(page, &repair.repaired);
        history::audit(page, &repair.audit);
    })?;
    Ok(history::exit(&repair.audit))
}
