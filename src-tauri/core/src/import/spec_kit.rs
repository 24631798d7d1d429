//! Spec Kit: a checklist for each feature, which becomes a track.

use super::{
    folder::Folder,
    haul::{Haul, Line, Task},
    markdown,
};
use crate::{Result, packet::PacketState};

/// Of the groundwork that a later task waits for by name. The order of the rest is kept too.
const MAX_GROUNDWORK: usize = 50;
const MAX_RANGE: u32 = 500;

/// The paths of the checklists.
pub(super) fn features(folder: &Folder) -> Vec<String> {
    let paths = folder.list("specs").into_iter().map(|name| format!("specs/{name}/tasks.md"));
    paths.filter(|path| folder.has(path)).collect()
}

/// With a name, only that checklist is read.
pub(super) fn read(folder: &Folder, name: &str, text: &str, haul: &mut Haul) -> Result<()> {
    if !name.is_empty() {
        feature(name, text, haul);
        return Ok(());
    }
    features(folder).iter().try_for_each(|path| folder.page(path).map(|text| feature(path, &text, haul)))
}

fn feature(path: &str, text: &str, haul: &mut Haul) {
    let name = path.rsplit('/').nth(1).unwrap_or("tasks");
    let track = haul.tracks.len();
    haul.tracks.push(Line {
        id: name.into(),
        title: name.into(),
        goal: format!("See {path}."),
        archived: false,
    });
    let id = |number: u32| format!("{name}/T{number:03}");
    let (mut groundwork, mut before) = (Vec::<String>::new(), Vec::new());
    let (mut phase, mut test, mut nameless) = (String::new(), String::new(), Vec::new());
    for part in markdown::parts(text) {
        let heading = part.heading.to_lowercase();
        if part.level == 2 || heading.starts_with("phase") {
            before = groundwork[groundwork.len().saturating_sub(MAX_GROUNDWORK)..].to_vec();
            phase.clone_from(&part.heading);
            test = markdown::labelled(&part.body.replace("**", ""), "Independent Test")
                .unwrap_or_default()
                .into();
        }
        let is_groundwork = {
            let phase = phase.to_lowercase();
            !phase.contains("story") && ["setup", "foundation"].iter().any(|word| phase.contains(word))
        };
        for item in part.items() {
            let Some((done, text)) = markdown::checkbox(&item) else { continue };
            let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            let first = first.trim_matches(|it: char| !it.is_alphanumeric());
            let Some((number, suffix)) = task_number(first) else {
                nameless.extend((!first.eq_ignore_ascii_case("TXXX")).then(|| crate::text::clip(text, 60)));
                continue;
            };
            let (title, marks) = without_marks(rest);
            let after = before.iter().cloned().chain(named_dependencies(title).into_iter().map(id)).collect();
            let mut task = Task {
                id: id(number) + suffix,
                track: Some(track),
                title: title.into(),
                state: done.then_some(PacketState::Done),
                after,
                phase: phase.clone(),
                ..Task::default()
            };
            task.tell("", &format!("From {path}; the specification lies beside it. {}", marks.join(" ")));
            task.tell("Independent test", &test);
            groundwork.extend(is_groundwork.then(|| task.id.clone()));
            haul.active = haul.active.or((!done).then_some(track));
            haul.tasks.push(task);
        }
    }
    haul.leave(&format!("These boxes in {path} have no task number"), &nameless);
}

/// `T012`, or `T012a` for one that was slipped in.
fn task_number(word: &str) -> Option<(u32, &str)> {
    let rest = word.strip_prefix(['T', 't'])?;
    let (digits, suffix) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, suffix))
}

/// Takes `[P]` and `[US1]` off the front.
fn without_marks(mut text: &str) -> (&str, Vec<&str>) {
    let mut marks = Vec::new();
    loop {
        text = text.trim_start_matches([' ', ':', '-']);
        let mark = text.split_inclusive(']').next().unwrap_or_default();
        if !(mark.eq_ignore_ascii_case("[P]") || (mark.starts_with("[US") && mark.len() < 12)) {
            return (text, marks);
        }
        marks.push(mark);
        text = &text[mark.len()..];
    }
}

/// From "(depends on T004, T006-T009)".
fn named_dependencies(title: &str) -> Vec<u32> {
    let title = title.to_lowercase();
    let Some((_, named)) = title.split_once("depends on") else { return Vec::new() };
    let named = named.split(')').next().unwrap_or_default().replace('–', "-");
    let mut numbers = Vec::new();
    for word in named.split(|it: char| !it.is_alphanumeric() && it != '-') {
        match Vec::from_iter(word.split('-').filter_map(|end| Some(task_number(end)?.0)))[..] {
            [first, last] if last.saturating_sub(first) <= MAX_RANGE => numbers.extend(first..=last),
            ref ends => numbers.extend(ends),
        }
    }
    numbers
}
