use sprag_core::claim::Claim;
use sprag_core::evidence::VerifyOptions;

use crate::context::Context;
use crate::error::{Exit, Result};

/// Try a claim about the project's files, and record the result as evidence
///
/// A claim needs no program, so it suits work that is not code. Exits 1 if it does not hold.
///
/// Forms:
///   exists PATH                  absent PATH
///   hash PATH SHA256             contains PATH TEXT
///   lacks PATH PHRASE...         words PATH MIN [MAX]
///   sections PATH HEADING...     rows PATH MIN [COLUMN...]
///   files FOLDER MIN             exits CODE COMMAND [TEXT]
///   edited PATH ORIGINAL PERCENT unlike PATH OTHER PERCENT
///
/// Forms for a table (CSV, TSV or Markdown), where ROWS is `COLUMN is|is-not VALUE...`:
///   every PATH COLUMN TEST [where ROWS]      some PATH ROWS
///   total PATH COLUMN MAX                    lists PATH COLUMN FOLDER
/// TEST is one of:
///   is VALUE...    is-not VALUE...    filled    unique    between LOW HIGH    file
///   in TABLE COLUMN [having ROWS]    quoted-in PATH    quoted-from COLUMN    hashed COLUMN
///
/// Examples:
///   sprag claim sections report.md Summary Risks
///   sprag claim --axis operations_docs contains README.md "How to restore"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The axis that it proves if it holds
    #[arg(long)]
    axis: Option<String>,
    /// One of the forms above
    #[arg(required = true, value_name = "CLAIM")]
    words: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let claim = match args.words.as_slice() {
        [line] => line.parse()?,
        words => Claim::from_words(words)?,
    };
    let options = VerifyOptions { axis: args.axis, ..VerifyOptions::default() };
    super::verify::report(context, &context.project()?.claim(claim, options)?)
}
