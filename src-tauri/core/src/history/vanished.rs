//! What `status` can say about lost entries without an audit: it looks only after some have left the index.

use std::fs;

use sprag_log::Entry;

use super::{git::Git, witness::linked_to};
use crate::{Project, Result, approval::Standing, journal::VANISHED};

/// The days of each witness that are looked through.
const DAYS: usize = 7;

impl Project {
    /// How many entries that were recently written here are gone, and in no commit or stash.
    pub fn vanished(&self) -> Result<usize> {
        self.count_vanished(&self.standing()?)
    }

    pub(crate) fn count_vanished(&self, standing: &Standing) -> Result<usize> {
        let path = self.local().join(VANISHED);
        let hashes = fs::read_to_string(&path).unwrap_or_else(|_| {
            let hashes = self.find_vanished().join("\n");
            let _ = sprag_gates::tree::write_atomically(&path, hashes.as_bytes());
            hashes
        });
        let mut count = 0;
        for hash in hashes.lines().filter(|hash| standing.written_off.iter().all(|it| it != hash)) {
            count += usize::from(self.journal.indexed_day(hash)?.is_none());
        }
        Ok(count)
    }

    fn find_vanished(&self) -> Vec<String> {
        let is_here = |hash: &str| self.journal.indexed_day(hash).is_ok_and(|day| day.is_some());
        let mut gone = Vec::<Entry>::new();
        for witness in self.journal.witnesses() {
            for day in witness.days().iter().rev().take(DAYS) {
                gone.extend(
                    witness
                        .read(day, |hash| !is_here(hash) && !self.journal.store().path(day, hash).exists()),
                );
            }
        }
        let mut gone = linked_to(gone, is_here);
        let git = (!gone.is_empty()).then(|| Git::find(&self.root, &self.host.environment)).flatten();
        // Recent commits nearly always settle it, but a commit's date may be anything.
        for since in [gone.iter().map(|entry| entry.content.time).min(), None] {
            if let Some(git) = git.as_ref().filter(|_| !gone.is_empty()) {
                let held = git.anywhere(since);
                gone.retain(|entry| !held.contains_key(&entry.hash));
            }
        }
        let mut hashes = Vec::from_iter(gone.into_iter().map(|entry| entry.hash));
        hashes.sort();
        hashes.dedup();
        hashes
    }
}
