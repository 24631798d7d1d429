//! What the witnesses can tell, and keeping them abreast of the log.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::SignedDuration;
use sprag_log::Entry;

use crate::{Project, Result, error::At, journal::Survey};

/// Once a day is this old, git alone keeps the entries of it that were committed.
const KEPT_BESIDE_GIT: SignedDuration = SignedDuration::from_hours(7 * 24);

pub struct Testimony {
    /// This project's entries that a witness holds and the log does not.
    pub absent: HashMap<String, Entry>,
    /// The hashes in each witness.
    held: Vec<HashSet<String>>,
}

impl Testimony {
    /// Whether Sprag itself wrote the entry here, or has seen it in a log without problems.
    pub fn knows(&self, hash: &str) -> bool {
        self.held.iter().any(|hashes| hashes.contains(hash))
    }
}

impl Project {
    pub(super) fn testimony(&self, survey: &Survey) -> Testimony {
        let (mut held, mut absent) = (Vec::new(), Vec::new());
        for witness in self.journal.witnesses() {
            let mut hashes = HashSet::new();
            let mut wanted =
                |hash: &str| hashes.insert(hash.to_owned()) && !survey.present.contains_key(hash);
            absent.push(Vec::from_iter(witness.days().iter().flat_map(|day| witness.read(day, &mut wanted))));
            held.push(hashes);
        }
        let mut absent = absent.into_iter();
        let inside = absent.next().unwrap_or_default();
        let outside = Vec::from_iter(absent.flatten());
        // Of a log that is gone altogether, the newest entry says which project it was.
        let newest = outside.iter().filter(|_| survey.present.is_empty()).max_by_key(|it| it.content.time);
        let newest = newest.map(|entry| entry.hash.clone());
        let outside = linked_to(outside, |hash| {
            survey.present.contains_key(hash)
                || survey.gaps.contains_key(hash)
                || newest.as_deref() == Some(hash)
        });
        let absent = inside.into_iter().chain(outside);
        Testimony { absent: absent.map(|entry| (entry.hash.clone(), entry)).collect(), held }
    }

    /// Copies in what git does not hold, and lets go of what git has long held.
    pub(super) fn tend_witnesses(
        &self,
        survey: &Survey,
        testimony: &Testimony,
        committed: impl Fn(&str) -> bool,
    ) {
        let Ok(_lock) = self.journal.lock() else { return };
        let recent = sprag_log::day_of(self.host.now().0 - KEPT_BESIDE_GIT);
        for (witness, held) in self.journal.witnesses().iter().zip(&testimony.held) {
            let mut unseen = BTreeMap::<&str, Vec<&str>>::new();
            for (hash, day) in
                survey.present.iter().filter(|(hash, _)| !held.contains(*hash) && !committed(hash))
            {
                unseen.entry(day).or_default().push(hash);
            }
            // The folder outside the project may be closed to this command.
            let _ = unseen.into_iter().try_for_each(|(day, hashes)| {
                hashes.chunks(1000).try_for_each(|hashes| {
                    let entries =
                        Vec::from_iter(hashes.iter().flat_map(|hash| self.journal.store().read(day, hash)));
                    witness.keep(day, entries.iter().map(|entry| entry.line.as_str()))
                })
            });
            if held.iter().any(|hash| committed(hash)) {
                let _ = witness
                    .days()
                    .range(..recent.clone())
                    .try_for_each(|day| witness.forget(day, &committed));
            }
        }
    }

    pub(super) fn forget_witnessed(&self, unwanted: impl Fn(&str) -> bool) -> Result<()> {
        let _lock = self.journal.lock()?;
        for witness in self.journal.witnesses() {
            witness.days().iter().try_for_each(|day| witness.forget(day, &unwanted)).at(witness.folder())?;
        }
        Ok(())
    }
}

/// Another project may once have lain at the same path. Its entries have no link to this log's.
pub fn linked_to(entries: Vec<Entry>, is_here: impl Fn(&str) -> bool) -> Vec<Entry> {
    let mut neighbours = HashMap::<&String, Vec<&String>>::new();
    for entry in &entries {
        for named in entry.links() {
            neighbours.entry(named).or_default().push(&entry.hash);
            neighbours.entry(&entry.hash).or_default().push(named);
        }
    }
    let mut pending = Vec::from_iter(entries.iter().flat_map(|entry| entry.links().chain([&entry.hash])));
    pending.retain(|hash| is_here(hash));
    let mut linked = HashSet::new();
    while let Some(hash) = pending.pop() {
        if linked.insert(hash.clone()) {
            pending.extend(neighbours.get(hash).into_iter().flatten());
        }
    }
    entries.into_iter().filter(|entry| linked.contains(&entry.hash)).collect()
}
