use sprag_core::text;
use sprag_core::timeline::{self, TimelineQuery, Voice};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;

/// Tell what happened, the newest first
///
/// Each line says whose word it is: `ran` by Sprag, `said` by whoever acted, or `signed` by a person.
///
/// Examples:
///   sprag timeline
///   sprag timeline --packet p3fa9
///   sprag timeline --all rejected
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// Words that an event must hold
    search: Vec<String>,
    /// Only this packet's events
    #[arg(long, value_name = "ID")]
    packet: Option<String>,
    /// How many events to show
    #[arg(long, short = 'n', default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Show every event
    #[arg(long, conflicts_with = "limit")]
    all: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let limit = if args.all { u32::MAX } else { args.limit };
    let query = TimelineQuery {
        limit,
        packet: args.packet,
        search: Some(args.search.join(" ")),
        ..Default::default()
    };
    let timeline = context.project()?.timeline(&query)?;
    context.output.show(&timeline, |page| {
        page.table(timeline.events.iter().map(|event| {
            let voice = match event.voice {
                Voice::Machine => "ran",
                Voice::Claim => "said",
                Voice::Signature => "signed",
            };
            let tone = match event.tone {
                timeline::Tone::Good => Tone::Good,
                timeline::Tone::Bad => Tone::Warning,
                timeline::Tone::Plain => Tone::Plain,
            };
            [
                (Tone::Faint, event.time.to_string()),
                (Tone::Accent, event.subject.clone()),
                (Tone::Faint, voice.into()),
                (tone, text::clip(&event.text, 300)),
            ]
        }));
        if timeline.events.is_empty() {
            page.line("No event matches.");
        } else if timeline.older.is_some() {
            page.put(Tone::Faint, "Older events: --limit N, or --all.").end();
        }
    })?;
    Ok(Exit::Fine)
}
