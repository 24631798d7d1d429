//! Entries that hash correctly and say strange things, and input past the limits.

use std::fs;

use serde_json::{Value, json};
use sprag_core::timeline::TimelineQuery;

use super::{Dice, log_of, sized};
use crate::spine::{has, started};

/// A JSON pointer to every value in the tree.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(key, item)| (key.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(key, child)| pointers(child, &format!("{at}/{key}")));
    below.chain([at.to_owned()]).collect()
}

/// A value of the same type, mostly, so that it gets past the parser and into a fold.
fn strange(like: &Value, dice: &mut Dice) -> Value {
    let choices = match like {
        _ if dice.below(10) == 0 => json!([null, {}, [], "", 0]),
        Value::String(text) if text.parse::<jiff::Timestamp>().is_ok() => {
            json!(["9999-12-30T22:00:00Z", "0000-01-01T00:00:00Z", "2027-01-01T00:00:00.123456789Z"])
        }
        Value::String(text) => {
            json!(["", "é", "project", "p", "../..", "\u{0}", "' OR 1 --", text.repeat(2)])
        }
        Value::Number(_) => json!([0, -1, u32::MAX, i64::MIN, 1e300]),
        Value::Array(items) => json!([[], ([items.clone(), items.clone()].concat())]),
        _ => json!([null, true, {}]),
    };
    choices[dice.below(choices.as_array().unwrap().len())].clone()
}

#[test]
fn no_entry_makes_a_command_panic_or_the_index_disagree() {
    let project = started();
    project.json(&["run", "Add a word", "--check", &has("word")], 0);
    project.json(&["complete"], 1);
    project.json(&["block", "No access"], 0);
    project.approve(&project.ask_to_advance(), 0);
    project.json(&["run", "More"], 0);
    let (log, mut dice) = (log_of(&project.root), Dice(3));
    for _ in 0..sized(60, 3000) {
        let original = &log[dice.below(log.len())];
        let (mut content, bytes) = (original.content.clone(), fs::read(&original.path).unwrap());
        let places = pointers(&content, "");
        let value = content.pointer_mut(&places[dice.below(places.len() - 1)]).unwrap();
        *value = strange(value, &mut dice);
        let day = content["time"].as_str().and_then(|time| time.get(..10)).unwrap_or("2020-01-01");
        let path = project.path(format!(".sprag/log/{day}/{}.json", super::sha256(content.to_string())));
        fs::remove_file(&original.path).unwrap();
        project.write(&path, content.to_string());

        let opened = project.in_process(None);
        let everything = TimelineQuery { limit: u32::MAX, ..Default::default() };
        let _ = (opened.status(), opened.timeline(&everything), opened.packets(), opened.inbox());
        let audit = serde_json::to_string(&opened.audit(&Default::default()).unwrap()).unwrap();
        assert!(!audit.contains("index-altered"), "{content}");
        fs::remove_file(path).unwrap();
        fs::write(&original.path, bytes).unwrap();
    }
}

#[test]
fn input_past_a_limit_is_refused_and_nothing_is_written() {
    let project = started();
    let before = project.entry_count();
    assert_eq!(project.json(&["packet", "add", &"a ".repeat(8193)], 1)["error"]["code"], "too-large");
    let checks = Vec::from_iter((0..100).map(|number| format!("{number} {}", "a ".repeat(6000))));
    let refused = project
        .in_process(None)
        .add_packet("Many checks", &sprag_core::packet::PacketOptions { checks, ..Default::default() });
    assert_eq!(refused.unwrap_err().code, sprag_core::ErrorCode::TooLarge);
    project.write("plan.md", "a\n".repeat(600_000));
    assert!(project.json(&["run"], 2)["error"]["message"].as_str().unwrap().contains("plan"));
    assert_eq!(project.entry_count(), before);
}
