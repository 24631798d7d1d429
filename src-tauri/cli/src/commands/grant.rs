use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::Key;
use crate::page::Tone;

/// Let stages advance without a click, for a while
///
/// A grant never covers a waiver, nor a stage that rests on the agent's review. A stage reached under
/// one is marked unreviewed until a person has looked.
///
/// Examples:
///   sprag grant add beta --until friday
///   sprag grant revoke
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Sign a grant (people only)
    Add {
        /// The highest stage that may be reached
        stage: String,
        /// When it runs out: `friday`, `3d`, `2027-02-01`
        #[arg(long, value_name = "WHEN", default_value = "7d")]
        until: String,
        #[command(flatten)]
        key: Key,
    },
    /// List the grants in force
    List,
    /// End one grant, or all
    Revoke {
        /// The grant's id
        id: Option<String>,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let (verb, grants) = match args.verb {
        Verb::Add { stage, until, key } => ("signed", vec![project.grant(&stage, &until, &key.open()?)?]),
        Verb::List => ("in force", project.status()?.grants),
        Verb::Revoke { id } => ("ended", project.revoke_grants(&id.unwrap_or_default())?),
    };
    context.output.show(&json!({ "grants": grants }), |page| {
        for grant in &grants {
            page.put(Tone::Accent, &grant.id)
                .line(format_args!(" {verb}: up to {}, until {}", grant.up_to, grant.until));
        }
        if grants.is_empty() {
            page.line("There is no grant.");
        }
    })?;
    Ok(Exit::Fine)
}
