//! Whether what a lost assertion or row said is still said in another shape: in a table, or as part of more.

use std::collections::HashSet;

use super::Change;
use super::dilution::calls;
use super::judge::values;
use crate::code::claim::{Claim, Relation};
use crate::code::expand::Case;
use crate::tokens::{Kind, Token, Tokens};

type Words<'a> = HashSet<&'a str>;

/// What a test has gained, in the form in which lost things are looked for.
pub(super) struct Gain<'c, 's, 'a> {
    case: &'c Case<'s, 'a>,
    words: Words<'a>,
    rows: Vec<Words<'a>>,
    claims: Vec<(&'c Claim<'a>, Words<'a>)>,
}

fn words<'t, 'a: 't>(tokens: impl Iterator<Item = &'t Token<'a>>) -> Words<'a> {
    tokens.filter(|token| token.kind != Kind::Symbol).map(|token| token.text).collect()
}

impl<'c, 's, 'a> Gain<'c, 's, 'a> {
    pub fn of(change: &Change<'c, 's, 'a>) -> Option<Self> {
        let case = change.after.filter(|_| !(change.gained.is_empty() && change.gained_rows.is_empty()))?;
        let claims =
            change.gained.iter().filter(|found| !found.check.circular).map(|found| &found.check.resolved);
        Some(Self {
            case,
            words: words(
                case.test.tokens.iter().chain(case.live().flat_map(|found| found.check.resolved.tokens())),
            ),
            rows: change.gained_rows.iter().map(|row| words(row.iter())).collect(),
            claims: claims.map(|claim| (claim, words(claim.tokens()))).collect(),
        })
    }

    pub fn covers(&self, lost: &Claim<'a>) -> bool {
        let calls: Vec<&str> = calls(&lost.subject).map(|call| call.text).collect();
        let holds = |unit: &Words, is_row: bool| {
            let anywhere = |word: &str| unit.contains(word) || self.words.contains(word);
            let mut all = values(&lost.subject).chain(values(&lost.expected)).peekable();
            let has_values = all.peek().is_some();
            values(&lost.subject).all(|value| anywhere(value.text))
                && values(&lost.expected)
                    .all(|value| unit.contains(value.text) || is_row && anywhere(value.text))
                && calls.iter().all(|name| anywhere(name))
                && if has_values { all.any(|value| unit.contains(value.text)) } else { is_row }
        };
        // `assert f(x) == expected` in a table stands for `assert f(1)` and `assert not f(2)` alike.
        let as_strong = |claim: &Claim| {
            claim.relation.strength() >= lost.relation.strength()
                || claim.relation == lost.relation.negated() && lost.relation == Relation::True
        };
        self.case.live().any(|found| as_strong(&found.check.resolved))
            && self.rows.iter().any(|row| holds(row, true))
            || self
                .claims
                .iter()
                .any(|(claim, unit)| claim.subject != lost.subject && as_strong(claim) && holds(unit, false))
    }

    pub fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word) || self.rows.iter().any(|row| row.contains(word))
    }

    /// Whether the very same line now runs for new rows of a table.
    pub fn repeats(&self, written: &Claim<'a>) -> bool {
        !self.rows.is_empty() && self.case.live().any(|found| found.check.written == *written)
    }

    pub fn covers_row(&self, row: &Tokens<'a>) -> bool {
        // A row's own title is no part of the case.
        let is_title =
            |at: usize| at >= 2 && row[at - 2].is_any(&["name", "id", "desc", "description", "title"]);
        let telling = row
            .iter()
            .enumerate()
            .filter(|(at, t)| (t.is_literal() || t.boolean().is_some()) && !is_title(*at));
        let telling: Vec<&str> = telling.map(|(_, token)| token.text).collect();
        let holds = |unit: &Words| telling.iter().all(|word| unit.contains(word));
        !telling.is_empty()
            && (self.rows.iter().any(holds)
                || !self.claims.is_empty() && self.case.rows.is_empty() && holds(&self.words))
    }
}
