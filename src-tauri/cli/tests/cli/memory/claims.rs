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
