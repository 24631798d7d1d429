use serde_json::Value;

use super::each;
use crate::project::TestProject;
use crate::spine::{id, started};

fn suggestions(project: &TestProject) -> Value {
    project.json(&["suggestion", "list"], 0)["suggestions"].take()
}

#[test]
fn commands_run_by_hand_in_three_packets_become_gates() {
    let project = started();
    for round in 0..3 {
        assert!(each(&suggestions(&project), "id").is_empty());
        project.finish_packet(&format!("Work {round}"), || {
            for word in ["so", "un", "nd", "sound"] {
                project.json(&["verify", "--", "git", "grep", "-q", word, "notes.txt"], 0);
            }
        });
    }
    let found = suggestions(&project);
    assert_eq!(each(&found, "kind"), ["gate-set", "gate", "gate", "gate"]);
    assert_eq!(each(&found[1]["evidence"], "id").len(), 3);

    project.json(&["suggestion", "accept", &id(&found[0])], 0);
    assert_eq!(each(&project.json(&["check"], 0)["gates"], "status"), ["pass"; 4]);
    assert!(each(&suggestions(&project), "id").is_empty());
}

#[test]
fn notes_that_repeat_become_rules_and_a_dismissed_one_stays_dismissed() {
    let project = started();
    project.note(&["correction", "Ask before adding a dependency"]);
    project.note(&["correction", "The logo is green"]);
    project.note(&["correction", "Always ask me before you add dependencies"]);
    for ending in ["again", "today", "as before"] {
        project.note(&["friction", &format!("The staging server timed out {ending}")]);
        project.note(&["anti-pattern", &format!("Editing the lock file broke the build {ending}")]);
        project.note(&["pattern", &format!("Seed fixtures through the factory {ending}")]);
    }
    let found = suggestions(&project);
    assert_eq!(each(&found, "kind"), ["rule", "rule", "stop", "skill"]);
    project.json(&["suggestion", "dismiss", &id(&found[1])], 0);
    for at in [0, 2, 3] {
        project.json(&["suggestion", "accept", &id(&found[at])], 0);
    }
    project.note(&["friction", "Staging server timed out once more"]);
    assert!(each(&suggestions(&project), "id").is_empty());

    let briefing = project.sprag(&["run", "Work"]).stdout;
    let skill = ".agents/skills/seed-fixtures-through-the/SKILL.md";
    for part in ["before you add dependencies", "Stop if", skill] {
        assert!(briefing.contains(part), "{part}\n{briefing}");
    }
    assert!(project.read(skill).contains("- Seed fixtures through the factory today"));
}

#[test]
fn repeated_refusals_suggest_a_reviewer() {
    let project = started();
    for round in 0..3 {
        project.json(&["run", &format!("Docs {round}"), "--scope", "docs"], 0);
        project.add_line("stray");
        project.json(&["complete"], 1);
        project.json(&["drop", ["Late", "Dull", "Moot"][round]], 0);
    }
    assert_eq!(each(&suggestions(&project), "title"), ["Add a reviewer for scope"]);
}

#[test]
fn what_has_had_no_use_for_twenty_packets_is_offered_for_retirement() {
    let project = started();
    for round in 0..3 {
        project.finish_packet(&format!("Early {round}"), || {
            project.json(&["verify", "--", "git", "grep", "-q", "so", "notes.txt"], 0);
            project.note(&["correction", "Ask before adding a dependency"]);
        });
    }
    let config = project.read("sprag.toml");
    let found = suggestions(&project);
    for id in each(&found, "id") {
        project.json(&["suggestion", "accept", id], 0);
    }
    for round in 0..20 {
        assert!(round < 19 || each(&suggestions(&project), "id").is_empty());
        project.finish_packet(&format!("Later {round}"), || {});
    }
    assert!(each(&suggestions(&project), "title").iter().all(|title| title.starts_with("Retire")));
    project.json(&["suggestion", "accept", &id(&found[0])], 0);
    assert_eq!(project.read("sprag.toml"), config);
    assert!(project.json(&["suggestion", "accept", &id(&found[1])], 4)["request"].is_object());
}
