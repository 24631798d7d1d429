//! Merging a worktree with what has landed meanwhile, proving that, and landing it.

use std::{collections::BTreeSet, fs, path::Path};

use sprag_core::{
    Finding, Project, Result,
    drive::{Stop, StopReason},
    packet::PacketState,
    text,
};

use super::{
    git::Files,
    worktree::{Phase, Worktree},
};
use crate::drive::{
    lock,
    packet::{Bench, Verdict},
};

/// The person's checkout at the moment of the merge.
struct Target {
    files: Files,
    head: String,
    uncommitted: BTreeSet<String>,
}

impl Bench for Worktree<'_> {
    fn root(&self) -> &Path {
        &self.root
    }

    fn prove(&mut self, project: &Project, id: &str) -> Result<Verdict> {
        let (yard, driver) = (self.yard, self.yard.driver);
        let mut files = self.save()?;
        let unresolved = self.unresolved();
        if !unresolved.is_empty() {
            project.refuse_packet(id, &unresolved)?;
            return Ok(Verdict::Refused(unresolved));
        }
        let ours = yard.main.changed(&self.work.base, &self.work.tree)?;
        let began_on = self.work.base.clone();
        driver.doing(id, "Waiting for its turn to land");
        let aside = self.set_aside_ignored()?;
        let turn = lock(&yard.queue);
        driver.doing(id, "Running the checks on the merged files");
        let mut verdict = loop {
            if let Some(verdict) = self.try_landing(id, &mut files, &ours).transpose() {
                break verdict;
            }
        };
        drop(turn);
        if let Some(aside) = aside {
            let paths = text::some_of(&aside.paths);
            if matches!(verdict, Ok(Verdict::Done)) {
                let folder = aside.folder.display();
                driver
                    .tell(Some(id), &format!("Ignored files ({paths}) did not land, and are in `{folder}`."));
            } else {
                aside.put_back()?;
            }
            if let Ok(Verdict::Refused(findings)) = &mut verdict {
                let message =
                    format!("The checks ran without {paths}, which git ignores and so cannot land.");
                findings.push(Finding::conflict(
                    &paths,
                    message,
                    "Move what the work needs to a path that git keeps.",
                ));
            }
        }
        let verdict = verdict?;
        // What was merged in may need other dependencies.
        if matches!(verdict, Verdict::Refused(_))
            && self.work.base != began_on
            && self.record.conflicts.is_empty()
        {
            self.set_up()?;
        }
        Ok(verdict)
    }
}

