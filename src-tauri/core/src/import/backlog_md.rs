//! Backlog.md: one Markdown file with front matter for each task.

use std::collections::HashMap;

use super::{
    folder::Folder,
    haul::{Haul, Lesson, Task, priority},
    markdown::{self, Part, Yaml},
};
use crate::{Result, note::NoteKind, packet::PacketState::*};

const ROOT_CONFIG: &str = "backlog.config.yml";

/// The folder that holds the tasks.
pub(super) fn locate(folder: &Folder) -> Result<Option<String>> {
    let named = Yaml(&folder.page(ROOT_CONFIG)?).one("backlog_directory");
    let mut places = named.into_iter().chain(["backlog".into(), ".backlog".into()]);
    Ok(places.find(|place| ["tasks", "completed"].iter().any(|part| folder.has(&format!("{place}/{part}")))))
}

pub(super) fn read(folder: &Folder, home: &str, haul: &mut Haul) -> Result<()> {
    let config = folder.page(ROOT_CONFIG)? + "\n" + &folder.page(&format!("{home}/config.yml"))?;
    let mut statuses = Yaml(&config).all("statuses");
    if statuses.is_empty() {
        statuses = ["To Do", "In Progress", "Done"].map(String::from).into();
    }
    let files = |part: &str| {
        let names = folder.list(&format!("{home}/{part}")).into_iter();
        let is_task =
            |name: &String| name.to_lowercase().ends_with(".md") && !name.eq_ignore_ascii_case("readme.md");
        Vec::from_iter(names.filter(is_task).map(|name| format!("{home}/{part}/{name}")))
    };

    let (mut tasks, mut unread, mut odd) = (Vec::new(), Vec::new(), Vec::new());
    for (part, path) in
        ["tasks", "completed"].into_iter().flat_map(|part| files(part).into_iter().map(move |it| (part, it)))
    {
        let text = folder.page(&path)?;
        let (front, body) = Yaml::front_matter(&text);
        let Some(mut task) = task(&front, body) else {
            unread.push(path);
            continue;
        };
        let status = front.one("status").unwrap_or_default();
        let spelt = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
        match (statuses.iter().position(|it| spelt(it) == spelt(&status)), spelt(&status).as_str()) {
            (_, "won'tdo" | "wontdo" | "cancelled" | "canceled") => task.set(Dropped, status),
            (Some(at), _) if at + 1 == statuses.len() => task.set(Done, ""),
            (_, word) if word == "done" || part == "completed" => task.set(Done, ""),
            (_, "blocked" | "onhold") => task.set(Blocked, format!("It was {status} in Backlog.md.")),
            (Some(0), _) | (_, "" | "todo" | "backlog" | "ready") => {}
            (Some(_), _) | (_, "inprogress") => task.set(Open, ""),
            (None, _) => odd.push(format!("{} ({status})", task.id)),
        }
        let ordinal =
            front.one("ordinal").and_then(|it| it.parse::<f64>().ok()).map_or(i64::MAX, |it| it as i64);
        tasks.push(((ordinal, number(&task.id)), task));
    }
    tasks.sort_by(|one, other| one.0.cmp(&other.0));
    let ids: HashMap<_, _> =
        tasks.iter().rev().map(|((_, number), task)| (number.clone(), task.id.clone())).collect();
    for (_, mut task) in tasks {
        for link in task.after.iter_mut().chain(&mut task.parent) {
            let number = number(link);
            *link = ids.get(&number).filter(|_| !number.is_empty()).unwrap_or(link).clone();
        }
        haul.tasks.push(task);
    }

    for (part, path) in
        ["drafts", "decisions"].into_iter().flat_map(|part| files(part).into_iter().map(move |it| (part, it)))
    {
        let text = folder.page(&path)?;
        let (front, body) = Yaml::front_matter(&text);
        match task(&front, body) {
            Some(draft) if part == "drafts" => {
                haul.ideas.push((draft.id, format!("{}\n\n{}", draft.title, draft.detail)))
            }
            Some(Task { id, title, detail, .. }) => {
                let (text, tags) = (format!("{title}\n\n{detail}"), front.all("status"));
                haul.notes.push(Lesson { id, kind: NoteKind::Decision, text, tags, ..Lesson::default() })
            }
            None => unread.push(path),
        }
    }
    let archived = files("archive/tasks").len() + files("archive/drafts").len();
    haul.unmapped.extend((archived > 0).then(|| format!("{home}/archive was left out ({archived} there).")));
    haul.leave("These files have no id in their front matter", &unread);
    haul.leave("The status is unknown, so they are planned", &odd);
    Ok(())
}

fn task(front: &Yaml, body: &str) -> Option<Task> {
    let mut task = Task {
        id: front.one("id")?,
        title: front.one("title").unwrap_or_default(),
        after: front.all("dependencies"),
        parent: front.one("parent_task_id"),
        priority: priority(&front.one("priority").unwrap_or_default()),
        phase: front.one("milestone").unwrap_or_default(),
        ..Task::default()
    };
    let mut in_criteria = false;
    for part in markdown::parts(body) {
        in_criteria =
            part.heading.to_lowercase().starts_with("acceptance criteria") || (in_criteria && part.level > 2);
        let items = if in_criteria { part.items() } else { Vec::new() };
        if items.is_empty() {
            let Part { heading, body, .. } = &part;
            task.tell(if part.is("Description") { "" } else { heading }, body);
        }
        task.criteria.extend(items.iter().map(|item| {
            let text = markdown::checkbox(item).map_or(item.as_str(), |(_, text)| text);
            let numbered =
                text.strip_prefix('#').map(|rest| rest.trim_start_matches(|it: char| it.is_ascii_digit()));
            numbered.and_then(|rest| rest.strip_prefix(' ')).unwrap_or(text).to_owned()
        }));
    }
    for (label, key) in
        [("Labels", "labels"), ("Assignee", "assignee"), ("Created", "created_date"), ("Due", "due_date")]
    {
        task.tell(label, &front.all(key).join(", "));
    }
    Some(task)
}

/// What `task-02.1`, `BACK-2.01` and `2.1` have in common.
fn number(id: &str) -> Vec<u64> {
    let digits = id.rsplit(|it: char| !it.is_ascii_digit() && it != '.').next().unwrap_or_default();
    digits.split('.').filter_map(|part| part.parse().ok()).collect()
}
