//! Reads every file of the log again, and holds the index to them.

use std::{
    collections::{BTreeSet, HashMap},
    hash::{BuildHasher, Hash, RandomState},
    num::Wrapping,
};

use rayon::prelude::*;
use sprag_log::{Damage, Entry, Link};

use super::{Journal, index, sync::BATCH};
use crate::{Host, Progress, Result, error::At, subjects};

/// What the log's folder holds.
#[derive(Default)]
pub struct Survey {
    /// The day of each whole entry, by its hash.
    pub present: HashMap<String, String>,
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

/// Rows are compared by the sum of their hashes, which needs neither an order nor the memory to hold them.
type Sum = Wrapping<u64>;

struct Summer(RandomState);

impl Summer {
    fn row(&self, row: impl Hash) -> Sum {
        Wrapping(self.0.hash_one(row))
    }

    fn link(&self, link: &Link) -> Sum {
        let Link { entry, position, time, height, actor, event } = link;
        let place = (entry, position, time.as_microsecond(), height);
        self.row((place, actor, &event.subject, &event.parents, &event.kind, &event.data))
    }

    /// The rows that the index should hold for a subject with these events.
    fn subject(&self, links: Vec<Link>) -> Sum {
        let id = links[0].event.subject.clone();
        let height = links.iter().map(|link| link.height).max().unwrap_or_default();
        let Some(folded) = subjects::fold(&id, links) else { return Sum::default() };
        let tags = BTreeSet::from_iter(&folded.tags).into_iter().map(|tag| self.row((&id, height, tag)));
        tags.sum::<Sum>() + self.row((&id, height, &folded.state))
    }
}

/// What is kept of an entry once it has been read.
struct Glance {
    names: Vec<String>,
    sum: Sum,
    unknown: usize,
}

impl Glance {
    fn at(entry: Entry, summer: &Summer) -> Self {
        let mut glance = Self { names: entry.links().cloned().collect(), sum: Sum::default(), unknown: 0 };
        for link in entry.into_links() {
            glance.sum += summer.link(&link);
            glance.unknown += usize::from(!subjects::knows(link.event));
        }
        glance
    }
}

impl Journal {
    /// Afterwards the index agrees with the files.
    pub fn survey(&self, host: &Host) -> Result<Survey> {
        let lock = self.lock()?;
        self.sync(host, &lock, false)?;
        let days = self.store.days().at(self.store.folder())?;
        let mut survey = Survey { strays: days.strays, ..Survey::default() };
        let mut files = Vec::new();
        for day in &days.found {
            let listing = self.store.list(&day.name).at(self.store.folder())?;
            survey.strays.extend(listing.strays);
            files.extend(listing.found.into_iter().map(|hash| (day.name.as_str(), hash)));
        }

        let (store, summer, stand_ins) = (&self.store, Summer(RandomState::new()), self.stand_ins()?);
        let mut sum = Sum::default();
        let mut take = |survey: &mut Survey, hash: &str, glance: Glance| {
            sum += glance.sum;
            survey.unknown += glance.unknown;
            survey.gaps.extend(glance.names.into_iter().map(|name| (name, hash.to_owned())));
        };
        for (number, batch) in files.chunks(BATCH).enumerate() {
            if files.len() > BATCH {
                host.report(Progress::Indexing { done: (number * BATCH) as u32, total: files.len() as u32 });
            }
            let read = |(day, hash): &(&str, String)| store.read(day, hash).map(|it| Glance::at(it, &summer));
            for ((day, hash), read) in batch.iter().zip(batch.par_iter().map(read).collect::<Vec<_>>()) {
                match read {
                    Ok(glance) => {
                        survey.present.insert(hash.clone(), (*day).into());
                        if !stand_ins.contains_key(hash) {
                            take(&mut survey, hash, glance);
                        }
                    }
                    Err(damage) => survey.damaged.push(((*day).into(), hash.clone(), damage)),
                }
            }
        }
        for hash in stand_ins.keys() {
            if let Some(copy) = self.stand_in(hash)? {
                take(&mut survey, hash, Glance::at(copy, &summer));
            }
        }
        survey.gaps.retain(|hash, _| !survey.present.contains_key(hash) && !stand_ins.contains_key(hash));
        survey.damaged.sort_by(|one, other| (&one.0, &one.1).cmp(&(&other.0, &other.1)));
        survey.strays.sort();

        let damaged = survey.damaged.iter().map(|(day, hash, _)| (day.clone(), hash.clone()));
        let knew_the_damage = damaged.eq(self.damaged()?);
        if !knew_the_damage || !self.index_agrees(&summer, sum).unwrap_or(false) {
            // Git may have been moving files meanwhile.
            survey.index_lied = knew_the_damage && self.changed_days().is_ok_and(|days| days.is_empty());
            self.sync(host, &lock, true)?;
        }
        Ok(survey)
    }

    /// Whether the index's events add up to `events`, and its states and tags are what they fold to.
    fn index_agrees(&self, summer: &Summer, mut events: Sum) -> Result<bool> {
        let mut folds = Sum::default();
        let mut settle = |batch: Vec<Vec<Link>>| {
            events -= batch.par_iter().flatten().map(|link| summer.link(link)).sum::<Sum>();
            folds += batch.into_par_iter().map(|links| summer.subject(links)).sum::<Sum>();
        };
        let mut batch: Vec<Vec<Link>> = Vec::new();
        let sql = format!("SELECT {} FROM events ORDER BY subject", index::LINK_COLUMNS);
        for link in self.db.prepare(&sql)?.query_map([], index::link)? {
            let link = link?;
            let is_full = batch.len() >= BATCH;
            match batch.last_mut().filter(|links| links[0].event.subject == link.event.subject) {
                Some(links) => links.push(link),
                None if is_full => settle(std::mem::replace(&mut batch, vec![vec![link]])),
                None => batch.push(vec![link]),
            }
        }
        settle(batch);

        let mut select = self
            .db
            .prepare("SELECT id, height, state FROM subjects UNION ALL SELECT id, height, tag FROM tags")?;
        let row = |row: &rusqlite::Row| {
            Ok(summer.row((row.get_ref(0)?.as_str()?, row.get::<_, u32>(1)?, row.get_ref(2)?.as_str()?)))
        };
        let indexed = select.query_map([], row)?.sum::<Result<Sum, _>>()?;
        Ok(events == Sum::default() && folds == indexed)
    }
}
