//! Hyper Run's memories as notes. Lines that only echo proof are no lessons.

use std::collections::HashSet;

use super::{
    super::{
        folder::Folder,
        haul::{Haul, Lesson},
        markdown::{self, Part},
    },
    goals::{Page, is_blank},
};
use crate::{Result, note::NoteKind};

const FILES: [(&str, NoteKind); 4] = [
    ("decision", NoteKind::Decision),
    ("pattern", NoteKind::Pattern),
    ("constraint", NoteKind::Constraint),
    ("failure", NoteKind::AntiPattern),
];
const SOURCES: [&str; 6] =
    ["learn ", "decisions", "reusable patterns", "pressure signals", "blocked", "waiting for user"];

/// Gives the goals that the memories speak of.
pub(super) fn from_memories(folder: &Folder, haul: &mut Haul) -> Result<HashSet<String>> {
    let (mut goals, mut echoes) = (HashSet::new(), 0);
    for (name, kind) in FILES {
        for item in markdown::parts(&folder.page(&format!(".hyper/memories/{name}s.md"))?)
            .iter()
            .flat_map(Part::items)
        {
            let line = item
                .strip_prefix('[')
                .and_then(|rest| rest.split_once("] "))
                .map_or(&*item, |(_, rest)| rest);
            let sourced = line.split_once(' ').filter(|(goal, _)| goal.starts_with("GOAL-"));
            let Some((goal, (source, text))) =
                sourced.and_then(|(goal, rest)| Some((goal, rest.split_once(':')?)))
            else {
                add(haul, None, kind, line);
                continue;
            };
            goals.insert(goal.to_owned());
            match SOURCES.iter().any(|known| source.to_lowercase().starts_with(known)) {
                true => add(haul, Some(goal), kind, text),
                false => echoes += 1,
            }
        }
    }
    haul.unmapped
        .extend((echoes > 0).then(|| format!("Memories that only echo proof were left out ({echoes}).")));
    Ok(goals)
}

/// Until a goal is closed, its lessons are only in its own files.
pub(super) fn from_goal(goal: &str, evidence: &Page, next: &Page, haul: &mut Haul) {
    let items = |page: &Page, heading: &str| {
        let part = page.part(heading).filter(|part| !is_blank(&part.body));
        part.map_or_else(Vec::new, |part| {
            Some(part.items()).filter(|it| !it.is_empty()).unwrap_or(vec![part.body.clone()])
        })
    };
    for (heading, kind) in [
        ("Decisions", NoteKind::Decision),
        ("Reusable Patterns", NoteKind::Pattern),
        ("Pressure Signals", NoteKind::Friction),
    ] {
        items(evidence, heading).iter().for_each(|text| add(haul, Some(goal), kind, text));
    }
    for item in items(next, "Learn Notes") {
        let (label, text) = item.split_once(':').unwrap_or_default();
        match FILES.iter().find(|(name, _)| label.trim_matches(['*', ' ']).eq_ignore_ascii_case(name)) {
            Some((_, kind)) => add(haul, Some(goal), *kind, text),
            None => add(haul, Some(goal), NoteKind::Finding, &item),
        }
    }
}

fn add(haul: &mut Haul, goal: Option<&str>, kind: NoteKind, text: &str) {
    let text = text.trim();
    if !is_blank(text) {
        let id = format!("{} {}", kind.name(), &sprag_log::hash(text.to_lowercase())[..12]);
        let (task, tags) = (goal.map(String::from), Vec::from_iter(goal.map(str::to_lowercase)));
        haul.notes.push(Lesson { id, kind, text: text.into(), task, tags, ..Lesson::default() });
    }
}

/// A lesson that several goals learned is one note, tagged with each.
pub(super) fn merge_repeats(haul: &mut Haul) {
    let mut notes = indexmap::IndexMap::<String, Lesson>::new();
    for note in std::mem::take(&mut haul.notes) {
        match notes.get_mut(&note.id) {
            Some(first) => {
                first.tags.extend(Vec::from_iter(note.tags.into_iter().filter(|it| !first.tags.contains(it))))
            }
            None => drop(notes.insert(note.id.clone(), note)),
        }
    }
    haul.notes = notes.into_values().collect();
}
