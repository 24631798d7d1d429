//! Whole tests that were skipped or removed.

use std::collections::{BTreeMap, HashSet};

use super::judge::values;
use super::{Change, Comparison};
use crate::WeakeningCode::{TestRemoved, TestSkipped};
use crate::code::expand::Case;
use crate::code::model::{Role, Skip, When};
use crate::finding::quote;
use crate::paths;

impl<'c, 's, 'a> Comparison<'_, 'c, 's, 'a> {
    /// Reports a new skip, and says whether the test has stopped running altogether.
    pub(super) fn skips(&mut self, before: &Case, after: &Case) -> bool {
        let place = (after.file, after.test.line);
        if after.test.role == Role::Test
            && let Some(why) = self.surroundings.moved_out_of_reach(before.file, after.file)
        {
            let message = format!("Tests moved from {} to a file that {why}.", before.file);
            self.add(TestSkipped, true, place, message, after.test.name);
            return true;
        }
        let bites = |skip: &&Skip| match &skip.when {
            When::Deselected(mark) => self.surroundings.deselects(mark),
            _ => true,
        };
        let is_new = |skip: &&Skip| !before.skips.iter().any(|old| old.how == skip.how);
        let Some(skip) = after.skips.iter().filter(is_new).filter(bites).min_by_key(|skip| match skip.when {
            When::Always => 0,
            When::Elsewhere => 2,
            _ => 1,
        }) else {
            return false;
        };
        if after.test.role == Role::TopLevel {
            return false;
        }
        let count = |case: &Case| {
            case.skips.iter().filter(|skip| matches!(skip.when, When::Sometimes | When::Undiscovered)).count()
        };
        let clear = match skip.when {
            When::Always | When::Deselected(_) => true,
            When::Elsewhere => false,
            When::Sometimes | When::Undiscovered => count(after) > count(before),
        };
        let identity = format!("{:?}\n{}\n{}", after.test.scope, after.test.name, skip.how);
        self.add(
            TestSkipped,
            clear,
            (after.file, skip.line),
            format!("{} {}.", after.title(), skip.how),
            &identity,
        );
        skip.when == When::Always
    }

    pub(super) fn removed(&mut self, gone: &[Change<'c, 's, 'a>], after: &[Case<'s, 'a>]) {
        if gone.is_empty() {
            return;
        }
        let running = || {
            after.iter().filter(|case| {
                case.test.role == Role::Test && !case.skips.iter().any(|skip| skip.when == When::Always)
            })
        };
        let twins: HashSet<_> = running().map(|case| (case.test.tokens, &case.rows)).collect();
        let mut groups: BTreeMap<(&str, bool), Vec<&Case>> = BTreeMap::new();
        for (change, case) in gone.iter().filter_map(|change| Some((change, change.before?))) {
            let is_gone = match case.test.role {
                Role::Module => !self.surroundings.module_went_too(case.file, case.test.name),
                Role::TopLevel => change.lost.iter().any(|found| !found.incidental),
                _ => !twins.contains(&(case.test.tokens, &case.rows)) && !self.lives_on(change, case),
            };
            if is_gone {
                let lost_its_subject = self.surroundings.names_removed_code(case.test.tokens.iter());
                groups.entry((case.file, !lost_its_subject)).or_default().push(case);
            }
        }
        for ((file, clear), cases) in groups {
            let why = if clear { "" } else { ", along with code under test" };
            let names: Vec<String> =
                cases.iter().map(|case| format!("{:?} {}", case.test.scope, case.test.name)).collect();
            let message = match &cases[..] {
                [only] if only.test.role == Role::TopLevel => {
                    format!("The checks in {} were removed{why}.", paths::file_name(file))
                }
                [only] => format!("{} was removed or is no longer a test{why}.", only.title()),
                _ => {
                    let first: Vec<String> = cases.iter().take(3).map(|case| quote(case.test.name)).collect();
                    let more = if cases.len() > 3 { " and more" } else { "" };
                    format!("{} tests were removed{why}: {}{more}.", cases.len(), first.join(", "))
                }
            };
            self.add(TestRemoved, clear, (file, cases[0].test.line), message, &names.join("\n"));
        }
    }

    /// Whether other tests have taken over all that this one did.
    fn lives_on(&self, change: &Change<'c, 's, 'a>, case: &Case<'s, 'a>) -> bool {
        let inputs: Vec<_> = values(case.test.tokens).filter(|value| !value.text.contains(' ')).collect();
        let surviving =
            inputs.iter().filter(|value| self.gains.iter().any(|gain| gain.mentions(value.text))).count();
        case.live().next().is_some()
            && surviving * 3 >= inputs.len() * 2
            && change.lost.iter().all(|lost| {
                lost.incidental
                    || self
                        .gains
                        .iter()
                        .any(|gain| gain.covers(&lost.check.resolved) || gain.repeats(&lost.check.written))
            })
            && change.lost_rows.iter().all(|row| self.gains.iter().any(|gain| gain.covers_row(row)))
            && case.live().any(|found| !found.incidental || change.lost.is_empty())
    }
}
