//! Tells a secret's value from a placeholder, a path, code or an everyday word.

/// A value is judged by this many bytes at most, so that no input makes the scan quadratic.
const MAX_JUDGED: usize = 200;

#[rustfmt::skip]
const PLACEHOLDER_WORDS: &[&str] = &[
    "example", "your", "changeme", "change-me", "change_me", "placeholder", "redacted", "masked", "dummy", "replace",
    "insert",
];
/// Defaults and states. Refusing these would protect nothing.
#[rustfmt::skip]
const STOCK_VALUES: &[&str] = &[
    "password", "passwd", "pass", "pwd", "pw", "secret", "token", "test", "testing", "admin", "root", "guest", "user",
    "postgres", "mysql", "redis", "default", "required", "optional", "undefined", "null", "none", "true", "false",
    "enabled", "disabled", "string", "hidden", "unknown", "development", "production", "x-oauth-basic",
    "!vault", "!secret",
];
#[rustfmt::skip]
const TECHNICAL_PREFIXES: &[&str] = &[
    "argon2", "sha1", "sha2", "sha3", "sha5", "sha-", "md5", "pbkdf2", "bcrypt", "scrypt", "scram-", "base64", "utf-8",
    "utf8", "aes", "hs256", "rs256", "ed25519", "oauth2", "x509", "ssh-", "1password", "arn:", "vault:", "env:", "file:",
    "uint8", "bytes32",
];

pub(super) fn probe(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(MAX_JUDGED)]
}

/// The leading bytes that `is_part` accepts.
pub(super) fn run(bytes: &[u8], is_part: impl Fn(u8) -> bool) -> &[u8] {
    &bytes[..bytes.iter().position(|&byte| !is_part(byte)).unwrap_or(bytes.len())]
}

pub(super) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

pub(super) fn is_url_safe(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

pub(super) fn longest_word(bytes: &[u8]) -> usize {
    bytes.split(|byte| !byte.is_ascii_alphanumeric()).map(<[u8]>::len).max().unwrap_or(0)
}

/// Whether the secret has been written over, as in documentation.
pub(super) fn is_blanked(value: &[u8]) -> bool {
    let is_blank = |part: &[u8]| [b"xxxxxx", b"XXXXXX"].iter().any(|blank| part == *blank);
    value.windows(6).any(is_blank)
        || value.starts_with(b"YOUR")
        || value.iter().all(|byte| b"xX*.".contains(byte))
}

/// Whether case and digits change more often than they do in words and identifiers.
pub(super) fn is_random(value: &[u8]) -> bool {
    let changes = value.windows(2).filter(|pair| {
        let (left, right) = (pair[0], pair[1]);
        let is_word = left.is_ascii_alphanumeric() && right.is_ascii_alphanumeric();
        is_word
            && (left.is_ascii_digit() != right.is_ascii_digit()
                || (left.is_ascii_lowercase() && right.is_ascii_uppercase()))
    });
    let (changes, length) =
        (changes.count(), value.iter().filter(|byte| byte.is_ascii_alphanumeric()).count());
    if !value.iter().any(u8::is_ascii_digit) {
        let capitals = value.iter().filter(|byte| byte.is_ascii_uppercase()).count();
        return length >= 16 && changes >= 3 && capitals * 7 >= length * 2;
    }
    let is_one_word = longest_word(value) >= 20 && (changes >= 6 || changes <= 2);
    changes > 0 && (is_one_word || (changes >= 3 && changes * 5 >= length))
}

/// A commit hash, digest or UUID.
pub(super) fn is_hash(value: &[u8]) -> bool {
    value.len() >= 7 && value.iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Whether `value` stands for a secret, or says where one is, without being one.
pub(super) fn is_reference(value: &[u8]) -> bool {
    let text = String::from_utf8_lossy(value).to_lowercase();
    let is_template = match value {
        [b'$', b'{' | b'(', ..]
        | [b'<' | b'{' | b'[', ..]
        | [b'%' | b'#', b'{' | b'(', ..]
        | [b'%', .., b'%'] => true,
        [b'$', name @ ..] => {
            name.iter().all(|&byte| is_url_safe(byte) || b".:$".contains(&byte)) && !is_random(name)
        }
        [b'%', _] => true,
        _ => ["${", "{{", "***", "...", "…", "://"].iter().any(|mark| text.contains(mark)),
    };
    let is_path = text.starts_with(['/', '~', '.']) && text.contains('/') || text.get(1..3) == Some(":\\");
    let is_described = is_path || PLACEHOLDER_WORDS.iter().any(|word| text.contains(word));
    is_template
        || is_blanked(value)
        || STOCK_VALUES.contains(&text.as_str())
        || (TECHNICAL_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) && !text.starts_with("base64:"))
        || matches!(value, [b'2', b'0', _, _, b'-', b'0' | b'1', _, b'-', b'0'..=b'3', ..])
        || (is_path && (text.contains(['.', '-', '_']) || value.len() < 24))
        || (is_described && !is_random(value))
}

/// A call, an index, a type, a path or a name of several words.
pub(super) fn is_code(value: &[u8]) -> bool {
    let value = &value[run(value, |byte| b"&*!@:$".contains(&byte)).len()..];
    let name = run(value, |byte| is_url_safe(byte) || b"./".contains(&byte));
    match &value[name.len()..] {
        _ if is_random(name) => false,
        [b'(' | b'[' | b'<', ..] | [b':', b':', ..] | [b'>', ..] | [b'?', b'.', ..] | [b'!', b'(', ..] => {
            true
        }
        [] | [b':', b'0'..=b'9', ..] => {
            let is_mixed = name.iter().any(u8::is_ascii_uppercase) && name.iter().any(u8::is_ascii_lowercase);
            let is_chosen = is_mixed && name[0].is_ascii_uppercase() && name.iter().any(u8::is_ascii_digit);
            name.iter().any(|byte| b"_./".contains(byte)) && !is_chosen
        }
        _ => false,
    }
}

/// Whether `value` mixes letters with digits or symbols as no word of a sentence does.
pub(super) fn is_password_like(value: &[u8]) -> bool {
    let has_letter = value.iter().any(u8::is_ascii_alphabetic);
    // A leading number is a count, as in "12-character" or "30days".
    let after_count = &value[run(value, |byte| byte.is_ascii_digit() || b"-+.".contains(&byte)).len()..];
    let inner = &after_count[..after_count.len().saturating_sub(1)];
    let is_mixed =
        after_count.iter().any(u8::is_ascii_digit) || inner.iter().any(|byte| b"!@#$%^&*".contains(byte));
    value.len() >= 6 && has_letter && is_mixed
}

pub(super) fn is_token_like(value: &[u8]) -> bool {
    value.len() >= 12 && is_random(value)
}

/// Whether a variable's value can be masked wherever it appears without hitting ordinary text.
pub(super) fn is_distinctive(value: &str) -> bool {
    let bytes = value.as_bytes();
    let is_long = if bytes.iter().all(u8::is_ascii_digit) { bytes.len() >= 10 } else { bytes.len() >= 8 };
    let is_path = value.starts_with(['/', '~', '.']) || value.get(1..3) == Some(":\\");
    (is_long || is_password_like(bytes))
        && !value.starts_with("-----")
        && !STOCK_VALUES.contains(&value.to_lowercase().as_str())
        && !(is_path && is_reference(probe(bytes)))
}
