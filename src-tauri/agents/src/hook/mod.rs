//! What agents call at the start, around each tool and when they stop.
//!
//! Hooks are a convenience: they tell an agent early what `complete` would tell it later. So whatever
//! goes wrong in one lets the agent through.

mod call;
mod dialect;
mod guard;
mod session;
mod stop;

use std::path::Path;

use serde_json::Value;
use sprag_core::{Host, Project, Result, drive::PACKET_VARIABLE};

pub(crate) use dialect::Moment;
use dialect::{Answer, Input};
use session::Session;
pub use session::take_packet;

use crate::Agent;

/// Gemini announces a compaction before every turn, and never says which of them took place.
const GEMINI_TURNS_PER_BRIEFING: u32 = 30;

/// The answer in the agent's own JSON, or none to let it go on.
pub fn answer(agent: Agent, input: &[u8], cwd: &Path, host: Host) -> Result<Option<Value>> {
    let Some(input) = Input::read(agent, input, cwd) else { return Ok(None) };
    let host = Host { actor: agent.name().into(), ..host };
    let root = input.folders.iter().find_map(|folder| Project::find_root(folder));
    // Cursor runs Claude's hooks as well as its own.
    if input.from_cursor
        && agent != Agent::Cursor
        && root.is_some_and(|root| Agent::Cursor.is_installed(root))
    {
        return Ok(None);
    }
    let answer = match (input.moment, root) {
        (Moment::BeforeTool, root) => guard::before_tool(&input, root, &host)?,
        (_, None) => None,
        (Moment::Start, Some(root)) => start(&input, root, host)?,
        (Moment::Stop, Some(root)) => stop::answer(&input, root, host)?,
        (Moment::AfterTool, Some(root)) => catch_up(&mut Session::open(root, &input.session), root, host)?,
        (Moment::Prompt, Some(root)) => {
            let mut session = Session::open(root, &input.session);
            // A turn that the person broke off ended without a stop. A driven agent's prompt is its packet.
            let is_driven = host.environment.get(PACKET_VARIABLE).is_some();
            session.update(|state| state.working = is_driven);
            catch_up(&mut session, root, host)?
        }
        (Moment::Compaction, Some(root)) => {
            let certain = agent != Agent::Gemini || input.field("trigger") == Some("manual");
            Session::open(root, &input.session).update(|state| {
                state.turns += 1;
                state.needs_briefing |= certain || state.turns % GEMINI_TURNS_PER_BRIEFING == 0;
            });
            None
        }
    };
    Ok(answer.and_then(|answer| answer.written(agent, &input)))
}

fn start(input: &Input, root: &Path, host: Host) -> Result<Option<Answer>> {
    let mut session = Session::open(root, &input.session);
    session.begin(host.now());
    if host.environment.get(PACKET_VARIABLE).is_some() {
        session.take();
        // `drive` has put the briefing in the prompt.
        if input.field("source").is_none_or(|source| source == "startup") {
            return Ok(None);
        }
    }
    let text = Project::open(root, host)?.briefing()?;
    let idle = || "Sprag: no packet is open. `sprag run` opens the next one when there is work to do.".into();
    Ok(Some(Answer::Context(text.unwrap_or_else(idle))))
}

/// What the agent has missed or forgotten.
fn catch_up(session: &mut Session, root: &Path, host: Host) -> Result<Option<Answer>> {
    if !session.state.needs_briefing && session.holds_packet() != Some(true) {
        return Ok(None);
    }
    let project = Project::open(root, host)?;
    if session.state.needs_briefing {
        session.update(|state| state.needs_briefing = false);
        return Ok(project.briefing()?.map(Answer::Context));
    }
    let directives = project.directives()?;
    let told = directives.iter().position(|it| Some(&it.id) == session.state.directive.as_ref());
    let untold = &directives[told.map_or(0, |at| at + 1)..];
    let Some(latest) = untold.last() else { return Ok(None) };
    session.update(|state| state.directive = Some(latest.id.clone()));
    Ok(Some(Answer::Context(Vec::from_iter(untold.iter().map(|it| it.notice())).join("\n"))))
}
