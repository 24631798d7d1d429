mod flags;
mod github;
mod report;

use sprag_gates::{Checker, Snapshot, Verdict};

pub use self::flags::Flags;
pub use self::report::Reporter;
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::page::Tone;
use crate::surroundings;

/// Run the gates, cheapest first
///
/// Gates of equal cost run side by side, and a failure stops the costlier ones. A pass is reused
/// while nothing that it rested on has changed. The gates come from sprag.toml, or else from
/// hyperfixer.config.json, or else from the tools that the project is seen to use.
///
/// Examples:
///   sprag check
///   sprag check --only lint,unit --explain
///   sprag check --staged --max-cost 50
///   sprag check --watch
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
    /// Say why each gate ran or was cached
    #[arg(long)]
    explain: bool,
    /// Run again whenever the project changes, until Ctrl-C
    #[arg(long, group = "subject")]
    watch: bool,
    /// Judge what is staged in git, not the working files
    #[arg(long, group = "subject")]
    staged: bool,
    /// Judge this commit, not the working files
    #[arg(long, value_name = "REV", group = "subject")]
    commit: Option<String>,
    /// Wait for a run that is in progress, instead of refusing
    #[arg(long)]
    wait: bool,
    /// Annotate findings and write a job summary for GitHub Actions
    #[arg(long, conflicts_with = "watch")]
    github: bool,
    /// Called from one of Sprag's git hooks
    #[arg(long, hide = true)]
    hook: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let snapshot = match args.staged {
        true => {
            Some(Snapshot::Staged { index_file: surroundings::variable("GIT_INDEX_FILE").map(Into::into) })
        }
        false => args.commit.map(Snapshot::Commit),
    };
    let environment = surroundings::environment();
    let mut checker =
        args.flags.open(context, if args.hook { environment.without_git() } else { environment })?;
    checker.options.explain = args.explain;
    checker.options.wait_for_lock = args.wait || args.hook;
    let reporter = Reporter::new(context, &checker, &args.flags);
    if args.watch {
        return watch(context, &checker, &reporter);
    }

    let progress = |event| reporter.follow(event);
    let verdict = match &snapshot {
        Some(snapshot) => checker.check_snapshot(snapshot, &context.cancel, &progress),
        None => checker.check(&context.cancel, &progress),
    }?;
    if args.hook && args.staged && leaves_all_for_later(&verdict) {
        let later = verdict.filtered_gates.join(", ");
        context
            .output
            .aside(|page| page.line(format_args!("No gate applies to this commit. Not run: {later}")));
        return Ok(Exit::Fine);
    }
    reporter.show(&verdict)?;
    if args.github {
        github::publish(context, &checker.root, &verdict)?;
    }
    Ok(verdict.conclusion().into())
}

/// A project whose gates are all costly, or are for files that did not change, must still be able to commit.
fn leaves_all_for_later(verdict: &Verdict) -> bool {
    verdict.gates.is_empty() && !verdict.filtered_gates.is_empty()
}

fn watch(context: &Context, checker: &Checker, reporter: &Reporter) -> Result<Exit> {
    if context.output.json {
        let hint = format!(
            "Leave out --json, and read {} after each run.",
            checker.options.state.verdict_file().display()
        );
        return Err(Error::usage("--watch gives many verdicts, and --json prints one", hint));
    }
    checker.watch(&context.cancel, &|event| reporter.follow(event), |outcome| {
        if let Err(error) = outcome.map_err(Error::from).and_then(|verdict| reporter.show(&verdict)) {
            context.output.fail(&error);
        }
        let time = jiff::ZonedDateTime::now().strftime("%H:%M:%S");
        let waiting = format!("{time} Watching for changes. Ctrl-C stops.");
        context.output.aside(|page| {
            page.put(Tone::Faint, waiting).end();
            page.end();
        });
    })?;
    Ok(Exit::Fine)
}
