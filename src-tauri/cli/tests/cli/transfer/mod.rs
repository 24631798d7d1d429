//! Import from other tools, and export. The other tools' files are written here, in their formats.

mod export;
mod hyper_run;
mod hyperworker;
mod safety;
mod trackers;

use serde_json::Value;

use crate::project::TestProject;

type Files<'a> = &'a [(&'a str, &'a str)];

/// Imports the files as they are, and again as Windows saves them. Both must give the same packets and notes,
/// a second import must add nothing, and the files must stay as they were.
#[track_caller]
fn imported(files: Files) -> (TestProject, Value) {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [plain, saved] = [false, true].map(|on_windows| {
        let project = TestProject::new();
        let text = |text: &str| if on_windows { windows(text) } else { text.into() };
        for (path, content) in files {
            project.write(path, text(content));
        }
        let report = project.json(&["import"], 0)["sources"][0].clone();
        let entries = project.entry_count();
        project.json(&["import"], 0);
        assert_eq!(project.entry_count(), entries);
        assert!(files.iter().all(|(path, content)| project.read(path) == text(content)));
        project.json(&["audit"], 0);
        (project, report)
    });
    assert_eq!((board(&plain.0), ledger(&plain.0)), (board(&saved.0), ledger(&saved.0)));
    plain
}

fn list(project: &TestProject, args: &[&str], field: &str) -> Vec<Value> {
    project.json(args, 0)[field].as_array().unwrap().clone()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// A line for each packet: its id in the source, its state, its title, and what it comes after.
fn board(project: &TestProject) -> String {
    let packets = list(project, &["packet", "list"], "packets");
    let source = |id: &Value| text(&packets.iter().find(|it| it["id"] == *id).unwrap()["origin"]["id"]);
    let mut lines = Vec::from_iter(packets.iter().map(|packet| {
        let mut after = Vec::from_iter(packet["after"].as_array().unwrap().iter().map(source));
        after.sort();
        let after = if after.is_empty() { String::new() } else { format!(" < {}", after.join(" ")) };
        format!("{} {}: {}{after}", source(&packet["id"]), text(&packet["state"]), text(&packet["title"]))
    }));
    lines.sort();
    lines.join("\n")
}

fn ledger(project: &TestProject) -> String {
    let mut lines = Vec::from_iter(list(project, &["ledger", "--all"], "notes").iter().map(|note| {
        let superseded = if note["supersededBy"].is_null() { "" } else { " (superseded)" };
        format!("{}{superseded}: {}", text(&note["kind"]), text(&note["text"]).replace('\n', " / "))
    }));
    lines.sort();
    lines.join("\n")
}

fn packet(project: &TestProject, source: &str) -> Value {
    list(project, &["packet", "list"], "packets").into_iter().find(|it| it["origin"]["id"] == source).unwrap()
}

fn unmapped(report: &Value) -> String {
    Vec::from_iter(report["unmapped"].as_array().unwrap().iter().map(text)).join("\n")
}
