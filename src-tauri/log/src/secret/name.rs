//! Names that announce a secret.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Chosen by a person, so it may be short.
    Password,
    /// Made by a machine, so it is long and random.
    Token,
}

#[rustfmt::skip]
const PASSWORDS: &[&str] = &[
    "password", "passwd", "passphrase", "pwd", "secret", "passwort", "kennwort", "wachtwoord", "contraseña", "senha",
    "motdepasse", "пароль", "密码", "密碼", "비밀번호", "パスワード",
];
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "token", "apikey", "accesskey", "secretkey", "privatekey", "accountkey", "signingkey", "encryptionkey", "masterkey",
    "licensekey", "authkey", "appkey", "subscriptionkey", "secretkeybase", "keydata", "credential", "credentials",
    "authorization", "sessionid", "密钥", "토큰",
];
/// These make a token or key a mere identifier.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "public", "publish", "pubkey", "page", "next", "continuation", "cancel", "cache", "idempotency", "partition",
    "primary", "foreign", "sort", "gpg", "hash", "site",
];

/// What kind of secret a setting called `name` holds. Only the last word counts: `password_file` holds none.
pub(super) fn kind(name: &[u8]) -> Option<Kind> {
    let name = String::from_utf8_lossy(name);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let lower = name.to_lowercase();
    let joined = lower.replace(['_', '-', '.'], "");
    let last_word = lower.rsplit(['_', '-', '.']).next().unwrap_or_default();
    let is_compound = last_word.len() < lower.len();
    let ends_in = |words: &[&str]| words.iter().any(|word| joined.ends_with(word));
    // Test runners print `pass: 12` and `PASS: name`.
    if ends_in(PASSWORDS) || (is_compound && matches!(last_word, "pass" | "pw")) {
        return Some(Kind::Password);
    }
    let is_token = ends_in(TOKENS) || last_word == "auth" || name.ends_with("_KEY") || name.ends_with("_PAT");
    (is_token && !HARMLESS.iter().any(|word| joined.contains(word))).then_some(Kind::Token)
}

/// Whether an environment variable looks as if it held a secret, as `GITHUB_TOKEN_CI` does too.
pub(super) fn of_variable(name: &str) -> bool {
    #[rustfmt::skip]
    const ABOUT_A_SECRET: &[&str] = &[
        "FILE", "PATH", "DIR", "URL", "URI", "ENDPOINT", "HOST", "ID", "NAME", "USER", "TYPE", "HEADER", "COMMAND", "CMD",
        "HELPER", "PROVIDER", "BACKEND", "STORE", "SOURCE", "MODE", "TTL", "LIMIT", "LENGTH", "EXPIRY", "ARN", "PWD",
    ];
    let name = name.to_ascii_uppercase();
    let mut words = name.split('_');
    let is_about = words.next_back().is_some_and(|last| ABOUT_A_SECRET.contains(&last));
    let is_mentioned = !is_about && words.any(|word| matches!(word, "TOKEN" | "SECRET" | "PASSWORD"));
    is_mentioned || (name != "PWD" && name != "OLDPWD" && kind(name.as_bytes()).is_some())
}
