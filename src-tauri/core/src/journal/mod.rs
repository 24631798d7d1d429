//! The log as core sees it: typed subjects to read, and one writer at a time.

mod index;
mod lock;
mod relay;
mod search;
mod stand_in;
mod subject;
mod survey;
mod sync;
pub mod turns;
mod writer;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OptionalExtension, params};
use sprag_log::{Entry, Link, Store, Witness};

use self::{
    lock::{INDEX, Lock},
    sync::Depth,
};
pub use self::{
    search::Searchable,
    subject::{ANY, Folded, Recorded, Subject, decode},
    survey::Survey,
    writer::Writer,
};
use crate::{Error, ErrorCode, Host, Result};

/// For `tagged`: every match.
pub const ALL: u32 = u32::MAX;

/// A file beside the index, for whoever has looked into the entries that left it. It is deleted when more do.
pub const VANISHED: &str = "vanished";

pub struct Journal {
    store: Store,
    db: Connection,
    /// None in a folder that cannot be written: the index then lives in memory.
    local: Option<PathBuf>,
    /// The one in the checkout, then the one in the user's data folder.
    witnesses: Vec<Witness>,
}

impl Journal {
    pub fn open(log: &Path, local: &Path, host: &Host) -> Result<Self> {
        let witnesses = [Some(Witness::new(local.join("witness"))), Self::outside_witness(log, host)];
        let witnesses = Vec::from_iter(witnesses.into_iter().flatten());
        let with = |db, local| Self { store: Store::new(log), db, local, witnesses: witnesses.clone() };
        let on_disk = || Ok::<_, Error>(with(index::connect(&local.join(INDEX))?, Some(local.to_owned())));
        if lock::is_sealed(local)
            && let Ok(journal) = on_disk()
            && journal.is_level().unwrap_or(false)
        {
            return Ok(journal);
        }
        let brought_level = |depth| {
            let lock = Lock::take(Some(local))?;
            if depth == Depth::Afresh || !lock.found_sealed() {
                // Whoever has the old file open goes on with it. Windows refuses, and it is emptied in place.
                let _ = fs::remove_file(local.join(INDEX));
            }
            let journal = on_disk()?;
            journal.sync(host, &lock, depth)?;
            Ok::<_, Error>(journal)
        };
        brought_level(Depth::Usual).or_else(|_| brought_level(Depth::Afresh)).or_else(|_| {
            let journal = with(Connection::open_in_memory()?, None);
            journal.rebuild(host)?;
            Ok(journal)
        })
    }

    /// The witness that outlives `git clean`. Each checkout has its own.
    pub fn outside_witness(log: &Path, host: &Host) -> Option<Witness> {
        let checkout = sprag_log::hash(log.as_os_str().as_encoded_bytes());
        Some(Witness::new(host.data.as_ref()?.join("witness").join(&checkout[..16])))
    }

    /// Has the next `open` build the index again.
    pub fn distrust_index(local: &Path) {
        let _ = fs::remove_file(local.join(lock::SEAL));
    }

    /// The entries that no other names.
    pub fn heads(&self) -> Result<Vec<String>> {
        Ok(index::column(&self.db, "SELECT hash FROM heads", [])?)
    }

    pub fn witnesses(&self) -> &[Witness] {
        &self.witnesses
    }

    /// Forgets the index, down to its free pages, and reads every entry again.
    pub fn rebuild(&self, host: &Host) -> Result<()> {
        let lock = self.lock()?;
        self.sync(host, &lock, Depth::Afresh)?;
        lock.while_unsealed(|| Ok(self.db.execute_batch("VACUUM")?))
    }

    /// Keeps every other writer out.
    pub fn lock(&self) -> Result<Lock<'_>> {
        Lock::take(self.local.as_deref())
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn get<S: Subject>(&self, id: &str) -> Result<Option<S>> {
        let mut select = self.db.prepare_cached("SELECT state FROM subjects WHERE id = ?")?;
        Ok(select.query_row([id], state).optional()?)
    }

