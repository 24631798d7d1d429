//! Every template, driven to its end with no git, and its own rule broken on the way.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sprag_core::claim::Claim;

use super::clerk::Clerk;
use super::{column, error};
use crate::project::TestProject;
use crate::spine::{codes, id};

/// The home folder stands in for an outside system.
const LOOKS_OUTSIDE: &str = "git config --get --global user.name";

/// One way to go against a template's rule: in which packet, in which file, what to put for what, and the finding.
type Breach = [&'static str; 5];

fn sample_answer(question: &Value) -> String {
    let name = question["name"].as_str().unwrap();
    match (name, question["kind"].as_str().unwrap()) {
        _ if question["choices"] != json!([]) => question["choices"][0].as_str().unwrap().into(),
        ("tests" | "oracle", _) => LOOKS_OUTSIDE.into(),
        ("from", _) => "1 January 2027".into(),
        (_, "date") => "2027-06-12".into(),
        (_, "number") => "80".into(),
        (_, "list") => "North; South".into(),
        (_, "path") => format!("{name}.md"),
        _ => format!("The {name}"),
    }
}

pub fn begin(template: &str) -> TestProject {
    let project = TestProject::new();
    let approver = format!("{}.pub", project.key("person"));
    project.json(&["init", "--template", template, "--approver", &approver], 0);
    let questions = project.json(&["template", "answer"], 0)["questions"].take();
    let open = questions.as_array().unwrap().iter().filter(|it| it["default"].is_null());
    let answers = Value::from_iter(open.map(|it| (it["name"].as_str().unwrap(), sample_answer(it))));
    project.sprag_with_input(&["template", "answer", "--file", "-"], answers.to_string()).exits(0);
    project
}

fn claims_of(packet: &Value) -> Vec<Claim> {
    let criteria = packet["criteria"].as_array().unwrap().iter();
    criteria.filter_map(|it| serde_json::from_value(it["claim"].clone()).ok()).collect()
}

fn put_on_record(project: &TestProject, packet: &Value) {
    let title = packet["title"].as_str().unwrap();
    for record in packet["records"].as_array().unwrap() {
        let command = match record.as_str().unwrap() {
            "read-back" => vec!["claim", "exits", "0", LOOKS_OUTSIDE, "Test"],
            "lesson" => vec!["note", "pattern", title, "--tag", "share:lessons"],
            "roll-up" => vec!["program", "roll-up"],
            "member" => {
                project.approve(&id(&project.json(&["program", "spawn", title], 4)["request"]), 0);
                continue;
            }
            kind => vec!["note", kind, title],
        };
        project.json(&command, 0);
    }
}

/// Works until Sprag says stop, and gives its last words and the titles of the packets.
pub fn drive(project: &TestProject, mut breach: Option<Breach>) -> (String, Vec<String>) {
    let planned = project.json(&["packet", "list"], 0)["packets"].take();
    let mut clerk =
        Clerk::new(project, &Vec::from_iter(planned.as_array().unwrap().iter().flat_map(claims_of)));
    let mut titles = Vec::new();
    loop {
        let briefed = project.json(&["run"], 0);
        let (packet, next) = (&briefed["packet"], &briefed["next"]);
        if next["action"] == "stop" {
            assert_eq!(breach, None, "no such packet");
            return (next["text"].as_str().unwrap().into(), titles);
        }
        if next["action"] == "advance" {
            project.approve(&id(&project.json(&["advance"], 4)["request"]), 0);
            continue;
        }
        let (title, briefing) = (packet["title"].as_str().unwrap(), briefed["briefing"].as_str().unwrap());
        let claims = claims_of(packet);
        for whole in claims.iter().map(Claim::describe).chain(packet["detail"].as_str().map(Into::into)) {
            assert!(briefing.contains(&whole), "the briefing cuts “{whole}”:\n{briefing}");
        }
        titles.push(title.to_owned());
        clerk.work(project, packet, &claims);
        if let Some([_, file, right, wrong, code]) = breach.take_if(|breach| title.starts_with(breach[0])) {
            let before = std::fs::read_to_string(project.path(file)).ok();
            let text = before.clone().unwrap_or_default();
            assert!(text.contains(right), "{text}");
            project.write(file, text.replacen(right, wrong, 1));
            let refused = project.json(&["complete"], 1);
            assert!(codes(&refused).contains(&code), "{refused:#}");
            match before {
                Some(text) => _ = project.write(file, text),
                None => std::fs::remove_dir_all(project.path(file).parent().unwrap()).unwrap(),
            }
        }
        put_on_record(project, packet);
        let completion = project.sprag(&["--json", "complete"]);
        if completion.code == 4 {
            project.approve(&id(&completion.json()["request"]), 0);
            project.json(&["complete"], 0);
        } else {
            assert_eq!(completion.code, 0, "{title}: {:#}", completion.json()["findings"]);
        }
    }
}

fn runs_to_its_end(template: &str, breach: Breach) {
    let project = begin(template);
    let (last_words, _) = drive(&project, Some(breach));
    assert!(last_words.contains("is finished") || last_words.contains("rests until"), "{last_words}");
    let status = project.status();
    assert_eq!(status["track"]["packets"]["planned"], 0);
    if status["track"]["prose"] == true {
        assert_eq!(status["readiness"], json!([]));
        assert_eq!(&status["stage"], column(&status["ladder"], "id").last().unwrap());
        assert!(!project.path("sprag.toml").exists() && !project.path(".git").exists());
    }
}

const FAILS: &str = "criterion-failed";
const ITEM: &str = "sources/item-0.txt";

macro_rules! each_template {
    ($($name:ident: $breach:expr,)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(#[test] fn $name() { runs_to_its_end(stringify!($name), $breach) })*
    };
}

each_template! {
    software_feature_ship: ["Build the server", "docs/feature/contract.md", "## Errors", "## Errors\nNone.", "seal-broken"],
    cleanroom_rebuild: ["Build from", "observed/notes.txt", "", "A look over the wall", FAILS],
    report_synthesis: ["Extract", "claims.csv", ",sources/item-0.txt,sources/item-0.txt,\n", ",invented,sources/item-0.txt,\n", FAILS],
    content_piece_test: ["Write the newsletter", "pieces/essay.md", ITEM, "reworded", FAILS],
    book_edit_test: ["Edit North", "edited/north.md", "\n", "\n1\n2\n3\n4\n5\n6\n", FAILS],
    course_master_plan_test: ["Start a project", "curriculum.csv", "free", "paid", "seal-broken"],
    marketing_campaign: ["Email 5", "copy/5-call.md", "## Body", "## Body\nOnly three spots left!", "banned-phrase"],
    brand_ecosystem_audit: ["See how North", "rankings/north.csv", "neutral", "owner", FAILS],
    market_gap_intelligence: ["Recommend", "facts.csv", "measured", "assumed", FAILS],
    site_review_repair: ["Apply", "applied.csv", "\n", "\nnone,tidy up,unapproved,\n", FAILS],
    site_seo: ["Propose fixes", "proposals/technical.csv", ITEM, "", FAILS],
    site_monetization: ["Write the owner", "checklist.csv", "owner", "agent", FAILS],
    gov_bid_hunt: ["Decide on bids", "verdicts.csv", "include", "exclude", FAILS],
    opportunity_hunt: ["Pursue or skip", "choices.csv", "sources/item-0.txt,\n", "a closed door,\n", FAILS],
    lead_mining: ["Filter and merge", "people.csv", "they", "we", FAILS],
    single_opportunity: ["Write the proposal", "map.csv", ITEM, "another", FAILS],
    client_onboarding: ["Move the data", "data-handling.md", "## Fields", "## Fields\nAll.", "seal-broken"],
    event_planning: ["Set the budget", "budget.csv", "1,", "\"$1,200\",", FAILS],
    compliance_audit: ["Collect the evidence", "evidence.csv", "2027-06-12", "31 Dec 2026", FAILS],
    program: ["Roll the workstreams", "roll-ups.csv", "", "", "not-recorded"],
}

#[test]
fn all_twenty_are_listed_and_tested_and_no_two_ask_for_the_same() {
    let project = TestProject::new();
    let listed = project.json(&["template", "list"], 0)["templates"].take();
    assert_eq!(column(&listed, "name"), Vec::from_iter(NAMES.iter().map(|name| name.replace('_', "-"))));
    assert_eq!(BTreeSet::from_iter(column(&listed, "rule")).len(), 20);
}

#[test]
fn the_checkpoint_waits_for_the_answers_and_the_stage_for_its_packets() {
    let project = TestProject::new();
    project.json(&["init", "--template", "site-review-repair", "--answer", "domain=example.com"], 0);
    assert_eq!(codes(&project.json(&["advance"], 1)), ["packets-unfinished"]);
    insta::assert_snapshot!(project.sprag(&["run"]), @r"
    # Packet [ID]

    ## Do
    - Compare the stated scope with what is really there
    - Open example.com, try each kind of access, and reproduce each known fault. Set each thing that was stated against what you found, in a table in scope.md with the columns Stated, Found, Verdict and Decision.
    - At Diagnosis: Change nothing on the site. Find out what is wrong.

    ## The track
    - Repair a site after a move: Only approved fixes are applied, and each is read back from the live site. Malware, search and ads are handed on.
    - Answers (`sprag template answer`): domain = example.com

    ## The plan (plan.md)
    - Product: Repair a site after a move. Find what a migration broke, rank it, and mend what the owner approves.

    ## Do not
    - Weaken no test, gate or plan limit: that takes a person's signature.

    ## Rules, the highest first (`sprag rule list`)
    - [non-negotiable] Stop if: something looks like malware (`sprag block REASON`)

    ## How it is checked
    - Get the person's answers, and record them with `sprag template answer`: platform, access, repaired, malware
    - This must hold: `scope.md` has a table of at least 1 row, each with “Stated”, “Found”, “Verdict”.
    - This must hold: in `scope.md` every Verdict is confirmed or different or missing or new.
    - This must hold: in `scope.md` every Decision is filled in, where Verdict is not confirmed.
    - A person must confirm: The answers and the scope are right, and each difference is settled

    ## Next
    - Do the work, then run `sprag complete`.
    - `sprag complete --next TEXT` also names the next packet. If you cannot finish honestly, `sprag block REASON`.
    --- exit 0
    ");
    project.write(
        "scope.md",
        "| Stated | Found | Verdict | Decision |\n|-|-|-|-|\n| 40 pages | 52 | different | |\n",
    );
    assert_eq!(codes(&project.json(&["complete"], 1)), ["criterion-failed", "question-open"]);
}

#[test]
fn a_bad_answer_or_name_makes_no_project() {
    let project = TestProject::new();
    for (args, says) in [
        (["event-planing", "date=2027-06-12"], "no template"),
        (["event-planning", "date=03/04/2027"], "2027-04-03"),
        (["event-planning", "colour=red"], "no question named"),
        (["report-synthesis", "sources=../elsewhere"], "not a path inside"),
    ] {
        let answer = project.json(&["init", "--template", args[0], "--answer", args[1]], 2);
        assert!(error(&answer).1.contains(says), "{answer}");
    }
    assert!(!project.path(".sprag").exists());
}

#[test]
fn a_new_date_takes_a_signature_and_reopens_only_what_rested_on_it() {
    let project = begin("event-planning");
    drive(&project, None);
    let request = id(&project.json(&["template", "answer", "date=19 June 2027"], 4)["request"]);
    assert!(project.ready().is_empty());
    project.approve(&request, 0);
    let packets = project.json(&["packet", "list"], 0)["packets"].take();
    let reopened = packets.as_array().unwrap().iter().filter(|it| it["state"] == "planned");
    insta::assert_snapshot!(Vec::from_iter(reopened.map(|it| it["title"].as_str().unwrap())).join("\n"), @r"
    Choose the venue
    Confirm the speakers
    Order the catering
    Open registration
    Promote it
    Write the run sheet
    Confirm with everyone, the day before
    ");
    project.json(&["run"], 0);
    assert!(project.sprag(&["complete"]).exits(1).stdout.contains("does not contain “2027-06-19”"));
}

#[test]
fn a_list_answer_plans_a_packet_for_each_item() {
    let project = TestProject::new();
    project
        .json(&["init", "--template", "program", "--approver", &format!("{}.pub", project.key("person"))], 0);
    let registering = || {
        let packets = project.json(&["packet", "list"], 0)["packets"].take();
        let planned = packets.as_array().unwrap().iter().filter(|it| it["state"] == "planned");
        Vec::from_iter(
            planned.filter_map(|it| Some(it["title"].as_str()?.strip_prefix("Register ")?.to_owned())),
        )
    };
    assert!(registering().is_empty());
    project
        .sprag_with_input(
            &["template", "answer", "--file", "-"],
            "\u{feff}Workstreams = [\"Shop, EU\", \"Blog\"]\r\n",
        )
        .exits(0);
    assert_eq!(registering(), ["Shop, EU", "Blog"]);
    project.json(&["template", "answer", "workstreams=Ads, Blog", "--key", &project.key("person")], 0);
    assert_eq!(registering(), ["Ads", "Blog"]);
}

#[test]
fn only_a_person_drops_or_loosens_a_templates_packet() {
    let project = begin("single-opportunity");
    let checkpoint = id(&project.json(&["packet", "list", "--ready"], 0)["packets"][0]);
    project.json(&["packet", "edit", &checkpoint, "--claim", "exists buyer/brief.pdf"], 0);
    let edit = project.json(&["packet", "edit", &checkpoint, "--clear", "confirm"], 4);
    assert!(edit["request"]["summary"].as_str().unwrap().contains("each difference is settled"), "{edit}");
    let drop = project.json(&["drop", "--packet", &checkpoint, "Tedious"], 4);
    assert_eq!(drop["packet"]["state"], "planned");
    project.approve(&id(&drop["request"]), 0);
    assert_eq!(project.ready(), ["Decide whether to go for it"]);
}

#[test]
fn a_change_outside_is_read_back_by_a_command_or_seen_by_a_person() {
    let project = crate::spine::started();
    for by_command in [true, false] {
        project.json(&["run", "Change the live page", "--records", "read-back"], 0);
        project.add_line("changed");
        project.json(&["claim", "exists", "notes.txt"], 0);
        assert_eq!(codes(&project.json(&["complete"], 1)), ["not-recorded"]);
        if by_command {
            project.json(&["claim", "exits", "0", LOOKS_OUTSIDE, "Test"], 0);
        } else {
            project.approve(&id(&project.json(&["complete", "--sign-off"], 4)["request"]), 0);
        }
        project.json(&["complete"], 0);
    }
}

#[test]
fn a_sealed_file_changes_only_through_its_own_packet() {
    let project = crate::spine::started();
    let sealer = project.plan_packet(&["Agree the terms", "--seal", "terms.md"]);
    project.json(&["run"], 0);
    project.write("terms.md", "Net 30\n").json(&["complete"], 0);
    project.json(&["run", "Invoice"], 0);
    project.write("terms.md", "Net 30\r\n").add_line("invoice");
    project.json(&["complete"], 0);
    project.json(&["run", "Invoice again"], 0);
    assert_eq!(codes(&project.write("terms.md", "Net 90\n").json(&["complete"], 1)), ["seal-broken"]);
    project.json(&["packet", "reopen", &sealer, "They asked for longer"], 0);
    project.json(&["complete"], 0);
    assert_eq!(project.ready(), ["Agree the terms"]);
}

#[test]
fn a_template_runs_beside_software_without_being_asked_for_its_axes() {
    let project = crate::spine::started();
    project.json(&["init", "--template", "marketing-campaign"], 0);
    let status = project.status();
    assert_eq!((&status["stage"], &status["readiness"]), (&json!("tiny-mvp"), &json!([])));
    assert!(!project.sprag(&["run"]).exits(0).stdout.contains("Tiny MVP"));
    project.json(&["init", "--template", "marketing-campaign"], 0);
    assert_eq!(project.json(&["track", "list"], 0)["tracks"].as_array().unwrap().len(), 2);
}

#[test]
fn a_track_is_saved_as_a_template_without_its_answers() {
    let project = begin("single-opportunity");
    let first = id(&project.json(&["packet", "list"], 0)["packets"][1]);
    project.plan_packet(&[
        "Ask for a reference",
        "--after",
        &first,
        "--claim",
        "sections reference.md 'Their words'",
    ]);
    let path = project.json(&["template", "save", "Our deal"], 0)["path"].as_str().unwrap().to_owned();
    assert!(!project.read(&path).contains("The buyer"));
    assert_eq!(error(&project.json(&["template", "save", "Our deal"], 2)).0, "bad-input");
    assert_eq!(project.json(&["template", "list"], 0)["templates"][0]["name"], "our-deal");

    let (_, titles) = drive(&begin(&path), None);
    assert!(titles.contains(&"Ask for a reference".into()) && titles.contains(&"Write the proposal".into()));

    project.write(
        &path,
        "title = \"Broken\"\n[[phase]]\ntitle = \"One\"\n[[phase.packet]]\nkey = \"a\"\nafter = [\"b\"]\n",
    );
    let problem = project.json(&["template", "list"], 0)["templates"][0]["problem"].take();
    assert!(problem.as_str().unwrap().contains("a comes after b"));
}
