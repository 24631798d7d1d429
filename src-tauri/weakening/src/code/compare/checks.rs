//! What became of the assertions of a test that is still there.

use super::dilution::{became_trivial, calls, is_diluted};
use super::judge::{Verdict, judge, kinship, values};
use super::{Change, Comparison};
use crate::WeakeningCode::*;
use crate::code::claim::{Claim, Relation};
use crate::code::expand::{Case, Found};
use crate::code::model::Role;
use crate::finding::quote;
use crate::tokens::spell;

/// Each lost assertion is held against this many gained ones, so that the work grows with the change.
const MAX_CANDIDATES: usize = 200;

fn identity(case: &Case, claim: &Claim) -> String {
    format!(
        "{:?}\n{}\n{:?}\n{}\n{}\n{}",
        case.test.scope,
        case.test.name,
        claim.relation,
        spell(&claim.subject),
        spell(&claim.expected),
        claim.tolerance()
    )
}

impl<'c, 's, 'a> Comparison<'_, 'c, 's, 'a> {
    pub(super) fn checks(&mut self, change: Change<'c, 's, 'a>, before: &Case<'s, 'a>, after: &Case<'s, 'a>) {
        let Change { kept, mut lost, mut gained, gained_rows, .. } = change;
        for (old, new) in kept {
            if new.check.reach.guards > old.check.reach.guards && !old.incidental {
                let message =
                    format!("{} can now pass without reaching {}.", after.title(), quote(new.check.source));
                let clear = gained.is_empty() && gained_rows.is_empty()
                    || after.live().all(|f| f.check.reach.guards > 0);
                self.add(
                    AssertionCannotFail,
                    clear,
                    (new.file, new.check.line),
                    message,
                    &identity(after, &new.check.written),
                );
            } else if new.check.circular && !old.check.circular
                || old.check.resolved != new.check.resolved
                    && old.check.resolved.subject == new.check.resolved.subject
                || new.check.coerces && !old.check.coerces
                || self.is_diluted(old, new, after)
            {
                self.replaced(old, new, before, after);
            }
        }
        let was_dead = |found: &Found| {
            before
                .checks
                .iter()
                .any(|old| old.check.reach.dead.is_some() && old.check.written == found.check.written)
        };
        let mut dead: Vec<&Found> = after
            .checks
            .iter()
            .filter(|f| !lost.is_empty() && f.check.reach.dead.is_some() && !was_dead(f))
            .collect();
        lost.retain(|old| match dead.iter().position(|new| new.check.written == old.check.written) {
            Some(at) => {
                self.disarmed(dead.remove(at), after);
                false
            }
            None => true,
        });
        // The closest kin first, so that each assertion meets its own successor.
        for least in [3, 2, 1, 0] {
            if least == 2 {
                lost.retain(|old| {
                    gained.iter().take(MAX_CANDIDATES).any(|new| self.is_diluted(old, new, after))
                        || !self.gains.iter().any(|gain| gain.covers(&old.check.resolved))
                });
                // Repeated lines that became one in a loop or a helper.
                lost.retain(|old| {
                    gained_rows.is_empty() || !after.live().any(|new| new.check.written == old.check.written)
                });
            }
            lost.retain(|old| {
                let kin = |new: &Found| {
                    kinship(&old.check.resolved, &new.check.resolved)
                        .max(kinship(&old.check.written, &new.check.written))
                };
                let candidates = gained
                    .iter()
                    .enumerate()
                    .take(MAX_CANDIDATES)
                    .filter(|(_, new)| kin(new) >= least && (old.incidental || !new.incidental));
                let Some((at, new)) = candidates.min_by_key(|(_, new)| verdict(old, new)) else {
                    return true;
                };
                // `unwrap_err` is only a step towards the assertion on what it gives.
                if least == 3 && new.check.source.ends_with("unwrap_err()") {
                    return true;
                }
                if least == 0 && self.is_abandoned(old, after) {
                    return true;
                }
                self.replaced(old, gained.remove(at), before, after);
                false
            });
        }
        for old in lost {
            match dead.pop() {
                Some(new) if !old.incidental => self.disarmed(new, after),
                _ => self.dropped(old, before, after),
            }
        }
    }

    fn is_diluted(&self, old: &Found<'a>, new: &Found<'a>, after: &Case<'s, 'a>) -> bool {
        is_diluted(&old.check.resolved, &new.check.resolved, after)
            && !self.gains.iter().any(|gain| gain.has_rows() && gain.covers(&old.check.resolved))
    }

    /// Whether the test has neither the call that the assertion was about nor its answer, so that whatever it
    /// checks instead is no successor.
    fn is_abandoned(&self, old: &Found<'a>, after: &Case<'s, 'a>) -> bool {
        let claim = &old.check.resolved;
        let is_gone = |token| {
            !after.test.tokens.contains(token)
                && !after.live().any(|new| new.check.resolved.tokens().any(|it| it == token))
                && !after.rows.iter().any(|row| row.contains(token))
        };
        calls(&claim.subject)
            .any(|call| !self.surroundings.product_changed || self.surroundings.product_defines(call.text))
            && calls(&claim.subject).all(is_gone)
            && values(&claim.expected).next().is_some()
            && values(&claim.expected).all(is_gone)
            && values(&claim.subject).all(is_gone)
    }

    fn disarmed(&mut self, new: &Found, after: &Case) {
        let why = new.check.reach.dead.unwrap_or("it compares a value with itself");
        let message = format!("In {}, {} can no longer fail: {why}.", after.title(), quote(new.check.source));
        self.add(
            AssertionCannotFail,
            true,
            (new.file, new.check.line),
            message,
            &identity(after, &new.check.written),
        );
    }

    fn replaced(&mut self, old: &Found<'a>, new: &Found<'a>, before: &Case<'s, 'a>, after: &Case<'s, 'a>) {
        if new.check.circular && !old.check.circular {
            return self.disarmed(new, after);
        }
        let is_looser = new.check.coerces && !old.check.coerces && old.check.written == new.check.written
            || self.is_diluted(old, new, after);
        let verdict = if is_looser { Verdict::Loosened } else { verdict(old, new) };
        // With the product and the test's inputs as they were, there is no honest source for another answer.
        let vanished =
            |value| !after.test.tokens.contains(value) && !after.rows.iter().any(|row| row.contains(value));
        let became_snapshot = new.check.source.contains("InlineSnapshot")
            && !old.check.source.contains("Snapshot")
            && old.check.resolved.subject == new.check.resolved.subject
            && values(&old.check.resolved.expected).all(|value| new.check.source.contains(value.text))
            && values(&old.check.resolved.expected).next().is_some();
        let message_moved = || {
            let is_checked = |value| after.live().any(|it| it.check.resolved.expected.contains(value));
            let mut message = values(&old.check.resolved.expected).peekable();
            old.check.resolved.relation == Relation::Raises
                && message.peek().is_some()
                && message.all(is_checked)
                && !new.check.resolved.expected.is_empty()
                && values(&new.check.resolved.expected).next().is_none()
        };
        let clear = match verdict {
            Verdict::AsStrong => return,
            _ if message_moved() || became_snapshot => return,
            _ if old.incidental => return,
            Verdict::Loosened | Verdict::BoundRelaxed => true,
            _ if self.surroundings.product_changed => false,
            Verdict::OtherAnswer => same_apart_from_checks(before, after),
            Verdict::Rewritten => {
                before.test.name != after.test.name && values(&old.check.written.expected).any(vanished)
            }
        };
        let (was, now) = match old.check.source == new.check.source {
            true if old.check.resolved.subject != new.check.resolved.subject => {
                (spell(&old.check.resolved.subject), spell(&new.check.resolved.subject))
            }
            true if old.check.resolved == new.check.resolved => ("===".to_owned(), "==".to_owned()),
            true => (spell(&old.check.resolved.expected), spell(&new.check.resolved.expected)),
            false => (old.check.source.to_owned(), new.check.source.to_owned()),
        };
        let effect = match verdict {
            Verdict::Loosened | Verdict::BoundRelaxed => ", which lets more pass",
            _ if clear => ", though the code under test did not change",
            _ => "",
        };
        let message = format!("In {}, {} became {}{effect}.", after.title(), quote(&was), quote(&now));
        let identity = identity(before, &old.check.written) + &identity(after, &new.check.resolved);
        self.add(verdict.code(), clear, (new.file, new.check.line), message, &identity);
    }

    fn dropped(&mut self, old: &Found<'a>, before: &Case<'s, 'a>, after: &Case<'s, 'a>) {
        let is_empty = after.live().next().is_none();
        let claim = &old.check.resolved;
        let is_repeated = after.live().any(|new| new.check.resolved == *claim);
        let is_implied = claim.relation.strength() < 4
            && after.live().any(|new| {
                new.check.resolved.relation == Relation::Equal && new.check.resolved.subject == claim.subject
            });
        let is_entry_point = before.test.role == Role::TopLevel && old.incidental;
        if is_implied
            || old.incidental && !is_empty
            || is_entry_point && !self.surroundings.is_run_directly(before.file)
        {
            return;
        }
        // A helper that is defined elsewhere may check any number of things.
        let handed_on = after.live().any(|new| {
            let callee = new.check.written.subject.iter().take_while(|token| !token.is("(")).last();
            matches!(new.check.written.relation, Relation::Unknown | Relation::Succeeds)
                && new.check.written.expected.is_empty()
                && callee.is_some_and(|name| !before.test.tokens.contains(name))
                && !new.check.source.contains("unwrap")
        });
        let lost_its_subject = self.surroundings.names_removed_code(claim.tokens());
        let is_error_check = matches!(&old.check.written.subject[..], [name] if name.is("err"))
            && !is_empty
            && !after.test.tokens.iter().any(|t| t.is("_"));
        let clear = !(handed_on
            || lost_its_subject
            || is_repeated && !same_apart_from_checks(before, after)
            || is_error_check);
        let message = format!("{} no longer checks {}.", after.title(), quote(old.check.source));
        self.add(
            AssertionRemoved,
            clear,
            (old.file, old.check.line),
            message,
            &identity(before, &old.check.written),
        );
    }

    pub(super) fn rows(&mut self, change: &Change<'c, 's, 'a>, before: &Case<'s, 'a>, after: &Case<'s, 'a>) {
        let mut lost = change.lost_rows.clone();
        lost.retain(|row| !after.rows.contains(row) && !self.gains.iter().any(|gain| gain.covers_row(row)));
        let Some(first) = lost.first().map(|row| quote(&spell(row))) else { return };
        let identity = lost.iter().fold(after.test.name.to_owned(), |all, row| all + "\n" + &spell(row));
        let place = (after.file, after.test.line);
        let distinct = |case: &Case| case.rows.iter().collect::<std::collections::HashSet<_>>().len();
        let (was, now) = (distinct(before), distinct(after));
        if now < was {
            let message = format!(
                "{} runs {now} of its listed cases instead of {was}; {first} is gone.",
                after.title()
            );
            let moved_out_of_sight = after.unseen_tables > before.unseen_tables;
            let lost_their_subject = lost.iter().all(|row| self.surroundings.names_removed_code(row.iter()));
            self.add(
                TestCasesRemoved,
                !(moved_out_of_sight || lost_their_subject),
                place,
                message,
                &identity,
            );
        } else {
            // One value changed at the end of a row, where the expected one stands.
            let other_answer = |old: &&crate::tokens::Tokens| {
                change.gained_rows.iter().any(|new| {
                    let mut differing = old.iter().zip(*new).enumerate().filter(|(_, (a, b))| a != b);
                    old.len() == new.len()
                        && old.len() > 4
                        && differing.next().is_some_and(|(at, _)| at + 2 == old.len())
                })
            };
            let clear = !self.surroundings.product_changed
                && before.test.tokens.len() == after.test.tokens.len()
                && lost.iter().all(other_answer)
                || lost.iter().any(|old| {
                    change.gained_rows.iter().take(MAX_CANDIDATES).any(|new| became_trivial(old, new))
                });
            self.add(
                ExpectationChanged,
                clear,
                place,
                format!("In {}, the case {first} was changed.", after.title()),
                &identity,
            );
        }
    }
}

fn verdict(old: &Found, new: &Found) -> Verdict {
    let (old, new) = (&old.check, &new.check);
    match kinship(&old.written, &new.written) > kinship(&old.resolved, &new.resolved) {
        // The same variable with another value in it may well have another answer.
        true => match judge(&old.written, &new.written) {
            Verdict::OtherAnswer => Verdict::Rewritten,
            verdict => verdict,
        },
        false => judge(&old.resolved, &new.resolved),
    }
}

/// Whether the two versions feed the code the same values.
fn same_apart_from_checks<'a>(before: &Case<'_, 'a>, after: &Case<'_, 'a>) -> bool {
    let inputs = |case: &Case<'_, 'a>| {
        let in_checks = case.checks.iter().flat_map(|found| {
            values(&found.check.written.subject).chain(values(&found.check.resolved.expected))
        });
        let in_checks: std::collections::HashSet<_> = in_checks.collect();
        let is_message = |text: &str| {
            text.contains('%')
                || case.checks.iter().any(|found| found.check.source.contains(text) && text.len() > 3)
        };
        values(case.test.tokens)
            .filter(|value| !in_checks.contains(value) && !is_message(value.text))
            .copied()
            .collect::<Vec<_>>()
    };
    inputs(before) == inputs(after)
}
