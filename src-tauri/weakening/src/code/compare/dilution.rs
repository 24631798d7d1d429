//! Assertions that keep their form, while what they look at was made easier to get right.

use super::judge::{contains_run, is_nothing, values};
use crate::bag::Bag;
use crate::code::claim::{Claim, Relation};
use crate::code::expand::Case;
use crate::tokens::{Kind, Token, Tokens, mentions};

/// What can put another value in the place of the one that the code gave.
const FALLBACKS: &[&str] = &[
    "or",
    "||",
    "??",
    "?",
    "else",
    "...",
    "**",
    "..",
    "|",
    "max",
    "min",
    "Max",
    "Min",
    "clamp",
    "unwrap_or",
    "unwrap_or_else",
    "map_or",
    "Or",
    "assign",
    "dict",
    "get",
    "getattr",
    "catch",
    "replace",
];
/// What makes different values alike.
const LOSSY: &[&str] = &[
    "sorted",
    "sort",
    "toSorted",
    "set",
    "Set",
    "lower",
    "upper",
    "casefold",
    "toLowerCase",
    "toUpperCase",
    "ToLower",
    "ToUpper",
    "to_lowercase",
    "to_uppercase",
    "strip",
    "trim",
    "TrimSpace",
    "abs",
    "Abs",
    "floor",
    "ceil",
    "trunc",
];

/// The functions that the tokens call.
pub(super) fn calls<'t, 'a>(tokens: &'t Tokens<'a>) -> impl Iterator<Item = &'t Token<'a>> {
    tokens.windows(2).filter(|two| two[0].kind == Kind::Name && two[1].is("(")).map(|two| &two[0])
}

fn added<'a>(old: &Tokens<'a>, new: &Tokens<'a>) -> Vec<Token<'a>> {
    let mut known: Bag<&Token> = old.iter().collect();
    new.iter().filter(|token| !known.take(token)).copied().collect()
}

/// `after` is the test that makes the new claim.
pub(super) fn is_diluted<'a>(old: &Claim<'a>, new: &Claim<'a>, after: &Case<'_, 'a>) -> bool {
    let is_equality = |claim: &Claim| matches!(claim.relation, Relation::Equal | Relation::Near);
    let raises = |claim: &Claim| mentions(&claim.subject, &["raise", "throw", "panic"]);
    if old.relation == Relation::Raises && new.relation == Relation::Raises {
        return raises(new) && !raises(old) && calls(&old.subject).all(|call| new.subject.contains(call));
    }
    is_equality(old)
        && is_equality(new)
        && (leaves_out_a_part(old, new, after)
            || old.subject != new.subject
                && (is_doctored(old, new) || is_narrowed(old, new, after) || has_trivial_input(old, new)))
}

/// `f(x) or 180`, `{ ...f(x), name: "x" }` and `f(x).lower()`.
fn is_doctored<'a>(old: &Claim<'a>, new: &Claim<'a>) -> bool {
    let extra = added(&old.subject, &new.subject);
    let wraps = contains_run(&new.subject, &old.subject);
    let supplies_answer = old.expected == new.expected
        && (wraps || calls(&old.subject).next().is_some_and(|call| new.subject.contains(call)))
        && mentions(&extra, FALLBACKS)
        && (values(&old.expected).any(|value| !is_nothing(&[*value]) && extra.contains(value))
            || !is_nothing(&old.expected) && contains_run(&extra, &old.expected));
    let rounds_off = mentions(&extra, &["round", "Round"]) && values(&extra).next().is_none();
    let only_keys = mentions(&extra, &["keys"]) && !values(&old.expected).all(|it| new.expected.contains(it));
    let is_nudged = old.expected == new.expected
        && matches!(extra[..], [sign, by] if sign.is_any(&["+", "-"]) && by.kind == Kind::Number);
    supplies_answer || wraps && (mentions(&extra, LOSSY) || rounds_off || is_nudged || only_keys)
}

