use sprag_core::note::{LedgerQuery, NoteKind};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// List or search the notes, newest first
///
/// Every word must be in the note, or begin a word that is. Letter case and accents make no difference,
/// and any script works.
///
/// Examples:
///   sprag ledger sqlite migration
///   sprag ledger --kind hypothesis
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// Words to search for
    query: Vec<String>,
    /// Every match, superseded notes included
    #[arg(long)]
    all: bool,
    /// Only notes of this kind
    #[arg(long)]
    kind: Option<NoteKind>,
    /// Only notes with this tag
    #[arg(long)]
    tag: Option<String>,
    /// The most to show
    #[arg(long, default_value_t = 30, value_name = "N", conflicts_with = "all")]
    limit: u32,
}

pub fn run(Args { query, all, kind, tag, limit }: Args, context: &Context) -> Result<Exit> {
    let query = LedgerQuery {
        search: query.join(" "),
        kind,
        tag,
        superseded: all,
        skip: 0,
        limit: (!all).then_some(limit),
    };
    let ledger = context.project()?.ledger(&query)?;
    context.output.show(&ledger, |page| {
        show::notes(page, &ledger.notes);
        if ledger.more {
            page.put(Tone::Faint, "There are older ones: add words, or use --all.").end();
        } else if ledger.notes.is_empty() {
            page.line("No notes found. Write one with `sprag note KIND TEXT`.");
        }
    })?;
    Ok(Exit::Fine)
}
