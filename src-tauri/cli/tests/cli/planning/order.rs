use serde_json::json;

use super::{column, error};
use crate::spine::{codes, id, started};

const BREAKDOWN: &str = r#"
[[packet]]
key = "search"
title = "Search"
after = ["store"]

[[packet]]
key = "store"
title = "Store"
phase = "Core"
detail = "One file a note."

[[packet]]
title = "Docs"
"#;

#[test]
fn a_breakdown_is_taken_in_its_order_as_far_as_dependencies_allow() {
    let project = started();
    project.sprag_with_input(&["packet", "plan", "-"], BREAKDOWN).exits(0);
    assert_eq!(project.ready(), ["Store", "Docs"]);
    assert!(project.sprag(&["run"]).stdout.contains("One file a note."));
    assert_eq!([(); 3].map(|()| project.finish_next()), ["Store", "Search", "Docs"]);
}

#[test]
fn a_breakdown_reads_the_same_however_it_was_saved() {
    let list = json!([{"id": "a", "title": "One"}, {"title": "Two", "after": ["a"]}]);
    let wide = format!("\u{feff}{list:#}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{:#}", json!({ "packets": list })).replace('\n', "\r\n").into_bytes();
    for bytes in [wide, windows] {
        let project = started();
        project.sprag_with_input(&["packet", "plan", "-"], bytes).exits(0);
        assert_eq!(project.ready(), ["One"]);
    }
}

#[test]
fn a_breakdown_with_one_fault_plans_nothing() {
    let project = started();
    let before = project.entry_count();
    let refusal = |last: serde_json::Value| {
        let first = json!({"key": "a", "title": "A", "after": ["b"]});
        let packets = json!([first, {"key": "b", "title": "B", "after": ["c"]}, last]);
        let answer = project.sprag_with_input(&["--json", "packet", "plan", "-"], packets.to_string()).json();
        error(&answer).1.to_owned()
    };
    assert!(refusal(json!({"key": "c", "title": "C", "after": ["a"]})).contains("a → b → c → a"));
    assert!(refusal(json!({"key": "c", "title": "C", "after": ["z"]})).starts_with("Packet 3: There is no"));
    assert!(refusal(json!({"key": "c", "title": "C", "checks": ["true"]})).contains("cannot fail"));
    assert!(refusal(json!({"key": "c", "title": "C", "state": "done"})).contains("unknown field `state`"));
    assert!(refusal(json!({"key": "a", "title": "C"})).contains("Two packets have the key a"));
    assert_eq!(project.entry_count(), before);
}

#[test]
fn a_breakdown_larger_than_one_entry_keeps_its_order() {
    let project = started();
    let packet = |n: usize| {
        let after = Vec::from_iter((n < 299).then(|| (n + 1).to_string()));
        json!({"key": n.to_string(), "title": format!("Step {n}"), "detail": "word ".repeat(800), "after": after})
    };
    let packets = json!(Vec::from_iter((0..300).map(packet)));
    project.sprag_with_input(&["packet", "plan", "-"], packets.to_string()).exits(0);
    assert_eq!(project.ready(), ["Step 299"]);
    assert_eq!(column(&project.json(&["packet", "list"], 0)["packets"], "title")[..2], ["Step 0", "Step 1"]);
}

#[test]
fn an_edit_that_closes_a_cycle_is_refused_with_its_path() {
    let project = started();
    let one = project.plan_packet(&["One"]);
    let two = project.plan_packet(&["Two", "--after", &one]);
    let three = project.plan_packet(&["Three", "--after", &two]);
    insta::assert_snapshot!(project.sprag(&["packet", "edit", &one, "--after", &three]), @r"
    --- stderr
    error: These packets would wait for each other in a cycle: [ID] (One) → [ID] (Three) → [ID] (Two) → [ID] (One).
    hint: Each arrow means “comes after”. Take one of them out.
    --- exit 1
    ");
    assert_eq!(error(&project.json(&["packet", "edit", &one, "--after", &one], 1)).0, "cycle");

    project.json(&["packet", "edit", &three, "--clear", "after", "--title", "Free"], 0);
    assert_eq!(project.ready(), ["One", "Free"]);
    project.json(&["packet", "move", &three, "--before", &one], 0);
    assert_eq!(project.ready(), ["Free", "One"]);
    project.json(&["run"], 0);
    assert_eq!(error(&project.json(&["packet", "edit", &three, "--clear", "checks"], 1)).0, "not-ready");
}

#[test]
fn whose_turn_it_is_follows_drops_branches_and_a_rebuilt_index() {
    let project = started();
    let one = project.plan_packet(&["One"]);
    project.plan_packet(&["Two", "--after", &one]);
    project.commit("Plan");
    project.git(&["switch", "--quiet", "--create", "other"]);
    project.json(&["drop", "--packet", &one, "Not needed"], 0);
    assert_eq!(project.ready(), ["Two"]);
    project.commit("Drop");
    project.git(&["switch", "--quiet", "main"]);
    assert_eq!(project.ready(), ["One"]);
    project.git(&["merge", "--quiet", "other"]);
    std::fs::remove_file(project.path(".sprag/local/index.sqlite")).unwrap();
    assert_eq!(project.ready(), ["Two"]);
}

#[test]
fn a_critical_packet_needs_a_signature() {
    let project = started();
    project.plan_packet(&["Change the sign-in", "--risk", "critical"]);
    project.json(&["run"], 0);
    project.add_line("sign-in");
    let waiting = project.json(&["complete"], 4);
    assert_eq!(codes(&waiting), ["sign-off-needed"]);
    project.approve(&id(&waiting["request"]), 0);
    project.json(&["complete"], 0);
}
