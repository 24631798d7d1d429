//! Reads the assertion styles of the common frameworks into claims.

use crate::code::claim::{Claim, NULL, Relation, from_condition};
use crate::syntax::Language;
use crate::tokens::{Kind, Link, Token, Tokens, mentions, named, number};

pub(super) enum Meaning<'a> {
    Claims(Vec<Claim<'a>>),
    /// Fails the test if it is reached.
    Failure,
    Skip,
    /// Ends the whole run with success.
    Exit,
    Other,
}

/// What a chain of calls means in a test.
pub(super) fn meaning<'a>(language: Language, tokens: &Tokens<'a>, links: &[Link<'_, 'a>]) -> Meaning<'a> {
    let [.., last] = links else { return Meaning::Other };
    let owner = links.len().checked_sub(2).map_or("", |at| links[at].name);
    let is_tester = matches!(owner, "t" | "tt" | "tb" | "b" | "f" | "T");
    match (owner, last.name) {
        ("sys" | "os" | "process" | "pytest" | "Deno" | "", "exit" | "_exit" | "Exit" | "quit") => {
            return match last.argument(0) {
                [] => Meaning::Exit,
                _ if owner == "pytest" => Meaning::Exit,
                code if number(code) == Some(0.0) => Meaning::Exit,
                [code] if code.is_literal() => Meaning::Failure,
                code => Meaning::Claims(vec![Claim::new(Relation::Unknown, code, &[])]),
            };
        }
        ("pytest" | "", "skip" | "xfail" | "importorskip" | "Skip" | "SkipTest")
        | (_, "skipTest" | "SkipNow" | "Skipf")
        | ("unittest", "SkipTest")
        | ("this" | "t" | "ctx" | "context" | "test", "skip" | "todo" | "fixme")
        | ("test", "fail") => return Meaning::Skip,
        // It only prints.
        ("console", "assert") => return Meaning::Claims(Vec::new()),
        ("", "pending") if language.is_script() => return Meaning::Skip,
        (_, "Skip") if is_tester => return Meaning::Skip,
        (_, "Error" | "Errorf" | "Fatal" | "Fatalf" | "Fail" | "FailNow") if is_tester => {
            return Meaning::Failure;
        }
        ("", "panic" | "unreachable")
        | ("" | "self" | "pytest" | "assert" | "expect" | "t" | "done", "fail")
        | ("assert" | "require", "Fail" | "FailNow") => return Meaning::Failure,
        _ => {}
    }
    let claims = match language {
        Language::Rust => rust_chain(tokens, links),
        _ if language.is_script() => fluent(tokens, links),
        _ => None,
    };
    claims.or_else(|| classic(language, tokens, links)).map_or(Meaning::Other, Meaning::Claims)
}

/// `expect(x).not.toBe(y)`, `x.should.equal(y)` and `request(app).get("/").expect(200)`.
fn fluent<'a>(tokens: &Tokens<'a>, links: &[Link<'_, 'a>]) -> Option<Vec<Claim<'a>>> {
    let (first, last) = (links.first()?, links.last()?);
    let (subject, rest) = if matches!(first.name, "expect" | "expectTypeOf" | "chai") {
        let call = links.iter().position(|link| link.arguments.is_some())?;
        if links[call].name == "assertions" || links[call].name == "hasAssertions" {
            return Some(vec![Claim::new(Relation::Succeeds, tokens, &[])]);
        }
        (links[call].argument(0), &links[call + 1..])
    } else if let Some(at) = links.iter().position(|link| link.name == "should" && link.at > 0) {
        (&tokens[..links[at].at - 1], &links[at + 1..])
    } else {
        let request = &tokens[..links.iter().find(|link| link.name == "expect" && link.at > 0)?.at - 1];
        let expectations =
            links.iter().filter(|link| link.name == "expect").flat_map(|link| link.arguments());
        let values = expectations.filter(|value| !mentions(value, &["done", "cb", "function", "=>"]));
        return Some(values.map(|value| Claim::new(Relation::Equal, request, value)).collect());
    };
    // Jest's matchers do nothing until they are called; Chai's may be properties.
    if rest.is_empty() || last.arguments.is_none() && last.name.starts_with("to") {
        return Some(Vec::new());
    }
    let negated = rest.iter().any(|link| link.name == "not");
    Some(matcher(last.name, negated, subject, last.arguments()))
}

