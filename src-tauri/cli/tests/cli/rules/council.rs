use super::*;

/// Each reviewer prints its own file, which git ignores, so that a test can change its mind.
fn with_council(roles: &[&str], risk: &str) -> TestProject {
    let project = started();
    project.write(".gitignore", "*.vote\n").commit("Ignore the votes");
    for role in roles {
        let command = format!("git grep --no-index -h . -- {role}.vote");
        project.rule(&["--kind", "reviewer", role, "--command", &command]);
        project.vote(role, "pass");
    }
    project.json(&["run", "Move the data", "--risk", risk], 0);
    project.add_line("moved");
    project
}

impl TestProject {
    fn vote(&self, role: &str, verdict: &str) {
        self.write(format!("{role}.vote"), format!("It quotes verdict: pass\n**Verdict: {verdict}**\n"));
    }
}

fn message(answer: &Value) -> &str {
    answer["findings"][0]["message"].as_str().unwrap()
}

#[test]
fn a_refusal_stands_until_the_files_change_and_reaches_the_person_when_retries_are_spent() {
    let project = with_council(&["security"], "elevated");
    project.vote("security", "fail");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["council-refused"]);
    project.vote("security", "pass");
    assert_eq!(codes(&project.json(&["complete"], 1)), ["council-refused"]);

    project.vote("security", "fail");
    project.add_line("first retry");
    project.json(&["complete"], 1);
    project.add_line("second retry");
    let escalated = project.json(&["complete"], 4);
    assert!(message(&escalated).contains("retries are spent"));
    project.approve(&id(&escalated["request"]), 0);
    project.json(&["complete"], 0);
}

#[test]
fn a_split_goes_to_the_person_unless_they_have_signed_for_a_majority() {
    let project = with_council(&["security", "design", "speed"], "elevated");
    project.vote("speed", "fail");
    let split = project.json(&["complete"], 4);
    let review = project.json(&["inbox", &id(&split["request"])], 0);
    assert_eq!(review["scrutiny"]["escalations"][0], "The council did not agree.");
    assert_eq!(review["scrutiny"]["sittings"][0]["votes"][2]["opinion"], "fail");

    project.with_approval(&["policy", "set", "--council", "majority", "--pause-on", "dissent"]);
    project.json(&["rule", "add", "--kind", "reviewer", "friend", "--command", "echo verdict: pass"], 4);
    assert_eq!(project.json(&["complete"], 0)["next"]["action"], "wait");
}

#[test]
fn a_critical_packet_needs_the_person_whatever_the_council_and_the_policy_say() {
    let project = with_council(&["security"], "critical");
    project.with_approval(&["policy", "set", "--resume", "anyone", "--council", "majority"]);
    let asked = project.json(&["complete"], 4);
    assert!(message(&asked).starts_with("The packet is critical."));
    project.approve(&id(&asked["request"]), 0);
    project.json(&["complete"], 0);
}

#[test]
fn an_alarm_stays_with_the_packet() {
    for (verdict, reason) in [("simulated", "simulated work"), ("breach", "breach of your standards")] {
        let project = with_council(&["honesty"], "standard");
        project.vote("honesty", verdict);
        project.json(&["council"], 1);
        project.vote("honesty", "pass");
        project.add_line("reworded");
        assert!(message(&project.json(&["complete"], 4)).contains(reason));
    }
    let project = with_council(&[], "standard");
    project.json(&["review", "self", "Mostly done.", "--answer", "simulated=The payment call is a mock"], 0);
    project.json(&["review", "self", "All done."], 0);
    assert!(message(&project.json(&["complete"], 4)).contains("simulated work"));
}

#[test]
fn a_reviewer_without_a_verdict_passes_nothing_and_ordinary_packets_need_none() {
    let project = with_council(&["security", "design"], "elevated");
    project.vote("design", "pass, I suppose");
    assert_eq!(codes(&project.json(&["complete"], 3)), ["tool-error"]);
    project.vote("design", "pass");
    project.json(&["complete"], 0);

    project.vote("design", "fail");
    project.json(&["run", "Fix a typo"], 0);
    project.add_line("typo");
    project.json(&["complete"], 0);
}

#[cfg(unix)]
#[test]
fn a_reviewer_gets_the_work_and_the_standards_but_not_the_authors_words() {
    let project = with_council(&[], "elevated");
    project.write("soul.md", "Be honest.\n").rule(&["--kind", "standards", "soul.md"]);
    project.rule(&["--kind", "reviewer", "honesty", "--command", "cat > seen.vote; echo verdict: pass"]);
    project.json(&["review", "self", "Trust me."], 0);
    project.json(&["complete"], 0);
    let seen = project.read("seen.vote");
    assert!(
        ["for honesty", "Move the data", "## Standards (soul.md)\nBe honest.", "\n+moved\n"]
            .iter()
            .all(|it| seen.contains(it))
    );
    assert!(!seen.contains("Trust me"));
}

#[test]
fn dropping_a_critical_packet_takes_its_changes_past_nobody() {
    let project = with_council(&[], "critical");
    let asked = project.json(&["drop", "Too much ceremony"], 4);
    project.approve(asked["request"]["id"].as_str().unwrap(), 0);
    project.json(&["run", "A small thing"], 0);
    project.add_line("small");
    assert!(message(&project.json(&["complete"], 4)).contains("which was dropped"));

    project.json(&["drop", "Undo it all"], 0);
    project.write("notes.txt", "sound\n").json(&["run", "A small thing, alone"], 0);
    project.add_line("small");
    project.json(&["complete"], 0);
}
