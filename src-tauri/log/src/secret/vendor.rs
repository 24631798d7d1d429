//! Tokens that can be told by their shape alone.

use super::Hit;
use super::value::{is_base64, is_blanked, is_url_safe, longest_word, probe, run};

/// Prefix, the bytes of the body, the body's least length, and the rule's name.
type Format = (&'static str, fn(u8) -> bool, usize, &'static str);

fn plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

fn upper(byte: u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit()
}

fn hex(byte: u8) -> bool {
    byte.is_ascii_hexdigit()
}

fn dotted(byte: u8) -> bool {
    is_url_safe(byte) || byte == b'.'
}

fn path(byte: u8) -> bool {
    is_url_safe(byte) || byte == b'/'
}

/// Sorted by prefix, so that the formats for a word are found by its first two bytes.
pub(super) const FORMATS: &[Format] = &[
    ("AGE-SECRET-KEY-1", upper, 50, "an age key"),
    ("AIza", is_url_safe, 30, "a Google API key"),
    ("AKIA", upper, 16, "an AWS access key"),
    ("ASIA", upper, 16, "an AWS access key"),
    ("ATATT3", is_url_safe, 40, "an Atlassian token"),
    ("GOCSPX-", is_url_safe, 24, "a Google client secret"),
    ("NRAK-", upper, 27, "a New Relic key"),
    ("PMAK-", is_url_safe, 50, "a Postman key"),
    ("SG.", dotted, 40, "a SendGrid key"),
    ("SK", hex, 32, "a Twilio key"),
    ("dapi", hex, 32, "a Databricks token"),
    ("dckr_pat_", is_url_safe, 24, "a Docker token"),
    ("discord.com/api/webhooks/", path, 60, "a Discord webhook"),
    ("doo_v1_", hex, 60, "a DigitalOcean token"),
    ("dop_v1_", hex, 60, "a DigitalOcean token"),
    ("dp.pt.", plain, 40, "a Doppler token"),
    ("dp.st.", dotted, 40, "a Doppler token"),
    ("figd_", is_url_safe, 36, "a Figma token"),
    ("gho_", plain, 20, "a GitHub token"),
    ("ghp_", plain, 20, "a GitHub token"),
    ("ghr_", plain, 20, "a GitHub token"),
    ("ghs_", dotted, 20, "a GitHub token"),
    ("ghu_", plain, 20, "a GitHub token"),
    ("github_pat_", is_url_safe, 22, "a GitHub token"),
    ("glc_", is_base64, 32, "a Grafana token"),
    ("gldt-", is_url_safe, 20, "a GitLab token"),
    ("glpat-", dotted, 20, "a GitLab token"),
    ("glptt-", is_url_safe, 20, "a GitLab token"),
    ("glrt-", dotted, 20, "a GitLab token"),
    ("glsa_", is_url_safe, 32, "a Grafana token"),
    ("gsk_", plain, 40, "a Groq key"),
    ("hf_", plain, 30, "a Hugging Face token"),
    ("hooks.slack.com/", path, 40, "a Slack webhook"),
    ("hvs.", is_url_safe, 24, "a Vault token"),
    ("lin_api_", plain, 32, "a Linear key"),
    ("npm_", plain, 30, "an npm token"),
    ("ntn_", plain, 40, "a Notion token"),
    ("pplx-", plain, 40, "a Perplexity key"),
    ("pscale_", dotted, 36, "a PlanetScale token"),
    ("pul-", hex, 40, "a Pulumi token"),
    ("pypi-Ag", is_url_safe, 40, "a PyPI token"),
    ("r8_", plain, 36, "a Replicate token"),
    ("rk_live_", plain, 16, "a Stripe key"),
    ("rk_test_", plain, 16, "a Stripe key"),
    ("rubygems_", hex, 48, "a RubyGems key"),
    ("sb_secret_", is_url_safe, 24, "a Supabase key"),
    ("sbp_", hex, 40, "a Supabase token"),
    ("shpat_", hex, 32, "a Shopify token"),
    ("shpss_", hex, 32, "a Shopify token"),
    ("sk-ant-", is_url_safe, 20, "an Anthropic key"),
    ("sk-", is_url_safe, 20, "an OpenAI-style key"),
    ("sk_live_", plain, 16, "a Stripe key"),
    ("sk_test_", plain, 16, "a Stripe key"),
    ("sntrys_", is_base64, 40, "a Sentry token"),
    ("sntryu_", hex, 60, "a Sentry token"),
    ("sq0atp-", is_url_safe, 22, "a Square token"),
    ("sq0csp-", is_url_safe, 40, "a Square token"),
    ("tskey-", is_url_safe, 24, "a Tailscale key"),
    ("whsec_", is_base64, 24, "a webhook secret"),
    ("xai-", plain, 60, "an xAI key"),
    ("xapp-", is_url_safe, 20, "a Slack token"),
    ("xoxa-", is_url_safe, 20, "a Slack token"),
    ("xoxb-", is_url_safe, 20, "a Slack token"),
    ("xoxp-", is_url_safe, 20, "a Slack token"),
    ("xoxr-", is_url_safe, 20, "a Slack token"),
    ("xoxs-", is_url_safe, 20, "a Slack token"),
    ("ya29.", dotted, 30, "a Google access token"),
];

