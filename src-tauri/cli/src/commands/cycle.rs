use serde_json::json;
use sprag_core::loops::NewLoop;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Keep ongoing work on a rhythm
///
/// A cycle is a loop that falls due again: closing a round sets the next date, counted from the close.
///
/// Examples:
///   sprag cycle add "Sweep the tender portals" --every weekly --packet p52c1
///   sprag cycle start l3e1a
///   sprag cycle close l3e1a "Two new tenders"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Add a cycle
    Add {
        /// What is to be done each time
        text: String,
        /// Such as daily, weekly, monthly or 2w
        #[arg(long, default_value = "weekly", value_name = "CADENCE")]
        every: String,
        /// When the first round is due [default: one round from now]
        #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
        due: Option<String>,
        /// Who does it [default: the person]
        #[arg(long)]
        owner: Option<String>,
        /// A packet that each round repeats
        #[arg(long, value_name = "ID")]
        packet: Vec<String>,
    },
    /// Plan this round's copies of the cycle's packets
    Start {
        /// The cycle's id
        id: String,
    },
    /// Close this round, once its packets are finished
    Close {
        /// The cycle's id
        id: String,
        /// What came of it
        summary: Option<String>,
    },
    /// End a cycle for good
    End {
        /// The cycle's id
        id: String,
        /// Why it ends
        reason: Option<String>,
    },
    /// List the cycles and their next dates
    List,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let now = project.host().now();
    let cycle = match args.verb {
        Verb::Add { text, every, due, owner, packet } => {
            project.open_loop(&NewLoop { text, due, owner, every: Some(every), packets: packet })
        }
        Verb::Start { id } => project.start_round(&id),
        Verb::Close { id, summary } => project.close_loop(&id, summary.as_deref(), None),
        Verb::End { id, reason } => project.end_cycle(&id, reason.as_deref()),
        Verb::List => {
            let cycles = Vec::from_iter(project.loops()?.into_iter().filter(|it| it.cycle.is_some()));
            context.output.show(&json!({ "cycles": cycles }), |page| show::loops(page, &cycles, now))?;
            return Ok(Exit::Fine);
        }
    }?;
    context.output.show(&json!({ "cycle": cycle }), |page| {
        show::loops(page, std::slice::from_ref(&cycle), now);
        if let Some(round) = cycle.cycle.as_ref().filter(|it| !it.under_way.is_empty()) {
            page.line(format_args!("This round's packets: {}.", round.under_way.join(", ")));
        }
    })?;
    Ok(Exit::Fine)
}
