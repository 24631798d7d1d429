//! Git's pre-commit and pre-push hooks.

use serde_json::json;
use sprag_gates::config::find_root;
use sprag_gates::hooks::{self, HookAction, HookChange};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::surroundings;

pub fn install(context: &Context, dry_run: bool) -> Result<Exit> {
    let root = find_root(&context.directory);
    let changes = hooks::install(root, &surroundings::environment(), &surroundings::program(), dry_run)?;
    show(context, &changes, dry_run, "Commits now run the gates up to cost 50, and pushes run them all.")
}

pub fn uninstall(context: &Context, dry_run: bool) -> Result<Exit> {
    let changes = hooks::uninstall(find_root(&context.directory), &surroundings::environment(), dry_run)?;
    show(context, &changes, dry_run, "Git no longer runs the gates.")
}

fn show(context: &Context, changes: &[HookChange], dry_run: bool, result: &str) -> Result<Exit> {
    context.output.show(&json!({ "dryRun": dry_run, "changes": changes }), |page| {
        page.table(changes.iter().map(|change| {
            let (verb, remark) = match change.action {
                HookAction::Create => ("create", ""),
                HookAction::Edit => ("edit", "the rest of the hook stays"),
                HookAction::Chain => ("wrap", "the hook that was there runs after the gates"),
                HookAction::Replace => ("replace", "hyperfixer's hook is kept beside it"),
                HookAction::Remove => ("remove", ""),
                HookAction::Restore => ("restore", "as it was before Sprag's"),
                HookAction::Unchanged => ("unchanged", ""),
            };
            [(Tone::Strong, verb.into()), (Tone::Plain, change.path.clone()), (Tone::Faint, remark.into())]
        }));
        page.line(if dry_run { "Nothing was changed: this was a dry run." } else { result });
    })?;
    Ok(Exit::Fine)
}
