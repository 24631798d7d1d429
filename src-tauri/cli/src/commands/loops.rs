use serde_json::json;
use sprag_core::loops::NewLoop;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Keep track of what waits on someone
///
/// Overdue loops lead `status` and every briefing, and the app tells the person.
///
/// Examples:
///   sprag loop open "API key from billing" --due friday --owner billing
///   sprag loop snooze l3e1a 3d
///   sprag loop close l3e1a "It is in the vault"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Open a loop
    #[command(alias = "add")]
    Open {
        /// What is being waited for
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Such as friday, 3d or 2027-02-01 [default: in seven days]
        #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
        due: Option<String>,
        /// Whom it waits on [default: the person]
        #[arg(long)]
        owner: Option<String>,
    },
    /// Close a loop for good
    Close {
        /// The loop's id
        id: String,
        /// What came of it
        resolution: Option<String>,
        /// A claim that must hold now, and that `audit --claims` tries again
        #[arg(long)]
        claim: Option<String>,
    },
    /// Put a loop off
    Snooze {
        /// The loop's id
        id: String,
        /// Its new date
        #[arg(default_value = "1d", value_name = "WHEN")]
        until: String,
    },
    /// Say whom a loop waits on
    Assign {
        /// The loop's id
        id: String,
        /// Leave it out for the person
        owner: Option<String>,
    },
    /// List the open loops, the earliest date first
    List {
        /// List the closed ones instead
        #[arg(long)]
        closed: bool,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let changed = match args.verb {
        Verb::Open { text, due, owner } => {
            project.open_loop(&NewLoop { text, due, owner, ..NewLoop::default() })
        }
        Verb::Close { id, resolution, claim } => {
            project.close_loop(&id, resolution.as_deref(), claim.as_deref())
        }
        Verb::Snooze { id, until } => project.snooze_loop(&id, &until),
        Verb::Assign { id, owner } => project.assign_loop(&id, owner.as_deref()),
        Verb::List { closed } => {
            let loops = if closed { project.closed_loops(u32::MAX) } else { project.loops() }?;
            context
                .output
                .show(&json!({ "loops": loops }), |page| show::loops(page, &loops, project.host().now()))?;
            return Ok(Exit::Fine);
        }
    }?;
    let shown = std::slice::from_ref(&changed);
    context
        .output
        .show(&json!({ "loop": changed }), |page| show::loops(page, shown, project.host().now()))?;
    Ok(Exit::Fine)
}