/// The token that begins at the word `at`.
pub(super) fn token(line: &[u8], at: usize) -> Option<Hit> {
    let rest = &line[at..];
    let before = at.checked_sub(1).map(|at| line[at]);
    let (length, rule) = match rest {
        _ if rest.len() < 20 => return None,
        [b'e', b'y', b'J', ..] if !before.is_some_and(|byte| b"-_".contains(&byte)) => {
            (jwt(rest)?, "a JSON web token")
        }
        [b'A', b'A', ..] if before == Some(b':') => {
            (telegram(&line[..at - 1], rest)?, "a Telegram bot token")
        }
        _ => prefixed(rest, before)?,
    };
    Some(Hit { range: at..at + length, rule })
}

fn prefixed(rest: &[u8], before: Option<u8>) -> Option<(usize, &'static str)> {
    let first = FORMATS.partition_point(|(prefix, ..)| prefix.as_bytes()[..2] < rest[..2]);
    let mut formats = FORMATS[first..].iter().take_while(|(prefix, ..)| prefix.as_bytes()[..2] == rest[..2]);
    formats.find_map(|&(prefix, is_body, least, rule)| {
        let after = rest.strip_prefix(prefix.as_bytes())?;
        let body = run(probe(after), is_body);
        // A prefix of letters alone turns up by chance inside base64.
        let is_chance = prefix.bytes().all(plain)
            && (before.is_some_and(|byte| b"+/".contains(&byte))
                || after.get(body.len()).copied().is_some_and(plain))
            && body.len() < probe(after).len();
        (body.len() >= least && !is_chance && !is_blanked(body) && !is_phrase(body)).then(|| {
            let body = run(after, is_body);
            (prefix.len() + body.iter().rposition(|&byte| byte != b'.').map_or(0, |at| at + 1), rule)
        })
    })
}

/// Words with dashes between them, as in a branch's name.
fn is_phrase(body: &[u8]) -> bool {
    let count = |is: fn(&u8) -> bool| body.iter().filter(|byte| is(byte)).count();
    longest_word(body) < 20 && count(u8::is_ascii_uppercase) < 3 && count(u8::is_ascii_digit) < 9
}

fn jwt(rest: &[u8]) -> Option<usize> {
    let part_end =
        |start: usize| Some(start + run(&rest[start..], is_url_safe).len()).filter(|end| end - start >= 10);
    let next_part_end = |end: usize| part_end((rest.get(end) == Some(&b'.')).then_some(end + 1)?);
    next_part_end(next_part_end(part_end(0)?)?)
}

fn telegram(before: &[u8], rest: &[u8]) -> Option<usize> {
    let has_bot_id = before.last_chunk::<8>()?.iter().all(u8::is_ascii_digit);
    Some(run(probe(rest), is_url_safe).len()).filter(|length| has_bot_id && (33..=36).contains(length))
}
