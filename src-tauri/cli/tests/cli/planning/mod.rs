//! Work of many packets: their order, tracks, the backlog, templates, programs and the tool catalog.

mod catalog;
mod clerk;
mod order;
mod programs;
mod templates;
mod tracks;

use serde_json::Value;

use crate::project::TestProject;
use crate::spine::id;

fn error(answer: &Value) -> (&str, &str) {
    (answer["error"]["code"].as_str().unwrap(), answer["error"]["message"].as_str().unwrap())
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

impl TestProject {
    #[track_caller]
    fn plan_packet(&self, args: &[&str]) -> String {
        id(&self.json(&[&["packet", "add"], args].concat(), 0)["packet"])
    }

    /// The titles of the packets that could be opened now.
    #[track_caller]
    fn ready(&self) -> Vec<String> {
        let ready = self.json(&["packet", "list", "--ready"], 0);
        column(&ready["packets"], "title").into_iter().map(String::from).collect()
    }

    /// Opens the next packet, finishes it, and gives its title.
    #[track_caller]
    fn finish_next(&self) -> String {
        let title = self.json(&["run"], 0)["packet"]["title"].as_str().unwrap().to_owned();
        self.add_line(&title);
        self.json(&["complete"], 0);
        title
    }
}
