use serde_json::json;
use sprag_core::evidence::ReviewOptions;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// Record your own judgement of the work
///
/// A review is a claim, not proof. On an axis of judgement it lets the person decide what no command
/// can. From Service Quality on, each packet needs one on the topic `self`.
///
/// Two topics have set questions, each answered with --answer:
///   self       plan-alignment, core-loop, satisfaction, no-drift, validation-match
///   benchmark  category, references (three to five, with ; between them), baseline,
///              comparison (below, meets or above), critical-gaps (none, or which), gaps, strength
/// An answer named `simulated` or `breach` says that work was only simulated, or goes against the
/// person's standards, and brings the packet before the person.
///
/// Examples:
///   sprag review product_completeness "Add, list and search all do what the plan's MVP says."
///   sprag review self "The export is not wired up yet." --fail
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// An axis of judgement, or `self`
    topic: String,
    /// What you looked at, and what you found
    text: String,
    /// The answer to a set question
    #[arg(long, value_name = "NAME=TEXT", value_parser = answer)]
    answer: Vec<(String, String)>,
    /// The verdict is that the work falls short
    #[arg(long)]
    fail: bool,
}

fn answer(typed: &str) -> std::result::Result<(String, String), &'static str> {
    typed.split_once('=').map(|(name, text)| (name.into(), text.into())).ok_or("expected NAME=TEXT")
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let review = project.add_review(
        &args.topic,
        &args.text,
        ReviewOptions { failed: args.fail, answers: args.answer.into_iter().collect() },
    )?;
    let next = project.next()?;
    context.output.show(&json!({ "review": review, "next": next }), |page| {
        page.put(Tone::Plain, "Recorded ").put(Tone::Accent, &review.id).line(
            match review.judgement.passed {
                true => " as your claim. It holds until a file changes.",
                false => " as your claim that the work falls short.",
            },
        );
        show::next(page, &next);
    })?;
    Ok(Exit::Fine)
}
