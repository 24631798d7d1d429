//! Compares the tests before a change with those after it.

mod checks;
mod dilution;
mod judge;
mod pairing;
mod survival;
mod whole;

use super::Surroundings;
use super::claim::Claim;
use super::expand::{Case, Found};
use super::model::{Role, When};
use crate::bag::{Bag, pair_off};
use crate::tokens::Tokens;
use crate::{Certainty, Weakening, WeakeningCode};
use survival::Gain;

/// What one test lost and gained. It has no `before` when it is new, and no `after` when it is gone.
struct Change<'c, 's, 'a> {
    before: Option<&'c Case<'s, 'a>>,
    after: Option<&'c Case<'s, 'a>>,
    /// Assertions that still read the same.
    kept: Vec<(&'c Found<'a>, &'c Found<'a>)>,
    lost: Vec<&'c Found<'a>>,
    gained: Vec<&'c Found<'a>>,
    lost_rows: Vec<&'a Tokens<'a>>,
    gained_rows: Vec<&'a Tokens<'a>>,
}

impl<'c, 's, 'a> Change<'c, 's, 'a> {
    fn new(before: Option<&'c Case<'s, 'a>>, after: Option<&'c Case<'s, 'a>>) -> Self {
        let live = |case: Option<&'c Case<'s, 'a>>| case.into_iter().flat_map(Case::live).collect::<Vec<_>>();
        let rows = |case: Option<&'c Case<'s, 'a>>| case.map(|case| case.rows.clone()).unwrap_or_default();
        let (mut lost, mut gained) = (live(before), live(after));
        let mut kept = pair_off(&mut lost, &mut gained, |found| &found.check.resolved);
        // The same words about other values are another assertion, unless the test kept its name.
        if before.zip(after).is_some_and(|(before, after)| before.test.name == after.test.name) {
            kept.extend(pair_off(&mut lost, &mut gained, |found| &found.check.written));
        }
        let (mut lost_rows, mut gained_rows) = (rows(before), rows(after));
        pair_off(&mut lost_rows, &mut gained_rows, |row| *row);
        Self { before, after, kept, lost, gained, lost_rows, gained_rows }
    }
}

struct Comparison<'x, 'c, 's, 'a> {
    surroundings: &'x Surroundings<'x>,
    gains: Vec<Gain<'c, 's, 'a>>,
    found: Vec<Weakening>,
}

pub(super) fn compare<'x, 's, 'a>(
    before: &[Case<'s, 'a>],
    after: &[Case<'s, 'a>],
    surroundings: &'x Surroundings<'x>,
) -> Vec<Weakening> {
    let pairing = pairing::pair(before, after);
    // A test that never ran guarded nothing, and one that does not run takes nothing over.
    let runs = |case: &Case| !case.skips.iter().any(|skip| skip.when == When::Always);
    let takes_over = |case: &Case| {
        case.skips.iter().all(|skip| {
            matches!(skip.when, When::Elsewhere | When::Deselected(_))
                || before.iter().any(|old| old.skips.iter().any(|s| s.how == skip.how))
        }) && runs(case)
    };
    let kept = pairing
        .kept
        .iter()
        .filter(|(before, _)| runs(before))
        .map(|(before, after)| (Some(*before), Some(*after)));
    let removed = pairing
        .removed
        .iter()
        .filter(|case| runs(case) && case.test.role != Role::Helper)
        .map(|case| (Some(*case), None));
    let added = pairing.added.iter().filter(|case| takes_over(case)).map(|case| (None, Some(*case)));
    let mut changes: Vec<Change> =
        kept.chain(removed).chain(added).map(|(before, after)| Change::new(before, after)).collect();

    let mut moved: Bag<&Claim> =
        changes.iter().flat_map(|c| &c.gained).map(|found| &found.check.resolved).collect();
    let mut moved_rows: Bag<&Tokens> =
        changes.iter().flat_map(|change| change.gained_rows.iter().copied()).collect();
    for change in &mut changes {
        change.lost.retain(|found| !moved.take(&&found.check.resolved));
        change.lost_rows.retain(|row| !moved_rows.take(row));
    }
    let anything_lost = changes.iter().any(|change| !change.lost.is_empty() || !change.lost_rows.is_empty());
    // A test that went whole into another lost nothing, and must still be found there.
    let any_gone = changes.iter().any(|change| change.after.is_none());
    let may_take_over = |change: &&Change| {
        anything_lost || any_gone && change.after.is_some_and(|it| it.test.role == Role::Test)
    };
    let gains = changes.iter().filter(may_take_over).filter_map(Gain::of).collect();
    let mut comparison = Comparison { surroundings, gains, found: Vec::new() };
    let mut gone = Vec::new();
    for change in changes {
        match (change.before, change.after) {
            (Some(before), Some(after)) if !comparison.skips(before, after) => {
                comparison.rows(&change, before, after);
                comparison.checks(change, before, after);
            }
            (Some(_), None) => gone.push(change),
            _ => {}
        }
    }
    comparison.removed(&gone, after);
    comparison.found
}

impl Comparison<'_, '_, '_, '_> {
    fn add(&mut self, code: WeakeningCode, clear: bool, place: (&str, u32), message: String, identity: &str) {
        let mut message = message;
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        self.found.push(Weakening::new(
            code,
            Certainty::clear_if(clear),
            (place.0, Some(place.1)),
            message,
            identity,
        ));
    }
}
