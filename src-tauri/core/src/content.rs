//! The project's files at one moment: what proof belongs to.

use std::{
    cell::OnceCell,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use sprag_gates::tree::{Baseline, Changes, Comparison, GitEnv, Tree, TreeOptions};

use crate::{
    Project, Result,
    approval::Standing,
    journal::ALL,
    packet::{Packet, PacketState},
    plan,
    request::Request,
};

/// How long the local copies behind a finished packet's diff are kept.
const KEEP_COPIES: Duration = Duration::from_secs(60 * 24 * 60 * 60);

pub(crate) struct Content {
    pub digest: String,
    pub tree: Tree,
}

impl Content {
    fn of(tree: Tree) -> Result<Self> {
        Ok(Self { digest: tree.digest()?.into(), tree })
    }

    pub fn rescan(self) -> Result<(Self, Changes)> {
        let (tree, changes) = self.tree.rescan()?;
        Ok((Self::of(tree)?, changes))
    }

    pub fn commit(&self) -> Result<Option<String>> {
        Ok(self.tree.head()?)
    }
}

/// Scans only if an answer turns out to depend on the files.
pub(crate) struct LazyContent<'a> {
    project: &'a Project,
    known: Option<&'a Content>,
    scanned: OnceCell<Content>,
}

impl<'a> LazyContent<'a> {
    pub fn new(project: &'a Project, known: Option<&'a Content>) -> Self {
        Self { project, known, scanned: OnceCell::new() }
    }

    pub fn get(&self) -> Result<&Content> {
        if let Some(content) = self.known.or(self.scanned.get()) {
            return Ok(content);
        }
        let content = self.project.scan()?;
        Ok(self.scanned.get_or_init(|| content))
    }

    pub fn digest(&self) -> Result<&str> {
        Ok(&self.get()?.digest)
    }

    /// The scan that was made for this, or else a new one.
    pub fn force(self) -> Result<Content> {
        self.scanned.into_inner().map_or_else(|| self.project.scan(), Ok)
    }
}

impl Project {
    pub(crate) fn scan(&self) -> Result<Content> {
        self.scan_with(Some(self.local()))
    }

    /// Reads every file, since any program of the user's could have doctored the cache.
    pub(crate) fn scan_afresh(&self) -> Result<Content> {
        self.scan_with(None)
    }

    fn scan_with(&self, cache_dir: Option<PathBuf>) -> Result<Content> {
        let git_env = GitEnv::from_vars(|name| self.host.environment.get(name).map(Into::into));
        let options = TreeOptions { cache_dir, plan_filter: Some(plan::without_stage), git_env };
        Content::of(Tree::scan(&self.root, &options)?)
    }

    /// Fixes the content, so that later work can be compared with it.
    pub(crate) fn capture(&self, content: &Content) -> Result<Baseline> {
        Ok(Baseline::capture(&content.tree, &self.baselines)?)
    }

    pub(crate) fn compare<'a>(&'a self, since: &'a Baseline, content: &'a Content) -> Result<Comparison<'a>> {
        Ok(since.compare(&content.tree, &self.baselines)?)
    }

    /// Frees the local copies that are old and that nothing unfinished rests on.
    pub(crate) fn prune_baselines(&self, standing: &Standing) -> Result<()> {
        let mut keep = Vec::from_iter(
            standing.baseline.clone().into_iter().chain(self.floor(standing)?.map(|it| it.content)),
        );
        for state in [PacketState::Open, PacketState::Blocked] {
            let packets = self.journal.tagged::<Packet>(state.name(), ALL)?;
            keep.extend(packets.into_iter().filter_map(|packet| Some(packet.opening?.baseline)));
        }
        for Request { ask, .. } in self.journal.tagged(Request::OPEN, ALL)? {
            keep.extend(ask.content.into_iter().chain(ask.since));
        }
        Baseline::prune(&self.baselines, &keep, SystemTime::now() - KEEP_COPIES);
        Ok(())
    }
}
