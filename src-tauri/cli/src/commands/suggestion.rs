use serde_json::json;
use sprag_core::suggestion::Suggestion;
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};
use crate::show;

/// See what Sprag has learned from what repeats, and answer it
///
/// Commands, failures, friction and corrections that keep coming up become a suggested gate, rule, stop
/// condition, skill or reviewer. Nothing is made until it is accepted.
///
/// Examples:
///   sprag suggestion list
///   sprag suggestion accept s7be2
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// List the suggestions, each with its evidence
    List,
    /// Make a suggestion real
    Accept {
        /// The suggestion's id
        id: String,
    },
    /// Never see a suggestion again
    Dismiss {
        /// The suggestion's id
        id: String,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let (verb, answered) = match args.verb {
        Verb::Accept { id } => ("Accepted", project.accept_suggestion(&id, None)?),
        Verb::Dismiss { id } => ("Dismissed", project.dismiss_suggestion(&id)?),
        Verb::List => {
            let suggestions = project.suggestions()?;
            context.output.show(&json!({ "suggestions": suggestions }), |page| list(page, &suggestions))?;
            return Ok(Exit::Fine);
        }
    };
    context.output.show(&answered, |page| {
        page.line(format_args!("{verb}: {}", answered.suggestion.title));
        answered.wrote.iter().for_each(|path| page.line(format_args!("Wrote {path}.")));
        if let Some(request) = &answered.request {
            page.put(Tone::Plain, "Asked the person: ");
            show::request_line(page, request);
        }
    })?;
    Ok(if answered.request.is_some() { Exit::Waiting } else { Exit::Fine })
}

fn list(page: &mut Page, suggestions: &[Suggestion]) {
    if suggestions.is_empty() {
        page.line("Nothing has repeated often enough to suggest anything.");
    }
    for it in suggestions {
        page.put(Tone::Accent, &it.id).put(Tone::Strong, format_args!(" {}", it.title)).end();
        page.line(format_args!("  {}", it.why));
        for signal in &it.evidence {
            page.put(Tone::Faint, format_args!("  {} {}", signal.id, text::clip(&signal.text, 120))).end();
        }
    }
}
