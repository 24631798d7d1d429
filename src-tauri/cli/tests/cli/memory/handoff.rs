use crate::spine::{has, id, started};

#[test]
fn the_handoff_tells_a_half_done_project() {
    let project = started();
    project.finish_packet("Add notes", || {});
    project.json(&["loop", "open", "API key", "--due", "-3d", "--owner", "billing"], 0);
    project.json(&["run", "Search notes", "--check", &has("search")], 0);
    let cause = project.note(&["hypothesis", "The file has noise"]);
    let run = id(&project.json(&["verify", "--", "git", "grep", "noise", "notes.txt"], 1)["evidence"]);
    project.note(&["exclude", &cause, "--evidence", &run]);
    project.note(&["anti-pattern", "Regular expressions were too slow"]);
    let correction = project.note(&["correction", "Write dates as ISO"]);
    let handoff = project.sprag(&["handoff"]);
    assert_eq!(project.read(".sprag/views/HANDOFF.md"), handoff.stdout);
    insta::assert_snapshot!(handoff, @r"
    # Handoff for project, as of [TIME] UTC

    ## Overdue
    - [ID] (due 3 days ago, waits on billing): API key

    ## Where things stand
    - Product: A notebook.
    - Stage: Tiny MVP
    - Not proven yet: product_completeness, core_ux, validation_coverage

    ## The open packet
    - [ID]: Search notes
    - Criterion, failing: git grep -q search notes.txt
    - Ran [ID]: `git grep noise notes.txt` failed with exit code 1

    ## Ruled out: do not test again
    - [ID] excluded hypothesis: The file has noise ([ID]: `git grep noise notes.txt` failed with exit code 1)

    ## Tried and given up
    - [ID] anti-pattern: Regular expressions were too slow

    ## Done lately
    - [ID] done: Add notes

    ## Corrections to promote (`sprag note promote ID`)
    - [ID] correction: Write dates as ISO

    ## Next
    - Go on with [ID] (Search notes). Do the work, then run `sprag complete`.
    --- exit 0
    ");

    project.note(&["promote", &correction]);
    assert_eq!(project.json(&["handoff"], 0)["corrections"], serde_json::json!([]));
    assert!(project.sprag(&["rule", "list"]).stdout.contains("Write dates as ISO"));
}
