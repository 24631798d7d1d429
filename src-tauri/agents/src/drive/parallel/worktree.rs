//! One packet's worktree: the person's files as they stand, and the packet's work on top.
//!
//! `refs/sprag/ID` holds that work as one commit whose parent is what it rests on. The worktree can always
//! be rebuilt from it, so a crash at any step loses nothing.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sprag_core::{Error, ErrorCode, Project, Result, Time, packet::PacketState};
use sprag_gates::{
    process::{self, Launch},
    tree::write_atomically,
};

use super::{
    Yard,
    git::{Checkout, Files},
};
use crate::drive::lock;

/// Kept in a file beside the worktree.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub phase: Phase,
    /// Packets finished after this are its neighbours.
    pub began: Time,
    /// The files that the last merge left in conflict, and the tree that it left.
    pub conflicts: Vec<String>,
    pub conflicted_tree: String,
    /// The ignored paths that were copied or set up for it.
    pub prepared: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The folder holds nothing of value yet.
    Creating,
    /// The ref holds the work, and the folder may hold only part of it.
    Restoring,
    #[default]
    Ready,
}

/// What the ref holds.
#[derive(Clone, Default)]
pub struct Work {
    pub base_commit: String,
    pub base: String,
    pub commit: String,
    pub tree: String,
}

pub struct Worktree<'a> {
    pub yard: &'a Yard<'a>,
    pub id: String,
    pub root: PathBuf,
    pub checkout: Checkout,
    pub record: Record,
    pub work: Work,
    record_file: PathBuf,
}

