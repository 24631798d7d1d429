//! Task Master: tags of tasks with subtasks. Each tag becomes a track, unless there is only one.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    folder::Folder,
    haul::{Haul, Line, Task},
    json::{self, Loose},
};
use crate::{Result, packet::PacketState::*};

const FIRST_TAG: &str = "master";

pub(super) fn read(folder: &Folder, name: &str, text: &str, haul: &mut Haul) -> Result<()> {
    let file = json::parse(name, text)?;
    let tags: Vec<(&str, &Value)> = match file.as_object() {
        Some(_) if file["tasks"].is_array() => vec![(FIRST_TAG, &file)],
        tags => tags
            .into_iter()
            .flatten()
            .map(|(tag, it)| (tag.as_str(), it))
            .filter(|it| it.1["tasks"].is_array())
            .collect(),
    };
    if tags.is_empty() {
        return Err(json::unreadable(name, "it holds no list of tasks"));
    }
    let state: Value = serde_json::from_str(&folder.page(".taskmaster/state.json")?).unwrap_or_default();
    let place = |wanted: &str| tags.iter().position(|(tag, _)| *tag == wanted);
    let mut odd = Vec::new();
    for (at, (tag, content)) in tags.iter().enumerate() {
        let track = (tags.len() > 1).then_some(at);
        if track.is_some() {
            let goal = content["metadata"]["description"].words();
            haul.tracks.push(Line { id: (*tag).into(), title: (*tag).into(), goal, archived: false });
            haul.active = place(&state["currentTag"].words()).or(place(FIRST_TAG)).or(Some(0));
        }
        for (number, entry) in (1..).zip(content["tasks"].items()) {
            let own = entry["id"].said().unwrap_or_else(|| format!("no-id-{number}"));
            let mut parent = task(format!("{tag}/{own}"), entry, track, &mut odd);
            parent.after = entry["dependencies"].each().iter().map(|id| format!("{tag}/{id}")).collect();
            let siblings: HashSet<String> =
                entry["subtasks"].items().iter().map(|it| it["id"].words()).collect();
            let full =
                |id: &str| if id.contains('.') { format!("{tag}/{id}") } else { format!("{tag}/{own}.{id}") };
            for (number, entry) in (1..).zip(entry["subtasks"].items()) {
                let id = full(&entry["id"].said().unwrap_or_else(|| format!("no-id-{number}")));
                let mut child = task(id, entry, track, &mut odd);
                let link = |id: &String| if siblings.contains(id) { full(id) } else { format!("{tag}/{id}") };
                child.after = entry["dependencies"].each().iter().map(link).collect();
                (child.parent, child.priority) = (Some(parent.id.clone()), parent.priority);
                if parent.is_settled() && !child.is_settled() {
                    child.set(Dropped, "It was unfinished when its parent task was closed.");
                } else if parent.state == Some(Blocked) && !child.is_settled() {
                    child.set(Blocked, &parent.reason);
                }
                haul.tasks.push(child);
            }
            haul.tasks.push(parent);
        }
    }
    haul.leave("The status is unknown, so they are planned", &odd);
    Ok(())
}

fn task(id: String, entry: &Value, track: Option<usize>, odd: &mut Vec<String>) -> Task {
    let priority = super::haul::priority(&entry["priority"].keyword());
    let title = entry["title"].said().or_else(|| entry.as_str().map(Into::into)).unwrap_or_default();
    let mut task = Task { id, track, title, priority, ..Task::default() };
    for (label, field) in [("", "description"), ("", "details"), ("Test strategy", "testStrategy")] {
        task.tell(label, &entry[field].words());
    }
    match entry["status"].keyword().as_str() {
        "" | "pending" => {}
        "in-progress" | "review" => task.set(Open, ""),
        "done" | "completed" => task.set(Done, ""),
        "cancelled" => task.set(Dropped, "It was cancelled in Task Master."),
        status @ ("blocked" | "deferred") => task.set(Blocked, format!("It was {status} in Task Master.")),
        status => odd.push(format!("{} ({status})", task.id)),
    }
    task
}
