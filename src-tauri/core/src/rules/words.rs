//! The requests about rules and authority in words: a title, and what approving does.

use super::{Policy, Rule};
use crate::{packet::Packet, text};

pub fn of_rules(add: &[Rule], remove: &[Rule]) -> (String, String) {
    let short = |rule: &Rule| text::clip(&rule.sentence(), 100);
    let title = match (add, remove) {
        ([rule], []) => format!("Add the rule “{}”", short(rule)),
        ([], [rule]) => format!("Remove the rule “{}”", short(rule)),
        ([rule], [_]) => format!("Replace the rule on {}", text::clip(&rule.text, 100)),
        _ => format!("Change {}", text::count(add.len() + remove.len(), "rule")),
    };
    let line = |verb: &str, rule: &Rule| {
        let topic = rule.topic.as_ref().map(|topic| format!(", on {topic}")).unwrap_or_default();
        format!("{verb} ({}{topic}): {}.", text::name_of(&rule.tier), rule.sentence().trim_end_matches('.'))
    };
    let lines = remove.iter().map(|it| line("Removes", it)).chain(add.iter().map(|it| line("Adds", it)));
    (title, Vec::from_iter(lines).join(" "))
}

pub fn of_policy(policy: &Policy) -> (String, String) {
    ("Change the delegation policy".into(), policy.sentences().join(" "))
}

pub fn of_pause(after: Option<Packet>, reasons: &[String]) -> (String, String) {
    let title =
        after.map_or_else(|| "a packet".into(), |it| format!("“{}”", text::clip(&it.brief.title, 80)));
    let summary = format!(
        "Work is paused, as {}. Approving lets it go on; a rejection's reason becomes the next packet.",
        reasons.join(" and ")
    );
    (format!("Go on after {title}"), summary)
}

pub fn of_permit(action: &str, why: Option<&str>) -> (String, String) {
    let why = why.map(|why| format!(" Its reason: {why}")).unwrap_or_default();
    (
        format!("Allow “{}”", text::clip(action, 100)),
        format!("For a day, the agent may do exactly this: `{action}`.{why}"),
    )
}

pub fn of_addition(rules: &[Rule]) -> String {
    match rules {
        [rule] => format!("Added a rule: {}", rule.sentence()),
        _ => format!("Added {}", text::count(rules.len(), "rule")),
    }
}
