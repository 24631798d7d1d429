//! Whose turn it is, kept up to date in the index so that finding the next packet reads no other.
//!
//! It goes by tags alone. A subject tagged [`turn`] is listed once all that it is tagged [`after`] are [`SETTLED`].

use std::collections::BTreeSet;

use rusqlite::{Connection, params};

use super::{Journal, Subject, index::column, state};

pub const SETTLED: &str = "settled";
const AFTER: &str = "after:";
const TURN: &str = "turn:";

pub fn after(id: &str) -> String {
    format!("{AFTER}{id}")
}

/// Within a line, the lowest rank goes first.
pub fn turn(line: &str, rank: &str) -> String {
    format!("{TURN}{line} {rank}")
}

/// The subjects whose tags changed within one transaction.
#[derive(Default)]
pub struct Turns {
    moved: BTreeSet<String>,
    /// They became settled, or ceased to be.
    flipped: Vec<String>,
}

impl Turns {
    /// `old` and `new` are tags as the index stores them.
    pub fn note(&mut self, id: &str, old: &str, new: &str) {
        if is_settled(old) != is_settled(new) {
            self.flipped.push(id.into());
        }
        if [old, new].iter().any(|tags| values(tags, TURN).next().is_some()) {
            self.moved.insert(id.into());
        }
    }

    pub fn finish(mut self, db: &Connection) -> rusqlite::Result<()> {
        for id in &self.flipped {
            let waiting = super::subject::key::<crate::packet::Packet>(&after(id));
            self.moved.extend(column(db, "SELECT id FROM tags WHERE tag = ?", [waiting])?);
        }
        let tags_of = |id: &str| -> rusqlite::Result<String> {
            Ok(column(db, "SELECT tags FROM subjects WHERE id = ?", [id])?.pop().unwrap_or_default())
        };
        'subjects: for id in &self.moved {
            db.prepare_cached("DELETE FROM turns WHERE id = ?")?.execute([id])?;
            let tags = tags_of(id)?;
            let Some(turn) = values(&tags, TURN).next() else { continue };
            for before in values(&tags, AFTER) {
                if !is_settled(&tags_of(before)?) {
                    continue 'subjects;
                }
            }
            db.prepare_cached("INSERT INTO turns VALUES (?, ?)")?.execute([id, turn])?;
        }
        Ok(())
    }
}

/// What follows `name` in each tag that begins with it.
fn values<'a>(tags: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    tags.split('\0').filter_map(move |tag| tag.split_once(':')?.1.strip_prefix(name))
}

fn is_settled(tags: &str) -> bool {
    values(tags, SETTLED).any(str::is_empty)
}

impl Journal {
    /// The first subjects of a line that wait for nothing.
    pub fn in_turn<S: Subject>(&self, line: &str, limit: u32) -> crate::Result<Vec<S>> {
        let sql = "SELECT state FROM turns JOIN subjects USING (id)
                   WHERE turn >= ?1 || ' ' AND turn < ?1 || '!' ORDER BY turn, turns.id LIMIT ?2";
        let mut select = self.db.prepare_cached(sql)?;
        Ok(select.query_map(params![line, limit], state)?.collect::<Result<_, _>>()?)
    }

    /// How many subjects have the tag, without reading any.
    pub fn count_tagged<S: Subject>(&self, tag: &str) -> crate::Result<u32> {
        let sql = "SELECT count(*) FROM tags WHERE tag = ?";
        Ok(column(&self.db, sql, [super::subject::key::<S>(tag)])?.pop().unwrap_or_default())
    }
}
