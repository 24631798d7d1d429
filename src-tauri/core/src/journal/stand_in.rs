//! A redacted entry's cleaned copy takes its place in the index, under the old hash.

use std::collections::BTreeMap;

use sprag_log::Entry;

use super::{
    Journal, Subject,
    index::{self, Update},
};
use crate::{Result, approval::Standing};

/// The type of the event that carries a cleaned copy.
pub(super) const CLEANED: &str = "entry.cleaned";

impl Journal {
    /// The entries that have a stand-in, each with the entry that carries it.
    pub fn stand_ins(&self) -> Result<BTreeMap<String, String>> {
        let mut select = self.db.prepare_cached("SELECT hash, carrier FROM stand_ins")?;
        Ok(select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }

    pub(super) fn stand_in(&self, hash: &str) -> Result<Option<Entry>> {
        let carrier =
            index::column::<String>(&self.db, "SELECT carrier FROM stand_ins WHERE hash = ?", [hash])?;
        Ok(carrier
            .first()
            .and_then(|carrier| self.carried(carrier))
            .map(|copy| Entry { hash: hash.into(), ..copy }))
    }

    /// The cleaned copy in an entry's own file.
    fn carried(&self, carrier: &str) -> Option<Entry> {
        let day = self.indexed_day(carrier).ok()??;
        let events = self.store.read(&day, carrier).ok()?.content.events;
        let data = events.iter().find(|event| event.kind == CLEANED)?.data.to_value();
        let line = data["line"].as_str()?;
        Entry::open(&sprag_log::hash(line), line.as_bytes()).ok()
    }

    /// Makes the stand-ins those that the signed redactions call for. Call it inside a transaction.
    pub(super) fn honour_redactions(&self) -> Result<()> {
        let Some(standing) = self.get::<Standing>(Standing::PREFIX)? else { return Ok(()) };
        let mut stale = self.stand_ins()?;
        let mut wanted = BTreeMap::new();
        for redaction in standing.redactions {
            if let Some(copy) = self.carried(&redaction.carrier).filter(|copy| copy.hash == redaction.copy) {
                wanted.insert(redaction.entry, (redaction.carrier, copy));
            }
        }
        let mut update = Update::new(&self.db);
        for (hash, (carrier, copy)) in wanted {
            let indexed = self.indexed_day(&hash)?.is_some();
            if stale.remove(&hash).as_ref() == Some(&carrier) && indexed {
                continue;
            }
            self.db.execute("INSERT OR REPLACE INTO stand_ins VALUES (?, ?)", [&hash, &carrier])?;
            update.remove(&hash)?;
            update.add(Entry { hash, ..copy })?;
        }
        for hash in stale.into_keys() {
            let original = self.indexed_day(&hash)?.and_then(|day| self.store.read(&day, &hash).ok());
            self.db.execute("DELETE FROM stand_ins WHERE hash = ?", [&hash])?;
            update.remove(&hash)?;
            original.into_iter().try_for_each(|entry| update.add(entry))?;
        }
        Ok(update.finish()?)
    }
}
