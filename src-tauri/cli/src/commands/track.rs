use serde_json::json;
use sprag_core::text;
use sprag_core::track::{NewTrack, TrackChange, TrackState, TrackView};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::Key;
use crate::page::{Page, Tone};
use crate::show;

/// Start, switch, park and archive lines of work
///
/// Exactly one track is active, and `sprag run` takes packets from it alone. Changing which is the
/// person's decision: without --key it files a request and exits 4. Only a project's first track
/// needs no signature.
///
/// Examples:
///   sprag track add "Offline mode" --goal "Notes work with no network"
///   sprag track switch "Offline mode" --why "The launch moved"
///   sprag track archive --summary "Shipped in 1.4"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// List the tracks
    List,
    /// Add a parked track
    Add {
        /// What to call it
        title: String,
        /// What it is to achieve
        #[arg(long, value_name = "TEXT")]
        goal: Option<String>,
    },
    /// Make another track the active one, and park this one
    Switch {
        /// Its id or title, or `main`
        track: String,
        #[command(flatten)]
        decision: Decision,
    },
    /// Set the active track aside for the main one
    Park {
        #[command(flatten)]
        decision: Decision,
    },
    /// Close a track whose packets are all done or dropped
    Archive {
        /// Its id or title [default: the active one]
        track: Option<String>,
        /// What came of it
        #[arg(long, value_name = "TEXT")]
        summary: Option<String>,
    },
}

#[derive(clap::Args)]
struct Decision {
    /// The reason, for the person and the record
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
    #[command(flatten)]
    key: Key,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let change = match args.verb.unwrap_or(Verb::List) {
        Verb::List => {
            let tracks = project.tracks()?;
            context.output.show(&json!({ "tracks": tracks }), |page| table(page, &tracks))?;
            return Ok(Exit::Fine);
        }
        Verb::Add { title, goal } => {
            let track = project.add_track(NewTrack { title, goal, ..NewTrack::default() })?;
            context.output.show(&json!({ "track": track }), |page| {
                table(page, std::slice::from_ref(&track));
                page.line(format_args!("`sprag track switch {}` makes it the active one.", track.id));
            })?;
            return Ok(Exit::Fine);
        }
        Verb::Switch { track, decision: Decision { why, key } } => {
            project.switch_track(&track, why.as_deref(), key.named()?.as_ref())?
        }
        Verb::Park { decision: Decision { why, key } } => {
            project.park_track(why.as_deref(), key.named()?.as_ref())?
        }
        Verb::Archive { track, summary } => project.archive_track(track.as_deref(), summary.as_deref())?,
    };
    show_change(context, &change)
}

pub fn show_change(context: &Context, change: &TrackChange) -> Result<Exit> {
    context.output.show(change, |page| {
        table(page, std::slice::from_ref(&change.track));
        if let Some(request) = &change.request {
            show::request_line(page.put(Tone::Plain, "Asked the person: "), request);
        }
        show::next(page, &change.next);
    })?;
    Ok(change.ending())
}

fn table(page: &mut Page, tracks: &[TrackView]) {
    page.table(tracks.iter().map(|track| {
        let tone = if track.state == TrackState::Active { Tone::Good } else { Tone::Faint };
        let (done, left) = (track.packets.done, track.packets.unfinished());
        [
            (Tone::Accent, track.id.clone()),
            (tone, text::name_of(&track.state)),
            (Tone::Plain, text::clip(&track.about.title, 80)),
            (Tone::Faint, format!("{done} of {} done", done + left)),
        ]
    }));
}
