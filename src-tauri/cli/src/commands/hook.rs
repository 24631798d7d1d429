use std::io::Read;

use sprag_agents::Agent;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::output::Output;

/// A write of a large file arrives whole.
const MAX_INPUT_BYTES: u64 = 64 * 1024 * 1024;

/// Answer one of an agent's hooks
///
/// `sprag install` makes the agent call this. It reads the event from stdin and answers in the
/// agent's own JSON. It always exits 0, since agents give other codes meanings of their own.
///
/// Examples:
///   echo '{"hook_event_name": "SessionStart"}' | sprag hook claude
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// claude, codex, gemini or cursor
    agent: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let mut input = Vec::new();
    let read = std::io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut input);
    let Some(agent) = Agent::named(&args.agent).filter(|_| read.is_ok()) else {
        context.output.warn(format_args!("Cannot answer a hook of {}.", args.agent));
        return Ok(Exit::Fine);
    };
    match sprag_agents::hook::answer(agent, &input, &context.directory, context.host()) {
        Ok(Some(answer)) => drop(Output::new(true).show(&answer, |_| {})),
        Ok(None) => {}
        Err(error) => context.output.warn(format_args!("{error} {}", error.hint)),
    }
    Ok(Exit::Fine)
}
