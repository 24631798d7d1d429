//! Beads: one issue or memory on each line, or the list that `bd list --json` prints.

use indexmap::IndexMap;
use serde_json::Value;

use super::{
    haul::{Haul, Lesson, Task},
    json::{self, Loose},
    markdown,
};
use crate::{Result, document, packet::PacketState::*};

pub(super) fn read(name: &str, text: &str, haul: &mut Haul) -> Result<()> {
    // A merge of two exports repeats an issue, and its newer line is the true one.
    let mut issues = IndexMap::<String, Value>::new();
    let (mut unread, mut skipped, mut odd, mut conditional) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let rows: Vec<(usize, Value)> = match document::is_json_list(text) {
        true => (1..).zip(json::parse(name, text)?.items().to_vec()).collect(),
        false => {
            json::lines(text).map(|(at, line)| (at, serde_json::from_str(line).unwrap_or_default())).collect()
        }
    };
    for (number, row) in rows {
        match (row["_type"].keyword().as_str(), row["id"].said()) {
            ("memory", _) => {
                let (id, text) = (format!("memory/{}", row["key"].words()), row["value"].words());
                haul.notes.push(Lesson { id, text, tags: row["key"].each(), ..Lesson::default() });
            }
            ("" | "issue", Some(id)) => {
                if issues.get(&id).is_none_or(|known| known["updated_at"].time() <= row["updated_at"].time())
                {
                    issues.insert(id, row);
                }
            }
            _ => unread.push(number.to_string()),
        }
    }
    if issues.is_empty() && haul.notes.is_empty() && !unread.is_empty() {
        return Err(json::unreadable(name, "none of its lines is an issue"));
    }
    for (id, issue) in issues {
        let status = issue["status"].keyword();
        if status == "tombstone" || issue["ephemeral"] == true || issue["is_template"] == true {
            skipped.push(id);
            continue;
        }
        let mut task = task(id, &issue);
        match status.as_str() {
            "" | "open" => {}
            "in-progress" | "hooked" => task.set(Open, ""),
            "closed" => task.set(Done, issue["close_reason"].words()),
            "blocked" | "deferred" | "pinned" => task.set(Blocked, format!("It was {status} in Beads.")),
            _ => odd.push(format!("{} ({status})", task.id)),
        }
        for link in issue["dependencies"].items() {
            let (other, kind) = (link["depends_on_id"].words(), link["type"].keyword());
            conditional.extend((kind == "conditional-blocks").then(|| task.id.clone()));
            match kind.as_str() {
                "" | "blocks" | "waits-for" | "conditional-blocks" => task.after.push(other),
                "parent-child" => task.parent = Some(other),
                _ => task.tell(&kind, &other),
            }
        }
        haul.tasks.push(task);
    }
    haul.leave(&format!("These lines of {name} are no issues"), &unread);
    haul.leave("Deleted, ephemeral or a template, and left out", &skipped);
    haul.leave("The status is unknown, so they are planned", &odd);
    haul.leave("These were to run only if another failed, and now simply come after it", &conditional);
    Ok(())
}

fn task(id: String, issue: &Value) -> Task {
    let priority = issue["priority"].words().trim_start_matches(['P', 'p']).parse().unwrap_or(2);
    let criteria = markdown::criteria(&issue["acceptance_criteria"].words());
    let mut task = Task { id, title: issue["title"].words(), priority, criteria, ..Task::default() };
    let fields = [
        ("", "description"),
        ("Design", "design"),
        ("Notes", "notes"),
        ("Type", "issue_type"),
        ("Labels", "labels"),
        ("Assignee", "assignee"),
        ("Created", "created_at"),
        ("Due", "due_at"),
    ];
    fields.iter().for_each(|(label, field)| task.tell(label, &issue[field].words()));
    for comment in issue["comments"].items() {
        task.tell(&comment["author"].words(), &comment["text"].words());
    }
    task
}
