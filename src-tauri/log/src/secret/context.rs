//! Secrets that are told by what stands before them: a name, a flag, a header or a URL.

use super::Hit;
use super::name::{self, Kind};
use super::value::{self, is_base64, is_url_safe, probe, run};

const MAX_NAME: usize = 64;
const MIN_VALUE: usize = 6;

/// The secret that the punctuation or word at `at` announces.
pub(super) fn secret_after(line: &[u8], at: usize, starts_word: bool) -> Option<Hit> {
    match &line[at..] {
        [b':', b'/', b'/', ..] => url(line, at),
        [b':', b':', ..] | [b'=', b'=', ..] => None,
        [b':', b'=', ..] | [b'=', b'>', ..] => assignment(line, at, at + 2),
        [b':' | b'=', ..] => assignment(line, at, at + 1),
        // The full-width colon.
        [0xef, 0xbc, 0x9a, ..] => assignment(line, at, at + 3),
        [b'>', ..] if line[..at].ends_with(name_before(line, at)) => element(line, at),
        [b'-', ..] if at == 0 || line[at - 1] == b' ' => flag(line, at),
        [b' ', ..] => phrase(line, at),
        [b'i', b's', b' ', ..] if starts_word => sentence(line, at),
        [b'B' | b'b' | b'T' | b't', ..] if starts_word => header(line, at),
        _ => None,
    }
}

/// The password of the URL whose `://` is at `at`.
pub(super) fn url(line: &[u8], at: usize) -> Option<Hit> {
    let start = at + "://".len();
    let rest = run(&line[start..], |byte| !b"/ \t\"'`\\".contains(&byte));
    let credentials = &rest[..rest.iter().rposition(|&byte| byte == b'@')?];
    let colon = credentials.iter().position(|&byte| byte == b':')?;
    let (user, password) = (&credentials[..colon], &credentials[colon + 1..]);
    let is_query = user.contains(&b'?')
        || run(password, |byte| byte != b'?').iter().all(u8::is_ascii_digit) && password.contains(&b'?');
    (password.len() >= 3 && password != user && !is_query && !value::is_reference(probe(password)))
        .then(|| Hit { range: start + colon + 1..start + credentials.len(), rule: "a URL with a password" })
}

/// Whether `argument` is the secret that `flag`, the argument before it, takes.
pub(super) fn is_flag_value(flag: &str, argument: &str) -> bool {
    flag_kind(flag.as_bytes()).is_some()
        && !argument.starts_with('-')
        && !value::is_reference(argument.as_bytes())
}

fn flag_kind(flag: &[u8]) -> Option<Kind> {
    let is_switch =
        ["--no-", "--ask-", "--with-", "--show-", "--use-"].iter().any(|no| flag.starts_with(no.as_bytes()));
    (flag.starts_with(b"-") && !is_switch && flag.iter().copied().all(is_url_safe))
        .then(|| name::kind(flag))?
}

/// A value as it stands in a line.
struct Value<'a> {
    start: usize,
    /// At most as much as is judged.
    text: &'a [u8],
    quote: Option<u8>,
}

