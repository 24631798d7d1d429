//! What the variables of a test were given, so that an assertion can be read without their names.

use std::collections::HashMap;

use crate::tokens::{self, Kind, Token, Tokens};

/// A longer value keeps its name, which bounds the growth of values built from each other.
const MAX_INLINED: usize = 60;

struct Binding<'a> {
    written: &'a Tokens<'a>,
    resolved: Option<Vec<Token<'a>>>,
    /// How many statements with effects had run when it was made.
    age: usize,
}

#[derive(Default)]
pub(super) struct Bindings<'o, 'a> {
    outer: Option<&'o Bindings<'o, 'a>>,
    own: HashMap<&'a str, Binding<'a>>,
    /// Other names for assertion functions and their libraries.
    aliases: HashMap<&'a str, Vec<Token<'a>>>,
    effects: usize,
    /// The field that the latest effect assigned, and its value.
    stored: Option<(&'a Tokens<'a>, &'a Tokens<'a>)>,
}

pub(super) enum Table<'a> {
    Rows(Vec<&'a Tokens<'a>>),
    Unseen,
}

impl<'o, 'a> Bindings<'o, 'a> {
    pub fn inside(outer: &'o Bindings<'o, 'a>) -> Self {
        Self { outer: Some(outer), ..Self::default() }
    }

    pub fn bind(&mut self, name: &'a str, written: &'a Tokens<'a>) {
        let resolved = (written.len() <= MAX_INLINED).then(|| self.resolve(tokens::bare(written)));
        let resolved = resolved.filter(|value| (1..=MAX_INLINED).contains(&value.len()));
        self.own.insert(name, Binding { written, resolved, age: self.effects });
    }

    pub fn alias(&mut self, name: &'a str, meaning: Vec<Token<'a>>) {
        self.aliases.insert(name, meaning);
    }

    /// A call as it would read without the alias that it starts with.
    pub fn unaliased(&self, call: &Tokens<'a>) -> Option<Vec<Token<'a>>> {
        let (first, rest) = call.split_first()?;
        match self.aliases.get(first.text) {
            Some(meaning) => Some([meaning, rest].concat()),
            None if self.own.contains_key(first.text) => None,
            None => self.outer?.unaliased(call),
        }
    }

    pub fn note_effect(&mut self) {
        self.effects += 1;
        self.stored = None;
    }

    pub fn note_store(&mut self, target: &'a Tokens<'a>, value: &'a Tokens<'a>) {
        self.note_effect();
        self.stored = Some((target, value));
    }

    pub fn just_stored(&self, target: &Tokens<'a>, value: &Tokens<'a>) -> bool {
        self.stored == Some((target, value))
    }

    /// Whether the latest effect wrote a part of what is expected into the value that is compared with it.
    pub fn just_corrected(&self, subject: &Tokens<'a>, expected: &Tokens<'a>) -> bool {
        let Some((target, value)) = self.stored else { return false };
        let Some(part @ [_, field, ..]) = target.strip_prefix(subject) else { return false };
        let whole = self.resolve(expected);
        whole.iter().any(|token| token.text == field.text)
            && (value == [expected, part].concat()
                || matches!(value, [one] if one.is_literal() && whole.contains(one)))
    }

    fn get(&self, name: &str) -> Option<&Binding<'a>> {
        self.own.get(name).or_else(|| self.outer?.get(name))
    }

    pub fn resolve(&self, tokens: &Tokens<'a>) -> Vec<Token<'a>> {
        substitute(tokens, |name| self.get(name)?.resolved.as_deref())
    }

    /// Whether nothing can have changed the variables among the tokens since they were set.
    pub fn are_fresh<'t>(&self, mut tokens: impl Iterator<Item = &'t Token<'a>>) -> bool
    where
        'a: 't,
    {
        tokens.all(|token| match self.own.get(token.text) {
            Some(binding) => binding.age == self.effects,
            None => self.get(token.text).is_none(),
        })
    }

    /// The rows that a loop or a parameter list runs through.
    pub fn table(&self, source: &'a Tokens<'a>) -> Table<'a> {
        let mut source = source;
        for _ in 0..4 {
            if let Some(rows) = literal_rows(source) {
                return Table::Rows(rows);
            }
            let links = tokens::chain(source);
            let wrapper = links.iter().find(|link| {
                matches!(link.name, "enumerate" | "sorted" | "list" | "entries" | "keys" | "values" | "range")
                    && !link.arguments().is_empty()
            });
            source = match (wrapper, links.first()) {
                (Some(range), _)
                    if range.name == "range" && tokens::number(range.argument(0)) == Some(0.0) =>
                {
                    return if range.arguments().len() == 1 {
                        Table::Rows(Vec::new())
                    } else {
                        Table::Unseen
                    };
                }
                (Some(wrapper), _) => wrapper.argument(0),
                (None, Some(first)) => match self.get(first.name) {
                    // An empty list that is filled later is no table.
                    Some(binding)
                        if binding.written.len() > 4
                            || binding.age == self.effects
                            || !self.own.contains_key(first.name) =>
                    {
                        binding.written
                    }
                    _ => break,
                },
                _ => break,
            };
        }
        Table::Unseen
    }
}

fn literal_rows<'a>(source: &'a Tokens<'a>) -> Option<Vec<&'a Tokens<'a>>> {
    let source = tokens::bare(source);
    let first = source.first()?;
    let last_group = tokens::outer(source).filter(|at| source[*at].opens()).last()?;
    let open = match source {
        // Go puts the type first: `[]struct{...}{rows}`.
        _ if source[last_group].is("{") && (first.is("[") || first.is("map")) => last_group,
        [vec, bang, open, ..] if vec.is("vec") && bang.is("!") && open.opens() => 2,
        _ if first.opens() => 0,
        _ => return None,
    };
    let rows = tokens::inside(source, open);
    tokens::find(rows, &["for", "..", "..="]).is_none().then(|| tokens::split(rows, &[","]))
}

/// Whether only part of a table is used, as in `cases[:1]`.
pub(super) fn is_narrowed(source: &Tokens) -> bool {
    tokens::outer(source).any(|at| match source[at] {
        token if token.is("[") => at > 0 && tokens::find(tokens::inside(source, at), &[":", ".."]).is_some(),
        token => token.is_any(&["slice", "take", "skip", "filter"]) && at > 0 && source[at - 1].is("."),
    })
}

/// Replaces variables, but not fields or keyword arguments of the same name.
pub(in crate::code) fn substitute<'v, 'a: 'v>(
    tokens: &Tokens<'a>,
    value: impl Fn(&str) -> Option<&'v Tokens<'a>>,
) -> Vec<Token<'a>> {
    let mut result = Vec::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        let is_variable = token.kind == Kind::Name
            && !(at > 0 && tokens[at - 1].is_any(&[".", "::", "?."]))
            && !tokens.get(at + 1).is_some_and(|next| next.is_any(&["=", ":"]));
        match is_variable.then(|| value(token.text)).flatten() {
            Some(value) => result.extend_from_slice(value),
            None => result.push(*token),
        }
    }
    result
}
