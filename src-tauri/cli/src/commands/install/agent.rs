//! A coding agent's instructions, skill, MCP server and hooks.

use std::path::Path;

use serde_json::json;
use sprag_agents::Agent;
use sprag_agents::install::{self, Action, Change};
use sprag_core::{Project, text};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::surroundings;

pub fn install(context: &Context, agent: Agent, dry_run: bool) -> Result<Exit> {
    let root = root(context);
    let program = install::program_name(&surroundings::program(), &surroundings::environment(), root);
    let changes = install::install(root, agent, &program, dry_run)?;
    if program != "sprag" {
        context.output.warn("`sprag` is not on PATH, so the settings name it by a path on this machine.");
    }
    let first = if Project::exists(root) { "" } else { "Run `sprag init`. " };
    show(context, &changes, dry_run, &format!("{first}{}", agent.last_step()))
}

pub fn uninstall(context: &Context, agent: Agent, dry_run: bool) -> Result<Exit> {
    let changes = install::uninstall(root(context), agent, dry_run)?;
    show(context, &changes, dry_run, &format!("{} no longer calls Sprag.", agent.title()))
}

fn root(context: &Context) -> &Path {
    Project::find_root(&context.directory).unwrap_or(&context.directory)
}

fn show(context: &Context, changes: &[Change], dry_run: bool, result: &str) -> Result<Exit> {
    context.output.show(&json!({ "dryRun": dry_run, "changes": changes }), |page| {
        page.table(changes.iter().map(|Change { path, action, holds }| {
            let tone = if *action == Action::Unchanged { Tone::Faint } else { Tone::Strong };
            [(tone, text::name_of(action)), (Tone::Plain, path.clone()), (Tone::Faint, holds.clone())]
        }));
        page.line(if dry_run { "Nothing was changed: this was a dry run." } else { result });
    })?;
    Ok(Exit::Fine)
}
