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
/// Examples:
///   sprag review product_completeness "Add, list and search all do what the plan's MVP says."
///   sprag review self "Follows the plan; the new tests cover the change."
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// An axis of judgement, or `self`
    topic: String,
    /// What you looked at, and what you found
    text: String,
    /// The verdict is that the work falls short
    #[arg(long)]
    fail: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let review = project.add_review(
        &args.topic,
        &args.text,
        ReviewOptions { failed: args.fail, ..Default::default() },
    )?;
    let next = project.next()?;
    context.output.show(&json!({ "review": review, "next": next }), |page| {
        page.put(Tone::Plain, "Recorded ")
            .put(Tone::Accent, &review.id)
            .line(" as your claim. It holds until a file changes.");
        show::next(page, &next);
    })?;
    Ok(Exit::Fine)
}
