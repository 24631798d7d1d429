use super::*;
use crate::spine::{has, started};

const HOSTILE: &str = "Add <script>alert(1)</script> | [tags](x)";

/// One stage left, with a packet and a decision, and a packet that another tool calls done.
fn with_history() -> TestProject {
    let project = started();
    project.json(&["run", HOSTILE, "--check", &has("tags")], 0);
    project.json(&["note", "decision", "Tags are plain words."], 0);
    project.add_line("tags");
    project.json(&["complete"], 0);
    project.approve(&project.ask_to_advance(), 0);
    project
        .sprag_with_input(&["import", "-"], r#"[{"number":1,"title":"Older work","state":"CLOSED"}]"#)
        .exits(0);
    project
}

#[test]
fn a_stages_report_holds_its_proof_decisions_and_approval() {
    let project = with_history();
    let report = project.sprag(&["export", "--stage", "tiny"]).to_string();
    let report = regex::Regex::new(r"SHA256:[^`]+|(content |now: `)\S{4,12}|\d+ entries")
        .unwrap()
        .replace_all(&report, "[…]");
    insta::assert_snapshot!(report, @r"
    # project: Tiny MVP

    - Product: A notebook.
    - Stage now: Usable MVP (proven and signed)
    - Audit of the log: ✓ […] and 1 signature hold
    - Content […]`
    - Exported: [TIME] UTC

    ## Stages

    ### Tiny MVP: approved on […]

    | Axis | State | Proof |
    |---|---|---|
    | Product clarity, Core UX, Validation | ✓ Passed | `git grep -q sound notes.txt` |

    ## Packets

    | Id | Packet | State |
    |---|---|---|
    | `[ID]` | Add &lt;script\>alert(1)&lt;/script\> \| \[tags\](x) | ✓ Done |

    ## Proof

    ### Add &lt;script\>alert(1)&lt;/script\> \| \[tags\](x)

    [ID], by agent; done [TIME] UTC on […].

    | Kind | Check | Result |
    |---|---|---|
    | Gate | sound | ✓ Passed |
    | Criterion | `git grep -q tags notes.txt` | ✓ Passed |

    ## Decisions

    | Decision | Noted by | State |
    |---|---|---|
    | Tags are plain words. | agent, [TIME] UTC | Current |

    ## Approvals

    | Request | Answer | Key |
    |---|---|---|
    | Advance to Usable MVP ([TIME] UTC) | ○ Approved, by a key that the exporter has not pinned | `[…]` |
    --- exit 0
    ");
}

#[test]
fn the_page_stands_alone_and_calls_nothing_proven_that_is_not() {
    let project = with_history();
    let entries = project.entry_count();
    project.json(&["export", "--output", project.home.join("report.HTML").to_str().unwrap()], 0);
    let page = std::fs::read_to_string(project.home.join("report.HTML")).unwrap();
    for words in
        ["Add &lt;script&gt;", "Done in github, not proven", "BEGIN SSH SIGNATURE", "Usable MVP: under way"]
    {
        assert!(page.contains(words), "{words}");
    }
    assert!(["<script", "src=", "href=", "url("].iter().all(|markup| !page.contains(markup)));
    assert_eq!(project.entry_count(), entries);
}

#[test]
fn json_lines_hold_every_event_of_every_entry() {
    let project = with_history();
    let lines = project.sprag(&["export", "--format", "jsonl"]).exits(0).stdout;
    let events = Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(events[0]["type"], "project.created");
    assert!(events.iter().any(|event| event["data"]["title"] == HOSTILE));
    let entries = std::collections::HashSet::<_>::from_iter(events.iter().map(|event| text(&event["entry"])));
    assert_eq!(entries.len(), project.entry_count());
    project.json(&["export", "--format", "jsonl", "--stage", "tiny"], 2);
}
