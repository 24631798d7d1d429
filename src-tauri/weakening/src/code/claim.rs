//! What an assertion says, in a form that is the same for every language and framework.

use crate::tokens::{self, Kind, Token, Tokens, bare, chain, find, mentions, number, split};

/// Longer chains of `not`, `and` and `or` are not taken apart.
const MAX_DEPTH: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Relation {
    Equal,
    /// Equal within the claim's tolerance.
    Near,
    Raises,
    Below,
    Above,
    Has,
    Lacks,
    True,
    False,
    Differs,
    /// Not null, or of some type.
    Present,
    /// One of several things holds.
    Either,
    /// A matcher, a helper or a bare failure whose meaning is not known.
    Unknown,
    /// A step that fails the test when it fails, such as Rust's `unwrap`.
    Succeeds,
}

impl Relation {
    /// How little room the relation leaves for wrong values.
    pub fn strength(self) -> u8 {
        match self {
            Self::Equal | Self::Near | Self::Raises | Self::Unknown => 4,
            Self::Below | Self::Above | Self::Has => 3,
            Self::True | Self::False | Self::Lacks => 2,
            Self::Differs | Self::Present | Self::Either | Self::Succeeds => 1,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal | Self::Near => Self::Differs,
            Self::Differs => Self::Equal,
            Self::Below => Self::Above,
            Self::Above => Self::Below,
            Self::Has => Self::Lacks,
            Self::Lacks => Self::Has,
            Self::True => Self::False,
            Self::False | Self::Present => Self::True,
            Self::Raises => Self::Present,
            other => other,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Claim<'a> {
    pub relation: Relation,
    pub subject: Vec<Token<'a>>,
    pub expected: Vec<Token<'a>>,
    /// The bits of an `f64`, so that claims can be hashed.
    tolerance: u64,
}

pub(super) const NULL: Token = Token::name("null");

impl<'a> Claim<'a> {
    pub fn new(relation: Relation, subject: &Tokens<'a>, expected: &Tokens<'a>) -> Self {
        use Relation::*;
        let (mut relation, mut subject, mut expected) = (relation, bare(subject), bare(expected));
        let reads_backwards = is_value(subject) && !is_value(expected)
            || matches!(subject, [name] if name.text.starts_with("want") || name.text.starts_with("expect"));
        if reads_backwards
            && !expected.is_empty()
            && matches!(relation, Equal | Near | Differs | Below | Above)
        {
            std::mem::swap(&mut subject, &mut expected);
            if matches!(relation, Below | Above) {
                relation = relation.negated();
            }
        }
        if relation == Raises {
            subject = deferred(subject);
        } else if relation == Has && is_list_of_values(subject) && !is_value(expected) {
            (relation, subject, expected) = (Either, expected, subject);
        }
        let plain = |relation, expected: &Tokens<'a>| Self {
            relation,
            subject: subject.to_vec(),
            expected: expected.to_vec(),
            tolerance: 0,
        };
        match (relation, expected) {
            (Equal, [value]) if value.is_null() => plain(Equal, &[NULL]),
            (Differs, [value]) if value.is_null() => plain(Present, &[]),
            (Equal, [value]) if value.boolean() == Some(true) => plain(True, &[]),
            (Equal, [value]) if value.boolean() == Some(false) => plain(False, &[]),
            (Equal, _) if mentions(&expected[..expected.len().min(3)], &["approx"]) => {
                let links = chain(expected);
                let Some(call) = links.last() else { return plain(Equal, expected) };
                let tolerance = tokens::named(call.arguments(), &["abs", "rel"]).unwrap_or(call.argument(1));
                plain(Near, call.argument(0)).within(number(tolerance).unwrap_or(1e-6))
            }
            _ => plain(relation, expected),
        }
    }

    pub fn within(self, tolerance: f64) -> Self {
        Self { tolerance: tolerance.to_bits(), ..self }
    }

    pub fn tolerance(&self) -> f64 {
        f64::from_bits(self.tolerance)
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token<'a>> {
        self.subject.iter().chain(&self.expected)
    }

    /// The same claim about other operands, as when a helper's parameters are replaced by its arguments.
    pub fn map(&self, replace: impl Fn(&Tokens<'a>) -> Vec<Token<'a>>) -> Self {
        let (subject, expected) = (replace(&self.subject), replace(&self.expected));
        if matches!(self.relation, Relation::True | Relation::False)
            && subject != self.subject
            && let [only] = &from_condition(&subject, self.relation == Relation::True)[..]
        {
            return only.clone();
        }
        let claim = Self::new(self.relation, &subject, &expected);
        if self.tolerance == 0 { claim } else { claim.within(self.tolerance()) }
    }

    /// Whether the claim says nothing about the code under test.
    pub fn is_vacuous(&self) -> bool {
        use Relation::*;
        let (subject, expected) = (&self.subject[..], &self.expected[..]);
        match self.relation {
            Unknown | Succeeds | Raises => false,
            True | Either if truth(subject) == Some(true) => true,
            False if truth(subject) == Some(false) => true,
            True | False => is_value(subject) && truth(subject).is_none(),
            _ if subject == expected && self.relation != Differs => true,
            Above if is_size(subject) && number(expected).is_some_and(|bound| bound < 0.0) => true,
            Has if matches!(expected, [text] if matches!(text.text, "" | ".*" | "/.*/" | "/(?:)/")) => true,
            Present if matches!(expected, [class] if class.is_any(&["object", "Object"])) => true,
            _ => is_value(subject) && (expected.is_empty() || is_value(expected)),
        }
    }
}

/// The code inside `() => { ... }` or `lambda: ...`.
fn deferred<'t, 'a>(tokens: &'t Tokens<'a>) -> &'t Tokens<'a> {
    let head =
        tokens.iter().take_while(|t| t.is_any(&["async", "function", "func", "lambda", "(", ")", "=>", ":"]));
    match tokens.split_at(head.count()) {
        (head, _) if !mentions(head, &["function", "func", "lambda", "=>"]) => tokens,
        (_, code @ [open, ..]) if open.is("{") => bare(tokens::inside(code, 0)),
        (_, code) => bare(code),
    }
}

fn is_list_of_values(tokens: &Tokens) -> bool {
    let open = match tokens {
        [first, ..] if first.is_any(&["vec", "range"]) => tokens.iter().position(Token::opens),
        // Go puts the type first.
        [open, close, ..] if open.is("[") && close.is("]") => find(tokens, &["{"]),
        [first, ..] if first.opens() => Some(0),
        _ => None,
    };
    let is_list = open.is_some_and(|open| {
        let items = tokens::inside(tokens, open);
        open + items.len() + 2 == tokens.len() && find(items, &["for", "...", "*"]).is_none()
    });
    is_list || is_value(tokens) && mentions(tokens, &["..", "..="])
}

/// Whether the tokens spell a value that no code has a say in.
pub(super) fn is_value(tokens: &Tokens) -> bool {
    let builtins =
        ["vec", "Some", "Ok", "not", "and", "or", "is", "in", "len", "length", "bool", "str", "to_string"];
    !tokens.is_empty()
        && tokens.iter().all(|t| t.kind != Kind::Name || t.is_null() || t.boolean().is_some() || t.is_any(&builtins))
        && tokens.iter().any(|t| t.kind != Kind::Name || t.is_null() || t.boolean().is_some())
        // What stands between the braces of an interpolated string is code.
        && !tokens.iter().any(|token| token.kind == Kind::Text && token.text.contains('{'))
}

pub(super) fn is_size(tokens: &Tokens) -> bool {
    let links = chain(tokens);
    find(tokens, &["-"]).is_none()
        && links.last().is_some_and(|link| matches!(link.name, "len" | "length" | "size" | "count"))
}

fn negation<'t, 'a>(tokens: &'t Tokens<'a>) -> Option<&'t Tokens<'a>> {
    match tokens {
        [not, rest @ ..] if not.is("not") || not.is("!") && find(rest, COMPARISONS).is_none() => {
            Some(bare(rest))
        }
        _ => None,
    }
}

const COMPARISONS: &[&str] = &["==", "!=", "<", "<=", ">", ">=", "is", "in", "instanceof"];

/// A condition's value, where the code has no say in it.
pub(super) fn truth(tokens: &Tokens) -> Option<bool> {
    truth_within(tokens, MAX_DEPTH)
}

fn truth_within(tokens: &Tokens, depth: usize) -> Option<bool> {
    let (tokens, depth) = (bare(tokens), depth.checked_sub(1)?);
    for (operators, decisive) in [(["or", "||"], true), (["and", "&&"], false)] {
        let parts = split(tokens, &operators);
        if parts.len() > 1 {
            let values: Vec<_> = parts.iter().map(|part| truth_within(part, depth)).collect();
            let has_opposites = matches!(parts[..], [a, b] if are_opposites(bare(a), bare(b)));
            return match values.contains(&Some(decisive)) || has_opposites {
                true => Some(decisive),
                false => values.iter().all(Option::is_some).then_some(!decisive),
            };
        }
    }
    if let Some(inner) = negation(tokens) {
        return truth_within(inner, depth).map(|value| !value);
    }
    if let Some(at) = find(tokens, COMPARISONS) {
        let (left, right) = (bare(&tokens[..at]), bare(&tokens[at + 1..]));
        let order = match (number(left), number(right)) {
            _ if left == right => std::cmp::Ordering::Equal,
            (Some(left), Some(right)) => left.total_cmp(&right),
            (None, Some(0.0)) if is_size(left) && tokens[at].is_any(&[">=", "<"]) => {
                std::cmp::Ordering::Greater
            }
            _ => return None,
        };
        return Some(match tokens[at].text {
            "!=" => order.is_ne(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            _ => order.is_eq(),
        });
    }
    match tokens {
        [value] if value.is_null() => Some(false),
        [value] if value.kind == Kind::Text => Some(!value.text.is_empty()),
        [value] => value.boolean().or(number(tokens).map(|value| value != 0.0)),
        // `assert (x, "message")` tests a tuple, and `assert lambda: x` a function.
        [open, ..] if open.is("(") && tokens::inside(tokens, 0).len() + 2 == tokens.len() => {
            Some(tokens.len() > 2)
        }
        [first, ..] if first.is("lambda") => Some(true),
        _ => None,
    }
}

fn are_opposites(a: &Tokens, b: &Tokens) -> bool {
    let opposites = [("==", "!="), ("is_ok", "is_err"), ("is_some", "is_none"), ("<", ">="), (">", "<=")];
    let differing: Vec<_> = a.iter().zip(b).filter(|(a, b)| a != b).map(|(a, b)| (a.text, b.text)).collect();
    let without_not = |tokens: &Tokens| tokens::spell(tokens).replacen(" not ", " ", 1);
    negation(a) == Some(b)
        || negation(b) == Some(a)
        || a.len().abs_diff(b.len()) == 1 && without_not(a) == without_not(b)
        || a.len() == b.len()
            && matches!(differing[..], [(a, b)] if opposites.contains(&(a, b)) || opposites.contains(&(b, a)))
}

/// The claims made by saying that a condition holds, or that it does not.
pub(super) fn from_condition<'a>(condition: &Tokens<'a>, holds: bool) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    take_apart(condition, holds, MAX_DEPTH, &mut claims);
    claims
}

fn take_apart<'a>(condition: &Tokens<'a>, holds: bool, depth: usize, claims: &mut Vec<Claim<'a>>) {
    let tokens = bare(condition);
    let polarity = if holds { Relation::True } else { Relation::False };
    if depth == 0 || truth(tokens).is_some() {
        return claims.push(Claim::new(polarity, tokens, &[]));
    }
    for (operators, all_must_hold) in [(["or", "||"], !holds), (["and", "&&"], holds)] {
        let parts = split(tokens, &operators);
        if parts.len() > 1 && all_must_hold {
            return parts.iter().for_each(|part| take_apart(part, holds, depth - 1, claims));
        } else if parts.len() > 1 {
            return claims.push(Claim::new(Relation::Either, tokens, &[]));
        }
    }
    let is_excused = |arm: &Tokens| arm[0].is_any(&["else", "?", ":"]) && arm[1].boolean() == Some(holds);
    let is_choice = find(tokens, &["else", "?"]).is_some();
    let has_excuse = || tokens::outer(tokens).any(|at| at + 1 < tokens.len() && is_excused(&tokens[at..]));
    if is_choice && (has_excuse() || tokens[0].boolean() == Some(holds)) {
        return claims.push(Claim::new(Relation::Either, tokens, &[]));
    }
    if let Some(inner) = negation(tokens) {
        return take_apart(inner, !holds, depth - 1, claims);
    }
    claims.push(match comparison(tokens).or_else(|| predicate(tokens)) {
        Some((relation, subject, expected)) if holds => Claim::new(relation, subject, expected),
        Some((Relation::Present, ..)) | None => Claim::new(polarity, tokens, &[]),
        Some((relation, subject, expected)) => Claim::new(relation.negated(), subject, expected),
    });
}

