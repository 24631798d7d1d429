use serde_json::json;
use sprag_agents::{Agent, install};
use sprag_core::Project;
use sprag_gates::Problem;

use super::check::Flags;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::surroundings;

/// Look for faults in the set-up
///
/// Finds a bad config or plan, a gate whose program, folder or inputs are missing, a git hook that
/// would not run, a log that git ignores, and all that `audit` finds. Exits 2 on any of these.
///
/// It warns of a `sprag` that is not on the PATH, an approver's key that an agent could use, and
/// agents' hooks or views that are out of date. It runs no gate and changes nothing that is committed.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let checker = args.flags.open(context, surroundings::environment());
    let mut problems = checker.map_or_else(|error| vec![error.into()], |checker| checker.problems());
    let mut warnings = Vec::new();
    // Gates need no project.
    if Project::find_root(&context.directory).is_some() {
        let project = context.project()?;
        let checkup = project.checkup()?;
        problems.extend(checkup.problems);
        warnings.extend(installation(context).into_iter().chain(agents(&project)).chain(checkup.warnings));
    }
    let answer = json!({ "ok": problems.is_empty(), "problems": problems, "warnings": warnings });
    context.output.show(&answer, |page| {
        for (found, tone, mark) in [(&problems, Tone::Bad, "✗ "), (&warnings, Tone::Warning, "! ")] {
            for problem in found {
                page.put(tone, mark).line(&problem.message);
                page.put(Tone::Faint, format_args!("  {}", problem.hint)).end();
            }
        }
        if problems.is_empty() && !args.flags.quiet {
            page.put(Tone::Good, "✓ ").line("No problems found.");
        }
    })?;
    Ok(if problems.is_empty() { Exit::Fine } else { Exit::Usage })
}

/// Agents are told to run `sprag`, so that name should lead to this program.
fn installation(context: &Context) -> Option<Problem> {
    let this = surroundings::program();
    let (code, message) = match surroundings::environment().find_program("sprag", &context.directory) {
        None => ("not-on-path", "`sprag` is not on the PATH, so agents cannot run it.".into()),
        Some(found) if found.canonicalize().ok() == this.canonicalize().ok() => return None,
        Some(found) => ("other-sprag", format!("The PATH leads to another `sprag`, {}.", found.display())),
    };
    let hint = format!("Put {} first on the PATH.", this.parent()?.display());
    Some(Problem { code: code.into(), message, hint })
}

/// Connected agents whose hooks or other files are not what `install` would write now.
fn agents(project: &Project) -> Vec<Problem> {
    let root = project.root();
    let program = install::program_name(&surroundings::program(), &project.host().environment, root);
    let check = |agent: Agent| {
        let changes = match install::install(root, agent, &program, true) {
            Ok(changes) => changes,
            Err(error) => return Some(error.into()),
        };
        let path = &changes.iter().find(|change| change.action != install::Action::Unchanged)?.path;
        Some(Problem {
            code: "agent-out-of-date".into(),
            message: format!("{path} does not connect {} to this Sprag as it should.", agent.title()),
            hint: format!("Run `sprag install {}` again.", agent.name()),
        })
    };
    Agent::ALL.into_iter().filter(|agent| agent.is_installed(root)).filter_map(check).collect()
}
