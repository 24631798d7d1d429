//! GitHub issues, as `gh issue list --json` prints them.

use serde_json::Value;

use super::{
    haul::{Haul, Task},
    json::{self, Loose},
    markdown,
};
use crate::{Result, packet::PacketState::*};

pub(super) fn read(name: &str, text: &str, haul: &mut Haul) -> Result<()> {
    // `--jq '.[]'` prints the issues one after another, and `--paginate` the lists.
    let values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let values = values.collect::<Result<Vec<_>, _>>().map_err(|cause| json::unreadable(name, cause))?;
    let mut issues = Vec::from_iter(values.iter().flat_map(Loose::items));
    if let Some(at) = issues.iter().position(|issue| !issue["number"].is_u64() || !issue["title"].is_string())
    {
        let cause =
            format!("issue {} lacks `number` or `title`, so name both in `gh issue list --json`", at + 1);
        return Err(json::unreadable(name, cause));
    }
    issues.sort_by_key(|issue| issue["number"].as_u64());
    for issue in issues {
        // The address keeps the numbers of two repositories apart.
        let address = issue["url"].words();
        let repository = address.split_once("/issues/").and_then(|(start, _)| start.splitn(4, '/').last());
        let id = |number: &str| format!("{}#{number}", repository.unwrap_or_default());
        let body = issue["body"].words().replace("\r\n", "\n");
        let linked = issue["blockedBy"].get("nodes").unwrap_or(&issue["blockedBy"]).items().iter();
        let after = linked.filter_map(|other| other["number"].said()).chain(named_dependencies(&body));
        let mut task = Task {
            id: id(&issue["number"].words()),
            title: issue["title"].words(),
            after: after.map(|number| id(&number)).collect(),
            parent: issue["parent"]["number"].said().map(|number| id(&number)),
            phase: issue["milestone"]["title"].words(),
            ..Task::default()
        };
        let parts = markdown::parts(&body);
        let criteria = parts.iter().filter(|part| part.is("Acceptance criteria"));
        task.criteria.extend(criteria.flat_map(|part| markdown::criteria(&part.body)));
        let names = |field: &str, name: &str| {
            Vec::from_iter(issue[field].items().iter().map(|it| it[name].words())).join(", ")
        };
        task.tell("", &body);
        task.tell("Labels", &names("labels", "name"));
        task.tell("Assignees", &names("assignees", "login"));
        task.tell("Created", &issue["createdAt"].words());
        task.tell("", &address);
        for comment in issue["comments"].items() {
            task.tell(&comment["author"]["login"].words(), &comment["body"].words());
        }
        let closed = issue["state"].keyword() == "closed" || issue["closed"] == true;
        match issue["stateReason"].keyword().as_str() {
            reason @ ("not-planned" | "duplicate") => {
                task.set(Dropped, format!("It was closed as {}.", reason.replace('-', " ")))
            }
            _ if closed => task.set(Done, ""),
            _ => {}
        }
        haul.tasks.push(task);
    }
    Ok(())
}

/// From "Depends on #4 and #7" or "Blocked by: #4".
fn named_dependencies(body: &str) -> Vec<String> {
    let body = body.to_lowercase();
    let mut numbers = Vec::new();
    for rest in ["depends on", "blocked by"].iter().flat_map(|phrase| body.split(phrase).skip(1)) {
        let words = rest.lines().next().unwrap_or_default().split([' ', ',', ':', '*', '.', ')']);
        let words = words.filter(|word| !matches!(*word, "" | "and"));
        numbers.extend(
            words.map_while(|word| word.strip_prefix('#')?.parse::<u64>().ok()).map(|it| it.to_string()),
        );
    }
    numbers
}