impl<'a> Value<'a> {
    fn at(line: &'a [u8], from: usize) -> Value<'a> {
        // A bold label closes after its colon.
        let from = from + if line[from..].starts_with(b"** ") { 2 } else { 0 };
        let mut start = from + run(probe(&line[from..]), |byte| matches!(byte, b' ' | b'\t')).len();
        let opening = match line[start..] {
            [b'\\' | b'b', quote @ (b'"' | b'\''), ..] => Some((2, quote)),
            [quote @ (b'"' | b'\'' | b'`'), ..] => Some((1, quote)),
            _ => None,
        };
        start += opening.map_or(0, |(length, _)| length);
        let quote = opening.map(|(_, quote)| quote);
        Value { start, text: extent(probe(&line[start..]), quote), quote }
    }

    fn hit(&self, line: &[u8], rule: &'static str) -> Hit {
        Hit { range: self.start..self.start + extent(&line[self.start..], self.quote).len(), rule }
    }

    fn is_secret(&self, kind: Kind) -> bool {
        let text = self.text;
        let has_shape = match kind {
            Kind::Password => value::is_password_like(text) || value::is_token_like(text),
            Kind::Token => value::is_token_like(text),
        };
        let is_literal = matches!(self.quote, Some(b'"' | b'\''));
        has_shape
            && !text.contains(&b' ')
            && !value::is_reference(text)
            && (is_literal || !value::is_code(text))
    }

    /// Whether this is a password although it is only letters or only digits, where nothing else can be meant.
    fn is_plain_password(&self) -> bool {
        let lower = self.text.to_ascii_lowercase();
        let names_itself = lower.windows(4).any(|part| matches!(part, b"pass" | b"secr" | b"test"));
        let is_words = lower.iter().all(|&byte| byte.is_ascii_alphanumeric() || b"-! ".contains(&byte));
        lower.len() >= MIN_VALUE && is_words && !names_itself && !value::is_reference(self.text)
    }
}

/// The value that `rest` begins with.
fn extent(rest: &[u8], quote: Option<u8>) -> &[u8] {
    let ends = |at: usize| match (quote, &rest[at..]) {
        (Some(quote), [byte, ..]) if *byte == quote => at == 0 || rest[at - 1] != b'\\',
        (Some(quote), [b'\\', byte, after @ ..]) => {
            *byte == quote && !after.first().is_some_and(u8::is_ascii_alphanumeric)
        }
        (Some(_), _) => false,
        // The next setting of a query or connection string.
        (None, [b'&' | b';' | b',', after @ ..]) => {
            let name = run(probe(after), |byte| byte.is_ascii_alphabetic() || b"_- ".contains(&byte));
            after.get(name.len()) == Some(&b'=')
        }
        (None, [b'<', b'/', ..] | [b'\\', b'n' | b'"', ..]) => true,
        // Past the Latin letters a sentence goes on without a space.
        (None, [byte, ..]) => *byte <= b' ' || *byte >= 0xc6 || b"\"'`".contains(byte),
        (None, []) => true,
    };
    let text = &rest[..(0..rest.len()).find(|&at| ends(at)).unwrap_or(rest.len())];
    if quote.is_some() {
        return text;
    }
    &text[..text.iter().rposition(|byte| !b".,;:)]}".contains(byte)).map_or(0, |at| at + 1)]
}

/// The name that ends before `at`, less the quotes and spaces after it.
fn name_before(line: &[u8], at: usize) -> &[u8] {
    let before = &line[at.saturating_sub(MAX_NAME)..at];
    let end = before.iter().rposition(|byte| !b" \t\"'`\\]*".contains(byte)).map_or(0, |at| at + 1);
    let is_name = |byte: u8| is_url_safe(byte) || byte == b'.' || !byte.is_ascii();
    &before[before[..end].iter().rposition(|&byte| !is_name(byte)).map_or(0, |at| at + 1)..end]
}

fn rule(kind: Kind) -> &'static str {
    match kind {
        Kind::Password => "a password",
        Kind::Token => "a key or token",
    }
}

