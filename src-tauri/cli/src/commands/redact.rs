use std::io::Read;

use console::Term;

use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::key::{self, Key};
use crate::show::{self, history};
use crate::surroundings;

const MAX_SECRET_BYTES: u64 = 64 * 1024;

/// Take a secret out of the log (people only)
///
/// Each entry that holds the text is replaced by a signed copy without it, so the chain still
/// verifies. The text is asked for on a terminal, or else read from stdin. Revoke the secret first:
/// git's history and other clones still have it.
///
/// Examples:
///   sprag redact
///   sprag redact --key ~/.ssh/id_ed25519 < leaked.txt
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(flatten)]
    key: Key,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (project, signer) = (context.project()?, args.key.open()?);
    let mut secret = String::new();
    if surroundings::interactive() {
        secret = key::ask("The text to take out: ", Term::read_secure_line)?;
    } else if let Err(cause) = std::io::stdin().take(MAX_SECRET_BYTES).read_to_string(&mut secret) {
        return Err(Error::usage(format!("Cannot read the secret: {cause}"), "Give it as text on stdin."));
    }
    let redacted = project.redact(&secret, &signer)?;
    context.output.show(&redacted, |page| {
        page.line("The text is out of the log. These files held it, and are deleted:");
        history::lines(page, &redacted.removed);
        show::heading(page, "Still to do");
        page.line("1. Revoke the secret.");
        page.line("2. Commit .sprag, and run `sprag repair` in every other clone after it has pulled.");
        page.line("3. If those files were committed, drop them from git's history:");
        page.line("   git filter-repo --invert-paths --path FILE");
    })?;
    Ok(Exit::Fine)
}