impl Worktree<'_> {
    /// None if the person committed or switched branches meanwhile, so that it has to be done again.
    fn try_landing(
        &mut self,
        id: &str,
        files: &mut Files,
        ours: &BTreeSet<String>,
    ) -> Result<Option<Verdict>> {
        let (driver, main) = (self.yard.driver, &self.yard.main);
        let there = driver.open(&driver.root)?.packet(id)?;
        if matches!(there.state, PacketState::Open | PacketState::Done | PacketState::Dropped) {
            let message = format!(
                "{id} is {} in the project itself by now, so this work did not land.",
                there.state.name()
            );
            return Ok(Some(Verdict::Stuck(Stop::new(StopReason::Conflict, message, ""), Vec::new())));
        }
        let mut target = {
            let _turn = lock(&self.yard.files);
            Target { head: main.head()?, files: main.files()?, uncommitted: main.uncommitted()? }
        };
        if let Some(stuck) = self.clash(ours, &target)? {
            return Ok(Some(stuck));
        }
        if ![&self.work.base, &self.work.tree].contains(&&target.files.tree) {
            self.merge(files, &target)?;
        } else {
            Project::carry_log(&driver.root, &self.root)?;
        }

        let project = driver.open(&self.root)?;
        let merged = project.digest()?;
        let mut findings = self.unresolved();
        if findings.is_empty() {
            findings = project.broken_neighbours(id, self.record.began)?;
        }
        if findings.is_empty() {
            findings = project.prove_packet(id)?;
        } else {
            project.refuse_packet(id, &findings)?;
        }
        if !findings.is_empty() {
            return Ok(Some(Verdict::Refused(findings)));
        }
        // The checks may have left files behind, and those are part of what was proven.
        if project.digest()? != merged {
            *files = self.save()?;
        }
        drop(project);

        let paths = main.changed(&target.files.tree, &self.work.tree)?;
        let _turn = lock(&self.yard.files);
        if main.head()? != target.head {
            return Ok(None);
        }
        if let Some(stuck) = self.clash(&paths, &target)? {
            return Ok(Some(stuck));
        }
        // The files go first, so that the log never says "done" without them.
        if let Err(error) = main.change(&mut target.files, &self.work.tree) {
            target.uncommitted = main.uncommitted()?;
            return self.clash(&paths, &target)?.map(Some).ok_or(error);
        }
        Project::carry_log(&self.root, &driver.root)?;
        let message = format!("{}\n\nSprag-Packet: {id}", text::clip(&there.title, 200));
        if let Err(error) = main.commit(&paths, &message) {
            driver
                .tell(Some(id), &format!("Its files have landed, but are not committed: {}", error.message));
        }
        Ok(Some(Verdict::Done))
    }

    /// Moves the work on top of the person's present files.
    fn merge(&mut self, files: &mut Files, target: &Target) -> Result<()> {
        let main = &self.yard.main;
        let theirs = main.loose_commit(&target.files.tree, &self.work.base_commit, "Working files")?;
        let (merged, conflicts) = main.merge(&self.work.commit, &theirs)?;
        (self.record.conflicts, self.record.conflicted_tree) = (conflicts, merged.clone());
        self.enter(Phase::Restoring)?;
        (self.work.base_commit, self.work.base) = (theirs, target.files.tree.clone());
        self.keep(merged)?;
        // Evidence names the commit that it ran on, which should be one that lasts.
        self.checkout.ask(&["update-ref", "--no-deref", "HEAD", &target.head])?;
        self.checkout.ask(&["reset", "--quiet"])?;
        self.restore(files)
    }

    /// A conflict that no marker can show, as in a picture, stands until the agent has changed something.
    fn unresolved(&mut self) -> Vec<Finding> {
        let untouched = self.work.tree == self.record.conflicted_tree;
        let has_markers = |path: &String| {
            let bytes = fs::read(self.checkout.top.join(path)).unwrap_or_default();
            bytes
                .split(|byte| *byte == b'\n')
                .any(|line| line.starts_with(b"<<<<<<< ") || line.starts_with(b">>>>>>> "))
        };
        self.record.conflicts.retain(|path| untouched || has_markers(path));
        let finding = |path: &String| {
            let path = self.in_project(path);
            let message = format!("{path} conflicts with work that landed meanwhile.");
            Finding::conflict(
                path,
                message,
                "Edit it so that both changes hold, and remove the conflict markers.",
            )
        };
        self.record.conflicts.iter().map(finding).collect()
    }

    /// Refuses the packet if landing these paths would touch what the person has not committed.
    fn clash(&self, paths: &BTreeSet<String>, target: &Target) -> Result<Option<Verdict>> {
        let is_theirs = |path: &&String| {
            let folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
            target.uncommitted.contains(*path)
                || (folders.into_iter().any(|it| target.uncommitted.contains(it))
                    && self.yard.main.top.join(path).exists())
        };
        let mut clashing = Vec::from_iter(paths.iter().filter(is_theirs));
        if !clashing.is_empty() {
            // What is there already, as after a landing that was cut off, needs no change.
            let differing = self.yard.main.changed(&target.files.tree, &self.work.tree)?;
            clashing.retain(|path| differing.contains(*path));
        }
        let clashing = Vec::from_iter(clashing.into_iter().map(|path| self.in_project(path)));
        let Some(first) = clashing.first() else { return Ok(None) };
        let message = format!(
            "{} would change {}, where you have uncommitted changes.",
            self.id,
            text::some_of(&clashing)
        );
        let hint = "Commit or stash them, then drive again.";
        let findings = vec![Finding::conflict(first, message.clone(), hint)];
        self.yard.driver.open(&self.root)?.refuse_packet(&self.id, &findings)?;
        Ok(Some(Verdict::Stuck(Stop::new(StopReason::Conflict, message, hint), findings)))
    }

    fn in_project<'p>(&self, path: &'p str) -> &'p str {
        path.strip_prefix(&self.checkout.prefix).unwrap_or(path)
    }
}
