//! The SQLite index: fold results and the timeline. Deleting it loses nothing.

use std::{collections::HashSet, path::Path, time::Duration};

use indexmap::IndexSet;
use rusqlite::{Connection, OptionalExtension, Row, params};
use sprag_log::{Data, Entry, Event, Link};

use super::{
    Folded,
    relay::{BATCH, in_relay},
    search::{self, Searches},
    turns::Turns,
};
use crate::subjects::{self, FOLD_VERSION};

type Result<T> = rusqlite::Result<T>;

const SCHEMA: &str = "
    CREATE TABLE days (name TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
    CREATE TABLE swept (mark TEXT NOT NULL);
    CREATE TABLE entries (hash TEXT PRIMARY KEY, time INTEGER NOT NULL) WITHOUT ROWID;
    CREATE INDEX entries_by_time ON entries (time);
    CREATE TABLE damaged (day TEXT, hash TEXT, newer INTEGER NOT NULL, PRIMARY KEY (day, hash)) WITHOUT ROWID;
    CREATE TABLE stand_ins (hash TEXT PRIMARY KEY, carrier TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE heads (hash TEXT PRIMARY KEY, height INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE events (entry, position, time, height, actor, subject, parents, type, data);
    CREATE INDEX events_by_subject ON events (subject);
    CREATE INDEX events_by_time ON events (time, height);
    CREATE TABLE subjects (id TEXT PRIMARY KEY, height INTEGER NOT NULL, tags TEXT NOT NULL, state TEXT NOT NULL);
    CREATE TABLE tags (tag TEXT, height INTEGER, id TEXT, PRIMARY KEY (tag, height, id)) WITHOUT ROWID;
    CREATE TABLE turns (id TEXT PRIMARY KEY, turn TEXT NOT NULL) WITHOUT ROWID;
    CREATE INDEX turns_in_order ON turns (turn);
";

pub const LINK_COLUMNS: &str = "entry, position, time, height, actor, subject, parents, type, data";

/// Opens the index. Whether it has this build's tables is for `is_current` to say.
pub fn connect(path: &Path) -> Result<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(Duration::from_secs(120))?;
    // The log is what must survive a crash. An index that one has torn is unsealed, and is built again.
    db.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -65536")?;
    db.set_prepared_statement_cache_capacity(32);
    Ok(db)
}

pub fn is_current(db: &Connection) -> Result<bool> {
    Ok(db.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? == FOLD_VERSION)
}

/// Replaces whatever tables there are with empty ones. Call it inside a transaction.
pub fn reset(db: &Connection) -> Result<()> {
    let tables =
        "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT LIKE 'sqlite_%'";
    for table in column::<String>(db, tables, [])? {
        db.execute(&format!("DROP TABLE \"{}\"", table.replace('"', "\"\"")), [])?;
    }
    db.execute_batch(SCHEMA)?;
    db.execute_batch(search::SCHEMA)?;
    db.pragma_update(None, "user_version", FOLD_VERSION)
}

pub fn column<T: rusqlite::types::FromSql>(
    db: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
) -> Result<Vec<T>> {
    db.prepare_cached(sql)?.query_map(params, |row| row.get(0))?.collect()
}

pub fn link(row: &Row) -> Result<Link> {
    let unreadable = |cause| rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, cause);
    Ok(Link {
        entry: row.get(0)?,
        position: row.get(1)?,
        time: jiff::Timestamp::from_microsecond(row.get(2)?).map_err(|cause| unreadable(cause.into()))?,
        height: row.get(3)?,
        actor: row.get(4)?,
        event: Event {
            subject: row.get(5)?,
            parents: row.get_ref(6)?.as_str()?.split_whitespace().map(String::from).collect(),
            kind: row.get(7)?,
            data: Data(row.get(8)?),
        },
    })
}

pub fn links(db: &Connection, subject: &str) -> Result<Vec<Link>> {
    db.prepare_cached(&format!("SELECT {LINK_COLUMNS} FROM events WHERE subject = ?"))?
        .query_map([subject], link)?
        .collect()
}

/// Entries coming and going within one transaction. `finish` folds what they touched.
pub struct Update<'a> {
    db: &'a Connection,
    /// In the order of their events' rows, so that a large index is read from end to end.
    touched: IndexSet<String>,
    heads: Vec<(String, u32)>,
    named: HashSet<String>,
    pub removed: bool,
}

impl<'a> Update<'a> {
    pub fn new(db: &'a Connection) -> Self {
        Self { db, touched: IndexSet::new(), heads: Vec::new(), named: HashSet::new(), removed: false }
    }

