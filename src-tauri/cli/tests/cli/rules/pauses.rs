use super::*;
use crate::spine::has;

impl TestProject {
    /// Does the next packet, and gives the next action.
    #[track_caller]
    fn do_next(&self, file: &str) -> String {
        self.json(&["run"], 0);
        self.write(file, "new\n").json(&["complete"], 0)["next"]["action"].as_str().unwrap().into()
    }

    fn plan(&self, packets: &[&[&str]]) {
        packets.iter().for_each(|args| drop(self.json(&[&["packet", "add"], *args].concat(), 0)));
    }

    fn pause(&self) -> String {
        id(&self.json(&["inbox"], 0)["requests"][0])
    }
}

#[test]
fn step_by_step_opens_nothing_until_the_person_has_answered() {
    let project = started();
    project.plan(&[&["One"], &["Two"], &["Three"]]);
    assert_eq!(project.do_next("one"), "run");
    project.json(&["policy", "set", "--mode", "step-by-step"], 0);
    assert_eq!(project.do_next("two"), "wait");
    assert!(project.json(&["run"], 4)["packet"].is_null());
    assert_eq!(error(&project.json(&["run", "Another way in"], 4)), "paused");
    assert_eq!(error(&project.json(&["policy", "lift", "I am sure"], 4)), "paused");
    assert_eq!(project.json(&["inbox", &project.pause()], 0)["diff"]["files"][0]["path"], "two");

    project.approve(&project.pause(), 0);
    assert_eq!(project.do_next("three"), "wait");
    project
        .json(&["reject", &project.pause(), "--why", "Rename it first", "--key", &project.key("person")], 0);
    assert_eq!(project.json(&["run"], 0)["packet"]["title"], "Rename it first");
}

#[test]
fn hybrid_pauses_at_the_end_of_a_phase_and_on_its_triggers() {
    let project = started();
    let triggers = ["--pause-on", "elevated-risk", "--pause-path", "db"];
    project.with_approval(
        &[&["policy", "set", "--mode", "hybrid", "--resume", "anyone"], &triggers[..]].concat(),
    );
    project.plan(&[
        &["A", "--phase", "1"],
        &["B", "--phase", "1"],
        &["C", "--risk", "elevated"],
        &["D"],
        &["E"],
    ]);
    for (file, next) in [("a", "run"), ("b", "wait"), ("c", "wait"), ("db/d", "wait"), ("e", "run")] {
        assert_eq!(project.do_next(file), next, "{file}");
        project.json(&["policy", "lift", "Nothing is at stake"], if next == "wait" { 0 } else { 2 });
    }
}

#[test]
fn a_check_that_keeps_failing_stops_the_agent_sooner_the_higher_the_risk() {
    for (risk, tries) in [("critical", 2), ("elevated", 3), ("standard", 10)] {
        let project = started();
        project.json(&["run", "Find it", "--risk", risk, "--check", &has("found")], 0);
        for attempt in 1..=tries {
            project.add_line("not yet");
            let next = if attempt == tries { "stop" } else { "fix" };
            assert_eq!(project.json(&["complete"], 1)["next"]["action"], next, "{risk} {attempt}");
        }
    }
}

#[test]
fn a_packet_whose_tools_are_missing_is_blocked_once_and_other_work_goes_on() {
    let project = started();
    let browse = id(
        &project.json(&["packet", "add", "Browse", "--needs", "git", "--needs", "Web browser"], 0)["packet"]
    );
    project.plan(&[&["Other"]]);
    assert_eq!(error(&project.json(&["run"], 3)), "capability-gap");
    let entries = project.entry_count();
    project.json(&["resume", &browse], 3);
    assert_eq!(project.entry_count(), entries);
    assert_eq!(project.json(&["packet", "show", &browse], 0)["packet"]["state"], "blocked");
    project.do_next("other");

    project.json(&["capability", "add", "web_browser"], 0);
    assert_eq!(project.json(&["resume", &browse], 0)["packet"]["state"], "open");
}
