//! The demo project. Nothing in it is staged: a script plays the agent, and Sprag runs every check.

use std::fs;
use std::path::{Path, PathBuf};

use sprag_gates::Command;

use crate::evidence::{ReviewOptions, VerifyOptions};
use crate::loops::NewLoop;
use crate::note::{HypothesisState, NewNote, NoteKind};
use crate::packet::{CompleteOptions, PacketOptions, RunOptions};
use crate::{Error, ErrorCode, Host, Project, Result, error::At, init::InitOptions, stage::AdvanceOptions};

macro_rules! source {
    ($path:literal) => {
        ($path, include_str!(concat!("files/", $path)))
    };
}

const NAME: &str = "notes-cli";

impl Project {
    /// Builds the demo in a new folder under `parent`, up to its first request, and gives its root.
    pub fn demo(parent: &Path, host: Host) -> Result<PathBuf> {
        let python = python(&host, parent)?;
        fs::create_dir_all(parent).at(parent)?;
        let folder = tempfile::Builder::new().prefix("").tempdir_in(parent).at(parent)?;
        let host = Host { actor: "demo-agent".into(), ..host };
        Agent { root: folder.path().join(NAME), host, python }.work()?;
        Ok(folder.keep().join(NAME))
    }
}

fn python(host: &Host, cwd: &Path) -> Result<&'static str> {
    // On Windows, `python3` is often only a shortcut to the Store.
    let names: &[&str] = if cfg!(windows) { &["py", "python"] } else { &["python3"] };
    names.iter().copied().find(|name| host.environment.find_program(name, cwd).is_some()).ok_or_else(|| {
        let message = "The demo runs real Python tests, and Python 3 was not found.";
        Error::new(ErrorCode::NotStarted, message, "Install it, or open a folder of your own.")
    })
}

struct Agent {
    root: PathBuf,
    host: Host,
    python: &'static str,
}

impl Agent {
    fn work(&self) -> Result<()> {
        let gates = source!("gates.toml").1.replace("python3", self.python);
        self.write(&[
            source!("plan.md"),
            ("sprag.toml", &gates),
            (".gitignore", "__pycache__/\nnotes.txt\n"),
        ])?;
        self.write(&[("notes/__init__.py", ""), ("tests/__init__.py", "")])?;
        Project::init(&self.root, self.host.clone(), InitOptions::default())?;

        self.open("Add a note and list all notes", "tests.test_store")?;
        self.write(&[source!("notes/store.py"), source!("tests/test_store.py")])?;
        self.complete(true)?;

        self.open("Search notes by tag", "tests.test_search")?;
        let (path, search) = source!("notes/search.py");
        self.write(&[(path, &search.replace("note.lower()", "note")), source!("tests/test_search.py")])?;
        self.complete(false)?;
        self.write(&[(path, search)])?;
        self.complete(true)?;

        self.open("Add and find notes from the shell", "tests.test_cli")?;
        self.write(&[source!("notes/__main__.py"), source!("tests/test_cli.py")])?;
        self.complete(true)?;

        let (name, breakdown) = source!("breakdown.toml");
        self.project()?
            .add_packets(None, crate::packet::PacketDraft::parse_all(name, breakdown.as_bytes())?)?;
        self.project()?.later("Remind me of a note on a given day")?;

        self.prove("core_ux", "tests.test_cli")?;
        self.remember()?;
        self.prove("validation_coverage", "discover")?;
        let review = "Both items of the MVP work from the shell: adding a note takes one command, and search follows #tags.";
        self.project()?.add_review("product_completeness", review, ReviewOptions::default())?;
        self.project()?.advance(AdvanceOptions::default()).map(drop)
    }

    fn remember(&self) -> Result<()> {
        let project = self.project()?;
        let note = |kind, text: &str| project.add_note(NewNote::new(kind, text));
        let first = note(NoteKind::Decision, "A tag matches only as it was typed.")?;
        let better = NewNote::new(
            NoteKind::Decision,
            "Tags match in any letter case, since people type #Work and #work alike.",
        );
        project.add_note(NewNote {
            supersedes: vec![first.id],
            files: vec!["notes/search.py".into()],
            ..better
        })?;
        note(
            NoteKind::Constraint,
            "Use only Python's standard library, so that there is nothing to install.",
        )?;
        let cause = note(NoteKind::Hypothesis, "The store lists notes out of order.")?;
        let run = project.verify(&self.tests("tests.test_store"), VerifyOptions::default())?.evidence;
        project.judge_hypothesis(&cause.id, HypothesisState::Excluded, Some(&run.id), None)?;
        project
            .open_loop(&NewLoop { text: "Choose a name for the command".into(), ..NewLoop::default() })
            .map(drop)
    }

    fn project(&self) -> Result<Project> {
        Project::open(&self.root, self.host.clone())
    }

    fn tests(&self, module: &str) -> Command {
        Command::argv([self.python, "-m", "unittest", module])
    }

    fn write(&self, files: &[(&str, &str)]) -> Result<()> {
        files.iter().try_for_each(|(path, text)| {
            let path = self.root.join(path);
            let made = fs::create_dir_all(path.parent().unwrap_or(&self.root));
            made.and_then(|()| fs::write(&path, text)).at(&path)
        })
    }

    fn open(&self, focus: &str, module: &str) -> Result<()> {
        let packet = PacketOptions { checks: vec![self.tests(module).to_string()], ..Default::default() };
        self.project()?.run(RunOptions { focus: Some(focus.into()), packet, ..Default::default() }).map(drop)
    }

    fn complete(&self, should_pass: bool) -> Result<()> {
        let completion = self.project()?.complete(CompleteOptions::default())?;
        match completion.findings.first().filter(|_| should_pass) {
            None => Ok(()),
            Some(finding) => {
                let message = format!("The demo's checks do not pass here. {}", finding.message);
                Err(Error::new(
                    ErrorCode::NotReady,
                    message,
                    format!("Check that `{}` works in a terminal.", self.python),
                ))
            }
        }
    }

    fn prove(&self, axis: &str, module: &str) -> Result<()> {
        let options = VerifyOptions { axis: Some(axis.into()), ..Default::default() };
        self.project()?.verify(&self.tests(module), options).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::packet::PacketState;

    #[test]
    fn the_demo_ends_with_a_request_that_can_be_approved() {
        let parent = tempfile::tempdir().unwrap();
        let host = Host::new("person", std::env::vars_os().collect());
        let project = Project::open(&Project::demo(parent.path(), host.clone()).unwrap(), host).unwrap();
        assert_eq!(
            Vec::from_iter(project.packets().unwrap().iter().map(|it| it.state)),
            [&[PacketState::Done; 3][..], &[PacketState::Planned; 5]].concat()
        );

        let signer = crate::Signer::generate().unwrap();
        project.enrol(signer.public_key()).unwrap();
        let request = &project.inbox().unwrap().requests[0];
        assert_eq!(project.approve(&request.id, &signer, None).unwrap().stage, "usable-mvp");
    }

    #[test]
    fn without_python_nothing_is_written() {
        let parent = tempfile::tempdir().unwrap();
        let host = Host::new("person", [("PATH", parent.path())].into_iter().collect());
        assert_eq!(Project::demo(parent.path(), host).unwrap_err().code, ErrorCode::NotStarted);
        assert_eq!(parent.path().read_dir().unwrap().count(), 0);
    }
}
