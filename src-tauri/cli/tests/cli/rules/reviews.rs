use super::*;

fn benchmark(project: &TestProject, changed: &str, code: i32) -> Value {
    let answers = [
        "category=Notebooks",
        "references=Joplin; Obsidian; Logseq",
        "baseline=Search",
        "comparison=Meets",
        "Critical gaps=none",
        "gaps=No themes",
        "strength=Speed",
        changed,
    ];
    let answers = answers.into_iter().flat_map(|answer| ["--answer", answer]);
    project.json(&Vec::from_iter(["review", "benchmark", "Compared."].into_iter().chain(answers)), code)
}

#[test]
fn a_benchmark_is_answered_in_full_and_its_answers_decide_the_verdict() {
    let project = started();
    assert_eq!(error(&project.json(&["review", "benchmark", "We are the best."], 2)), "bad-input");
    for wrong in ["references=Joplin; joplin; Logseq", "comparison=great", "strength= ", "mood=good"] {
        benchmark(&project, wrong, 2);
    }
    for (changed, passed) in
        [("gaps=없음", true), ("comparison=below", false), ("critical-gaps=No export", false)]
    {
        assert_eq!(benchmark(&project, changed, 0)["review"]["passed"], passed, "{changed}");
    }
}

#[test]
fn a_self_review_that_counts_answers_every_question() {
    let project = TestProject::with_git();
    project.write("plan.md", crate::spine::PLAN.replace("Tiny MVP", "Service Quality")).json(&["init"], 0);
    project.json(&["run", "Tidy"], 0);
    insta::assert_snapshot!(project.sprag(&["review", "self", "Fine.", "--answer", "no_drift=None"]), @r"
    --- stderr
    error: The review does not answer plan-alignment, core-loop, satisfaction, validation-match.
    hint: Give each as `--answer NAME=TEXT`:
      plan-alignment: how the work serves the plan
      core-loop: how well the main flow works now
      satisfaction: why the plan's users would be content
      no-drift: what was left alone as a non-goal
      validation-match: why the checks that ran fit this change
    --- exit 2
    ");
}

#[test]
fn an_agent_that_fails_its_own_work_is_taken_at_its_word_at_any_stage() {
    let project = started();
    project.json(&["run", "Tidy"], 0);
    project.add_line("half");
    project.json(&["review", "self", "Half of it is missing.", "--fail"], 0);
    assert_eq!(codes(&project.json(&["complete"], 1)), ["self-review-missing"]);
}
