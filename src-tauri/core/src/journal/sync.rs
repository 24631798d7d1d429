//! Keeps the index level with the log's files, looking only at the days whose folders changed.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{civil::Date, tz::TimeZone};
use rayon::prelude::*;
use rusqlite::params;
use sprag_log::Damage;

use super::{
    Journal, Lock,
    index::{self, Update},
};
use crate::{Host, Progress, Result, error::At};

/// Entries read between two reports of progress. Fewer than a tenth of it are not worth a thread.
pub(super) const BATCH: usize = 2000;

impl Journal {
    /// The days that the index may be wrong about.
    pub(super) fn changed_days(&self) -> Result<BTreeSet<String>> {
        let mut known: BTreeMap<String, Option<String>> = self
            .db
            .prepare_cached("SELECT name, stamp FROM days")?
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_, _>>()?;
        let mut changed = BTreeSet::new();
        for day in self.store.days().at(self.store.folder())?.found {
            if known.remove(&day.name) != Some(Some(day.stamp)) {
                changed.insert(day.name);
            }
        }
        changed.extend(known.into_keys());
        // Mending a file in place, as git does when it finishes writing one, leaves its folder's time alone.
        let mended = |(day, hash): &(String, String)| self.store.read(day, hash).is_ok();
        changed.extend(self.damaged()?.into_iter().filter(mended).map(|(day, _)| day));
        Ok(changed)
    }

    pub(super) fn is_level(&self) -> Result<bool> {
        Ok(index::is_current(&self.db)? && self.changed_days()?.is_empty())
    }

    /// Brings the index up to date, from nothing if `afresh`.
    pub(super) fn sync(&self, host: &Host, lock: &Lock, afresh: bool) -> Result<()> {
        let afresh = afresh || !lock.found_sealed() || !index::is_current(&self.db)?;
        if !afresh && self.changed_days()?.is_empty() {
            return Ok(());
        }
        lock.while_unsealed(|| self.take_in(host, afresh))
    }

    fn take_in(&self, host: &Host, afresh: bool) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        if afresh {
            index::reset(&self.db)?;
        }
        let mut update = Update::new(&self.db);
        let mut unread = Vec::new();
        for day in self.changed_days()? {
            // Settled before it is listed, so that a file arriving meanwhile shows next time.
            let stamp = self.store.settle(&day);
            let mut on_disk = BTreeSet::new();
            if self.store.folder().join(&day).is_dir() {
                on_disk.extend(self.store.list(&day).at(self.store.folder())?.found);
                update.stamp(&day, stamp.as_deref())?;
            } else {
                self.db.execute("DELETE FROM days WHERE name = ?", [&day])?;
            }
            self.db.execute("DELETE FROM damaged WHERE day = ?", [&day])?;
            for hash in self.indexed_on(&day)? {
                if !on_disk.remove(&hash) {
                    update.remove(&hash)?;
                }
            }
            unread.extend(on_disk.into_iter().map(|hash| (day.clone(), hash)));
        }

        for (number, batch) in unread.chunks(BATCH).enumerate() {
            if unread.len() > BATCH {
                host.report(Progress::Indexing { done: (number * BATCH) as u32, total: unread.len() as u32 });
            }
            let store = &self.store;
            let read = |(day, hash): &(String, String)| store.read(day, hash);
            let entries: Vec<_> = if batch.len() > BATCH / 10 {
                batch.par_iter().map(read).collect()
            } else {
                batch.iter().map(read).collect()
            };
            for ((day, hash), entry) in batch.iter().zip(entries) {
                match entry {
                    Ok(entry) => update.add(entry)?,
                    Err(damage) => {
                        let newer = matches!(damage, Damage::Newer(_));
                        self.db.execute("INSERT INTO damaged VALUES (?, ?, ?)", params![day, hash, newer])?;
                    }
                }
            }
        }
        update.finish()?;
        self.honour_redactions()?;
        Ok(transaction.commit()?)
    }

    fn indexed_on(&self, day: &str) -> Result<Vec<String>> {
        const DAY: i64 = 86_400_000_000;
        let Ok(start) = day.parse::<Date>().and_then(|date| TimeZone::UTC.to_timestamp(date.into())) else {
            return Ok(Vec::new());
        };
        let sql = "SELECT hash FROM entries WHERE time >= ?1 AND time < ?1 + ?2";
        Ok(index::column(&self.db, sql, [start.as_microsecond(), DAY])?)
    }
}