    /// The subject whose id begins as the user typed it.
    pub fn find<S: Subject>(&self, typed: &str) -> Result<S> {
        let prefix = typed.trim().to_lowercase();
        let sql = "SELECT id FROM subjects WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 4";
        let is_id = prefix
            .strip_prefix(S::PREFIX)
            .is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let ids: Vec<String> = if is_id { index::column(&self.db, sql, [&prefix])? } else { Vec::new() };
        if ids.len() > 1 {
            let message = format!("More than one {} begins with {prefix}: {}.", S::NOUN, ids.join(", "));
            return Err(Error::new(ErrorCode::AmbiguousId, message, "Type more of the id."));
        }
        ids.first().map(|id| self.get(id)).transpose()?.flatten().ok_or_else(|| not_found::<S>(typed))
    }

    /// The subjects that have the tag, the most recently changed first.
    pub fn tagged<S: Subject>(&self, tag: &str, limit: u32) -> Result<Vec<S>> {
        let sql = "SELECT state FROM tags JOIN subjects USING (id) WHERE tag = ?
                   ORDER BY tags.height DESC, tags.id DESC LIMIT ?";
        let mut select = self.db.prepare_cached(sql)?;
        Ok(select.query_map(params![subject::key::<S>(tag), limit], state)?.collect::<Result<_, _>>()?)
    }

    pub fn latest<S: Subject>(&self, tag: &str) -> Result<Option<S>> {
        Ok(self.tagged(tag, 1)?.pop())
    }

    /// Folds the subject from its entries' own bytes. Whatever decides uses this, not the index's word.
    pub fn reread<S: Subject>(&self, id: &str) -> Result<S> {
        let mut links = Vec::new();
        for hash in self.entries_of(id)? {
            links.extend(self.entry(&hash)?.into_links().filter(|link| link.event.subject == id));
        }
        subject::fold(id, links).ok_or_else(|| not_found::<S>(id))
    }

    pub fn entries_of(&self, id: &str) -> Result<BTreeSet<String>> {
        Ok(index::column(&self.db, "SELECT entry FROM events WHERE subject = ?", [id])?.into_iter().collect())
    }

    /// An entry from its file, checked against its hash; or the cleaned copy of a redacted one.
    pub fn entry(&self, hash: &str) -> Result<Entry> {
        if let Some(cleaned) = self.stand_in(hash)? {
            return Ok(cleaned);
        }
        let day = self.indexed_day(hash)?.ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                format!("The log has no entry {hash}."),
                "`sprag timeline` lists the entries.",
            )
        })?;
        self.store.read(&day, hash).map_err(|damage| {
            let message = format!("This rests on the log's entry {hash}, but {damage}.");
            Error::new(
                ErrorCode::LogDamaged,
                message,
                "`sprag audit` lists the damage, and `sprag repair` mends it.",
            )
        })
    }

    /// The day of an entry that the index holds.
    pub fn indexed_day(&self, hash: &str) -> Result<Option<String>> {
        let time = index::column(&self.db, "SELECT time FROM entries WHERE hash = ?", [hash])?.pop();
        Ok(time.and_then(|time| jiff::Timestamp::from_microsecond(time).ok()).map(sprag_log::day_of))
    }

    /// Shows events to `visit`, newest first, from `before` on, until it returns false.
    pub fn walk_back(
        &self,
        before: Option<jiff::Timestamp>,
        mut visit: impl FnMut(Link) -> Result<bool>,
    ) -> Result<()> {
        let sql = format!(
            "SELECT {} FROM events WHERE time < ? ORDER BY time DESC, height DESC, entry DESC, position DESC",
            index::LINK_COLUMNS
        );
        let mut select = self.db.prepare(&sql)?;
        for link in select.query_map([before.map_or(i64::MAX, |time| time.as_microsecond())], index::link)? {
            if !visit(link?)? {
                break;
            }
        }
        Ok(())
    }

    /// The day and name of each file that was no entry when it was last read.
    pub fn damaged(&self) -> Result<Vec<(String, String)>> {
        let mut select = self.db.prepare_cached("SELECT day, hash FROM damaged ORDER BY day, hash")?;
        Ok(select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }
}

fn state<S: Subject>(row: &rusqlite::Row) -> rusqlite::Result<S> {
    serde_json::from_str(row.get_ref(0)?.as_str()?).map_err(|cause| {
        rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, cause.into())
    })
}

fn not_found<S: Subject>(id: &str) -> Error {
    let hint = format!("Ids of this kind begin with “{}”. `sprag timeline` shows them.", S::PREFIX);
    Error::new(ErrorCode::NotFound, format!("There is no {} {id}.", S::NOUN), hint)
}
