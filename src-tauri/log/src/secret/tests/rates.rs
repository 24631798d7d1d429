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
