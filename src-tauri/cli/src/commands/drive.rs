use std::time::Duration;

use serde_json::json;
use sprag_agents::drive::board::{self, Line, Order};
use sprag_agents::drive::{self, Choices, Kind, Report};
use sprag_core::drive::Usage;
use sprag_core::text;
use sprag_gates::config::{Timeout, parse_duration};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};
use crate::{show, surroundings};

/// Have agents work through packets unattended, until something needs you
///
/// Each packet gets a fresh agent. Sprag runs `complete` itself, whatever the agent says, and gives
/// the findings to the next one. It stops, and says why, when the target is proven, a person is
/// needed, the work makes no progress or a budget is spent. Running it again goes on from there.
///
/// [drive] in sprag.toml takes max_packets, max_time, max_cost, agent_timeout, attempts, jobs, setup
/// and copy. Each [[drive.profile]] takes name, agent or command, model, risk, context and price.
///
/// Examples:
///   sprag drive --agent claude --max-cost 10
///   sprag drive --command "./my-agent" --max-packets 8 --jobs 4
///   sprag drive --pause
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// claude, codex, gemini, cursor or a profile [default: the profiles, or an installed agent]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Any shell command as the agent; it gets the briefing on stdin
    #[arg(long, value_name = "CMD", conflicts_with = "agent")]
    command: Option<String>,
    /// Stop after this many packets [default: 20]
    #[arg(long, value_name = "N")]
    max_packets: Option<u32>,
    /// Stop after this long [default: 8h]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    max_time: Option<Duration>,
    /// Stop at this many US dollars, where the cost is known [default: 25]
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// End an agent that is still running after this long [default: 45m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    agent_timeout: Option<Duration>,
    /// Work on this many ready packets at once, in git worktrees, and commit each as it lands
    #[arg(long, value_name = "N")]
    jobs: Option<u32>,
    /// Turn off the agent's own permission checks and sandbox
    #[arg(long)]
    unrestricted: bool,
    /// Tell the running drive to stop once its agents have finished
    #[arg(long, conflicts_with_all = ["stop", "agent", "command"])]
    pause: bool,
    /// Tell the running drive to end its agents now
    #[arg(long, conflicts_with_all = ["agent", "command"])]
    stop: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (project, output) = (context.project()?, context.output);
    if args.pause || args.stop {
        let running = board::order(project.root(), if args.stop { Order::Stop } else { Order::Pause })?;
        let answer = match (running, args.stop) {
            (false, _) => "No drive is running.",
            (true, true) => "The drive is stopping.",
            (true, false) => "The drive will pause once its agents have finished.",
        };
        output.show(&json!({ "running": running }), |page| page.line(answer))?;
        return Ok(Exit::Fine);
    }
    let choices = Choices {
        agent: args.agent,
        command: args.command,
        max_packets: args.max_packets,
        max_time: args.max_time.map(Timeout),
        max_cost: args.max_cost,
        agent_timeout: args.agent_timeout.map(Timeout),
        jobs: args.jobs,
        unrestricted: args.unrestricted,
    };
    let show_lines = |lines: &[Line]| drop(output.print(|page| lines.iter().for_each(|it| line(page, it))));
    let Report { stop, findings, done, usage, packets } =
        drive::drive(project, &choices, &surroundings::program(), &show_lines)?;

    let exit = stop.reason.ending();
    let answer = json!({
        "stopped": stop.reason, "message": stop.message, "hint": stop.hint, "packet": stop.packet,
        "findings": findings, "done": done, "usage": usage, "packets": packets,
    });
    output.show(&answer, |page| {
        if !packets.is_empty() {
            page.end();
        }
        page.table(packets.iter().map(|it| {
            let title = text::clip(&it.title, 60);
            [
                (Tone::Accent, it.packet.clone()),
                (Tone::Plain, it.state.name().into()),
                (Tone::Plain, title),
                (Tone::Faint, used(it.usage)),
            ]
        }));
        show::findings(page, &findings);
        page.end();
        let tone = if exit > Exit::Waiting { Tone::Bad } else { Tone::Strong };
        page.put(tone, format_args!("Stopped ({}): ", text::name_of(&stop.reason))).line(&stop.message);
        if !stop.hint.is_empty() {
            page.put(Tone::Accent, "Next: ").line(&stop.hint);
        }
    })?;
    Ok(exit)
}

fn line(page: &mut Page, Line { packet, kind, text }: &Line) {
    let (tone, mark) = match kind {
        Kind::Sprag => (Tone::Strong, ""),
        Kind::Said => (Tone::Plain, "│ "),
        Kind::Tool => (Tone::Faint, "│ > "),
        Kind::Error => (Tone::Warning, "│ "),
    };
    for part in text.lines() {
        packet.iter().for_each(|id| _ = page.put(Tone::Faint, format_args!("{id} ")));
        page.put(Tone::Faint, mark).put(tone, part).end();
    }
}

fn used(usage: Usage) -> String {
    let tokens = (usage.tokens() > 0).then(|| format!("{} tokens", usage.tokens()));
    Vec::from_iter(tokens.into_iter().chain(usage.cost.map(|cost| format!("${cost:.2}")))).join(", ")
}