    pub fn add(&mut self, mut entry: Entry) -> Result<()> {
        let time = entry.content.time.as_microsecond();
        self.db.prepare_cached("INSERT INTO entries VALUES (?, ?)")?.execute(params![entry.hash, time])?;
        self.heads.push((entry.hash.clone(), entry.content.height));
        self.named.extend(entry.content.seen.drain(..));
        let mut insert = self.db.prepare_cached("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for Link { entry, position, height, actor, event, .. } in entry.into_links() {
            let (Event { subject, kind, data, .. }, parents) = (&event, event.parents.join(" "));
            insert.execute(params![entry, position, time, height, actor, subject, parents, kind, data.0])?;
            self.touched.insert(event.subject);
        }
        Ok(())
    }

    pub fn remove(&mut self, hash: &str) -> Result<()> {
        let events =
            "DELETE FROM events WHERE entry = ?1 AND time = (SELECT time FROM entries WHERE hash = ?1)
                      RETURNING subject";
        self.touched.extend(column::<String>(self.db, events, [hash])?);
        self.db.prepare_cached("DELETE FROM entries WHERE hash = ?")?.execute([hash])?;
        self.db.prepare_cached("DELETE FROM heads WHERE hash = ?")?.execute([hash])?;
        self.removed = true;
        Ok(())
    }

    pub fn stamp(&self, day: &str, stamp: Option<&str>) -> Result<()> {
        self.db
            .prepare_cached("INSERT OR REPLACE INTO days VALUES (?, ?)")?
            .execute(params![day, stamp])
            .map(drop)
    }

    pub fn finish(self) -> Result<()> {
        let still_named = |hash: &String| self.named.contains(hash);
        for hash in column(self.db, "SELECT hash FROM heads", [])?.into_iter().filter(still_named) {
            self.db.prepare_cached("DELETE FROM heads WHERE hash = ?")?.execute([hash])?;
        }
        for (hash, height) in self.heads.iter().filter(|(hash, _)| !still_named(hash)) {
            self.db
                .prepare_cached("INSERT OR IGNORE INTO heads VALUES (?, ?)")?
                .execute(params![hash, height])?;
        }
        if self.removed {
            // A branch switch took the head away, so the highest entry that is left stands in.
            self.db.execute(
                "INSERT OR IGNORE INTO heads SELECT entry, height FROM events ORDER BY height DESC LIMIT 1",
                [],
            )?;
        }
        let (mut turns, mut searches) = (Turns::default(), Searches::default());
        let touched = Vec::from_iter(self.touched.iter().map(String::as_str));
        let read = |ids: &[&str]| -> Result<Vec<_>> { ids.iter().map(|id| links(self.db, id)).collect() };
        let mut ids = touched.iter();
        in_relay(touched.chunks(BATCH).map(read), fold_all, |batch| {
            let mut folds = batch.into_iter().zip(&mut ids);
            folds.try_for_each(|(fold, id)| keep(self.db, id, fold, &mut turns, &mut searches))
        })?;
        searches.finish(self.db)?;
        turns.finish(self.db)
    }
}

/// Each subject's height, and its fold.
fn fold_all(subjects: Vec<Vec<Link>>) -> Vec<(u32, Option<Folded>)> {
    let fold = |links: Vec<Link>| {
        let height = links.iter().map(|link| link.height).max().unwrap_or_default();
        let id = links.first().map(|link| link.event.subject.clone());
        (height, id.and_then(|id| subjects::fold(&id, links)))
    };
    subjects.into_iter().map(fold).collect()
}

fn keep(
    db: &Connection,
    id: &str,
    (height, folded): (u32, Option<Folded>),
    turns: &mut Turns,
    searches: &mut Searches,
) -> Result<()> {
    let old: Option<(u32, String)> = db
        .prepare_cached("SELECT height, tags FROM subjects WHERE id = ?")?
        .query_row([id], |row| Ok((row.get(0)?, row.get(1)?)))
        .optional()?;
    if let Some((height, tags)) = &old {
        searches.forget(id);
        let mut untag = db.prepare_cached("DELETE FROM tags WHERE tag = ? AND height = ? AND id = ?")?;
        for tag in tags.split('\0') {
            untag.execute(params![tag, height, id])?;
        }
        db.prepare_cached("DELETE FROM subjects WHERE id = ?")?.execute([id])?;
    }

    let tags = folded.as_ref().map(|folded| folded.tags.join("\0")).unwrap_or_default();
    turns.note(id, old.as_ref().map_or("", |(_, tags)| tags), &tags);
    let Some(folded) = folded else { return Ok(()) };
    folded.searchable.into_iter().for_each(|it| searches.add(id, it));
    let mut tag = db.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?, ?, ?)")?;
    for name in &folded.tags {
        tag.execute(params![name, height, id])?;
    }
    let row = params![id, height, tags, folded.state];
    db.prepare_cached("INSERT INTO subjects VALUES (?, ?, ?, ?)")?.execute(row).map(drop)
}
