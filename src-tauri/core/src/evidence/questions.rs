//! The set questions of a self review and of a reference benchmark. Their form is checked, never their wording.

use std::collections::{BTreeMap, BTreeSet};

use super::SELF_REVIEW;
use crate::{Error, ErrorCode, Result};

const BENCHMARK: &str = "reference_benchmark";

/// Answers that any review may give. Each brings the packet before the person.
pub const SIMULATED: &str = "simulated";
pub const BREACH: &str = "breach";

const OF_SELF: &[(&str, &str)] = &[
    ("plan-alignment", "how the work serves the plan"),
    ("core-loop", "how well the main flow works now"),
    ("satisfaction", "why the plan's users would be content"),
    ("no-drift", "what was left alone as a non-goal"),
    ("validation-match", "why the checks that ran fit this change"),
];

const OF_BENCHMARK: &[(&str, &str)] = &[
    ("category", "what kind of product this is"),
    ("references", "three to five comparable products, with ; between them"),
    ("baseline", "what users expect of them all"),
    ("comparison", "below, meets or above"),
    ("critical-gaps", "none, or what must be closed first"),
    ("gaps", "the lesser ways in which it falls short"),
    ("strength", "where it does better than they do"),
];

/// Each question's name, and what it asks for.
pub fn questions(topic: &str) -> &'static [(&'static str, &'static str)] {
    match topic {
        SELF_REVIEW => OF_SELF,
        BENCHMARK => OF_BENCHMARK,
        _ => &[],
    }
}

/// The command that gives a review on the topic.
pub(crate) fn command_for(topic: &str) -> String {
    let names = Vec::from_iter(questions(topic).iter().map(|(name, _)| *name));
    match names.as_slice() {
        [] => format!("`sprag review {topic} TEXT`"),
        _ => format!("`sprag review {topic} TEXT`, with `--answer NAME=TEXT` for {}", names.join(", ")),
    }
}

/// Gives the answers under their own names. With `in_full`, none may be missing.
pub(super) fn checked(
    topic: &str,
    given: BTreeMap<String, String>,
    in_full: bool,
) -> Result<BTreeMap<String, String>> {
    let asked = questions(topic);
    let bad = |message: String| {
        let list = String::from_iter(asked.iter().map(|(name, what)| format!("\n  {name}: {what}")));
        let hint = match asked.is_empty() {
            true => "This topic has no set questions.".into(),
            false => format!("Give each as `--answer NAME=TEXT`:{list}"),
        };
        Err(Error::new(ErrorCode::BadInput, message, hint))
    };
    let mut answers = BTreeMap::new();
    for (name, answer) in given {
        let name = name.trim().to_lowercase().replace([' ', '_'], "-");
        if ![SIMULATED, BREACH].contains(&name.as_str()) && asked.iter().all(|(known, _)| *known != name) {
            return bad(format!("There is no question “{name}”."));
        }
        answers.extend(crate::text::optional("answer", Some(&answer))?.map(|answer| (name, answer)));
    }
    let missing = Vec::from_iter(asked.iter().map(|it| it.0).filter(|name| !answers.contains_key(*name)));
    if in_full && !missing.is_empty() {
        return bad(format!("The review does not answer {}.", missing.join(", ")));
    }
    if let Some(references) = answers.get("references") {
        let separators: &[char] = if references.contains([';', '\n']) { &[';', '\n'] } else { &[','] };
        let named =
            references.split(separators).map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
        let count = BTreeSet::from_iter(named).len();
        if !(3..=5).contains(&count) {
            return bad(format!("A benchmark needs three to five references, not {count}."));
        }
    }
    match answers.get("comparison").map(|it| keyword(it)).as_deref() {
        None | Some("below" | "meets" | "above") => Ok(answers),
        Some(_) => bad("The comparison is one word: below, meets or above.".into()),
    }
}

/// Whether the answers themselves say that the work falls short.
pub(super) fn fall_short(answers: &BTreeMap<String, String>) -> bool {
    answers.get("comparison").is_some_and(|it| keyword(it) == "below")
        || answers.get("critical-gaps").is_some_and(|it| keyword(it) != "none")
}

fn keyword(answer: &str) -> String {
    answer.trim_end_matches('.').to_lowercase()
}