fn rust_chain<'a>(tokens: &Tokens<'a>, links: &[Link<'_, 'a>]) -> Option<Vec<Claim<'a>>> {
    let receiver = |link: &Link| &tokens[..link.at.saturating_sub(1)];
    if let Some(at) =
        links.iter().position(|link| link.name == "assert" && link.at > 0 && link.arguments().is_empty())
    {
        let expectation = |link: &Link<'_, 'a>| {
            let expected = [&[Token::name(link.name)], link.argument(0)].concat();
            Claim::new(Relation::Unknown, receiver(&links[at]), &expected)
        };
        return Some(links[at + 1..].iter().map(expectation).collect());
    }
    let last = links.last()?;
    matches!(last.name, "unwrap_err" | "expect_err")
        .then(|| vec![Claim::new(Relation::Present, receiver(last), &[Token::name("is_err")])])
}

/// `assertEqual(a, b)`, `assert.equal(a, b)`, `assert_eq!(a, b)`, `require.Equal(t, a, b)` and `t.is(a, b)`.
fn classic<'a>(language: Language, tokens: &Tokens<'a>, links: &[Link<'_, 'a>]) -> Option<Vec<Claim<'a>>> {
    let (last, owners) = links.split_last()?;
    let mut arguments = last.arguments.as_deref()?;
    let owner = owners.last().map_or("", |link| link.name);
    let prefixes = ["assert", "debug_assert", "prop_assert"];
    let word = match prefixes.iter().find_map(|prefix| last.name.strip_prefix(prefix)) {
        Some(word) if word.starts_with("_called") || word.contains("_call") || word.contains("_awaited") => {
            let mock = &tokens[..last.at.saturating_sub(1)];
            let relation = if word.ends_with("with") || word.contains("not") {
                Relation::Equal
            } else {
                Relation::Present
            };
            return Some(vec![Claim::new(relation, mock, &arguments.concat())]);
        }
        Some(word) => word,
        None if matches!(owner, "assert" | "require" | "Require" | "Assert" | "strict")
            && last.name != "New" =>
        {
            if owner == "require" && language != Language::Go {
                return None;
            }
            last.name
        }
        None if owner == "pytest" && matches!(last.name, "raises" | "warns") => "raises",
        None if owner.is_empty()
            && matches!(last.name, "raises" | "strictEqual" | "deepStrictEqual" | "deepEqual") =>
        {
            last.name
        }
        None if language == Language::Go && links[0].name == "Expect" && links.len() > 1 => {
            return Some(vec![Claim::new(Relation::Unknown, links[0].argument(0), &tokens[last.at..])]);
        }
        None if matches!(owner, "t" | "s" | "suite")
            && language != Language::Python
            && language != Language::Rust =>
        {
            relation(&plain_word(last.name))?;
            last.name
        }
        None => return None,
    };
    // A `testing.T` of the test's own making reports to nobody.
    if language == Language::Go && arguments.first().is_some_and(|first| mentions(first, &["testing"])) {
        return Some(Vec::new());
    }
    if language == Language::Go && arguments.first().is_some_and(|first| is_tester(first)) {
        arguments = &arguments[1..];
    }
    let (subject, rest) = arguments.split_first().map_or((&[][..], &[][..]), |(first, rest)| (*first, rest));
    let other = rest.first().copied().unwrap_or_default();
    Some(match (language, plain_word(word).as_str()) {
        (Language::Python, "in") => matcher("contain", false, other, &[subject]),
        (Language::Python, "notin") => matcher("contain", true, other, &[subject]),
        (Language::Python, raises) if raises.starts_with("raises") || raises.starts_with("warns") => {
            let (expected, call) = match raises.ends_with("regex") {
                _ if named(rest, &["match"]).is_some() => (arguments.len(), &[][..]),
                true => (arguments.len().min(2), rest.get(1..).unwrap_or_default()),
                false => (arguments.len().min(1), rest),
            };
            vec![Claim::new(Relation::Raises, &call.concat(), &arguments[..expected].concat())]
        }
        _ => matcher(word, false, subject, rest),
    })
}

pub(super) fn is_tester(argument: &Tokens) -> bool {
    matches!(argument, [name] if name.is_any(&["t", "tb", "b"]))
        || matches!(argument, [_, _, method, _, _] if method.is("T"))
}

