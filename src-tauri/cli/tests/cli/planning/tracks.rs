use super::{column, error};
use crate::spine::{id, started};

#[test]
fn an_idea_waits_without_disturbing_the_open_packet() {
    let project = started();
    let open = id(&project.json(&["run", "Add notes"], 0)["packet"]);
    let idea = id(&project.json(&["later", "Export", "to", "PDF"], 0)["idea"]);
    assert_eq!(id(&project.status()["packet"]), open);
    assert_eq!(column(&project.json(&["backlog", "list"], 0)["ideas"], "text"), ["Export to PDF"]);
    assert!(project.ready().is_empty());

    project.json(&["backlog", "promote", &idea], 0);
    assert_eq!(project.ready(), ["Export to PDF"]);
    assert_eq!(error(&project.json(&["backlog", "promote", &idea], 1)).0, "already-decided");
    assert!(column(&project.json(&["backlog", "list"], 0)["ideas"], "text").is_empty());
}

#[test]
fn only_a_person_switches_away_from_unfinished_work() {
    let project = started();
    project.plan_packet(&["On main"]);
    project.json(&["track", "add", "Offline"], 0);
    let parked = project.plan_packet(&["Cache notes", "--track", "offline"]);
    assert_eq!(error(&project.json(&["resume", &parked], 1)).0, "not-ready");

    let request = id(&project.json(&["track", "switch", "Offline", "--why", "Flights"], 4)["request"]);
    assert_eq!(project.ready(), ["On main"]);
    project.approve(&request, 0);
    assert_eq!(project.ready(), ["Cache notes"]);

    project.json(&["track", "park"], 4);
    assert_eq!(project.ready(), ["Cache notes"]);
    project.json(&["track", "park", "--key", &project.key("person")], 0);
    assert_eq!(project.ready(), ["On main"]);
    assert_eq!(project.json(&["inbox"], 0)["requests"], serde_json::json!([]));
}

#[test]
fn the_first_track_is_free_and_archiving_needs_it_finished() {
    let project = started();
    for title in ["First", "Second"] {
        project.json(&["track", "add", title], 0);
    }
    project.json(&["track", "switch", "First"], 0);
    project.plan_packet(&["Only"]);
    assert_eq!(error(&project.json(&["track", "archive"], 1)).0, "not-ready");
    project.finish_next();
    project.json(&["track", "archive", "--summary", "Shipped"], 0);
    project.json(&["track", "switch", "Second"], 4);
    insta::assert_snapshot!(project.sprag(&["track", "list"]), @r"
    main           active    Main    0 of 0 done
    [ID]  parked    Second  0 of 0 done
    [ID]  archived  First   1 of 1 done
    --- exit 0
    ");
}
