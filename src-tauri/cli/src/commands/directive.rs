use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::Key;
use crate::page::Tone;

/// Tell the agent at work something, or answer what the person said
///
/// A directive is signed. It leads the briefing and every next action, and no packet is done until an
/// agent has acknowledged it.
///
/// Examples:
///   sprag directive add "Use Postgres, not SQLite"
///   sprag directive ack r81d0 "Switched the store to Postgres"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Sign a directive (people only)
    Add {
        /// What the agent is to do
        text: String,
        #[command(flatten)]
        key: Key,
    },
    /// List those that wait for an answer
    List,
    /// Acknowledge one
    Ack {
        /// The directive's id
        id: String,
        /// What you did or will do about it
        reply: String,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let (verb, directives) = match args.verb {
        Verb::Add { text, key } => ("signed", vec![project.direct(&text, &key.open()?)?]),
        Verb::List => ("waits", project.directives()?),
        Verb::Ack { id, reply } => ("acknowledged", vec![project.acknowledge(&id, &reply)?]),
    };
    context.output.show(&json!({ "directives": directives }), |page| {
        for directive in &directives {
            page.put(Tone::Accent, &directive.id).line(format_args!(" {verb}: {}", directive.text));
        }
        if directives.is_empty() {
            page.line("No directive waits for an answer.");
        }
    })?;
    Ok(Exit::Fine)
}