/// A matcher's name without its case and its filler: `toBeGreaterThan` gives `greaterthan`.
fn plain_word(name: &str) -> String {
    let word = name.replace('_', "").to_ascii_lowercase();
    let fillers = ["tohavebeen", "tohave", "tobe", "to", "is"];
    fillers.iter().find_map(|filler| word.strip_prefix(filler)).map_or(word.clone(), |rest| match rest {
        "" => "equal".to_owned(),
        _ => rest.to_owned(),
    })
}

fn relation(word: &str) -> Option<Relation> {
    let starts = |any: &[&str]| any.iter().any(|start| word.starts_with(start));
    Some(match word {
        "" | "true" | "ok" | "truthy" => Relation::True,
        "false" | "falsy" => Relation::False,
        "oneof" => Relation::Either,
        "ne" | "not" => Relation::Differs,
        "closeto" | "almostequal" | "almostequals" | "indelta" | "inepsilon" | "allclose" => Relation::Near,
        "defined" | "exist" | "exists" | "instance" | "instanceof" | "typeof" | "type" | "a" | "an"
        | "called" | "error" => Relation::Present,
        "in" | "regex" | "regexp" | "matchobject" | "match" | "matches" | "property" | "subset"
        | "errorcontains" => Relation::Has,
        "eq" | "eql" | "same" | "exactly" | "length" | "lengthof" | "len" | "calledtimes" | "calledwith"
        | "erroris" | "equalerror" | "elementsmatch" | "none" | "null" | "nil" | "undefined" | "noerror"
        | "iferror" => Relation::Equal,
        _ if starts(&["greater", "above", "gt", "least"]) => Relation::Above,
        _ if starts(&["less", "below", "lt", "most"]) => Relation::Below,
        _ if starts(&["contain", "include", "stringincludes"]) => Relation::Has,
        _ if starts(&["throw", "reject", "panics"]) => Relation::Raises,
        _ if word.contains("equal") || word.contains("snapshot") => Relation::Equal,
        _ => return None,
    })
}

fn matcher<'a>(name: &'a str, negated: bool, subject: &Tokens<'a>, rest: &[&Tokens<'a>]) -> Vec<Claim<'a>> {
    let full = plain_word(name);
    let positive =
        ["doesnot", "not"].iter().find_map(|not| full.strip_prefix(not)).filter(|rest| !rest.is_empty());
    let (word, negated) = (positive.unwrap_or(&full), negated != positive.is_some());
    let Some(relation) = relation(word) else {
        let expected = [&[Token::name(name)], &rest.concat()[..]].concat();
        return vec![Claim::new(
            if negated { Relation::Lacks } else { Relation::Unknown },
            subject,
            &expected,
        )];
    };
    if matches!(relation, Relation::True | Relation::False) {
        return from_condition(subject, (relation == Relation::True) != negated);
    }
    let first = rest.first().copied().unwrap_or_default();
    let expected = match word {
        "none" | "null" | "nil" | "undefined" | "noerror" | "iferror" => vec![NULL],
        "calledwith" => rest.concat(),
        "error" | "defined" => Vec::new(),
        _ => first.to_vec(),
    };
    let mut subject = subject.to_vec();
    if matches!(word, "length" | "lengthof" | "len") {
        subject.extend([Token { text: ".", kind: Kind::Symbol }, Token::name("length")]);
    }
    if matches!(word, "countequal" | "elementsmatch") {
        subject.extend([Token { text: ".", kind: Kind::Symbol }, Token::name("sorted")]);
    }
    let claim = match relation {
        Relation::Present if negated => Claim::new(Relation::Lacks, &subject, &expected),
        _ => Claim::new(if negated { relation.negated() } else { relation }, &subject, &expected),
    };
    vec![if claim.relation == Relation::Near { claim.within(tolerance(name, rest)) } else { claim }]
}

fn tolerance(matcher: &str, rest: &[&Tokens]) -> f64 {
    let positional = rest.get(1).and_then(|argument| number(argument));
    let digits =
        |default| 10f64.powf(-named(rest, &["places"]).and_then(number).or(positional).unwrap_or(default));
    match named(rest, &["delta", "atol", "rtol"]).and_then(number) {
        Some(delta) => delta,
        None if matcher == "toBeCloseTo" => digits(2.0) / 2.0,
        None if matcher.contains("lmost") => digits(7.0),
        None => positional.unwrap_or(1e-7),
    }
}
