use std::path::PathBuf;

use sprag_core::history::AuditOptions;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show::history;

/// Check that the history is whole
///
/// Reads every entry and blob again, checks every signature, and asks git and the witness whether
/// anything was removed. Names each entry at fault, with the cause. Exits 1 on any problem.
///
/// Examples:
///   sprag audit
///   sprag audit --since origin/main --approvers allowed_signers
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// Hold the log to this commit and those after it, also if history was rewritten since
    #[arg(long, value_name = "GIT_REF")]
    since: Option<String>,
    /// Trust only the public keys in this file, one on each line
    #[arg(long, value_name = "FILE")]
    approvers: Option<PathBuf>,
    /// Also try again what notes, loops and packets claimed about the files
    #[arg(long)]
    claims: bool,
    /// Let claims run their commands, which come from the log
    #[arg(long, requires = "claims")]
    run_commands: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let approvers = args.approvers.as_deref().map(AuditOptions::approvers_in).transpose()?;
    let project = context.project()?;
    let audit = project.audit(&AuditOptions { since: args.since, approvers })?;
    if args.claims {
        let tried = project.audit_claims(audit, args.run_commands)?;
        context.output.show(&tried, |page| history::audit(page, &tried.audit))?;
        return Ok(history::exit(&tried.audit));
    }
    context.output.show(&audit, |page| history::audit(page, &audit))?;
    Ok(history::exit(&audit))
}
