//! Finds out what became of each test: kept, moved, renamed or gone.

use std::collections::HashSet;

use crate::bag::pair_off;
use crate::code::expand::Case;
use crate::code::model::Role;
use crate::tokens::Kind;

/// How alike a removed and an added test must be to count as one that was renamed and edited.
const MIN_LIKENESS: f64 = 0.5;
/// Each removed test is held against this many added ones, so that the work grows with the change.
const MAX_CANDIDATES: usize = 300;

pub(super) struct Pairing<'c, 's, 'a> {
    pub kept: Vec<(&'c Case<'s, 'a>, &'c Case<'s, 'a>)>,
    pub removed: Vec<&'c Case<'s, 'a>>,
    pub added: Vec<&'c Case<'s, 'a>>,
}

pub(super) fn pair<'c, 's, 'a>(before: &'c [Case<'s, 'a>], after: &'c [Case<'s, 'a>]) -> Pairing<'c, 's, 'a> {
    let (mut removed, mut added): (Vec<_>, Vec<_>) = (before.iter().collect(), after.iter().collect());
    let (old, new) = (&mut removed, &mut added);
    let mut kept = pair_off(old, new, |c| (c.test.role, c.file, &c.test.scope, c.test.name, c.test.tokens));
    kept.extend(pair_off(old, new, |c| (c.test.role, c.test.name, c.test.tokens)));
    kept.extend(pair_off(old, new, |c| (c.test.role, c.file, &c.test.scope, c.test.name)));
    kept.extend(pair_off(old, new, |c| (c.test.role, c.test.tokens)));
    kept.extend(pair_off(old, new, |c| (c.test.role, &c.test.scope, c.test.name)));

    let (old_words, new_words): (Vec<_>, Vec<_>) =
        (old.iter().map(|c| words(c)).collect(), new.iter().map(|c| words(c)).collect());
    let mut scores = Vec::new();
    for (i, was) in old.iter().enumerate().filter(|(_, case)| case.test.role == Role::Test) {
        let first = (i * new.len() / old.len()).saturating_sub(MAX_CANDIDATES / 2);
        for (j, now) in new.iter().enumerate().skip(first).take(MAX_CANDIDATES) {
            let shared = old_words[i].intersection(&new_words[j]).count() as f64;
            let likeness = shared / ((old_words[i].len() + new_words[j].len()) as f64 - shared).max(1.0);
            let score = likeness + if was.test.name == now.test.name { MIN_LIKENESS } else { 0.0 };
            if score >= MIN_LIKENESS && now.test.role == Role::Test {
                scores.push((score, i, j));
            }
        }
    }
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut old, mut new): (Vec<_>, Vec<_>) =
        (removed.into_iter().map(Some).collect(), added.into_iter().map(Some).collect());
    for (_, i, j) in scores {
        if old[i].is_some() && new[j].is_some() {
            kept.extend(old[i].take().zip(new[j].take()));
        }
    }
    Pairing { kept, removed: old.into_iter().flatten().collect(), added: new.into_iter().flatten().collect() }
}

/// The names and values that make a test what it is. Every test asserts, so those words say nothing.
fn words<'a>(case: &Case<'_, 'a>) -> HashSet<&'a str> {
    let common = [
        "self",
        "t",
        "let",
        "const",
        "await",
        "if",
        "Errorf",
        "Fatalf",
        "Fatal",
        "Error",
        "expect",
        "toBe",
        "toEqual",
        "equal",
        "strictEqual",
        "got",
        "want",
        "err",
        "nil",
    ];
    let tokens = case.test.tokens.iter().chain(case.rows.iter().copied().flatten());
    let telling =
        tokens.filter(|t| t.kind != Kind::Symbol && !t.is_any(&common) && !t.text.starts_with("assert"));
    telling.map(|token| token.text).collect()
}