fn assignment(line: &[u8], at: usize, value_from: usize) -> Option<Hit> {
    // In `token: &str = "X"` the name stands before the type.
    let types = [": &str ", ": &'static str ", ": str ", ": string ", ": String "];
    let annotation = types.iter().find(|annotation| line[..at].ends_with(annotation.as_bytes()));
    let name = name_before(line, at - annotation.map_or(0, |annotation| annotation.len()));
    let value = Some(name).filter(|name| name.len() >= 3).map(|_| Value::at(line, value_from))?;
    if value.text.len() < MIN_VALUE {
        return None;
    }
    let lead = &line[..name.as_ptr().addr() - line.as_ptr().addr()];
    let is_tight = line[at] == b'=' && line[..at].ends_with(name) && line[at + 1] != b' ';
    let is_signature = is_tight && name == b"sig" && lead.ends_with(b"&");
    // "API key: …" and "access key: …" are names of two words.
    let kind = name::kind(name).or(is_signature.then_some(Kind::Token)).or_else(|| {
        name.eq_ignore_ascii_case(b"key")
            .then(|| name::kind(&[name_before(line, lead.len()), name].concat()))?
    })?;
    let in_sentence = line[at] == b':'
        && matches!(lead, [.., b'a'..=b'z', b' '])
        && name.iter().all(u8::is_ascii_alphabetic);
    let in_resource_name =
        line[at] == b':' && matches!(lead, [.., b'0'..=b'9', b':']) && line[at + 1] != b' ';
    // Deployment files name a stored secret as `secret: tls-cert-2`.
    let is_slug = value.text.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'/'));
    let has_words = value.text.iter().any(|byte| b"-/".contains(byte)) && !value::is_random(value.text);
    let names_stored_secret =
        is_slug && has_words && !is_tight && (name == b"secret" || name == b"existingSecret");
    if names_stored_secret
        || in_resource_name
        || in_sentence && value::is_hash(value.text) && !name.eq_ignore_ascii_case(b"key")
    {
        return None;
    }
    let is_variable = !name.iter().any(u8::is_ascii_lowercase) && name.is_ascii();
    let is_setting =
        is_tight && (is_variable || name.starts_with(b"-") || matches!(lead, [.., b';' | b'&' | b'?']));
    // A quoted capital word after a colon is a translation of the label.
    let is_literal = matches!(value.quote, Some(b'"' | b'\''))
        && (line[at] == b'=' || (!value.text[0].is_ascii_uppercase() && !value.text.contains(&b' ')));
    let is_plain = kind == Kind::Password && (is_setting || is_literal) && value.is_plain_password();
    // Nothing in a shell variable is code, so underscores and dots are part of the secret.
    let is_chosen = is_tight
        && is_variable
        && value::is_password_like(value.text)
        && !value::is_reference(value.text)
        && !value.text.iter().any(|byte| b"([/".contains(byte));
    (is_plain || is_chosen || value.is_secret(kind)).then(|| value.hit(line, rule(kind)))
}

/// `<password>…</password>`
fn element(line: &[u8], at: usize) -> Option<Hit> {
    let name = name_before(line, at);
    let kind = line[..at - name.len()].ends_with(b"<").then(|| name::kind(name))??;
    let value = Value::at(line, at + 1);
    (line[value.start + value.text.len()..].starts_with(b"</") && value.is_secret(kind))
        .then(|| value.hit(line, rule(kind)))
}

/// `--password X`, `curl -u user:X`, `mysql -pX` and `sshpass -p X`.
fn flag(line: &[u8], at: usize) -> Option<Hit> {
    let flag = run(probe(&line[at..]), is_url_safe);
    let follows = |programs: &[&str]| {
        let mut words = line[at.saturating_sub(2 * MAX_NAME)..at].split(|byte| !byte.is_ascii_alphanumeric());
        words.any(|word| programs.iter().any(|program| program.as_bytes() == word))
    };
    let mut value = Value::at(line, at + flag.len());
    let is_secret = match flag {
        b"-u" | b"--user" if follows(&["curl"]) => {
            let colon = value.text.iter().position(|&byte| byte == b':')? + 1;
            (value.start, value.text) = (value.start + colon, &value.text[colon..]);
            !value::is_reference(value.text)
        }
        b"-p" | b"-a" if follows(&["sshpass", "login", "redis"]) && !follows(&["cargo", "run"]) => {
            value.is_secret(Kind::Password)
        }
        [b'-', b'p', ..]
            if follows(&["mysql", "mysqldump", "mysqladmin", "mariadb"])
                && line.get(at + 2) != Some(&b' ') =>
        {
            value = Value::at(line, at + 2);
            value.is_secret(Kind::Password)
        }
        _ if line.get(at + flag.len()) == Some(&b' ') && value.text.len() >= MIN_VALUE => {
            let kind = flag_kind(flag)?;
            return (!value.text.starts_with(b"-") && value.is_secret(kind))
                .then(|| value.hit(line, rule(kind)));
        }
        _ => false,
    };
    is_secret.then(|| value.hit(line, rule(Kind::Password)))
}

