use std::path::PathBuf;

use serde_json::json;
use sprag_core::approval::Keyring;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::Key;
use crate::page::Tone;
use crate::show;

/// List, add or remove the keys that may approve
///
/// The first approver is enrolled at once. Each later one is a request that an approver signs.
///
/// Examples:
///   sprag approver list
///   sprag approver add ~/.ssh/id_ed25519.pub
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Enrol an SSH public key
    Add {
        /// The public key's file
        #[arg(value_name = "KEY.pub")]
        public: PathBuf,
    },
    /// List the approvers
    List,
    /// Take an approver's right away (people only)
    Remove {
        /// The public key's file
        #[arg(value_name = "KEY.pub")]
        public: PathBuf,
        #[command(flatten)]
        key: Key,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let mut request = None;
    match args.verb {
        Verb::Add { public } => request = project.enrol(&Keyring::read_public(&public)?)?,
        Verb::List => {}
        Verb::Remove { public, key } => {
            project.remove_approver(&Keyring::read_public(&public)?, &key.open()?)?
        }
    }
    let approvers = project.approvers()?;
    context.output.show(&json!({ "approvers": approvers, "request": request }), |page| {
        page.table(approvers.iter().map(|approver| {
            let (tone, state) = match (approver.active, approver.signatory.verified) {
                (false, _) => (Tone::Faint, "removed"),
                (true, true) => (Tone::Good, "pinned"),
                (true, false) => (Tone::Warning, "unverified"),
            };
            let since = format!(
                "{} {}",
                if approver.reset { "replaced a lost key on" } else { "since" },
                approver.since
            );
            [
                (Tone::Plain, approver.signatory.fingerprint.clone()),
                (tone, state.into()),
                (Tone::Faint, since),
            ]
        }));
        if approvers.is_empty() {
            page.line(
                "Nobody is enrolled yet. Open the project in the app, or run `sprag approver add KEY.pub`.",
            );
        }
        if let Some(request) = &request {
            show::request_line(page.put(Tone::Plain, "An approver has to accept the key: "), request);
        }
    })?;
    Ok(if request.is_some() { Exit::Waiting } else { Exit::Fine })
}
