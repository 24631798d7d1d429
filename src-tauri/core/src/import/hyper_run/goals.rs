//! Hyper Run's goals as tasks. A goal's state is worked out from its files, as Hyper Run does it.

use std::collections::{HashMap, HashSet};

use super::{
    super::{
        folder::Folder,
        haul::{Haul, Task},
        markdown::{self, Part},
    },
    lessons,
};
use crate::{Result, packet::PacketState::*};

const STATES: [&str; 5] = ["active", "completed", "blocked", "waiting-user", "stale"];

/// One of a goal's files.
pub(super) struct Page(Vec<Part>);

impl Page {
    pub fn part(&self, heading: &str) -> Option<&Part> {
        self.0.iter().find(|part| part.is(heading))
    }

    /// Empty where the slot was never filled.
    fn said(&self, heading: &str) -> &str {
        self.part(heading).map(|part| part.body.as_str()).filter(|body| !is_blank(body)).unwrap_or_default()
    }

    /// The first `Status:` line with one of these values.
    fn status(&self, among: &[&str]) -> Option<String> {
        let lines = self.0.iter().flat_map(|part| &part.prose).filter_map(|line| line.trim().split_once(':'));
        let values = lines.filter(|(name, _)| name.eq_ignore_ascii_case("status"));
        values
            .map(|(_, it)| it.trim().to_lowercase().replace('_', "-"))
            .find(|it| among.contains(&it.as_str()))
    }
}

pub(super) fn is_blank(text: &str) -> bool {
    let text = text.trim_start_matches(['-', '*', ' ']).to_lowercase();
    let first = text.split(['.', '\n']).next().unwrap_or_default().trim();
    let nothing = ["", "pending", "none", "n/a", "na", "tbd", "todo", "no blocker", "no blockers", "없음"];
    text.is_empty() || (!text.starts_with('.') && nothing.contains(&first)) || first.starts_with("none for ")
}

pub(super) fn read(
    folder: &Folder,
    current: &str,
    endings: &HashMap<String, String>,
    remembered: &HashSet<String>,
    haul: &mut Haul,
) -> Result<()> {
    let mut ids = folder.list(".hyper/goals");
    ids.retain(|id| id.starts_with("GOAL-"));
    for id in &ids {
        let page = |name: &str| {
            folder.page(&format!(".hyper/goals/{id}/{name}.md")).map(|it| Page(markdown::parts(&it)))
        };
        let (goal, evidence, next, review) =
            (page("goal")?, page("evidence")?, page("next")?, page("review")?);
        let (blocker, following) = (evidence.said("Blocker"), next.said("Recommended Next Goal"));
        let stage = markdown::labelled(goal.said("Why Now"), "Stage");
        let mut task = Task { id: id.clone(), title: goal.said("Current Episode").into(), ..Task::default() };
        task.tell("Hyper Run's review found", review.said("Findings").trim_start_matches("- "));
        task.tell("Next", following);
        task.tell("Stage", stage.unwrap_or_default());
        for heading in [
            "Validation",
            "Readiness Evidence",
            "Self Review",
            "Reference Benchmark Evidence",
            "Changed Files",
        ] {
            task.tell(heading, evidence.said(heading));
        }

        let proven = !evidence.said("Validation").is_empty() && !following.is_empty();
        let stated = evidence.status(&STATES).or_else(|| next.status(&STATES));
        let is_last = ids.last() == Some(id);
        match stated.as_ref().or(endings.get(id)).map(String::as_str) {
            _ if review.status(&["failed"]).is_some() => task.set(Open, ""),
            Some("completed") => task.set(Done, ""),
            Some("stale") => task.set(Dropped, "It was stale in Hyper Run."),
            Some("blocked" | "waiting-user") => task.set(Blocked, blocker),
            _ if stated.is_some() => task.set(Open, ""),
            _ if !blocker.is_empty() => task.set(Blocked, blocker),
            _ if proven => task.set(Done, ""),
            _ => task.set(Open, ""),
        }
        if task.state == Some(Open) && !is_last && id != current {
            task.set(Blocked, "Hyper Run went on to later goals without finishing it.");
        }
        // An unfinished packet would hold its stage back.
        task.stage = stage.filter(|_| task.state != Some(Blocked)).map(Into::into);
        if is_last && task.state == Some(Done) && !following.is_empty() {
            haul.ideas.push((format!("{id}/next"), following.into()));
        }
        if !remembered.contains(id) || task.state == Some(Open) {
            lessons::from_goal(id, &evidence, &next, haul);
        }
        haul.tasks.push(task);
    }
    Ok(())
}