/// A name, a space and a value, as in SQL, `.netrc` and `<add key="name" value="X">`.
fn phrase(line: &[u8], at: usize) -> Option<Hit> {
    let ends_in = |word: &str| line[at.saturating_sub(word.len())..at].eq_ignore_ascii_case(word.as_bytes());
    let is_attribute = line[at..].starts_with(b" value=\"");
    let kind = if ends_in("identified by") {
        Kind::Password
    } else if is_attribute || ["password", "token", "key", "secret"].into_iter().any(ends_in) {
        name::kind(name_before(line, at))?
    } else {
        return None;
    };
    let value = Value::at(line, if is_attribute { at + " value=".len() } else { at });
    // This is also how a sentence looks, so the value must be unmistakable.
    let has = |is: fn(&u8) -> bool| value.text.iter().any(is);
    let is_strong =
        has(u8::is_ascii_uppercase) && has(u8::is_ascii_digit) && has(|byte| b"!@#$%&*".contains(byte));
    let is_generated =
        value::longest_word(value.text) >= 12 && value::is_random(value.text) && has(u8::is_ascii_uppercase);
    let is_unmistakable = is_attribute || ((is_strong || is_generated) && !value.text.contains(&b':'));
    (is_unmistakable && value.is_secret(kind)).then(|| value.hit(line, rule(kind)))
}

/// "The password is X", where X is no word, number or hash.
fn sentence(line: &[u8], at: usize) -> Option<Hit> {
    let value = Value::at(line, at + "is ".len());
    if !value::is_password_like(value.text) || value::is_hash(value.text) {
        return None;
    }
    let kind = name::kind(name_before(line, at))?;
    let is_compound = value.text.contains(&b'-') && !value::is_random(value.text);
    (!is_compound && value.is_secret(kind)).then(|| value.hit(line, rule(kind)))
}

/// `Bearer X`, `Basic X` and `Authorization: Token X`.
fn header(line: &[u8], at: usize) -> Option<Hit> {
    let scheme = ["bearer ", "basic ", "token "].into_iter().find(|scheme| {
        line[at..].get(..scheme.len()).is_some_and(|word| word.eq_ignore_ascii_case(scheme.as_bytes()))
    })?;
    let start = at + scheme.len();
    let is_part = |byte| is_base64(byte) || b"-_.~%|".contains(&byte);
    let text = run(probe(&line[start..]), is_part);
    let lead = line[at.saturating_sub(24)..at].to_ascii_lowercase();
    let in_header = lead.windows(13).any(|word| word == b"authorization");
    let is_secret = match scheme {
        "basic " => {
            let encoded = run(text, is_base64);
            let is_encoded = encoded.len() >= 8 && encoded.len().is_multiple_of(4);
            is_encoded
                && (encoded.ends_with(b"=")
                    || (in_header
                        && encoded[1..].iter().any(u8::is_ascii_uppercase)
                        && encoded.iter().any(u8::is_ascii_lowercase)))
        }
        "bearer " => {
            value::is_token_like(text) || (in_header && text.len() >= 8 && value::is_password_like(text))
        }
        _ => in_header && value::is_token_like(text),
    };
    (is_secret && !value::is_reference(text)).then(|| Hit {
        range: start..start + run(&line[start..], is_part).len(),
        rule: "an authorization header",
    })
}
