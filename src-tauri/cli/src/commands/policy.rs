use serde_json::json;
use sprag_core::rules::{Convergence, Mode, Policy, Resumer, Subagents, Trigger};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::OptionalKey;
use crate::named::named;
use crate::show;

/// Show or set how far agents go without a person
///
/// With no policy set they run to completion. A stricter policy holds at once; one that is looser in any
/// respect is a request that a person signs (exit 4). No setting turns off the five safety floors.
///
/// Examples:
///   sprag policy
///   sprag policy set --mode hybrid --pause-on elevated-risk --pause-path "migrations/**"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Show the policy and the floors
    Show,
    /// Change the policy; what is not named stays as it is
    Set(Settings),
    /// End a pause, where the policy lets an agent do so
    Lift {
        /// Why going on is safe
        reason: String,
    },
}

#[derive(clap::Args)]
struct Settings {
    /// run-to-completion, hybrid (pause at the end of each phase) or step-by-step
    #[arg(long, value_parser = named::<Mode>)]
    mode: Option<Mode>,
    /// Also pause on these, or with no value on none: elevated-risk, doubtful-change, dissent
    #[arg(long, value_name = "TRIGGER", num_args = 0.., value_delimiter = ',', value_parser = named::<Trigger>)]
    pause_on: Option<Vec<Trigger>>,
    /// Also pause after a change to these files, or with no value to none
    #[arg(long, value_name = "GLOB", num_args = 0..)]
    pause_path: Option<Vec<String>>,
    /// Who may end a pause: person or anyone
    #[arg(long, value_name = "WHO", value_parser = named::<Resumer>)]
    resume: Option<Resumer>,
    /// never, when-helpful or freely
    #[arg(long, value_name = "USE", value_parser = named::<Subagents>)]
    subagents: Option<Subagents>,
    /// One agent does all the work, one packet at a time
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    single_executor: Option<bool>,
    /// How a council decides: unanimous or majority
    #[arg(long, value_name = "RULE", value_parser = named::<Convergence>)]
    council: Option<Convergence>,
    #[command(flatten)]
    key: OptionalKey,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let mut request = None;
    match args.verb.unwrap_or(Verb::Show) {
        Verb::Show => {}
        Verb::Set(asked) => {
            let now = project.policy()?;
            let policy = Policy {
                mode: asked.mode.unwrap_or(now.mode),
                pause_on: asked.pause_on.unwrap_or(now.pause_on),
                pause_paths: asked.pause_path.unwrap_or(now.pause_paths),
                resume: asked.resume.unwrap_or(now.resume),
                subagents: asked.subagents.unwrap_or(now.subagents),
                single_executor: asked.single_executor.unwrap_or(now.single_executor),
                convergence: asked.council.unwrap_or(now.convergence),
            };
            request = project.set_policy(policy, asked.key.open()?.as_ref())?.request;
        }
        Verb::Lift { reason } => {
            let next = project.lift_pause(&reason)?;
            context.output.show(&json!({ "next": next }), |page| {
                page.line("The pause is over.");
                show::next(page, &next);
            })?;
            return Ok(Exit::Fine);
        }
    }
    let view = project.policy_view()?;
    let mut answer = json!(view);
    answer["request"] = json!(request);
    context.output.show(&answer, |page| {
        if let Some(request) = &request {
            return show::asked(page, request);
        }
        view.sentences.iter().for_each(|sentence| page.line(sentence));
        if !view.answered {
            page.line("Nobody has chosen a policy yet: see `sprag policy set --help`.");
        }
        show::heading(page, "Whatever the policy");
        view.floors.iter().for_each(|floor| page.line(floor));
    })?;
    Ok(if request.is_some() { Exit::Waiting } else { Exit::Fine })
}
