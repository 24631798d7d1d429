//! `audit`: every entry is read again, every signature checked, and git and the witnesses asked what is missing.

use std::{collections::HashSet, path::Path};

use serde::Serialize;
use specta::Type;
use sprag_log::PublicKey;

use super::{
    Problem, ProblemCode,
    absent::Signs,
    authority,
    files::{self, Blobs, entry_path},
    git::Git,
    problem::Step,
};
use crate::{
    Error, ErrorCode, Project, Result, approval::Standing, journal::Subject, project::read_up_to, text::count,
};

const MAX_APPROVERS_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct AuditOptions {
    /// A git commit whose entries must all still be here. Without one, the whole branch counts.
    pub since: Option<String>,
    /// The only keys that may be approvers.
    pub approvers: Option<Vec<PublicKey>>,
}

impl AuditOptions {
    /// The keys in a `.pub`, `authorized_keys` or `allowed_signers` file.
    pub fn approvers_in(file: &Path) -> Result<Vec<PublicKey>> {
        let bad = |cause: String| {
            let hint = "Name a file with one OpenSSH public key on each line.";
            Error::new(ErrorCode::BadKey, format!("{} {cause}.", file.display()), hint)
        };
        let bytes = read_up_to(file, MAX_APPROVERS_BYTES)?.ok_or_else(|| bad("does not exist".into()))?;
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
        let keys: Vec<PublicKey> = lines
            .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
            .map(|(line, number)| {
                PublicKey::parse(line).map_err(|_| bad(format!("has no key on line {number}")))
            })
            .collect::<Result<_>>()?;
        if keys.is_empty() { Err(bad("names no key".into())) } else { Ok(keys) }
    }
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Audit {
    pub ok: bool,
    pub entries: u32,
    /// Those that hold.
    pub signatures: u32,
    pub problems: Vec<Problem>,
    /// Old entries are slowing git down, and `compact` would help.
    pub crowded: bool,
    /// Worth knowing, and no fault.
    pub notices: Vec<String>,
}

impl Project {
    /// Changes nothing that is committed, and runs nothing from the project.
    pub fn audit(&self, options: &AuditOptions) -> Result<Audit> {
        let git = Git::find(&self.root, &self.host.environment);
        let base = match (&options.since, &git) {
            (Some(since), Some(git)) => Some(git.base(since)?),
            (Some(_), None) => {
                let message = "The project is not in a repository that git will read.";
                return Err(Error::new(
                    ErrorCode::Usage,
                    message,
                    "See what `git status` says, or drop --since.",
                ));
            }
            (None, _) => None,
        };
        let (survey, committed) = std::thread::scope(|scope| {
            let committed = scope.spawn(|| git.as_ref().map(|git| git.on_this_branch(base.as_deref())));
            (self.journal.survey(&self.host), committed.join().expect("reading git does not panic"))
        });
        let (survey, (mut on_this_branch, git_is_whole)) =
            (survey?, committed.unwrap_or((Default::default(), true)));
        let (blobs, testimony) = (Blobs::read(&self.root)?, self.testimony(&survey));
        let open_packs = |git: &Git| git.open_packs(&mut on_this_branch, |hash| !blobs.whole.contains(hash));
        let packed = git.as_ref().map(open_packs).unwrap_or_default();
        let stand_ins = self.journal.stand_ins()?;
        let started = self.journal.get::<Standing>(Standing::PREFIX)?;
        let has_start = started.is_some();
        let standing = started.unwrap_or_default();
        let written_off = HashSet::<&str>::from_iter(standing.written_off.iter().map(String::as_str));

        let signed_for = self.signed_for(&standing)?;
        let signs = Signs {
            git: git.as_ref(),
            on_this_branch: &on_this_branch,
            packed: &packed,
            gaps: &survey.gaps,
            signed_for: &signed_for,
            witnessed: &testimony.absent,
        };
        let accounted_for = |hash: &str| {
            survey.present.contains_key(hash)
                || blobs.whole.contains(hash)
                || stand_ins.contains_key(hash)
                || written_off.contains(hash)
                // A command may have written it since the survey.
                || self.journal.indexed_day(hash).is_ok_and(|day| day.is_some())
        };
        let damaged =
            survey.damaged.iter().map(|(_, hash, _)| hash).chain(blobs.changed.iter().map(|(hash, _)| hash));
        let absences = signs.weigh(accounted_for, &damaged.collect());

        let mut problems = files::problems(&self.root, &survey, &blobs, &absences.copies);
        problems.extend(absences.problems);
        let heads = self.journal.heads()?;
        let loose = |hash: &str| {
            heads.iter().any(|head| head == hash)
                && !on_this_branch.contains_key(hash)
                && !testimony.knows(hash)
        };
        problems.extend(authority::unauthorised(&standing, &survey, loose));
        problems.extend(self.untrusted_approvers(&standing, options.approvers.as_deref()));
        for (hash, day) in stand_ins.keys().filter_map(|hash| survey.present.get_key_value(hash)) {
            let path = entry_path(day, hash);
            let message = format!("The entry {path} was redacted, and its file is still here.");
            problems.push(
                Problem::repairable(ProblemCode::RedactedEntry, message, vec![Step::Delete(path)])
                    .about(hash),
            );
        }
        if !has_start && problems.is_empty() {
            let hint = "Copy it from another clone. If the log is simply empty, run `sprag init`.";
            problems.push(Problem::new(
                ProblemCode::NoStart,
                "The log lacks the entry that started the project.",
                hint,
            ));
        }
        if problems.is_empty() {
            let committed =
                |hash: &str| on_this_branch.contains_key(hash) || absences.elsewhere.contains(hash);
            self.tend_witnesses(&survey, &testimony, committed);
        }
        if survey.index_lied {
            let message =
                "The index said something that the log does not, so earlier answers may have been wrong.";
            problems.push(Problem::new(
                ProblemCode::IndexAltered,
                message,
                "It has been built again from the log.",
            ));
        }
        problems.sort_by_key(|problem| problem.code);

        let counted = [
            (absences.elsewhere.len(), "Entries in another branch, a stash or the reflog"),
            (absences.never_merged, "Entries that are named, and never reached this repository"),
            (stand_ins.len(), "Entries that an approver redacted"),
            (written_off.len(), "Files that an approver wrote off"),
        ];
        let counted = counted.into_iter().filter(|(number, _)| *number > 0);
        let mut notices = Vec::from_iter(counted.map(|(number, what)| format!("{what}: {number}.")));
        if survey.unknown > 0 {
            notices.push(format!("This version of Sprag cannot read {}.", count(survey.unknown, "event")));
        }
        let crowded = self.is_crowded(&survey, &on_this_branch);
        if crowded {
            notices.push("The log has enough old files to slow git down. `sprag compact` packs them.".into());
        }
        if !git_is_whole {
            notices
                .push("This clone lacks some of git's history, so an earlier removal would not show.".into());
        }
        let (entries, signatures) = (survey.present.len() as u32, standing.decisions.len() as u32);
        Ok(Audit { ok: problems.is_empty(), entries, signatures, problems, crowded, notices })
    }
}
