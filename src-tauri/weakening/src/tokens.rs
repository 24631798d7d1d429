//! Code as a list of tokens, in which layout, comments and the style of quotes no longer show.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Name,
    Text,
    Number,
    Symbol,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub kind: Kind,
}

pub(crate) type Tokens<'a> = [Token<'a>];

impl<'a> Token<'a> {
    pub const fn name(text: &'a str) -> Self {
        Self { text, kind: Kind::Name }
    }

    pub fn is(&self, text: &str) -> bool {
        self.kind != Kind::Text && self.text == text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        self.kind != Kind::Text && texts.contains(&self.text)
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Number)
    }

    pub fn is_null(&self) -> bool {
        self.is_any(&["None", "null", "nil", "undefined"])
    }

    pub fn boolean(&self) -> Option<bool> {
        self.is_any(&["true", "True", "false", "False"]).then(|| self.text.starts_with(['t', 'T']))
    }

    pub fn opens(&self) -> bool {
        self.kind == Kind::Symbol && matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        self.kind == Kind::Symbol && matches!(self.text, ")" | "]" | "}")
    }
}

/// The positions outside all brackets and Rust's `::<...>`. An opening bracket itself counts as outside.
pub(crate) fn outer<'t>(tokens: &'t Tokens) -> impl Iterator<Item = usize> + 't {
    let (mut depth, mut generics) = (0usize, 0usize);
    (0..tokens.len()).filter(move |&at| {
        let token = tokens[at];
        if token.kind == Kind::Symbol {
            match token.text {
                "<" if generics > 0 || at > 0 && tokens[at - 1].is("::") => generics += 1,
                ">" | ">>" if generics > 0 => {
                    generics = generics.saturating_sub(token.text.len());
                    return false;
                }
                _ => {}
            }
        }
        let outside = depth == 0 && generics == 0;
        depth = (depth + usize::from(token.opens())).saturating_sub(usize::from(token.closes()));
        outside
    })
}

pub(crate) fn find(tokens: &Tokens, any: &[&str]) -> Option<usize> {
    outer(tokens).find(|&at| tokens[at].is_any(any))
}

pub(crate) fn split<'t, 'a>(tokens: &'t Tokens<'a>, separators: &[&str]) -> Vec<&'t Tokens<'a>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for at in outer(tokens).filter(|&at| tokens[at].is_any(separators)).chain([tokens.len()]) {
        if at > start {
            parts.push(&tokens[start..at]);
        }
        start = at + 1;
    }
    parts
}

/// What lies between the bracket at `open` and its partner.
pub(crate) fn inside<'t, 'a>(tokens: &'t Tokens<'a>, open: usize) -> &'t Tokens<'a> {
    let mut depth = 0;
    let length = tokens[open..].iter().position(|token| {
        depth += i32::from(token.opens()) - i32::from(token.closes());
        depth <= 0
    });
    &tokens[open + 1..length.map_or(tokens.len(), |length| open + length.max(1))]
}

/// Takes off what does not change a value: parentheses, `await` and borrows.
pub(crate) fn bare<'t, 'a>(mut tokens: &'t Tokens<'a>) -> &'t Tokens<'a> {
    for _ in 0..8 {
        tokens = match tokens {
            [first, rest @ ..] if first.is_any(&["await", "&"]) => rest,
            [first, inner @ .., _]
                if first.is("(")
                    && inside(tokens, 0).len() == inner.len()
                    && split(inner, &[","]).len() == 1 =>
            {
                inner
            }
            _ => break,
        };
    }
    tokens
}

pub(crate) fn mentions(tokens: &Tokens, any: &[&str]) -> bool {
    tokens.iter().any(|token| token.is_any(any))
}

pub(crate) fn number(tokens: &Tokens) -> Option<f64> {
    match bare(tokens) {
        [value] if value.kind == Kind::Number => {
            let digits = value.text.replace('_', "");
            digits.split(['f', 'u', 'i', 'n']).next()?.parse().ok()
        }
        [sign, value] if sign.is("-") => number(&[*value]).map(|value| -value),
        _ => None,
    }
}

/// The value of `name=value` or `name: value` among a call's arguments or an object's fields.
pub(crate) fn named<'t, 'a>(arguments: &[&'t Tokens<'a>], names: &[&str]) -> Option<&'t Tokens<'a>> {
    arguments.iter().find_map(|argument| match argument {
        [name, sign, value @ ..] if names.contains(&name.text) && sign.is_any(&["=", ":"]) => Some(value),
        _ => None,
    })
}

pub(crate) fn spell(tokens: &Tokens) -> String {
    let mut text = String::new();
    for token in tokens {
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '"';
        if token.kind != Kind::Symbol && text.ends_with(is_word) {
            text.push(' ');
        }
        let quote = if token.kind == Kind::Text { "\"" } else { "" };
        text.extend([quote, token.text, quote]);
    }
    text
}

/// One step of `a.b(x).c`: a name, and its arguments if it is called.
#[derive(Debug)]
pub(crate) struct Link<'t, 'a> {
    pub name: &'a str,
    /// Where the name stands among the chain's tokens.
    pub at: usize,
    pub arguments: Option<Vec<&'t Tokens<'a>>>,
}

impl<'t, 'a> Link<'t, 'a> {
    pub fn arguments(&self) -> &[&'t Tokens<'a>] {
        self.arguments.as_deref().unwrap_or_default()
    }

    pub fn argument(&self, index: usize) -> &'t Tokens<'a> {
        self.arguments().get(index).copied().unwrap_or_default()
    }
}

/// The links of a chain of calls and fields. A call of a call's result is a link with no name.
pub(crate) fn chain<'t, 'a>(tokens: &'t Tokens<'a>) -> Vec<Link<'t, 'a>> {
    let mut links: Vec<Link> = Vec::new();
    for at in outer(tokens) {
        let token = tokens[at];
        if token.kind == Kind::Name && !token.is("await") {
            links.push(Link { name: token.text, at, arguments: None });
        } else if let [open, key, close, call, ..] = &tokens[at..]
            && at > 0
            && open.is("[")
            && key.kind == Kind::Text
            && close.is("]")
            && call.is("(")
        {
            links.push(Link { name: key.text, at, arguments: None });
        } else if token.is("(") || token.opens() && at > 0 && tokens[at - 1].is("!") {
            let arguments = Some(split(inside(tokens, at), &[","]));
            match links.last_mut() {
                Some(last) if last.arguments.is_none() => last.arguments = arguments,
                _ => links.push(Link { name: "", at, arguments }),
            }
        }
    }
    links
}
