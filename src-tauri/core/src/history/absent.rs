//! Entries and blobs that should be here and are not: lost, or only on another branch.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use sprag_log::Entry;

use super::{
    Problem, ProblemCode,
    files::{BLOBS, entry_path},
    git::{Git, Trace, Traces},
    problem::Step,
};

/// How to restore a file, by its hash.
pub type Copies = HashMap<String, Step>;

/// Every sign that a file has existed.
pub struct Signs<'a> {
    pub git: Option<&'a Git<'a>>,
    pub on_this_branch: &'a Traces,
    /// The entries of those packs on this branch that are gone or changed.
    pub packed: &'a HashMap<String, Entry>,
    /// Absent entries, each with an entry that names it.
    pub gaps: &'a HashMap<String, String>,
    /// Entries that a signature rests on, each with the signed entry.
    pub signed_for: &'a HashMap<String, String>,
    /// Absent entries that a witness holds.
    pub witnessed: &'a HashMap<String, Entry>,
}

#[derive(Default)]
pub struct Absences {
    pub problems: Vec<Problem>,
    /// For what is lost, and for what is damaged.
    pub copies: Copies,
    /// In another branch, a stash or the reflog.
    pub elsewhere: HashSet<String>,
    /// Named by a commit that came here without them, as a cherry-pick does.
    pub never_merged: usize,
}

impl Signs<'_> {
    /// `accounted_for` is true of whatever is here, has a stand-in or was written off.
    pub fn weigh(&self, accounted_for: impl Fn(&str) -> bool, damaged: &HashSet<&String>) -> Absences {
        let known = self.on_this_branch.keys().chain(self.gaps.keys());
        let known =
            known.chain(self.signed_for.keys()).chain(self.witnessed.keys()).chain(damaged.iter().copied());
        let absent: BTreeSet<&String> = known.filter(|hash| !accounted_for(hash)).collect();
        // Every commit is looked through only when something is not simply on this branch.
        let puzzling = absent.iter().any(|hash| !self.on_this_branch.contains_key(*hash));
        let mut anywhere = Traces::new();
        if let Some(git) = self.git.filter(|_| puzzling) {
            anywhere = git.anywhere(None);
            git.open_packs(&mut anywhere, |hash| !accounted_for(hash));
        }
        let trace = |hash: &str| self.on_this_branch.get(hash).or_else(|| anywhere.get(hash));

        let mut absences = Absences::default();
        let mut lost = BTreeMap::new();
        for hash in absent.iter().copied().filter(|hash| !damaged.contains(hash)) {
            let cause = if let Some(trace) = self.on_this_branch.get(hash) {
                match &trace.removed_by {
                    Some(commit) => format!("the commit {commit:.12} removed it"),
                    None => "it was committed on this branch, and its file is gone".into(),
                }
            } else if anywhere.contains_key(hash) {
                absences.elsewhere.insert(hash.clone());
                continue;
            } else if self.witnessed.contains_key(hash) {
                "it was in this checkout, and its file is gone".into()
            } else if let Some(signed) = self.signed_for.get(hash) {
                format!("the signature in {signed:.12} rests on it")
            } else if let Some(namer) = self.gaps.get(hash).filter(|namer| trace(namer).is_none()) {
                format!("the entry {namer:.12} names it")
            } else {
                absences.never_merged += 1;
                continue;
            };
            lost.insert(hash, cause);
        }

        let wanted = Vec::from_iter(
            absent.into_iter().filter(|hash| lost.contains_key(hash) || damaged.contains(hash)),
        );
        let versions = |hash: &str| trace(hash).into_iter().flat_map(|trace| &trace.versions);
        let ids = wanted.iter().flat_map(|hash| versions(hash)).map(|(_, object)| object);
        let objects = self.git.filter(|_| !wanted.is_empty()).map(|git| git.objects(ids)).unwrap_or_default();
        for hash in wanted {
            let from_git =
                || versions(hash).find_map(|(path, id)| committed_copy(hash, path, objects.get(id)?));
            let copy = self
                .witnessed
                .get(hash)
                .map(|entry| restore(entry, "the witness"))
                .or_else(|| self.packed.get(hash).map(|entry| restore(entry, "git")))
                .or_else(from_git);
            absences.copies.extend(copy.map(|copy| (hash.clone(), copy)));
        }
        for (hash, cause) in lost {
            let copy = absences.copies.get(hash);
            // A committed file that was never what its name says is no loss.
            let was_junk = copy.is_none()
                && !self.gaps.contains_key(hash)
                && trace(hash).is_some_and(|it| it.versions.iter().all(|(_, id)| objects.contains_key(id)));
            if !was_junk {
                absences.problems.push(missing(hash, &cause, trace(hash), copy));
            }
        }
        absences
    }
}

fn committed_copy(hash: &str, path: &str, bytes: &[u8]) -> Option<Step> {
    if !path.starts_with(BLOBS) {
        return Entry::open(hash, bytes).ok().map(|entry| restore(&entry, "git"));
    }
    (sprag_log::hash(bytes) == hash).then(|| Step::Restore {
        path: path.into(),
        bytes: bytes.into(),
        from: "git",
    })
}

fn restore(entry: &Entry, from: &'static str) -> Step {
    Step::Restore {
        path: entry_path(&entry.day(), &entry.hash),
        bytes: format!("{}\n", entry.line).into(),
        from,
    }
}

fn missing(hash: &str, cause: &str, trace: Option<&Trace>, copy: Option<&Step>) -> Problem {
    let is_blob = trace.is_some_and(|trace| trace.versions.iter().any(|(path, _)| path.starts_with(BLOBS)));
    let (code, noun) =
        if is_blob { (ProblemCode::BlobMissing, "blob") } else { (ProblemCode::EntryMissing, "entry") };
    let message = format!("The {noun} {hash} is missing: {cause}.");
    let problem = match copy {
        Some(copy) => Problem::repairable(code, message, vec![copy.clone()]),
        None => Problem::for_a_person(code, message, "There is no copy here: look for one in another clone."),
    };
    problem.about(hash)
}
