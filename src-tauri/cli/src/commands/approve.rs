use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::key::{self, Key};
use crate::{show, surroundings};

/// Sign a request (people only)
///
/// For a stage, the gates and proofs first run again with no cache. If the files have changed since
/// the request was shown, it is refreshed and nothing is signed. On a terminal, the request and its
/// commands are shown before anything runs.
///
/// Examples:
///   sprag approve r81d0
///   sprag approve r81d0 --key ~/.ssh/id_ed25519
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The request's id
    id: String,
    #[command(flatten)]
    key: Key,
    /// Sign only this revision, from `sprag inbox ID --json`, and do not ask
    #[arg(long)]
    revision: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let mut revision = args.revision;
    if revision.is_none() && surroundings::interactive() {
        let review = project.review(&args.id)?;
        context.output.aside(|page| show::review(page, &review, false));
        if !key::confirm("\nApprove?")? {
            return Err(Error::new(
                Exit::Waiting,
                "declined",
                "Nothing was signed.",
                "To refuse it, use `sprag reject`.",
            ));
        }
        revision = Some(review.revision);
    }
    show::approval(context, &project.approve(&args.id, &args.key.open()?, revision.as_deref())?)
}
