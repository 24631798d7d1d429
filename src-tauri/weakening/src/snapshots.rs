//! Stored output that tests compare with.

use std::collections::HashSet;

use crate::files::{File, Files, line_of};
use crate::finding::quote;
use crate::{Certainty, Weakening, WeakeningCode, paths};

pub(crate) fn is_snapshot(path: &str) -> bool {
    let name = paths::file_name(path);
    let in_folder = |names: &[&str]| paths::folder(path).split('/').any(|folder| names.contains(&folder));
    let is_test_data = paths::in_test_folder(path) || in_folder(&["testdata"]);
    let is_code = crate::syntax::Language::of(path).is_some();
    [".snap", ".snapshot", ".ambr", ".golden"].iter().any(|extension| name.ends_with(extension))
        || [".approved.", ".verified.", ".golden."].iter().any(|mark| name.contains(mark))
        || in_folder(&["__snapshots__", "__image_snapshots__"])
        || is_test_data
            && !is_code
            && (in_folder(&["snapshots", "golden", "goldens", "expected"])
                || name.contains("expected")
                || name.ends_with(".stderr")
                || name.ends_with(".stdout"))
}

/// The named values of a snapshot file. Most kinds hold one.
fn entries(text: &str) -> Vec<(&str, &str)> {
    for (start, end_of_name) in [("exports[`", "`] ="), ("# name: ", "\n")] {
        if text.contains(start) {
            let entries = text.split(start).skip(1).filter_map(|entry| entry.split_once(end_of_name));
            return entries.map(|(name, value)| (name, value.trim())).collect();
        }
    }
    // insta's header holds the source line, which moves with every edit.
    let body =
        text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")).map_or(text, |(_, body)| body);
    if text.is_empty() { Vec::new() } else { vec![("", body.trim())] }
}

pub(crate) fn report(files: &Files) -> Vec<Weakening> {
    let snapshots: Vec<&File> = files.changed.iter().filter(|file| is_snapshot(file.path)).collect();
    let present: HashSet<&str> =
        snapshots.iter().flat_map(|file| entries(file.after())).map(|(_, value)| value).collect();
    let tests_changed = || {
        files.changed.iter().any(|file| crate::syntax::Language::of(file.path).is_some() && !file.is_new())
    };
    let judge = |file: &&File| {
        let now: std::collections::HashMap<_, _> = entries(file.after()).into_iter().collect();
        let mut lost = entries(file.before());
        lost.retain(|(name, value)| now.get(name).map_or(!present.contains(value), |new| new != value));
        let (name, _) = *lost.iter().find(|(name, _)| now.contains_key(name)).or(lost.first())?;
        let subject = if name.is_empty() {
            "This snapshot".to_owned()
        } else {
            format!("The snapshot {}", quote(name))
        };
        let verb = if now.contains_key(name) { "rewritten" } else { "removed" };
        // Output that changes with the product or with its test may well be meant to.
        let clear = !files.product_changed() && !tests_changed();
        let why = if clear { ", though neither the code nor its tests changed" } else { "" };
        let identity: String =
            lost.iter().flat_map(|(name, _)| [name, now.get(name).unwrap_or(&"")]).copied().collect();
        let place = (file.path, line_of(file.after(), name));
        Some(Weakening::new(
            WeakeningCode::SnapshotRewritten,
            Certainty::clear_if(clear),
            place,
            format!("{subject} was {verb}{why}."),
            &identity,
        ))
    };
    snapshots.iter().filter_map(judge).collect()
}
