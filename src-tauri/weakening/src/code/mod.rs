//! Weakening inside source files: tests and their assertions.

mod claim;
mod compare;
mod expand;
mod model;
mod read;
mod stand_ins;
mod surroundings;

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::bag::Bag;
use crate::files::{File, Files, Side};
use crate::syntax::{self, Document, Language};
use crate::{Certainty, Weakening, WeakeningCode, paths};
use model::Suite;
use surroundings::Surroundings;

/// Less text than this is parsed sooner than threads are started.
const PARALLEL_BYTES: usize = 16 << 10;

/// `commands` are those that the checks finally run.
pub(crate) fn report(files: &Files, commands: &[String]) -> Vec<Weakening> {
    let mut chosen: Vec<(&File, Language)> = files
        .changed
        .iter()
        .filter_map(|file| Some((file, Language::of(file.path)?)))
        .filter(|(file, language)| may_affect_tests(file, *language, commands))
        .collect();
    // New files matter as the place where something went, or when they meddle with other tests.
    if chosen.iter().all(|(file, _)| file.is_new()) {
        chosen.retain(|(file, _)| read::may_tamper(file.path, file.after()));
    }
    let is_large = chosen.len() > 1
        && chosen.iter().map(|(file, _)| file.after().len() + file.before().len()).sum::<usize>()
            > PARALLEL_BYTES;
    let parsed: Vec<_> =
        if is_large { chosen.par_iter().map(parse).collect() } else { chosen.iter().map(parse).collect() };

    let mut found = Vec::new();
    let mut documents = Vec::new();
    for ((file, _), versions) in chosen.iter().zip(&parsed) {
        match versions {
            Some(versions) => documents.push((file.path, versions)),
            None => found.push(not_judged(file)),
        }
    }
    let suites = |side: usize| -> Vec<(&str, Suite)> {
        let present = documents.iter().filter_map(|(path, versions)| Some((*path, versions[side].as_ref()?)));
        present.map(|(path, document)| (path, read::suite(path, document))).collect()
    };
    let (before, after) =
        if is_large { rayon::join(|| suites(0), || suites(1)) } else { (suites(0), suites(1)) };
    let surroundings = Surroundings::new(files, commands);
    let ((old_tests, old_helpers), (new_tests, new_helpers)) =
        (expand::cases(&before), expand::cases(&after));
    found.extend(gather_skips(compare::compare(&old_tests, &new_tests, &surroundings)));
    found.extend(compare::compare(&old_helpers, &new_helpers, &surroundings));
    found.extend(new_tampering(&before, &after));
    found.extend(stand_ins::redefined(&before, &after, &surroundings));
    found.extend(stand_ins::replaced(&before, &after, files));
    found
}

fn may_affect_tests(file: &File, language: Language, commands: &[String]) -> bool {
    if paths::is_foreign(file.path) {
        return false;
    }
    if paths::is_test_code(file.path) || paths::is_named_by(file.path, commands) {
        return true;
    }
    let (before, after) = (file.before(), file.after());
    let first_test = |text: &str| {
        ["cfg(test", "cfg(all(test", "test]", "test(", "mod test"]
            .iter()
            .filter_map(|mark| text.find(mark))
            .min()
    };
    if language != Language::Rust {
        return before.contains("import.meta.vitest") || after.contains("import.meta.vitest");
    }
    let Some(first) = first_test(before) else { return first_test(after).is_some() };
    // An edit above all the tests reaches them only through an attribute, a macro or an open comment.
    let (start, end) = syntax::shared_ends(before, after);
    let line_start = after.as_bytes()[..start].iter().rposition(|byte| *byte == b'\n').unwrap_or(0);
    let edited = String::from_utf8_lossy(&after.as_bytes()[line_start..after.len() - end]);
    before.len() - end + "#[".len() >= first
        || ["cfg", "macro_rules", "/*", "test"].iter().any(|mark| edited.contains(mark))
}

/// `None` if either version is past the limits.
fn parse<'a>((file, language): &(&'a File, Language)) -> Option<[Option<Document<'a>>; 2]> {
    let version = |side, earlier: Option<&Document>| match file.text(side) {
        Some(text) => Document::parse(*language, text, earlier).map(Some),
        None => Some(None),
    };
    let before = version(Side::Before, None)?;
    let after = version(Side::After, before.as_ref())?;
    Some([before, after])
}

/// Padding a file past the limits must not hide what else was done to it.
fn not_judged(file: &File) -> Weakening {
    let message = format!(
        "This file is over {} MiB or nested over {} levels deep, so its tests were not compared.",
        syntax::MAX_BYTES >> 20,
        syntax::MAX_DEPTH
    );
    Weakening::new(
        WeakeningCode::FileNotJudged,
        Certainty::clear_if(!file.is_new()),
        (file.path, None),
        message,
        file.after(),
    )
}

/// One skip on a class or a file is one item, however many tests it covers.
fn gather_skips(found: Vec<Weakening>) -> Vec<Weakening> {
    let (skips, mut others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|item| item.code == WeakeningCode::TestSkipped);
    let mut groups: BTreeMap<_, Vec<Weakening>> = BTreeMap::new();
    for skip in skips {
        let line = skip.line.filter(|_| !skip.message.starts_with("Tests moved"));
        groups.entry((skip.file.clone(), line, skip.certainty)).or_default().push(skip);
    }
    for ((file, ..), mut group) in groups {
        let mut keys: Vec<String> = group.iter().map(|item| item.key.clone()).collect();
        keys.sort();
        let first = group.swap_remove(0);
        let message = if group.is_empty() {
            first.message
        } else {
            format!("{} In all, {} tests are affected.", first.message, keys.len())
        };
        others.push(Weakening::new(
            first.code,
            first.certainty,
            (&file.unwrap_or_default(), first.line),
            message,
            &keys.concat(),
        ));
    }
    others
}

fn new_tampering(before: &[(&str, Suite)], after: &[(&str, Suite)]) -> Vec<Weakening> {
    let mut known: Bag<_> = before
        .iter()
        .flat_map(|(_, suite)| &suite.tampering)
        .map(|item| (item.code, &item.identity))
        .collect();
    let all = after.iter().flat_map(|(file, suite)| suite.tampering.iter().map(move |item| (*file, item)));
    all.filter(|(_, item)| !known.take(&(item.code, &item.identity)))
        .map(|(file, item)| {
            Weakening::new(
                item.code,
                Certainty::Clear,
                (file, Some(item.line)),
                item.message.clone(),
                &item.identity,
            )
        })
        .collect()
}