impl<'a> Worktree<'a> {
    /// With the packet open in it. Also says whether earlier work was found.
    pub fn prepare(yard: &'a Yard<'a>, id: &str) -> Result<(Self, bool)> {
        let (driver, main) = (yard.driver, &yard.main);
        let folder = driver.worktree_folder(id).ok_or_else(|| {
            Error::new(
                ErrorCode::Usage,
                "There is no folder to keep worktrees in.",
                "Set HOME or SPRAG_DATA_DIR.",
            )
        })?;
        let record_file = record_file(&folder);
        let saved = fs::read(&record_file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut record: Record = saved.unwrap_or_default();
        let earlier = read_work(main, id);
        let is_new = record.phase == Phase::Creating || !folder.exists();

        let turn = lock(&yard.files);
        let work = match &earlier {
            Some(work) => work.clone(),
            None if is_new => {
                record.began = driver.host.now();
                let tree = main.files()?.tree;
                let base_commit = main.loose_commit(&tree, "HEAD", "Working files")?;
                Work { commit: base_commit.clone(), base_commit, base: tree.clone(), tree }
            }
            None => {
                let message =
                    format!("{} is in the way, and git no longer has {}.", folder.display(), name_of(id));
                return Err(Error::new(
                    ErrorCode::Disk,
                    message,
                    "Take what you need from it, then delete it.",
                ));
            }
        };
        if is_new {
            record.phase = Phase::Creating;
            write(&record_file, &record)?;
            if folder.exists() {
                fs::remove_dir_all(&folder).map_err(|cause| Error::disk(&folder, cause))?;
            }
            main.ask(&[
                "worktree",
                "add",
                "--quiet",
                "--force",
                "--detach",
                &folder.to_string_lossy(),
                "HEAD",
            ])?;
        }
        drop(turn);

        let checkout = Checkout::at(&folder, &driver.host.environment)?;
        let root = checkout.top.join(&main.prefix).components().collect();
        let checkout = checkout.with_prefix(&main.prefix);
        let mut worktree = Self { yard, id: id.into(), root, checkout, record, work, record_file };
        if earlier.is_none() {
            worktree.keep(worktree.work.tree.clone())?;
        }
        if worktree.record.phase != Phase::Ready {
            worktree.restore(&mut worktree.checkout.files()?)?;
        }
        Project::carry_log(&driver.root, &worktree.root)?;
        let project = driver.open(&worktree.root)?;
        if project.packet(id)?.state != PacketState::Done {
            project.resume(Some(id))?;
        }
        let resumed = !is_new || worktree.has_work();
        Ok((worktree, resumed))
    }

    /// Puts the files as they are now in the ref.
    pub fn save(&mut self) -> Result<Files> {
        let files = self.checkout.files()?;
        if self.record.phase == Phase::Ready && files.tree != self.work.tree {
            self.keep(files.tree.clone())?;
        }
        Ok(files)
    }

    pub fn has_work(&self) -> bool {
        self.work.tree != self.work.base
    }

    /// Makes the ref hold `tree`, on top of the present base.
    pub fn keep(&mut self, tree: String) -> Result<()> {
        let main = &self.yard.main;
        let commit = main.loose_commit(&tree, &self.work.base_commit, &format!("Work on {}", self.id))?;
        main.ask(&["update-ref", "--create-reflog", &name_of(&self.id), &commit])?;
        (self.work.commit, self.work.tree) = (commit, tree);
        Ok(())
    }

    /// Makes the files what the ref says: first its base, which becomes the packet's baseline, then its work.
    pub fn restore(&mut self, files: &mut Files) -> Result<()> {
        let driver = self.yard.driver;
        self.checkout.change(files, &self.work.base)?;
        if self.record.phase == Phase::Creating {
            self.copy_ignored()?;
            self.set_up()?;
            self.record.prepared = self.checkout.ignored()?;
        }
        Project::carry_log(&driver.root, &self.root)?;
        let project = driver.open(&self.root)?;
        let packet = project.packet(&self.id)?;
        if matches!(packet.state, PacketState::Planned | PacketState::Blocked) {
            let opened = project.resume(Some(&self.id));
            if opened.as_ref().is_err_and(|error| error.code == ErrorCode::CapabilityGap) {
                // That has blocked it, which the person must see.
                Project::carry_log(&self.root, &driver.root)?;
            }
            opened?;
        }
        if packet.opened.is_some() {
            project.rebase_packet(&self.id)?;
        }
        self.checkout.change(files, &self.work.tree)?;
        self.enter(Phase::Ready)
    }

    pub fn enter(&mut self, phase: Phase) -> Result<()> {
        self.record.phase = phase;
        write(&self.record_file, &self.record)
    }

    fn copy_ignored(&self) -> Result<()> {
        let driver = self.yard.driver;
        let own = [".sprag/.gitignore", ".sprag/.gitattributes"];
        for path in own.into_iter().chain(driver.settings.copy.iter().map(String::as_str)) {
            let from = driver.root.join(path);
            copy(&from, &self.root.join(path)).map_err(|cause| Error::disk(&from, cause))?;
        }
        Ok(())
    }

    pub fn set_up(&self) -> Result<()> {
        let driver = self.yard.driver;
        let Some(command) = &driver.settings.setup else { return Ok(()) };
        driver.doing(&self.id, "Setting up its worktree");
        let launch = Launch::new(command, &self.root, &driver.host.environment, &driver.host.cancel);
        let ran = process::run(Launch { timeout: driver.settings.agent_timeout.0, ..launch });
        if ran.succeeded() {
            return Ok(());
        }
        let message =
            format!("The set-up command `{command}` failed in a worktree. {}", ran.tail(400).trim());
        Err(Error::new(
            ErrorCode::NotStarted,
            driver.secrets.mask(&message),
            "Mend `setup` under [drive] in sprag.toml.",
        ))
    }

    /// Only once its work has landed, or if it has none. What cannot be removed is merely left.
    pub fn remove(self) {
        let (main, _turn) = (&self.yard.main, lock(&self.yard.files));
        if main.ask(&["worktree", "remove", "--force", &self.checkout.top.to_string_lossy()]).is_ok() {
            let _ = main.ask(&["update-ref", "-d", &name_of(&self.id)]);
            let _ = fs::remove_file(&self.record_file);
        }
    }
}

pub fn record_file(folder: &Path) -> PathBuf {
    folder.with_added_extension("json")
}

fn name_of(id: &str) -> String {
    format!("refs/sprag/{id}")
}

fn read_work(main: &Checkout, id: &str) -> Option<Work> {
    let [a, b, c, d] = ["^", "^^{tree}", "", "^{tree}"].map(|path| name_of(id) + path);
    let answer = main.ask(&["rev-parse", &a, &b, &c, &d, "--"]).ok()?;
    let mut ids = answer.lines().map(String::from);
    Some(Work { base_commit: ids.next()?, base: ids.next()?, commit: ids.next()?, tree: ids.next()? })
}

fn write(file: &Path, record: &Record) -> Result<()> {
    write_atomically(file, &serde_json::to_vec(record).expect("plain data"))
        .map_err(|cause| Error::disk(file, cause))
}

/// A file or a folder, less the links in it. What is absent here, or present there, is passed over.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            if !entry.file_type()?.is_symlink() {
                copy(&entry.path(), &to.join(entry.file_name()))?;
            }
        }
    } else if from.is_file() && !to.exists() {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(from, to)?;
    }
    Ok(())
}
