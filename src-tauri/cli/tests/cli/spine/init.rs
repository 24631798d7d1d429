use super::*;

#[test]
fn init_drafts_what_is_missing_and_overwrites_nothing() {
    let project = TestProject::new();
    project.write("README.md", "# Jot\n\nJot keeps one-line notes.\n").write("AGENTS.md", "Be brief.\n");
    project.write("Makefile", "test:\n\tsh test.sh\n");
    assert_eq!(project.json(&["init"], 0)["created"], true);
    assert!(project.read("plan.md").contains("Jot keeps one-line notes."));
    assert!(project.read("sprag.toml").contains("\"make\""));
    let instructions = project.read("AGENTS.md");
    assert!(instructions.starts_with("Be brief.\n") && instructions.contains("sprag run"));

    project.write("plan.md", PLAN).write("sprag.toml", GATE);
    assert_eq!(project.json(&["init"], 0)["created"], false);
    assert_eq!(
        ["plan.md", "sprag.toml", "AGENTS.md"].map(|file| project.read(file)),
        [PLAN, GATE, &instructions]
    );
    assert_eq!(project.entry_count(), 1);
}

#[test]
fn the_starting_stage_is_taken_once_and_marked() {
    let project = TestProject::new();
    project.write("plan.md", "\u{feff}Product: Jot\r\n- **Stage:** beta\r\nTarget: Service Quality\r\n");
    project.json(&["init"], 0);
    let status = project.status();
    assert_eq!(
        [&status["stage"], &status["arrival"], &status["target"]],
        ["beta", "unverified", "service-quality"]
    );
}

#[test]
fn an_unclear_stage_names_its_line_and_the_choices() {
    let project = TestProject::new();
    project.write("plan.md", "Product: Jot\nCurrent Stage: nearly there\n");
    let error = project.json(&["init"], 2)["error"].take();
    let said = format!("{} {}", error["message"], error["hint"]);
    for part in ["2", "Tiny MVP", "Usable MVP", "Beta", "Service Quality", "Sustained Service Quality"] {
        assert!(said.contains(part), "{part}: {said}");
    }
    assert!(!project.path(".sprag").exists());
}

#[test]
fn a_folder_that_is_no_project_gets_an_error_and_stays_empty() {
    let project = TestProject::new();
    for command in
        [&["status"][..], &["run", "x"], &["verify", "--", "git"], &["complete"], &["advance"], &["inbox"]]
    {
        assert_eq!(project.json(command, 2)["error"]["code"], "no-project");
    }
    assert_eq!(std::fs::read_dir(&project.root).unwrap().count(), 0);
}

#[test]
fn an_empty_plan_opens_no_packet() {
    let project = TestProject::new();
    project.json(&["init"], 0);
    assert_eq!(project.json(&["run"], 2)["error"]["code"], "empty-plan");
    project.write("plan.md", " \r\n");
    assert_eq!(project.json(&["run", "Something"], 2)["error"]["code"], "empty-plan");
    assert_eq!(project.entry_count(), 1);
}

#[test]
fn a_command_finds_the_project_from_below_and_runs_where_it_was_typed() {
    let project = started();
    project.write("docs/guide.txt", "hello\n").commit("Guide");
    project
        .json(&["-C", "docs", "verify", "--axis", "ux", "--", "git", "grep", "-q", "hello", "guide.txt"], 0);
    project.add_line("more");
    project.prove(&["product", "tests"]);
    project.json(&["advance"], 4);
    assert_eq!(project.axis_states(), ["proven"; 3]);
}
