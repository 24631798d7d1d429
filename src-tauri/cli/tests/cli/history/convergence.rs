//! Several clones work and pull from each other at random, and end in one state.

use super::{Dice, log_of, sized};
use crate::project::TestProject;
use crate::spine::{id, started};

const CLONES: usize = 3;

#[test]
fn clones_with_the_same_entries_have_the_same_state() {
    (0..sized(1, 10)).for_each(|seed| simulate(Dice(seed as u64), sized(50, 120)));
}

fn simulate(mut dice: Dice, steps: usize) {
    let origin = started();
    let key = origin.key("person");
    let clones = [(); CLONES].map(|()| origin.clone_with(&[]));
    let pull = |into: &TestProject, from: &TestProject, how: &str| {
        [into, from].into_iter().for_each(|clone| clone.commit("Work"));
        into.git(&["pull", "--quiet", "--no-edit", how, from.root.to_str().unwrap(), "main"]);
    };
    let mut packets = vec![clones[0].write_entry("First")];
    let mut notes = vec![id(&clones[0].json(&["note", "finding", "First"], 0)["note"])];
    let mut written = std::collections::BTreeSet::new();
    for step in 0..steps {
        let (clone, text) = (&clones[dice.below(CLONES)], format!("Step {step}"));
        let packet = packets[dice.below(packets.len())].clone();
        // A clone may not have heard of the packet, or it may be closed: a refusal is an answer too.
        let attempt = |args: &[&str]| assert!([0, 1, 2, 4].contains(&clone.sprag(args).code), "{args:?}");
        let note = notes[dice.below(notes.len())].clone();
        match dice.below(13) {
            0 | 1 => packets.push(clone.write_entry(&text)),
            2 => attempt(&["resume", &packet]),
            3 => attempt(&["run", &text]),
            4 => attempt(&["block", &text]),
            5 => attempt(&["drop", &text]),
            6 => match clone.status()["grants"].get(0) {
                Some(grant) => attempt(&["grant", "revoke", &id(grant)]),
                None => _ = clone.json(&["grant", "add", "beta", "--key", &key], 0),
            },
            7 => notes.push(id(&clone.json(&["note", "finding", &text], 0)["note"])),
            8 => attempt(&["note", "finding", &text, "--supersedes", &note]),
            9 => {
                let loops = clone.json(&["loop", "list"], 0);
                loops["loops"].get(0).inspect(|open| attempt(&["loop", "close", &id(open), &text]));
            }
            _ => pull(clone, &clones[dice.below(CLONES)], ["--rebase", "--no-rebase"][dice.below(2)]),
        }
        written.extend(log_of(&clone.root).into_iter().map(|entry| entry.hash));
    }

    clones.iter().for_each(|clone| pull(&clones[0], clone, "--no-rebase"));
    let expected = clones[0].clone_with(&[]).folded();
    for clone in &clones {
        pull(clone, &clones[0], "--no-rebase");
        assert_eq!(clone.assert_intact()["entries"], written.len());
        assert_eq!(clone.folded(), expected);
    }
}
