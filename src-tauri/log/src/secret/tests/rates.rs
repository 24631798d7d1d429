//! Error rates on model-labelled cases, one a line. Each is tried with several random fillings.

use super::*;

const FILLINGS: u64 = 20;

/// The cases of which any filling is judged wrongly.
fn misjudged(cases: &str, is_secret: bool) -> Vec<&str> {
    let is_wrong = |case, seed| Secrets::default().find(&expand(case, seed)).is_some() != is_secret;
    cases.lines().filter(|case| (0..FILLINGS).any(|seed| is_wrong(case, seed))).collect()
}

#[test]
fn secrets_are_found() {
    assert!(SECRET.lines().count() >= 150);
    assert_eq!(misjudged(SECRET, true), [""; 0]);
}

#[test]
fn harmless_text_passes() {
    assert!(HARMLESS.lines().count() >= 150);
    assert_eq!(misjudged(HARMLESS, false), [""; 0]);
}

/// Written after the rules were tuned on the first batch. What is still judged wrongly is listed, so that the
/// limits in the manual stay true.
#[test]
fn the_second_batch_fails_only_at_the_known_limits() {
    let missed = [
        "password: ¦sunflowerfield",
        "requests.get(url, auth=(\"ada\", \"¦Pyth0n!pw\"))",
        "login with ada / ¦Summer2027!",
    ];
    assert_eq!(misjudged(include_str!("second-secret.txt"), true), missed);
    let refused = ["const { password: hashed2, ...rest } = user;"];
    assert_eq!(misjudged(include_str!("second-harmless.txt"), false), refused);
}
