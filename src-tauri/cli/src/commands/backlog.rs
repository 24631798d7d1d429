use serde_json::json;
use sprag_core::backlog::{Idea, Promotion};
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};

/// List the ideas kept for later, and promote or drop them
///
/// Examples:
///   sprag backlog list
///   sprag backlog promote b81c2
///   sprag backlog promote b81c2 --track
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// List the ideas, the oldest first
    List {
        /// Include those that were promoted or dropped
        #[arg(long)]
        all: bool,
    },
    /// Make an idea the last planned packet of the active track
    Promote {
        /// The idea's id
        id: String,
        /// Make it a parked track of its own instead
        #[arg(long)]
        track: bool,
    },
    /// Give an idea up
    Drop {
        /// The idea's id
        id: String,
        /// Why it is not needed
        reason: Vec<String>,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let idea = match args.verb.unwrap_or(Verb::List { all: false }) {
        Verb::List { all } => {
            let ideas = project.backlog(all)?;
            context.output.show(&json!({ "ideas": ideas }), |page| table(page, &ideas))?;
            return Ok(Exit::Fine);
        }
        Verb::Promote { id, track: true } => project.promote_idea(&id, Promotion::Track)?,
        Verb::Promote { id, track: false } => project.promote_idea(&id, Promotion::Packet)?,
        Verb::Drop { id, reason } => project.drop_idea(&id, Some(&reason.join(" ")))?,
    };
    context.output.show(&json!({ "idea": idea }), |page| table(page, std::slice::from_ref(&idea)))?;
    Ok(Exit::Fine)
}

fn table(page: &mut Page, ideas: &[Idea]) {
    page.table(ideas.iter().map(|idea| {
        let state = idea.became.as_ref().map_or_else(|| text::name_of(&idea.state), |id| format!("now {id}"));
        [(Tone::Accent, idea.id.clone()), (Tone::Faint, state), (Tone::Plain, text::clip(&idea.text, 200))]
    }));
    if ideas.is_empty() {
        page.line("The backlog is empty. `sprag later TEXT` keeps an idea.");
    }
}
