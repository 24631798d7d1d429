//! Reads every file of the log again, and holds the index to them.

use std::{
    collections::{BTreeSet, HashMap},
    hash::{BuildHasher, Hash, RandomState},
    num::Wrapping,
};

use rayon::prelude::*;
use rusqlite::{Connection, types::ValueRef};
use sprag_log::{Damage, Entry, Link, Place};

use self::Cell::{Number, Text};
use super::{Depth, Journal, relay::BATCH};
use crate::{Host, Progress, Result, error::At, subjects};

/// What the log's folder holds.
#[derive(Default)]
pub struct Survey {
    /// The day of each whole entry, by its hash.
    pub present: HashMap<String, String>,
    /// The whole entries that have a file of their own.
    pub loose: Vec<Place>,
    /// Each entry that is named and is not there, with one that names it.
    pub gaps: HashMap<String, String>,
    /// The day and name of each file that is no entry.
    pub damaged: Vec<(String, String, Damage)>,
    /// Paths from the log's folder.
    pub strays: Vec<String>,
    /// Events that this build cannot read.
    pub unknown: usize,
    /// The index said something that no file did. It has been built again.
    pub index_lied: bool,
}

/// Rows are compared by the sum of their hashes, which needs neither an order nor the memory to hold both sides.
type Sum = Wrapping<u64>;

struct Summer(RandomState);

impl Summer {
    fn row(&self, row: impl Hash) -> Sum {
        Wrapping(self.0.hash_one(row))
    }

    /// What the index holds.
    fn index(&self, db: &Connection) -> rusqlite::Result<Sum> {
        let mut sum = Sum::default();
        let events = "SELECT entry, position, time, height, actor, subject, parents, type, data FROM events";
        for sql in [events, "SELECT id, height, state FROM subjects", "SELECT id, height, tag FROM tags"] {
            let mut select = db.prepare(sql)?;
            let width = select.column_count();
            let cells = |row: &rusqlite::Row| {
                let cell = |at| match row.get_ref(at)? {
                    ValueRef::Integer(number) => Ok(Number(number)),
                    value => Ok(Text(value.as_bytes()?)),
                };
                Ok(self.row((0..width).map(cell).collect::<rusqlite::Result<Vec<_>>>()?))
            };
            sum += select.query_map([], cells)?.sum::<rusqlite::Result<Sum>>()?;
        }
        Ok(sum)
    }

    /// What it should hold for a subject with these events, and how many of them this build cannot read.
    fn subject(&self, links: &[Link]) -> (Sum, usize) {
        let mut sum = Sum::default();
        for Link { entry, position, time, height, actor, event } in links {
            let place = [Number((*position).into()), Number(time.as_microsecond()), Number((*height).into())];
            let parents = event.parents.join(" ");
            let words = [actor, &event.subject, &parents, &event.kind, &event.data.0];
            let words = words.map(|it| Text(it.as_bytes()));
            sum += self.row(Vec::from_iter([Text(entry.as_bytes())].into_iter().chain(place).chain(words)));
        }
        let id = &links[0].event.subject;
        let Some(folded) = subjects::fold(id, links.to_vec()) else {
            return (sum, links.iter().filter(|link| !subjects::knows(link.event.clone())).count());
        };
        let height = links.iter().map(|link| i64::from(link.height)).max().unwrap_or_default();
        for text in BTreeSet::from_iter(&folded.tags).into_iter().chain([&folded.state]) {
            sum += self.row(vec![Text(id.as_bytes()), Number(height), Text(text.as_bytes())]);
        }
        (sum, folded.unknown)
    }
}

#[derive(Hash)]
enum Cell<'a> {
    Number(i64),
    Text(&'a [u8]),
}

impl Journal {
    /// Afterwards the index agrees with the files. Writers wait only while the folders are listed.
    pub fn survey(&self, host: &Host) -> Result<Survey> {
        let (store, summer) = (&self.store, Summer(RandomState::new()));
        let lock = self.lock()?;
        self.sync(host, &lock, Depth::EveryDay)?;
        let days = store.days().at(store.folder())?;
        let mut survey = Survey { strays: days.strays, ..Survey::default() };
        let mut places = Vec::new();
        for day in &days.found {
            let listing = store.list(&day.name).at(store.folder())?;
            survey.strays.extend(listing.strays);
            places.extend(listing.found);
        }
        let (indexed, known_damage) = (summer.index(&self.db).ok(), self.damaged()?);
        let stand_ins = self.stand_ins()?;
        let copies: Vec<_> = stand_ins.keys().map(|hash| self.stand_in(hash)).collect::<Result<_>>()?;
        drop(lock);

        let mut events = Vec::new();
        let mut take = |survey: &mut Survey, entry: Entry| {
            let unmet = entry.links().filter(|name| !survey.present.contains_key(*name));
            survey.gaps.extend(unmet.map(|name| (name.clone(), entry.hash.clone())));
            events.extend(entry.into_links());
        };
        for (number, batch) in places.chunks(BATCH).enumerate() {
            if places.len() > BATCH {
                host.report(Progress::Indexing { done: (number * BATCH) as u32, total: places.len() as u32 });
            }
            let read: Vec<_> = batch.par_iter().map(|place| store.read_at(place)).collect();
            for (place, read) in batch.iter().zip(read) {
                let (day, hash) = (place.day.to_string(), place.hash.clone());
                match read {
                    Ok(entry) => {
                        if !stand_ins.contains_key(&hash) {
                            take(&mut survey, entry);
                        }
                        survey.present.insert(hash, day);
                        survey.loose.extend(place.packed.is_none().then(|| place.clone()));
                    }
                    Err(damage) => survey.damaged.push((day, hash, damage)),
                }
            }
        }
        for copy in copies.into_iter().flatten() {
            take(&mut survey, copy);
        }
        survey.gaps.retain(|hash, _| !survey.present.contains_key(hash) && !stand_ins.contains_key(hash));
        survey.damaged.sort_by(|one, other| (&one.0, &one.1).cmp(&(&other.0, &other.1)));
        survey.strays.sort();

        events.par_sort_unstable_by(|one, other| one.event.subject.cmp(&other.event.subject));
        let subjects = events.par_chunk_by(|one, other| one.event.subject == other.event.subject);
        let (expected, unknown) = subjects
            .map(|events| summer.subject(events))
            .reduce(Default::default, |one, other| (one.0 + other.0, one.1 + other.1));
        survey.unknown = unknown;
        let knew_the_damage =
            survey.damaged.iter().map(|(day, hash, _)| (day.clone(), hash.clone())).eq(known_damage);
        if !knew_the_damage || indexed != Some(expected) {
            // Git may have been moving files meanwhile.
            survey.index_lied = knew_the_damage && self.changed_days().is_ok_and(|days| days.is_empty());
            self.sync(host, &self.lock()?, Depth::Afresh)?;
        }
        Ok(survey)
    }
}
