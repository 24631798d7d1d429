use super::*;

#[test]
fn beads() {
    let issues = r#"{"id":"z-1","title":"Old title","status":"open","updated_at":"2026-01-01T00:00:00Z"}
{"id":"z-1","title":"Build the pen","status":"closed","updated_at":"2026-02-01T00:00:00Z"}
{"id":"z-2","title":"Feed the goats","priority":3,"dependencies":[{"depends_on_id":"z-1","type":"blocks"},{"depends_on_id":"z-9","type":"blocks"}]}
{"id":"z-3","title":"Open the zoo","dependencies":[{"depends_on_id":"z-2","type":"blocks"},{"depends_on_id":"z-5","type":"related"}]}
{"id":"z-3.1","title":"Print tickets","dependencies":[{"depends_on_id":"z-3","type":"parent-child"}]}

{"id":"z-4","title":"Mend the gate","priority":0,"acceptance_criteria":"- [ ] It closes\n- [ ] It locks"}
{"id":"z-5","title":"Buy a camel","status":"deferred"}
{"id":"z-6","title":"Gone","status":"tombstone"}
<<<<<<< HEAD
{"_type":"memory","key":"hay","value":"Hay comes on Mondays."}
"#;
    let (project, report) = imported(&[(".beads/issues.jsonl", issues)]);
    insta::assert_snapshot!(format!("{}\n{}\n{}", board(&project), ledger(&project), unmapped(&report)), @r"
    z-1 done: Build the pen
    z-2 planned: Feed the goats < z-1
    z-3 planned: Open the zoo < z-2 z-3.1
    z-3.1 planned: Print tickets < z-2
    z-4 planned: Mend the gate
    z-5 blocked: Buy a camel
    finding: Hay comes on Mondays.
    These lines of .beads/issues.jsonl are no issues: 10.
    Deleted, ephemeral or a template, and left out: z-6.
    These links lead to nothing that was imported: z-2 → z-9.
    ");
    assert_eq!(packet(&project, "z-1")["importedDone"], true);
    let first = &project.json(&["run"], 0)["packet"];
    assert_eq!([&first["title"], &first["criteria"][1]["text"]], ["Mend the gate", "It locks"]);
}

#[test]
fn the_list_that_beads_prints_is_not_taken_for_githubs() {
    let project = TestProject::new();
    project
        .sprag_with_input(&["import", "-"], r#"[{"id":"z-1","title":"One","issue_type":"task"}]"#)
        .exits(0);
    assert_eq!(board(&project), "z-1 planned: One");
}

#[test]
fn task_master() {
    let tasks = r#"{
      "master": {"tasks": [{"id": 1, "title": "Elsewhere", "status": "in-progress"}]},
      "v2": {"tasks": [
        {"id": "1", "title": "Schema", "status": "done", "subtasks": [{"id": 1, "title": "Left over", "status": "pending"}]},
        {"id": 2, "title": "Search", "status": "pending", "dependencies": [1], "subtasks": [
          {"id": 1, "title": "Index", "status": "completed"},
          {"id": 2, "title": "Query", "status": "in-progress", "dependencies": [1, "1.1"]}]},
        {"id": 3, "title": "Hen", "status": "cancelled", "dependencies": ["4"]},
        {"id": 4.0, "title": "Egg", "dependencies": [3]}]}}"#;
    let state = r#"{"currentTag": "v2"}"#;
    let (project, report) =
        imported(&[(".taskmaster/tasks/tasks.json", tasks), (".taskmaster/state.json", state)]);
    insta::assert_snapshot!(format!("{}\n{}", board(&project), unmapped(&report)), @r"
    master/1 planned: Elsewhere
    v2/1 done: Schema < v2/1.1
    v2/1.1 dropped: Left over
    v2/2 planned: Search < v2/1 v2/2.1 v2/2.2
    v2/2.1 done: Index < v2/1
    v2/2.2 open: Query < v2/1 v2/1.1 v2/2.1
    v2/3 dropped: Hen < v2/4
    v2/4 planned: Egg
    These dependencies close a cycle, and were left out: v2/4 → v2/3.
    A checkout has one open packet, so these were under way and are now planned: master/1.
    ");

    let (legacy, _) = imported(&[("tasks/tasks.json", r#"{"tasks": [{"id": 1, "title": "Only"}]}"#)]);
    assert_eq!(legacy.json(&["run"], 0)["packet"]["title"], "Only");
}

#[test]
fn backlog_md() {
    let (project, report) = imported(&[
        ("backlog.config.yml", "backlog_directory: work\nstatuses:\n  - Idea\n  - Doing\n  - Shipped\n"),
        ("work/tasks/readme.md", "# Tasks\n"),
        ("work/tasks/notes.md", "No front matter.\n"),
        (
            "work/completed/zoo-1 - Pen.md",
            "---\nid: ZOO-001\ntitle: 'Build the pen: north'\nstatus: Shipped\n---\n",
        ),
        (
            "work/tasks/zoo-2 - Goats.md",
            "---\nid: ZOO-2\ntitle: >-\n  Feed the\n  goats\nstatus: doing\nassignee: @kim\ndependencies:\n  - task-1\n---\n\
             ## Description\n<!-- SECTION:DESCRIPTION:BEGIN -->\nTwice a day.\n<!-- SECTION:DESCRIPTION:END -->\n\
             ## Acceptance Criteria\n- [x] #1 They are\n  fed\n- [ ] #2 None escapes\n",
        ),
        ("work/tasks/zoo-3.1.md", "---\nid: zoo-3.1\ntitle: One: first\nstatus: Idea\n---\n"),
        ("work/tasks/zoo-3.10.md", "---\nid: zoo-3.10\ntitle: Ten\nstatus: Idea\n---\n"),
        (
            "work/tasks/zoo-4 - A.md",
            "---\nid: zoo-4\ntitle: Twin A\nstatus: Idea\ndependencies: [3.10]\n---\n",
        ),
        ("work/tasks/zoo-4 - B.md", "---\nid: zoo-4\ntitle: Twin B\nstatus: Idea\n---\n"),
        ("work/drafts/draft-1.md", "---\nid: draft-1\ntitle: A petting corner\n---\n"),
        ("work/archive/tasks/zoo-5.md", "---\nid: zoo-5\ntitle: Archived\n---\n"),
    ]);
    insta::assert_snapshot!(format!("{}\n{}", board(&project), unmapped(&report)), @r"
    ZOO-001 done: Build the pen: north
    ZOO-2 open: Feed the goats < ZOO-001
    zoo-3.1 planned: One: first
    zoo-3.10 planned: Ten
    zoo-4 planned: Twin A < zoo-3.10
    zoo-4#fddcde planned: Twin B
    work/archive was left out (1 there).
    These files have no id in their front matter: work/tasks/notes.md.
    The id was taken, so the later one got a suffix: zoo-4.
    ");
    let goats = packet(&project, "ZOO-2");
    assert_eq!(
        [&goats["detail"], &goats["criteria"][0]["text"]],
        ["Twice a day.\n\nAssignee: @kim", "They are fed"]
    );
    assert_eq!(report["added"]["ideas"], 1);
}

#[test]
fn spec_kit() {
    let search = "# Tasks\n<!--\n- [ ] T090 An example\n-->\n## Phase 1: Setup\n- [X] T001 Make the folders\n\
                  ## Phase 2: Foundational\n- [ ] **T002** [P] Add the store\n## Phase 3: User Story 1 - Setup wizard\n\
                  ### Implementation\n- [ ] T003 [P] [US1] Add the index\n* [ ] T004 [US1] Add search (depends on T003)\n\
                  ```\n- [ ] T091 In a fence\n```\n## Phase N: Polish\n- [ ] TXXX Placeholder\n- [ ] Tidy up\n";
    let (project, report) = imported(&[
        ("specs/001-login/tasks.md", "- [x] T001 Log in\n"),
        ("specs/002-search/tasks.md", search),
    ]);
    insta::assert_snapshot!(format!("{}\n{}", board(&project), unmapped(&report)), @r"
    001-login/T001 done: Log in
    002-search/T001 done: Make the folders
    002-search/T002 planned: Add the store < 002-search/T001
    002-search/T003 planned: Add the index < 002-search/T001 002-search/T002
    002-search/T004 planned: Add search (depends on T003) < 002-search/T001 002-search/T002 002-search/T003
    These boxes in specs/002-search/tasks.md have no task number: Tidy up.
    ");
    assert_eq!(project.json(&["run"], 0)["packet"]["title"], "Add the store");
}

#[test]
fn github_issues_from_a_pipe_or_a_file_that_powershell_wrote() {
    let issues = r#"[
      {"number": 3, "title": "Export", "state": "OPEN", "body": "Blocked by #1 and #2.\r\nSee #9.", "url": "https://github.com/o/r/issues/3"},
      {"number": 2, "title": "Sync", "state": "CLOSED", "stateReason": "NOT_PLANNED", "url": "https://github.com/o/r/issues/2"},
      {"number": 1, "title": "Store", "state": "CLOSED", "milestone": null, "url": "https://github.com/o/r/issues/1"}]"#;
    let project = TestProject::new();
    project.sprag_with_input(&["import", "-"], issues).exits(0);
    insta::assert_snapshot!(board(&project), @r"
    o/r#1 done: Store
    o/r#2 dropped: Sync
    o/r#3 planned: Export < o/r#1 o/r#2
    ");

    let wide = "\u{feff}".encode_utf16().chain(issues.encode_utf16()).flat_map(u16::to_le_bytes);
    project.write("issues.json", Vec::from_iter(wide));
    assert_eq!(project.json(&["import", "issues.json"], 0)["sources"][0]["added"]["packets"], 0);
    project.write("issues.json", issues.replace("\"OPEN\"", "\"CLOSED\""));
    assert!(unmapped(&project.json(&["import", "issues.json"], 0)["sources"][0]).contains("o/r#3"));
}

#[test]
fn hyperfixer_gates_go_on_as_they_were() {
    let config = r#"{"failFast": false, "gates": [
      {"name": "git", "cost": 2, "command": ["git", "--version"], "inputs": ["*.md"], "timeoutMs": 5000},
      {"name": "off", "cost": 5, "command": ["git", "nonsense"], "enabled": false}]}"#;
    let (project, _) = imported(&[("hyperfixer.config.json", config)]);
    insta::assert_snapshot!(project.read("sprag.toml"), @r#"
    # The checks that every packet must pass. `sprag check` runs them, the cheapest first.

    fail_fast = false

    [[gate]]
    name = "git"
    cost = 2.0
    command = [
        "git",
        "--version",
    ]
    inputs = ["*.md"]
    timeout = "5s"

    [[gate]]
    name = "off"
    cost = 5.0
    command = [
        "git",
        "nonsense",
    ]
    enabled = false
    "#);
    project.json(&["check"], 0);
}
