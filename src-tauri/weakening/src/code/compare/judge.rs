//! Holds an assertion against the one that took its place.

use crate::WeakeningCode;
use crate::code::claim::{Claim, Relation};
use crate::tokens::{Kind, Token, Tokens, bare, mentions, number, outer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// Says the same in other words, or more.
    AsStrong,
    /// Says something else, and there is no telling whether it is less.
    Rewritten,
    /// Asks the same question and takes another answer.
    OtherAnswer,
    BoundRelaxed,
    Loosened,
}

impl Verdict {
    pub fn code(self) -> WeakeningCode {
        match self {
            Self::BoundRelaxed => WeakeningCode::ThresholdLowered,
            Self::Loosened => WeakeningCode::AssertionLoosened,
            _ => WeakeningCode::ExpectationChanged,
        }
    }
}

/// Matchers that accept any value in a place.
const WILDCARDS: &[&str] =
    &["ANY", "any", "anything", "Anything", "objectContaining", "arrayContaining", "stringContaining"];
const PARTIAL: &[&str] = &["objectContaining", "arrayContaining", "stringContaining"];
/// Tolerances up to this one only absorb rounding.
const ROUNDING: f64 = 0.006;

pub(super) fn values<'t, 'a>(tokens: &'t Tokens<'a>) -> impl Iterator<Item = &'t Token<'a>> {
    tokens.iter().filter(|token| token.is_literal())
}

pub(super) fn contains_run(whole: &Tokens, part: &Tokens) -> bool {
    !part.is_empty() && whole.windows(part.len()).any(|window| window == part)
}

pub(super) fn is_nothing(tokens: &Tokens) -> bool {
    tokens.iter().all(|t| t.kind == Kind::Symbol || t.is_null() || matches!(t.text, "" | "0" | "vec" | "set"))
}

/// The value of a number, or of sums and products of numbers.
fn amount(tokens: &Tokens) -> Option<f64> {
    let tokens = bare(tokens);
    let last_of = |signs| outer(tokens).filter(|at| *at > 0 && tokens[*at].is_any(signs)).last();
    let Some(at) = last_of(&["+", "-"]).or_else(|| last_of(&["*", "/"])).filter(|_| tokens.len() < 30) else {
        return number(tokens);
    };
    let (left, right) = (amount(&tokens[..at])?, amount(&tokens[at + 1..])?);
    Some(match tokens[at].text {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        _ => left / right,
    })
}

/// How surely two claims are about the same thing: 0 for not at all.
pub(super) fn kinship(old: &Claim, new: &Claim) -> u8 {
    if old.subject == new.subject {
        3
    } else if contains_run(&new.subject, &old.subject) || contains_run(&old.subject, &new.subject) {
        2
    } else {
        u8::from(old.relation == new.relation && old.expected == new.expected)
    }
}

pub(super) fn judge(old: &Claim, new: &Claim) -> Verdict {
    use Relation::*;
    let kin = kinship(old, new);
    let keeps_values = values(&old.expected).all(|value| new.tokens().any(|token| token == value));
    let newly = |names: &[&str]| mentions(&new.expected, names) && !mentions(&old.expected, names);
    let measures =
        |claim: &Claim| mentions(&claim.subject, &["len", "length", "type", "typeof", "bool", "Boolean"]);
    match (old.relation, new.relation) {
        (Unknown | Succeeds, _) | (_, Unknown) => {
            return if keeps_values { Verdict::AsStrong } else { Verdict::Rewritten };
        }
        // A wildcard for a new field takes nothing from the old ones.
        _ if kin >= 2
            && newly(WILDCARDS)
            && (newly(PARTIAL) || !old.expected.iter().all(|it| new.expected.contains(it))) =>
        {
            return Verdict::Loosened;
        }
        (Raises, Raises) if kin >= 2 => {
            let is_any_error =
                new.expected.iter().all(|it| matches!(it.text, "" | "/./" | "/.*/" | "/.+/" | ".*"))
                    || newly(&["Exception", "BaseException", "Error"]) && new.expected.len() == 1;
            let lost_message =
                values(&old.expected).next().is_some() && values(&new.expected).next().is_none();
            let takes_more = matches!(&new.expected[..], [open, _, comma, ..] if open.is("(") && comma.is(","))
                && !mentions(&new.expected, &["=>"])
                && old
                    .expected
                    .iter()
                    .find(|token| token.kind == Kind::Name)
                    .is_some_and(|it| new.expected.contains(it))
                && new.expected.len() > old.expected.len();
            if !old.expected.is_empty()
                && (is_any_error || takes_more || lost_message && contains_run(&old.expected, &new.expected))
            {
                return Verdict::Loosened;
            }
        }
        (Equal | Near, Near) if kin >= 2 && new.tolerance() > old.tolerance() => {
            let only_rounding = old.relation == Equal && new.tolerance() <= ROUNDING;
            return if only_rounding { Verdict::Rewritten } else { Verdict::Loosened };
        }
        (Below, Below) | (Above, Above) if kin == 3 => {
            if let (Some(was), Some(now)) = (number(&old.expected), number(&new.expected)) {
                let relaxed = if old.relation == Below { now > was } else { now < was };
                return if relaxed { Verdict::BoundRelaxed } else { Verdict::AsStrong };
            }
        }
        (Has, Has) if kin == 3 => {
            if let ([was], [now]) = (&old.expected[..], &new.expected[..])
                && now.text.contains(was.text)
            {
                return Verdict::AsStrong;
            }
        }
        (Equal, Equal) if kin == 2 && measures(new) && !measures(old) && !is_nothing(&old.expected) => {
            return Verdict::Loosened;
        }
        // `len(x) == 0` and `not x`, or `x != ""` and `x`, say the same.
        (Equal, False) | (Above | Differs, True | False) if is_nothing(&old.expected) => {
            return Verdict::AsStrong;
        }
        (Equal, True) if is_nothing(&old.expected) && kin != 3 => return Verdict::AsStrong,
        (Equal, Below) if mentions(&new.subject, &["abs", "Abs"]) && keeps_values => {
            return if number(&new.expected).is_some_and(|bound| bound > ROUNDING) {
                Verdict::Loosened
            } else {
                Verdict::Rewritten
            };
        }
        (Equal, Equal)
            if kin == 3 && amount(&old.expected).is_some_and(|was| amount(&new.expected) == Some(was)) =>
        {
            return Verdict::AsStrong;
        }
        (True, False) | (False, True) if kin == 3 => return Verdict::OtherAnswer,
        _ => {}
    }
    let (was, now) = (old.relation.strength(), new.relation.strength());
    let is_predicate = matches!(new.relation, True | False) && kin != 3;
    match kin {
        _ if now < was && is_predicate && keeps_values && values(&old.expected).next().is_some() => {
            Verdict::Rewritten
        }
        2.. if now < was => Verdict::Loosened,
        _ if now == 1 && was > 2 => Verdict::Loosened,
        3 if now > was => Verdict::AsStrong,
        3 if old.expected != new.expected
            && (!keeps_values
                || old.expected.len() == new.expected.len() && values(&old.expected).next().is_some()) =>
        {
            Verdict::OtherAnswer
        }
        _ if keeps_values && now >= was => Verdict::AsStrong,
        _ => Verdict::Rewritten,
    }
}
