//! `doctor`'s look at a project: its log, plan, keys and own files.

use std::{fs, path::PathBuf};

use serde::Serialize;
use specta::Type;
use sprag_gates::Problem;

use super::{
    AuditOptions,
    files::{entry_path, files_under},
    git::Git,
};
use crate::{
    Error, Project, Result,
    approval::Keyring,
    init::OWN_FILES,
    project::{LOCAL, LOG, VIEWS},
    text,
};

fn problem(code: &str, message: impl Into<String>, hint: &str) -> Problem {
    Problem { code: code.into(), message: message.into(), hint: hint.into() }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { code: text::name_of(&error.code), message: error.message, hint: error.hint }
    }
}

#[derive(Clone, Debug, Default, Serialize, Type)]
pub struct Checkup {
    pub problems: Vec<Problem>,
    /// What works as it is, and could bite later.
    pub warnings: Vec<Problem>,
}

impl Project {
    /// Faults in the project's set-up and history. The gates have their own check.
    pub fn checkup(&self) -> Result<Checkup> {
        let audit = self.audit(&AuditOptions::default())?;
        let in_log =
            audit.problems.into_iter().map(|it| problem(&text::name_of(&it.code), it.message, &it.hint));
        let crowded = audit
            .crowded
            .then(|| problem("log-crowded", "Old entries are slowing git down.", "Run `sprag compact`."));
        Ok(Checkup {
            problems: in_log.chain(self.set_up_problems()).collect(),
            warnings: crowded.into_iter().chain(self.warnings()).collect(),
        })
    }

    fn set_up_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Ok(standing) = self.standing() {
            problems.extend(self.plan(&standing.ladder).err().map(Problem::from));
        }
        for (path, _) in OWN_FILES.iter().filter(|(path, _)| !self.root.join(path).exists()) {
            problems.push(problem(
                "own-file-missing",
                format!("{path} is missing."),
                "`sprag repair` writes it again.",
            ));
        }
        for folder in [LOG, LOCAL, VIEWS].map(|folder| self.root.join(folder)).iter().filter(|it| it.exists())
        {
            problems
                .extend(tempfile::tempfile_in(folder).err().map(|cause| Error::disk(folder, cause).into()));
        }
        problems
            .extend(Git::find(&self.root, &self.host.environment).iter().flat_map(|git| git_problems(git)));
        problems
    }

    fn warnings(&self) -> Vec<Problem> {
        let mut warnings = Vec::new();
        if let Ok(standing) = self.standing() {
            if standing.approvers.is_empty() {
                let hint = "Enrol your key in the app's Settings, or run `sprag approver add KEY.pub`.";
                warnings.push(problem(
                    "no-approver",
                    "Nobody is enrolled, so an agent could enrol itself.",
                    hint,
                ));
            }
            let unprotected = Keyring::unprotected(self.host.data.as_deref(), self.host.home.as_deref());
            for (file, _) in unprotected.into_iter().filter(|(_, key)| standing.is_approver(key)) {
                let message = format!(
                    "The approver's key {} has no passphrase, so an agent could use it.",
                    file.display()
                );
                warnings.push(problem(
                    "unprotected-key",
                    message,
                    "Give it one with `ssh-keygen -p -f FILE`.",
                ));
            }
        }
        let can_write =
            |data: &&PathBuf| fs::create_dir_all(data).and_then(|()| tempfile::tempfile_in(data)).is_ok();
        if self.host.data.as_ref().filter(can_write).is_none() {
            let message =
                "Sprag's data folder cannot be written, so `git clean` could lose uncommitted entries.";
            warnings.push(problem("no-witness", message, "Commit .sprag often, or keep the app open."));
        }
        let views = || {
            let paths = files_under(&self.root, VIEWS).unwrap_or_default().into_iter();
            Vec::from_iter(paths.map(|path| (fs::read(self.root.join(&path)).ok(), path)))
        };
        let before = views();
        self.write_views();
        let after = views();
        for (_, path) in before.iter().filter(|view| !after.contains(view)) {
            warnings.push(problem(
                "stale-view",
                format!("{path} was out of date."),
                "It has been written again.",
            ));
        }
        warnings
    }
}

fn git_problems(git: &Git) -> Vec<Problem> {
    let mut problems = Vec::new();
    let entry = entry_path("2000-01-01", "0");
    if git.line(&["check-ignore", "--no-index", &entry]).is_some_and(|ignored| !ignored.is_empty()) {
        let hint =
            "Remove the rule that `git check-ignore -v .sprag/log` names, so that clones get the history.";
        problems.push(problem("log-ignored", "Git ignores the log.", hint));
    }
    if git.line(&["ls-files", "--", LOCAL, VIEWS]).is_some_and(|tracked| !tracked.is_empty()) {
        let hint = "Run `git rm -r --cached --ignore-unmatch .sprag/local .sprag/views`.";
        problems.push(problem(
            "local-files-tracked",
            "Git tracks this checkout's index or views, which would conflict.",
            hint,
        ));
    }
    problems
}
