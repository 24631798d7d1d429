//! `compact`: git looks at every file on every `git status`, so each old day's entries go into one.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde::Serialize;
use specta::Type;
use sprag_log::Place;

use super::{
    AuditOptions,
    git::{Git, Traces},
};
use crate::{Error, ErrorCode, Project, Result, error::At, journal::Survey};

/// Younger entries may still be on their way between branches.
const OLD: SignedDuration = SignedDuration::from_hours(14 * 24);
/// Git would take a smaller pack for one of its entries, renamed.
const FEWEST_IN_A_PACK: usize = 4;
/// About where the log starts to cost `git status` ten milliseconds.
const CROWDED: usize = 3000;

#[derive(Clone, Debug, Serialize, Type)]
pub struct Compacted {
    pub entries: u32,
    pub days: u32,
}

impl Project {
    /// Packs the committed entries of old days, byte for byte.
    pub fn compact(&self) -> Result<Compacted> {
        if !self.audit(&AuditOptions::default())?.ok {
            let hint = "`sprag audit` lists them, and `sprag repair` mends them.";
            return Err(Error::new(
                ErrorCode::LogDamaged,
                "The log has problems, so it was left as it is.",
                hint,
            ));
        }
        let git = Git::find(&self.root, &self.host.environment);
        let committed = git.as_ref().map(|git| git.on_this_branch(None).0).unwrap_or_default();
        // Where two branches delete one file, git may take it for a rename on one of them, and stop the merge.
        let elsewhere = git.as_ref().map(Git::on_other_branches).unwrap_or_default();
        if let Some((pack, _)) =
            elsewhere.iter().find(|(hash, it)| it.is_pack() && !committed.contains_key(*hash))
        {
            let hint = format!("Merge that branch first. `git log --all -- '*{pack:.12}*'` finds it.");
            return Err(Error::new(
                ErrorCode::NotReady,
                "Another branch has already compacted the log.",
                hint,
            ));
        }

        let (survey, store) = (self.journal.survey(&self.host)?, self.journal.store());
        let _lock = self.journal.lock()?;
        let mut compacted = Compacted { entries: 0, days: 0 };
        for (day, places) in self.packable(&survey, &committed) {
            let entries = Vec::from_iter(places.into_iter().flat_map(|place| store.read_at(place)));
            compacted.entries += entries.len() as u32;
            compacted.days += 1;
            store.pack(day, entries, &self.local()).at(store.folder())?;
        }
        Ok(compacted)
    }

    pub(super) fn is_crowded(&self, survey: &Survey, committed: &Traces) -> bool {
        self.packable(survey, committed).values().map(Vec::len).sum::<usize>() > CROWDED
    }

    fn packable<'a>(&self, survey: &'a Survey, committed: &Traces) -> BTreeMap<&'a str, Vec<&'a Place>> {
        let recent = sprag_log::day_of(self.host.now().0 - OLD);
        let mut days = BTreeMap::<_, Vec<_>>::new();
        for place in survey.loose.iter().filter(|it| *it.day < *recent && committed.contains_key(&it.hash)) {
            days.entry(&*place.day).or_default().push(place);
        }
        days.retain(|_, places| places.len() >= FEWEST_IN_A_PACK);
        days
    }
}
