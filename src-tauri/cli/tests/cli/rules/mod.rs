//! Rules, measurements, reviews, authority and the delegation policy.

mod authority;
mod council;
mod measures;
mod pauses;
mod phrases;
mod precedence;
mod reviews;

use serde_json::Value;

use crate::project::TestProject;
use crate::spine::{codes, id, started};

impl TestProject {
    /// Gives the id of the rule, which is in force.
    #[track_caller]
    fn rule(&self, args: &[&str]) -> String {
        id(&self.json(&[&["rule", "add"], args].concat(), 0)["rule"])
    }

    /// Runs a command that has to ask the person, and signs what it asks.
    #[track_caller]
    fn with_approval(&self, args: &[&str]) {
        self.approve(&id(&self.json(args, 4)["request"]), 0);
    }

    #[track_caller]
    fn briefing(&self) -> String {
        self.json(&["resume"], 0)["briefing"].as_str().unwrap().to_owned()
    }

    /// A passing self review with every question answered.
    #[track_caller]
    pub fn review_self(&self) {
        let names = ["plan-alignment", "core-loop", "satisfaction", "no-drift", "validation-match"];
        let answers = names.map(|name| format!("--answer={name}=좋다"));
        let answers = answers.iter().map(String::as_str);
        self.json(&Vec::from_iter(["review", "self", "Fine."].into_iter().chain(answers)), 0);
    }
}

fn error(answer: &Value) -> &str {
    answer["error"]["code"].as_str().unwrap()
}
