use super::{each, token};
use crate::spine::{codes, id, started};

#[test]
fn superseding_keeps_the_old_note_struck_through() {
    let project = started();
    let old = project.note(&["decision", "Keep notes in ~~JSON~~", "--tag", "Storage"]);
    let new = project.note(&["decision", "Keep notes in SQLite", "--supersedes", &old[..6]]);
    assert_eq!(each(&project.json(&["ledger"], 0)["notes"], "id"), [&new]);
    let all = project.json(&["ledger", "--all"], 0);
    assert_eq!(each(&all["notes"], "id"), [&new, &old]);
    assert_eq!(all["notes"][1]["supersededBy"], *new);
    assert_eq!(each(&project.json(&["ledger", "--all", "--tag", "storage"], 0)["notes"], "id"), [&old]);
    assert!(project.read(".sprag/views/LEDGER.md").ends_with(&format!(
        "- {new} decision: Keep notes in SQLite\n\
         - ~~{old} decision: Keep notes in \\~\\~JSON\\~\\~ #storage~~ superseded by {new}\n"
    )));

    let newest = project.note(&["decision", "Use Postgres", "--supersedes", &new]);
    for args in
        [["note", "finding", "Slow", "--cite", &old], ["note", "decision", "XML", "--supersedes", &old]]
    {
        let error = &project.json(&args, 1)["error"];
        assert!(error["code"] == "superseded" && error["message"].as_str().unwrap().contains(&newest));
    }
}

#[test]
fn search_works_in_any_script_and_survives_a_lost_index() {
    let project = started();
    let texts = [
        "메모를 데이터베이스에 저장한다",
        "我们决定使用数据库保存笔记",
        "Die Größe der Cafés ändert sich",
        "Кэширование отключено",
        "Run migrations with --dry-run in C++ 🚀",
    ];
    let ids = texts.map(|text| project.note(&["finding", text]));
    for _ in 0..2 {
        for (query, found) in [
            ("데이터베이스", Some(0)),
            ("메모 저장", Some(0)),
            ("数据库", Some(1)),
            ("记", Some(1)),
            ("数库", None),
            ("GRÖSSE cafe", Some(2)),
            ("кэш", Some(3)),
            ("migrate \"dry-run", Some(4)),
            ("🚀", Some(4)),
            ("migrations OR NOT (café*", None),
        ] {
            let notes = &project.json(&["ledger", query], 0)["notes"];
            assert_eq!(each(notes, "id"), Vec::from_iter(found.map(|at: usize| &ids[at])), "{query}");
        }
        std::fs::remove_dir_all(project.path(".sprag/local")).unwrap();
    }
}

#[test]
fn a_stale_citation_holds_an_open_packet_and_flags_a_finished_one() {
    let project = started();
    let first = project.note(&["decision", "Prices are in cents"]);
    let packet = id(&project.json(&["run", "Show totals", "--cite", &first], 0)["packet"]);
    project.add_line("totals");
    let second = project.note(&["decision", "Prices are decimals", "--supersedes", &first]);
    assert_eq!(codes(&project.json(&["complete"], 1)), ["stale-citation"]);
    assert_eq!(project.refusal(&["cite", "--drop", &first], 1), "not-ready");
    assert_eq!(each(&project.json(&["cite", &second], 0)["packet"]["cites"], "id"), [&second]);
    project.json(&["complete"], 0);

    project.note(&["withdraw", &second, "We sell nothing"]);
    let overdue = &project.status()["overdue"];
    assert!(each(overdue, "text")[0].starts_with(&format!("Look again at {packet}")));
    assert_eq!(project.json(&["packet", "show", &packet], 0)["packet"]["cites"][0]["stale"], true);
}

#[test]
fn only_a_run_settles_a_hypothesis() {
    let project = started();
    let cause = project.note(&["hypothesis", "The file has noise in it"]);
    assert_eq!(project.json(&["note", "suspect", &cause, "It is long"], 0)["note"]["state"], "suspect");
    let capture = id(&project.json(&["capture", "notes.txt"], 0)["capture"]);
    assert_eq!(project.refusal(&["note", "exclude", &cause, "I read it"], 1), "needs-evidence");
    assert_eq!(project.refusal(&["note", "confirm", &cause, "--evidence", &capture], 1), "needs-evidence");

    let run = id(&project.json(&["verify", "--", "git", "grep", "noise", "notes.txt"], 1)["evidence"]);
    assert_eq!(
        project.json(&["note", "exclude", &cause, "--evidence", &run], 0)["note"]["state"],
        "excluded"
    );
    assert_eq!(project.refusal(&["note", "suspect", &cause], 1), "needs-evidence");
}

#[test]
fn a_briefing_carries_the_notes_that_bear_on_its_packet() {
    let project = started();
    let first = project.note(&["decision", "Invoices are exported as UTF-8"]);
    let by_words = project.note(&["decision", "Make that UTF-16", "--supersedes", &first]);
    let by_files = project.note(&["anti-pattern", "Floats lost a cent", "--file", "src/billing/*.py"]);
    let gone = project.note(&["decision", "Export invoices by fax"]);
    project.note(&["withdraw", &gone]);
    let other = project.note(&["decision", "The logo is green", "--file", "assets"]);
    let briefed = project.json(&["run", "Add the invoice export", "--scope", "src/billing"], 0);
    let briefing = briefed["briefing"].as_str().unwrap();
    assert_eq!(
        [by_words, by_files, gone, other].map(|id| briefing.contains(&id)),
        [true, true, false, false]
    );
}

#[test]
fn no_field_lets_a_secret_into_the_log() {
    let (project, token) = (started(), token());
    let cause = project.note(&["hypothesis", "It is the key"]);
    let waiting = id(&project.json(&["loop", "open", "A key"], 0)["loop"]);
    let entries = project.entry_count();
    for args in [
        &["note", "finding", &token][..],
        &["note", "finding", "A key", "--tag", &token],
        &["note", "finding", "A key", "--file", &token],
        &["note", "finding", "A key", "--claim", &format!("lacks notes.txt {token}")],
        &["note", "suspect", &cause, &token],
        &["note", "withdraw", &cause, &token],
        &["claim", "lacks", "notes.txt", &token],
        &["loop", "open", &token],
        &["loop", "open", "A key", "--owner", &token],
        &["loop", "close", &waiting, &token],
        &["cycle", "add", &token],
        &["capture", "notes.txt", &token],
    ] {
        assert_eq!(project.refusal(args, 1), "secret", "{args:?}");
    }
    assert_eq!(project.entry_count(), entries);
    assert!(!project.path(".sprag/blobs").exists());
}
