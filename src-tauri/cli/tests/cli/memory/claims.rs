use crate::spine::{codes, started};

#[test]
fn a_packet_is_done_once_its_claims_hold() {
    let project = started();
    project.json(&["run", "Write the report", "--claim", "sections report.md Summary 'Next steps'"], 0);
    project.write("report.md", "# Summary\nSales rose.\n# Next steps\nTODO\n");
    let refused = project.json(&["complete"], 1);
    assert_eq!(codes(&refused), ["criterion-failed"]);
    assert!(refused["findings"][0]["message"].as_str().unwrap().ends_with("no text under: Next steps"));

    project.write("report.md", "\u{feff}# SUMMARY\r\nSales rose.\r\n# 2. Next steps\r\nHire.\r\n");
    let done = project.json(&["complete"], 0);
    assert_eq!(done["packet"]["criteria"][0]["by"], "claim");
    assert_eq!(done["packet"]["criteria"][0]["state"], "proven");
}

#[test]
fn each_form_holds_or_fails_by_the_files() {
    let project = started();
    project.write("out/a.csv", "Name,Mail\nAda,ada@example.com\n").write("out/empty", "");
    let hash = sprag_log::hash("sound\n");
    for (holds, fails) in [
        ("exists out", "exists nothing"),
        ("absent nothing", "absent out/a.csv"),
        (&format!("hash notes.txt {hash}"), &*format!("hash plan.md {hash}")),
        ("contains notes.txt SOUND", "contains notes.txt silence"),
        ("lacks notes.txt sou", "lacks notes.txt noise sound"),
        ("words notes.txt 1 1", "words notes.txt 2"),
        ("rows out/a.csv 1 mail", "rows out/a.csv 1 phone"),
        ("files out 1", "files out 2"),
        ("exits 1 'git grep -q noise notes.txt'", "exits 0 'git grep sound' noise"),
    ] {
        project.json(&["claim", holds], 0);
        project.json(&["claim", fails], 1);
    }
}

#[test]
fn a_claim_stays_inside_the_project_and_must_be_able_to_fail() {
    let project = started();
    assert_eq!(project.json(&["claim", "exists", "../home"], 2)["error"]["code"], "bad-input");
    assert_eq!(project.json(&["claim", "exits", "0", "true"], 1)["error"]["code"], "cannot-fail");
    project.write("docs/a.md", "a");
    project.json(&["-C", "docs", "claim", "exists", "a.md"], 0);
}

#[test]
fn audit_tries_claims_again_and_runs_commands_only_when_asked() {
    let project = started();
    assert_eq!(project.refusal(&["note", "finding", "Saved", "--claim", "exists out.txt"], 1), "false-claim");
    project.write("out.txt", "a").write("other.txt", "b");
    let note = project.note(&["finding", "Saved", "--claim", "exists out.txt"]);
    project.note(&["finding", "Untagged", "--claim", "exits 0 'git tag once'"]);
    project.json(&["claim", "exists", "other.txt"], 0);
    let outcomes =
        |args: &[&str], code| super::each(&project.json(args, code)["claims"], "outcome").join(" ");
    assert_eq!(outcomes(&["audit", "--claims"], 0), "skipped holds holds");
    assert_eq!(outcomes(&["audit", "--claims", "--run-commands"], 1), "fails holds holds");

    for file in ["out.txt", "other.txt"] {
        std::fs::remove_file(project.path(file)).unwrap();
    }
    project.json(&["audit"], 0);
    assert_eq!(
        super::each(&project.json(&["audit", "--claims"], 1)["problems"], "code"),
        ["claim-failed"; 2]
    );
    project.note(&["withdraw", &note]);
    project.json(&["claim", "exists", "other.txt"], 1);
    assert_eq!(outcomes(&["audit", "--claims"], 0), "skipped");
}
