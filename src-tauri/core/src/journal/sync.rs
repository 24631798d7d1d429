//! Keeps the index level with the log's files, looking only at the days whose folders changed.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{civil::Date, tz::TimeZone};
use rusqlite::params;
use sprag_gates::tree::GitDirs;
use sprag_log::{Damage, Place};

use super::{
    Journal, Lock,
    index::{self, Update},
    relay::{BATCH, in_relay},
};
use crate::{Host, Progress, Result, error::At};

/// This many of the newest days are looked at by every command.
const RECENT_DAYS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Older days are looked at only if git has been at work since they last were.
    Usual,
    EveryDay,
    /// From an empty index.
    Afresh,
}

impl Journal {
    /// Differs once a day's folder has come or gone, or git has moved files. None without git.
    fn mark(&self) -> Option<String> {
        let git = self.store.folder().ancestors().skip(2).find_map(GitDirs::at)?;
        let index = std::fs::metadata(git.git_dir.join("index")).ok()?;
        Some(format!("{} {}", sprag_log::stamp_of(&index), self.store.stamp("").ok()?))
    }

    /// Whether no folder has changed, at a cost that does not grow with the years.
    fn looks_level(&self) -> Result<bool> {
        let recent: Vec<(String, Option<String>)> = self
            .db
            .prepare_cached("SELECT name, stamp FROM days ORDER BY name DESC LIMIT ?")?
            .query_map([RECENT_DAYS as u32 + 1], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_, _>>()?;
        let Some(mark) = (recent.len() > RECENT_DAYS).then(|| self.mark()).flatten() else {
            return Ok(self.changed_days()?.is_empty());
        };
        Ok(index::column::<String>(&self.db, "SELECT mark FROM swept", [])? == [mark]
            && recent.into_iter().all(|(day, stamp)| stamp.is_some() && self.store.stamp(&day).ok() == stamp)
            && self.mended_days()?.is_empty())
    }

    /// The days that the index may be wrong about.
    pub(super) fn changed_days(&self) -> Result<BTreeSet<String>> {
        let mut known: BTreeMap<String, Option<String>> = self
            .db
            .prepare_cached("SELECT name, stamp FROM days")?
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_, _>>()?;
        let mut changed = self.mended_days()?;
        for day in self.store.days().at(self.store.folder())?.found {
            if known.remove(&day.name) != Some(Some(day.stamp)) {
                changed.insert(day.name);
            }
        }
        changed.extend(known.into_keys());
        Ok(changed)
    }

    /// Mending a file in place, as git does when it finishes writing one, leaves its folder's time alone.
    fn mended_days(&self) -> Result<BTreeSet<String>> {
        let mended = |(day, hash): &(String, String)| self.store.read(day, hash).is_ok();
        Ok(self.damaged()?.into_iter().filter(mended).map(|(day, _)| day).collect())
    }

    pub(super) fn is_level(&self) -> Result<bool> {
        Ok(index::is_current(&self.db)? && self.looks_level()?)
    }

    pub(super) fn sync(&self, host: &Host, lock: &Lock, depth: Depth) -> Result<()> {
        let afresh = depth == Depth::Afresh || !lock.found_sealed() || !index::is_current(&self.db)?;
        if !afresh && self.looks_level()? && (depth == Depth::Usual || self.changed_days()?.is_empty()) {
            return Ok(());
        }
        lock.while_unsealed(|| self.take_in(host, afresh))
    }

    fn take_in(&self, host: &Host, afresh: bool) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        if afresh {
            index::reset(&self.db)?;
        }
        self.db.execute("DELETE FROM swept", [])?;
        self.db.execute("INSERT INTO swept VALUES (?)", [self.mark().unwrap_or_default()])?;
        let mut update = Update::new(&self.db);
        let mut unread = Vec::new();
        for day in self.changed_days()? {
            // Settled before it is listed, so that a file arriving meanwhile shows next time.
            let stamp = self.store.settle(&day);
            let mut on_disk = BTreeMap::new();
            if self.store.folder().join(&day).is_dir() {
                let places = self.store.list(&day).at(self.store.folder())?.found;
                on_disk.extend(places.into_iter().map(|place| (place.hash.clone(), place)));
                update.stamp(&day, stamp.as_deref())?;
            } else {
                self.db.execute("DELETE FROM days WHERE name = ?", [&day])?;
            }
            self.db.execute("DELETE FROM damaged WHERE day = ?", [&day])?;
            for hash in self.indexed_on(&day)? {
                if on_disk.remove(&hash).is_none() {
                    update.remove(&hash)?;
                }
            }
            unread.extend(on_disk.into_values());
        }

        let (store, total) = (&self.store, unread.len() as u32);
        let mut places = unread.iter().zip(0..);
        let read = |batch: &[Place]| Vec::from_iter(batch.iter().map(|it| store.read_at(it)));
        in_relay(unread.chunks(BATCH).map(Ok), read, |entries| {
            for (entry, (Place { day, hash, .. }, done)) in entries.into_iter().zip(&mut places) {
                if total > BATCH as u32 && done % BATCH as u32 == 0 {
                    host.report(Progress::Indexing { done, total });
                }
                match entry {
                    Ok(entry) => update.add(entry)?,
                    Err(damage) => {
                        let newer = matches!(damage, Damage::Newer(_));
                        self.db
                            .execute("INSERT INTO damaged VALUES (?, ?, ?)", params![&**day, hash, newer])?;
                    }
                }
            }
            Ok::<_, rusqlite::Error>(())
        })?;
        if let Some(local) = self.local.as_ref().filter(|_| afresh || update.removed) {
            let _ = std::fs::remove_file(local.join(super::VANISHED));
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