/// A part that was expected is now ignored, taken out of the result, or copied from it.
fn leaves_out_a_part<'a>(old: &Claim<'a>, new: &Claim<'a>, after: &Case<'_, 'a>) -> bool {
    let has = |tokens: &Tokens, word: &Token| {
        word.kind != Kind::Symbol && tokens.iter().any(|it| it.text == word.text)
    };
    let is_lost = |word: &Token| has(&old.expected, word) && !has(&new.expected, word);
    let is_ignored = mentions(&new.subject, &["IgnoreFields"])
        && values(&added(&old.subject, &new.subject)).any(|field| {
            field.kind == Kind::Text && old.tokens().any(|it| it.kind == Kind::Name && it.text == field.text)
        });
    if old.subject != new.subject || !values(&old.expected).any(is_lost) {
        return is_ignored;
    }
    let is_taken_out = after.test.tokens.windows(4).any(|four| {
        four[0].is("pop") && is_lost(&four[2]) || four[0].is_any(&["del", "delete"]) && is_lost(&four[3])
    });
    let is_copied = (1..new.expected.len()).any(|at| {
        new.expected[at - 1].is_any(&["...", "..", "**"]) && new.expected[at..].starts_with(&new.subject)
    });
    is_taken_out || is_copied
}

/// A whole value was compared, and now only some of its parts are.
fn is_narrowed<'a>(old: &Claim<'a>, new: &Claim<'a>, after: &Case<'_, 'a>) -> bool {
    let part = |whole: &Tokens<'a>, tokens: &Tokens<'a>| {
        let start = tokens.windows(whole.len().max(1)).position(|window| window == whole)?;
        let rest = &tokens[start + whole.len()..];
        let rest = &rest[rest.iter().take_while(|token| token.is(")")).count()..];
        (rest.first()?.is_any(&[".", "?.", "["]) && !mentions(rest, &["("])).then(|| rest.to_vec())
    };
    let Some(field) = part(&old.subject, &new.subject) else { return false };
    let claims = || after.live().map(|found| &found.check.resolved);
    if part(&old.expected, &new.expected) == Some(field) {
        return claims().filter(|claim| part(&old.subject, &claim.subject).is_some()).count() == 1;
    }
    let is_checked = |value: &Token<'a>| {
        let has = |tokens: &Tokens| tokens.iter().any(|token| token.text == value.text);
        claims().any(|claim| has(&claim.expected) || has(&added(&old.subject, &claim.subject)))
    };
    values(&new.expected).next().is_some()
        && values(&new.expected).all(|value| old.expected.iter().any(|was| was.text.contains(value.text)))
        && values(&old.expected).any(|value| !is_checked(value))
}

/// The same call, now given nothing to work on, or the very answer.
fn has_trivial_input<'a>(old: &Claim<'a>, new: &Claim<'a>) -> bool {
    let names =
        |claim: &Claim<'a>| Vec::from_iter(claim.subject.iter().filter(|it| it.kind == Kind::Name).copied());
    let is_empty = |claim: &Claim<'a>| {
        let has_empty_list =
            claim.subject.windows(2).any(|two| two[0].is_any(&["[", "{"]) && two[1].closes());
        values(&claim.subject).all(|value| is_nothing(&[*value]))
            && (has_empty_list || values(&claim.subject).next().is_some())
    };
    let holds_answer = |claim: &Claim<'a>| {
        let answer = || values(&claim.expected).filter(|value| !is_nothing(&[**value]));
        answer().next().is_some() && answer().all(|value| claim.subject.contains(value))
    };
    calls(&old.subject).next().is_some()
        && names(old) == names(new)
        && values(&added(&new.subject, &old.subject)).next().is_some()
        && (is_empty(new) && !is_empty(old) || holds_answer(new) && !holds_answer(old))
}

/// The row of a table now has its answer for its input.
pub(super) fn became_trivial<'a>(old: &Tokens<'a>, new: &Tokens<'a>) -> bool {
    let repeats_answer = |row: &Tokens<'a>| {
        values(row).last().is_some_and(|answer| values(row).filter(|value| *value == answer).count() > 1)
    };
    old.len() == new.len()
        && old.iter().zip(new).filter(|(was, now)| was != now).count() == 1
        && values(old).last() == values(new).last()
        && repeats_answer(new)
        && !repeats_answer(old)
}
