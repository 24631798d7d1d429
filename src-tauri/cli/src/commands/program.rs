use std::path::PathBuf;

use serde_json::json;
use sprag_core::program::{MemberState, MemberView, NewMember};
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::Key;
use crate::page::{Page, Tone};
use crate::show;

/// Oversee other projects as workstreams
///
/// The program reads their logs and never writes in them. Spawning, promoting and retiring are the
/// person's decisions: without --key they file a request and exit 4.
///
/// Examples:
///   sprag program spawn "Spring launch" --template marketing-campaign
///   sprag program spawn Shop --folder ../shop-api
///   sprag program list
///   sprag program roll-up "Shop is stuck on billing"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Show where each workstream stands
    List,
    /// Propose a workstream: a new project, or one that exists
    Spawn(Proposal),
    /// Propose a workstream that grows out of another, or out of an idea in the backlog
    Promote {
        /// The workstream's name, or the idea's id
        from: String,
        #[command(flatten)]
        proposal: Proposal,
    },
    /// Set an active workstream aside
    Park(Step),
    /// Take a parked workstream up again
    Resume(Step),
    /// Mark a workstream with no unfinished packet as done
    Done(Step),
    /// Stop overseeing a workstream; its folder stays as it is
    Retire {
        #[command(flatten)]
        step: Step,
        #[command(flatten)]
        key: Key,
    },
    /// Record where each workstream stands, with the hash of its newest entry
    RollUp {
        /// What it comes to
        summary: Option<String>,
    },
}

#[derive(clap::Args)]
struct Proposal {
    /// What to call it
    name: String,
    /// Its folder, outside the program's [default: its name, beside the program]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// What it is for
    #[arg(long, value_name = "TEXT")]
    purpose: Option<String>,
    /// The template of a new project
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
    #[command(flatten)]
    key: Key,
}

#[derive(clap::Args)]
struct Step {
    /// The workstream's name or id
    name: String,
    /// Why
    reason: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let spawn = |from, Proposal { name, folder, purpose, template, key }| -> Result<_> {
        Ok(project.spawn(&NewMember { name, folder, purpose, template, from }, key.named()?.as_ref())?)
    };
    let step =
        |Step { name, reason }, state, signer| project.move_member(&name, state, reason.as_deref(), signer);
    let signer;
    let change = match args.verb.unwrap_or(Verb::List) {
        Verb::List => {
            let portfolio = project.portfolio()?;
            context.output.show(&portfolio, |page| table(page, &portfolio.members))?;
            return Ok(Exit::Fine);
        }
        Verb::RollUp { summary } => {
            let roll_up = project.roll_up(summary.as_deref())?;
            context.output.show(&json!({ "rollUp": roll_up }), |page| table(page, &roll_up.members))?;
            return Ok(Exit::Fine);
        }
        Verb::Spawn(proposal) => spawn(None, proposal)?,
        Verb::Promote { from, proposal } => spawn(Some(from), proposal)?,
        Verb::Park(it) => step(it, MemberState::Parked, None)?,
        Verb::Resume(it) => step(it, MemberState::Active, None)?,
        Verb::Done(it) => step(it, MemberState::Done, None)?,
        Verb::Retire { step: it, key } => {
            signer = key.named()?;
            step(it, MemberState::Retired, signer.as_ref())?
        }
    };
    context.output.show(&change, |page| match (&change.request, &change.member) {
        (Some(request), _) => show::request_line(page.put(Tone::Plain, "Asked the person: "), request),
        (None, Some(member)) => {
            let (it, state) = (&member.workstream, text::name_of(&member.state));
            page.put(Tone::Accent, &member.id).line(format_args!(" {} ({}) is {state}.", it.name, it.path));
        }
        (None, None) => {}
    })?;
    Ok(change.ending())
}

fn table(page: &mut Page, members: &[MemberView]) {
    page.table(members.iter().map(|MemberView { member, glance, problem }| {
        let standing = glance.as_ref().map(|it| {
            format!("{}, {} of {} done", it.stage, it.packets.done, it.packets.done + it.packets.unfinished())
        });
        let alarms = glance.iter().flat_map(|it| {
            [
                (it.requests > 0).then(|| text::count(it.requests as usize, "request")),
                (it.packets.blocked > 0).then(|| format!("{} blocked", it.packets.blocked)),
                (it.overdue > 0).then(|| format!("{} overdue", it.overdue)),
                it.damaged.then(|| "log damaged".into()),
            ]
        });
        [
            (Tone::Strong, text::clip(&member.workstream.name, 60)),
            (Tone::Faint, text::name_of(&member.state)),
            (Tone::Plain, standing.unwrap_or_else(|| "missing".into())),
            (Tone::Warning, Vec::from_iter(alarms.chain([problem.clone()]).flatten()).join(", ")),
        ]
    }));
    if members.is_empty() {
        page.line("This project oversees no other. `sprag program spawn NAME` proposes one.");
    }
}
