//! Before a tool runs: scope, the log, and the gates ahead of a commit or push.

use std::path::Path;

use sprag_core::{Host, Project, Result, packet::Bounds};
use sprag_gates::{Checker, Conclusion, config, hooks::COMMIT_COST};

use super::{
    call::{self, Effect},
    dialect::{Answer, Input},
    session::Session,
};
use crate::words;

pub fn before_tool(input: &Input, root: Option<&Path>, host: &Host) -> Result<Option<Answer>> {
    let (Some(tool), Some(cwd)) = (input.field("tool_name"), input.folders.first()) else { return Ok(None) };
    let effects = call::effects(tool, &input.json["tool_input"], cwd);
    root.inspect(|root| note_who_works(&input.session, root, &effects));
    let mut objections = effects.iter().filter_map(|effect| match effect {
        Effect::Write(path) => object_to_change(path, true, host).transpose(),
        Effect::Remove(path) => object_to_change(path, false, host).transpose(),
        Effect::Commit(folder) => failing_gates(input, folder, Some(COMMIT_COST), host).map(Ok),
        Effect::Push(folder) => failing_gates(input, folder, None, host).map(Ok),
        Effect::Run(line) => object_to_command(root?, line, host).transpose(),
        Effect::Reach(names) => object_to_tool(root?, names, host).transpose(),
        Effect::Take => None,
    });
    objections.next().map(|why| Ok(Answer::Deny(format!("Sprag: {}", why?)))).transpose()
}

/// A change that is about to be blocked also shows that the session is at work.
fn note_who_works(session: &str, root: &Path, effects: &[Effect]) {
    let changes_project = |effect: &Effect| matches!(effect, Effect::Write(path) | Effect::Remove(path) if path.starts_with(root));
    if effects.contains(&Effect::Take) {
        Session::open(root, session).take();
    } else if effects.iter().any(changes_project) {
        Session::open(root, session).take_if_free();
    }
}

fn object_to_command(root: &Path, line: &str, host: &Host) -> Result<Option<String>> {
    // Asking for leave quotes the very command that needs it.
    if call::only_asks(line) {
        return Ok(None);
    }
    Ok(Project::open(root, host.clone())?.ruling(line)?.refusal())
}

/// A packet that lists tools gets those, beside its files and its shell.
fn object_to_tool(root: &Path, names: &[String], host: &Host) -> Result<Option<String>> {
    let Some(Bounds { id, tools, .. }) = Project::open(root, host.clone())?.bounds()? else {
        return Ok(None);
    };
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let is_listed = tools.iter().any(|tool| names.iter().any(|name| letters(name) == letters(tool)));
    Ok((!tools.is_empty() && !is_listed).then(|| {
        format!("packet {id} may use {}, and not {}. {}", tools.join(", "), names[0], words::WAY_OUT)
    }))
}

/// The file's own project decides, wherever the agent has wandered.
fn object_to_change(path: &Path, needs_scope: bool, host: &Host) -> Result<Option<String>> {
    let Some(root) = Project::find_root(path) else { return Ok(None) };
    let parts = Vec::from_iter(path.iter().skip(root.iter().count()).map(|part| part.to_string_lossy()));
    if parts.first().is_some_and(|first| first.eq_ignore_ascii_case(".sprag")) {
        return Ok(Some("the log and all else in .sprag/ is written by `sprag` commands only.".into()));
    }
    if !needs_scope || parts.is_empty() {
        return Ok(None);
    }
    let why = Project::open(root, host.clone())?.out_of_bounds(&parts.join("/"))?;
    Ok(why.map(|why| {
        format!("{why} Give that change a packet of its own: `sprag packet add TITLE`. {}", words::WAY_OUT)
    }))
}

fn failing_gates(input: &Input, folder: &Path, max_cost: Option<f64>, host: &Host) -> Option<String> {
    let root = config::find_root(folder);
    // Another project's gates are commands that the person has not agreed to run.
    input.folders.iter().find(|own| config::find_root(own) == root)?;
    let verdict = Checker::open(root, None, None, host.environment.clone()).and_then(|mut checker| {
        (checker.options.max_cost, checker.options.wait_for_lock) = (max_cost, true);
        let has_gates = !checker.detected && !checker.gates.is_empty();
        has_gates.then(|| checker.check(&host.cancel, &|_| {})).transpose()
    });
    let verdict = match verdict {
        Ok(verdict) => verdict?,
        Err(error) => return Some(format!("the gates cannot run. {error} {}", error.hint())),
    };
    let advice = match verdict.conclusion() {
        Conclusion::Passed | Conclusion::NothingRan => return None,
        Conclusion::Failed => "a gate fails, and --no-verify does not skip it. Fix this first",
        Conclusion::ToolBroke => "a gate could not run. Mend the tool, not the code",
    };
    let printed = verdict.gates.iter().find(|gate| gate.blocks() && !gate.output_tail.trim().is_empty());
    let output = printed.map(|gate| words::output(&gate.output_tail)).unwrap_or_default();
    Some(format!("{advice}: {}\n{output}", verdict.summary()).trim_end().into())
}
