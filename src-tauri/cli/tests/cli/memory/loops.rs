use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::each;
use crate::spine::{id, started};

fn days_ahead(it: &Value) -> i64 {
    let due: Timestamp = it["due"].as_str().unwrap().parse().unwrap();
    (due.duration_since(Timestamp::now()) + SignedDuration::from_hours(12)).as_hours() / 24
}

#[test]
fn what_is_overdue_leads_until_it_is_snoozed_or_closed() {
    let project = started();
    assert_eq!(days_ahead(&project.json(&["loop", "open", "A logo"], 0)["loop"]), 7);
    let late =
        id(&project.json(&["loop", "open", "A key", "--due", "2020-02-01", "--owner", "billing"], 0)["loop"]);
    assert_eq!(each(&project.json(&["loop", "list"], 0)["loops"], "text"), ["A key", "A logo"]);
    assert!(project.sprag(&["status"]).stdout.starts_with(&format!("Overdue {late} A key")));
    let briefing = project.sprag(&["run", "Work"]).stdout;
    assert_eq!(briefing.lines().nth(2), Some("## Overdue"));
    assert!(briefing.contains("waits on billing): A key"));

    assert_eq!(project.refusal(&["loop", "snooze", &late, "yesterday"], 2), "bad-input");
    assert_eq!(days_ahead(&project.json(&["loop", "snooze", &late, "3d"], 0)["loop"]), 3);
    assert!(each(&project.status()["overdue"], "id").is_empty());
    project.json(&["loop", "close", &late, "It came"], 0);
    assert_eq!(project.refusal(&["loop", "close", &late], 1), "already-decided");
    assert_eq!(each(&project.json(&["loop", "list", "--closed"], 0)["loops"], "resolution"), ["It came"]);
    assert_eq!(project.refusal(&["loop", "open", "Soon", "--due", "someday"], 2), "bad-input");
}

#[test]
fn closing_on_one_branch_beats_snoozing_on_another() {
    let project = started();
    let waiting = id(&project.json(&["loop", "open", "A key"], 0)["loop"]);
    project.commit("Open");
    project.git(&["checkout", "-qb", "side"]);
    project.json(&["loop", "close", &waiting], 0);
    project.note(&["finding", "From the side"]);
    project.commit("Close");
    project.git(&["checkout", "-q", "main"]);
    assert!(each(&project.json(&["ledger", "side"], 0)["notes"], "id").is_empty());
    project.json(&["loop", "snooze", &waiting, "2w"], 0);
    project.commit("Snooze");
    project.git(&["merge", "-q", "--no-edit", "side"]);
    assert!(each(&project.json(&["loop", "list"], 0)["loops"], "id").is_empty());
    assert_eq!(each(&project.json(&["ledger", "side"], 0)["notes"], "text"), ["From the side"]);
}

#[test]
fn a_cycle_repeats_its_packets_and_counts_the_next_date_from_the_close() {
    let project = started();
    project.finish_packet("Sweep", || {});
    let model = id(&project.json(&["packet", "list"], 0)["packets"][0]);
    let added =
        project.json(&["cycle", "add", "Tenders", "--every", "2w", "--due", "-3d", "--packet", &model], 0);
    let cycle = id(&added["cycle"]);
    assert_eq!(each(&project.status()["overdue"], "id"), [&cycle]);

    project.json(&["cycle", "start", &cycle], 0);
    assert_eq!(project.refusal(&["cycle", "close", &cycle], 1), "not-ready");
    assert_eq!(project.json(&["run"], 0)["packet"]["title"], "Sweep");
    project.add_line("swept");
    project.json(&["complete"], 0);
    let closed = &project.json(&["cycle", "close", &cycle, "Two new"], 0)["cycle"];
    assert_eq!((days_ahead(closed), closed["cycle"]["rounds"].as_u64()), (14, Some(1)));

    project.json(&["cycle", "end", &cycle], 0);
    assert!(each(&project.json(&["cycle", "list"], 0)["cycles"], "id").is_empty());
}
