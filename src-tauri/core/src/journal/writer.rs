//! Gathers one command's events under the lock, and writes them as one entry.

use std::path::Path;

use rusqlite::OptionalExtension;
use serde_json::Value;
use sprag_log::{Content, Data, Entry, Event, FORMAT, MAX_ENTRY_BYTES};

use super::{
    Depth, Journal, Lock, Subject,
    index::{self, Update},
};
use crate::{Error, ErrorCode, Host, Result, error::At, privacy::Privacy};

/// After a wide merge, the heads beyond these are named by the entries that follow.
const MAX_SEEN: u32 = 8;

/// While this lives, no other command writes, so what was read after making it still holds.
pub struct Writer<'a> {
    journal: &'a Journal,
    host: &'a Host,
    privacy: &'a Privacy,
    scratch: &'a Path,
    events: Vec<Event>,
    /// About how much of an entry those would fill.
    bytes: usize,
    lock: Lock<'a>,
}

impl Journal {
    pub fn writer<'a>(&'a self, host: &'a Host, privacy: &'a Privacy) -> Result<Writer<'a>> {
        let scratch =
            self.local.as_deref().ok_or_else(|| Error::disk(self.store.folder(), "it cannot be written"))?;
        let lock = self.lock()?;
        self.sync(host, &lock, Depth::Usual)?;
        if let Some(hash) =
            index::column::<String>(&self.db, "SELECT hash FROM damaged WHERE newer LIMIT 1", [])?.pop()
        {
            let message = format!(
                "The log's entry {hash} was written by a newer Sprag, so this one must not add to it."
            );
            return Err(Error::new(ErrorCode::UpdateSprag, message, "Update Sprag, then try again."));
        }
        Ok(Writer { journal: self, host, privacy, scratch, events: Vec::new(), bytes: 0, lock })
    }
}

impl Writer<'_> {
    /// The parents that the subject's next event will name.
    pub fn parents(&self, id: &str) -> Result<Vec<String>> {
        Ok(sprag_log::tips(&index::links(&self.journal.db, id)?))
    }

    /// How long the chain will be with the next entry. It grows with every command, whatever the clock says.
    pub fn height(&self) -> Result<u32> {
        let highest =
            index::column::<u32>(&self.journal.db, "SELECT coalesce(max(height), 0) FROM heads", [])?;
        Ok(highest[0].saturating_add(1))
    }

    /// Adds an event, with this machine's paths taken out. Text that holds a secret is refused.
    pub fn add<S: Subject>(&mut self, id: &str, event: S::Event) -> Result<()> {
        let mut tagged = serde_json::to_value(event).expect("events are plain data");
        let kind = tagged["type"].as_str().expect("events are tagged with their type").to_owned();
        let mut data = tagged.get_mut("data").map(Value::take).unwrap_or_default();
        // What a signature covers was admitted before it was signed, and must not change by a byte.
        if data.get("signature").is_none() && kind != super::stand_in::CLEANED {
            self.privacy.admit(&mut data)?;
        }
        let data = Data::from(data);
        self.bytes += id.len() + kind.len() + data.0.len();
        self.events.push(Event { subject: id.into(), parents: self.parents(id)?, kind, data });
        Ok(())
    }

    /// Adds the first event of a new subject, and gives the subject's id.
    pub fn start<S: Subject>(&mut self, event: S::Event) -> Result<String> {
        let id = S::new_id();
        self.add::<S>(&id, event)?;
        Ok(id)
    }

    /// For more events than one entry holds. Call it only where those so far make sense alone.
    pub fn commit_if_large(&mut self) -> Result<()> {
        if self.bytes > MAX_ENTRY_BYTES / 4 { self.commit() } else { Ok(()) }
    }

    /// Writes the events added so far, if there are any. Once this returns they survive a crash.
    pub fn commit(&mut self) -> Result<()> {
        if self.events.is_empty() {
            return Ok(());
        }
        self.bytes = 0;
        let Journal { db, store, witnesses, .. } = self.journal;
        let heads: Vec<(String, u32)> = db
            .prepare_cached("SELECT hash, height FROM heads ORDER BY height DESC, hash LIMIT ?")?
            .query_map([MAX_SEEN], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_, _>>()?;
        let entry = Entry::seal(Content {
            format: FORMAT,
            nonce: sprag_log::random_hex::<8>(),
            time: self.host.now().0,
            height: heads.first().map_or(1, |(_, height)| height.saturating_add(1)),
            actor: self.host.actor.clone(),
            seen: heads.into_iter().map(|(hash, _)| hash).collect(),
            events: std::mem::take(&mut self.events),
        })
        .map_err(|_| {
            let message =
                format!("That is more than the {} KB that one command may record.", MAX_ENTRY_BYTES / 1024);
            Error::new(ErrorCode::TooLarge, message, "Record it in smaller parts.")
        })?;

        let day = entry.day();
        let known: Option<Option<String>> = db
            .prepare_cached("SELECT stamp FROM days WHERE name = ?")?
            .query_row([&day], |row| row.get(0))
            .optional()?;
        let stamp = store.append(&entry, self.scratch, known.flatten().as_deref()).at(store.folder())?;

        for witness in witnesses {
            // An agent's sandbox allows no write outside the project. The next audit catches up.
            let _ = witness.keep(&day, [entry.line.as_str()]);
        }

        let indexed = self.lock.while_unsealed(|| {
            let transaction = db.unchecked_transaction()?;
            let mut update = Update::new(db);
            update.add(entry)?;
            update.stamp(&day, stamp.as_deref())?;
            update.finish()?;
            Ok(transaction.commit()?)
        });
        indexed.map_err(|error| Error {
            message: format!("It is recorded in the log, so do not repeat it. {}", error.message),
            ..error
        })
    }
}