type Parts<'t, 'a> = (Relation, &'t Tokens<'a>, &'t Tokens<'a>);

fn comparison<'t, 'a>(tokens: &'t Tokens<'a>) -> Option<Parts<'t, 'a>> {
    let at = find(tokens, COMPARISONS)?;
    let (left, right) = (&tokens[..at], &tokens[at + 1..]);
    Some(match tokens[at].text {
        "is" if right.first()?.is("not") => (Relation::Differs, left, &right[1..]),
        "==" | "is" => (Relation::Equal, left, right),
        "!=" => (Relation::Differs, left, right),
        "<" | "<=" => (Relation::Below, left, right),
        ">" | ">=" => (Relation::Above, left, right),
        "in" if left.last()?.is("not") => (Relation::Lacks, right, &left[..at - 1]),
        "in" if is_value(right) => (Relation::Either, left, right),
        "in" => (Relation::Has, right, left),
        _ => (Relation::Present, left, right),
    })
}

fn predicate<'t, 'a>(tokens: &'t Tokens<'a>) -> Option<Parts<'t, 'a>> {
    let links = chain(tokens);
    let last = links.last()?;
    let receiver = &tokens[..last.at.saturating_sub(1)];
    let (subject, expected) = match last.arguments.as_deref()? {
        [] => (receiver, &[][..]),
        [only] => (receiver, *only),
        [first, second, ..] => (*first, *second),
    };
    let relation = match last.name {
        "DeepEqual" | "Equal" | "equals" | "eq" | "isEqual" | "Is" => Relation::Equal,
        "matches" if tokens.get(last.at + 1)?.is("!") && mentions(expected, &["_", ".."]) => Relation::Has,
        "matches" if mentions(expected, &["|", "..="]) => Relation::Either,
        "matches" if tokens.get(last.at + 1)?.is("!") => Relation::Equal,
        "contains" | "includes" | "Contains" | "startswith" | "starts_with" | "startsWith" | "HasPrefix"
        | "endswith" | "ends_with" | "endsWith" | "HasSuffix" => Relation::Has,
        "isinstance" | "is_some" | "is_ok" | "is_err" | "hasattr" => Relation::Present,
        "is_none" => return Some((Relation::Equal, subject, &[NULL])),
        _ => return None,
    };
    // `is_ok` and `is_err` must not read as the same claim.
    Some((relation, subject, if expected.is_empty() { &tokens[last.at..=last.at] } else { expected }))
}
