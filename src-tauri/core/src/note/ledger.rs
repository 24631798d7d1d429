//! The ledger: notes newest first, searched or as a page.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Note, NoteKind, add::tag_name, terms};
use crate::{Error, ErrorCode, Project, Result, journal::ALL, text};

const MAX_QUERY_BYTES: usize = 1000;
const VIEW: &str = "LEDGER.md";
const FULL_VIEW: &str = "LEDGER-all.md";
/// Every new note rewrites the view, so it must not grow with the log.
const NOTES_IN_VIEW: u32 = 50;

#[derive(Clone, Debug, Default, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct LedgerQuery {
    /// Words that must all be there, or begin a word that is.
    pub search: String,
    pub kind: Option<NoteKind>,
    pub tag: Option<String>,
    /// Include superseded and withdrawn notes.
    pub superseded: bool,
    pub skip: u32,
    /// None for all of them.
    pub limit: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Ledger {
    /// The newest first.
    pub notes: Vec<Note>,
    /// Whether older ones match too.
    pub more: bool,
}

impl Project {
    pub fn ledger(&self, query: &LedgerQuery) -> Result<Ledger> {
        if query.search.len() > MAX_QUERY_BYTES {
            let message = format!("A search may be {MAX_QUERY_BYTES} bytes long.");
            return Err(Error::new(ErrorCode::TooLarge, message, "Keep the words that matter."));
        }
        let mut conditions = terms::conditions(&query.search);
        let symbols = Some(query.search.trim()).filter(|typed| conditions.is_empty() && !typed.is_empty());
        let facet = |field, value: &str| format!("\"{}\"", terms::facet(field, value));
        conditions.extend(query.kind.map(|kind| facet("kind", kind.name())));
        conditions.extend(query.tag.as_deref().map(|tag| facet("tag", &tag_name(tag))));
        if !query.superseded {
            conditions.push(facet("is", "current"));
        } else if conditions.is_empty() {
            conditions.push(format!("{} OR {}", facet("is", "current"), facet("is", "superseded")));
        }
        let (conditions, limit) = (conditions.join(" AND "), query.limit.unwrap_or(ALL));
        let read =
            |skip, limit| self.journal.at_rows::<Note>(self.journal.matching(&conditions, skip, limit)?);
        let mut notes = match symbols {
            // The index holds only letters and digits.
            Some(symbols) => {
                let found = read(0, ALL)?.into_iter().filter(|note| note.body.text.contains(symbols));
                found.skip(query.skip as usize).collect()
            }
            None => read(query.skip, limit.saturating_add(1))?,
        };
        let more = notes.len() > limit as usize;
        notes.truncate(limit as usize);
        Ok(Ledger { notes, more })
    }

    /// Says whether there are more notes than it shows.
    pub(crate) fn write_ledger_view(&self) -> Result<bool> {
        let Ledger { notes, more } = self.ledger(&LedgerQuery {
            superseded: true,
            limit: Some(NOTES_IN_VIEW),
            ..LedgerQuery::default()
        })?;
        let older =
            more.then(|| format!("\nOlder notes are in {FULL_VIEW}, which `sprag handoff` writes.\n"));
        self.write_view(VIEW, &(page(&notes) + &older.unwrap_or_default()));
        Ok(more)
    }

    pub(crate) fn write_ledger_views(&self) -> Result<()> {
        if self.write_ledger_view()? {
            let all = self.ledger(&LedgerQuery { superseded: true, ..LedgerQuery::default() })?;
            self.write_view(FULL_VIEW, &page(&all.notes));
        }
        Ok(())
    }
}

fn page(notes: &[Note]) -> String {
    let mut page = String::from("# Ledger\n\nGenerated from the log, newest first. Edits here are lost.\n");
    let day = |note: &Note| sprag_log::day_of(note.time.0);
    for notes in notes.chunk_by(|one, other| day(one) == day(other)) {
        let _ = write!(page, "\n## {}\n\n", day(&notes[0]));
        for note in notes {
            let tags = String::from_iter(note.body.tags.iter().map(|tag| format!(" #{tag}")));
            let line = text::markdown(&(note.line(usize::MAX) + &tags));
            let _ = match &note.superseded_by {
                _ if note.current => writeln!(page, "- {line}"),
                Some(successor) => writeln!(page, "- ~~{line}~~ superseded by {}", text::markdown(successor)),
                None => writeln!(page, "- ~~{line}~~ withdrawn"),
            };
        }
    }
    page
}
