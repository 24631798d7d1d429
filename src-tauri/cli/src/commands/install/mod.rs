pub mod agent;
pub mod git;

use sprag_agents::Agent;

use crate::context::Context;
use crate::error::{Exit, Result};

/// Connect Sprag to another tool
///
/// What is there already stays, installing twice changes nothing, and `sprag uninstall` undoes it.
///
/// Examples:
///   sprag install claude --dry-run
///   sprag install git
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The tool to connect to
    tool: Tool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Tool {
    /// Run the gates up to cost 50 on each commit, and all of them on each push
    Git,
    /// Claude Code: instructions, a skill, MCP and hooks
    Claude,
    /// Codex: the same
    Codex,
    /// Gemini CLI: the same
    Gemini,
    /// Cursor: the same
    Cursor,
}

impl Tool {
    pub fn agent(self) -> Option<Agent> {
        match self {
            Self::Git => None,
            Self::Claude => Some(Agent::Claude),
            Self::Codex => Some(Agent::Codex),
            Self::Gemini => Some(Agent::Gemini),
            Self::Cursor => Some(Agent::Cursor),
        }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    match args.tool.agent() {
        Some(agent) => agent::install(context, agent, args.dry_run),
        None => git::install(context, args.dry_run),
    }
}
