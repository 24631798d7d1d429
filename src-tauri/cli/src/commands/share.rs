use std::path::PathBuf;

use serde_json::json;
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;

/// Receive the notes that other projects have tagged for sharing
///
/// A note is shared by its tag: `sprag note pattern TEXT --tag share:TOPIC`. Subscribers copy it into
/// their ledger whenever they open a packet, and withdraw the copy once its source has.
///
/// Examples:
///   sprag share subscribe ../last-client --topic vendors
///   sprag share pull
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Subscribe to a project
    Subscribe {
        /// The project's folder
        folder: PathBuf,
        /// Only this topic; for a program, from its workstreams too [default: all of the project's own]
        #[arg(long)]
        topic: Option<String>,
    },
    /// Fetch now
    Pull,
    /// List the subscriptions
    List,
    /// End a subscription; the notes that it brought stay
    Unsubscribe {
        /// The subscription's id
        id: String,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let pulled = match args.verb {
        Verb::Subscribe { folder, topic } => Some(project.subscribe(topic.as_deref(), &folder)?),
        Verb::Pull => Some(project.pull_shared()?),
        Verb::List => None,
        Verb::Unsubscribe { id } => project.unsubscribe(&id).map(|()| None)?,
    };
    let subscriptions = project.subscriptions()?;
    context.output.show(&json!({ "subscriptions": subscriptions, "pulled": pulled }), |page| {
        page.table(subscriptions.iter().map(|it| {
            let topic = it.topic.clone().unwrap_or_else(|| "every topic".into());
            [(Tone::Accent, it.id.clone()), (Tone::Plain, it.from.clone()), (Tone::Faint, topic)]
        }));
        if subscriptions.is_empty() {
            page.line("There is no subscription.");
        }
        let Some(pulled) = &pulled else { return };
        let added = text::count(pulled.added as usize, "note");
        page.line(format_args!(
            "Received {added}; {} withdrawn, {} withheld as private.",
            pulled.withdrawn, pulled.withheld
        ));
        pulled.problems.iter().for_each(|problem| page.put(Tone::Warning, problem).end());
    })?;
    Ok(Exit::Fine)
}
