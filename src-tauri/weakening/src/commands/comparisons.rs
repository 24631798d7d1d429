//! The `[ "$(program)" = value ]` lines of a check's shell scripts, which are its assertions.

use std::collections::HashSet;

use crate::bag::pair_off;
use crate::files::{File, Files, line_of};
use crate::finding::quote;
use crate::shell::{self, Comparison};
use crate::{Certainty, Weakening, WeakeningCode};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// `visited` are the files that one command leads through, before the change or after it.
pub(super) fn report(files: &Files, visited: &[&String]) -> Vec<Weakening> {
    let is_script =
        |file: &File| visited.iter().any(|path| *path == file.path) && super::may_be_script(file.path);
    let scripts: Vec<&File> = files.changed.iter().filter(|file| is_script(file)).collect();
    let all = |text: for<'f> fn(&'f File) -> &'f str| -> Vec<(&File, Comparison)> {
        let of = |file| shell::comparisons(text(file)).into_iter().map(move |comparison| (file, comparison));
        scripts.iter().copied().flat_map(of).collect()
    };
    let (mut lost, mut gained) = (all(|file| file.before()), all(|file| file.after()));
    pair_off(&mut lost, &mut gained, |(_, it)| (it.subject.clone(), it.is_exact, it.expected.clone()));
    let changed = pair_off(&mut lost, &mut gained, |(_, it)| it.subject.clone());
    let product_changed = files.changed.iter().any(|file| file.changes_product() && !is_script(file))
        || scripts.iter().any(|file| shell::comparisons(file.before()).is_empty());

    let mut found = Vec::new();
    let mut add = |code, clear, file: &File, line, message: String| {
        let place = (file.path, line);
        found.push(Weakening::new(code, Certainty::clear_if(clear), place, message.clone(), &message));
    };
    for ((_, old), (file, new)) in changed.iter().filter(|((_, old), _)| old.is_exact) {
        // `!=` with the same value is the same check, turned into the condition of a failure.
        let is_loosened = !new.is_exact || new.is_negated && !old.is_negated;
        let code =
            if is_loosened { WeakeningCode::AssertionLoosened } else { WeakeningCode::ExpectationChanged };
        let message = format!("{} became {}.", quote(&old.shown), quote(&new.shown));
        add(code, is_loosened || !product_changed, file, line_of(file.after(), &new.subject), message);
    }
    // A check lives on in any shape, such as a function's arguments or a loop's list, if new lines have its value.
    let known: HashSet<&str> = scripts.iter().flat_map(|file| file.before().lines()).map(str::trim).collect();
    let lines = scripts.iter().flat_map(|file| file.after().lines()).map(str::trim);
    let fresh: HashSet<&str> =
        lines.filter(|line| !known.contains(line) && !line.starts_with('#')).flat_map(words).collect();
    for (file, old) in &lost {
        if fresh.is_empty() || !words(&old.expected).all(|word| fresh.contains(word)) {
            let message = format!("The script no longer checks {}.", quote(&old.shown));
            let line = line_of(file.before(), &old.subject);
            add(WeakeningCode::AssertionRemoved, gained.len() < lost.len(), file, line, message);
        }
    }
    found
}
