//! Full-text search over subjects, newest first. Words arrive ready cut, so SQLite only splits at spaces.

use rusqlite::{Connection, params};

use super::{Journal, Subject, index::column, state};
use crate::{Result, Time};

pub const SCHEMA: &str = "
    CREATE VIRTUAL TABLE search USING fts5(words, content = '', contentless_delete = 1, tokenize = 'ascii');
    CREATE TABLE searched (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
";

/// A row's number begins with its time, so that the order of rows is the order of dates.
const ROWS_PER_MILLISECOND: i64 = 1 << 14;

pub struct Searchable {
    pub time: Time,
    pub words: String,
}

/// The subjects that were folded within one transaction.
#[derive(Default)]
pub struct Searches {
    gone: Vec<String>,
    new: Vec<(String, Searchable)>,
}

impl Searches {
    pub fn forget(&mut self, id: &str) {
        self.gone.push(id.into());
    }

    pub fn add(&mut self, id: &str, searchable: Searchable) {
        self.new.push((id.into(), searchable));
    }

    pub fn finish(mut self, db: &Connection) -> rusqlite::Result<()> {
        for id in &self.gone {
            for row in column::<i64>(db, "DELETE FROM searched WHERE id = ? RETURNING row", [id])? {
                db.prepare_cached("DELETE FROM search WHERE rowid = ?")?.execute([row])?;
            }
        }
        // SQLite writes a segment whenever a row comes out of order, and whenever another statement opens a
        // savepoint.
        self.new.sort_by_key(|(_, it)| it.time);
        let (mut rows, mut last) = (Vec::new(), None);
        for (id, it) in &self.new {
            let first = it.time.0.as_millisecond() * ROWS_PER_MILLISECOND;
            let mut row = last.map_or(first, |last: i64| first.max(last + 1));
            let mut insert = db.prepare_cached("INSERT OR IGNORE INTO searched VALUES (?, ?)")?;
            while insert.execute(params![row, id])? == 0 && row < first + (1 << 24) {
                row += 1;
            }
            last = Some(row);
            rows.push(row);
        }
        for (row, (_, it)) in rows.iter().zip(&self.new) {
            db.prepare_cached("INSERT INTO search (rowid, words) VALUES (?, ?)")?
                .execute(params![row, it.words])?;
        }
        Ok(())
    }
}

impl Journal {
    /// `query` is in FTS5's syntax. The rows of its newest matches.
    pub fn matching(&self, query: &str, skip: u32, limit: u32) -> Result<Vec<i64>> {
        let sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ? OFFSET ?";
        Ok(column(&self.db, sql, params![query, limit, skip])?)
    }

    pub fn at_rows<S: Subject>(&self, rows: impl IntoIterator<Item = i64>) -> Result<Vec<S>> {
        let mut select =
            self.db.prepare_cached("SELECT state FROM searched JOIN subjects USING (id) WHERE row = ?")?;
        rows.into_iter().map(|row| Ok(select.query_row([row], state)?)).collect()
    }
}
