//! A project's gates, ready to run: the short way into this crate.

use std::path::{Path, PathBuf};

use crate::config::{Config, Gate};
use crate::pipeline::{self, OnProgress, Options, State};
use crate::tree::Tree;
use crate::{Cancel, Environment, Error, Result, Verdict, detect};

#[derive(Clone, Debug)]
pub struct Checker {
    pub root: PathBuf,
    pub gates: Vec<Gate>,
    /// Whether the gates were guessed from the project's files, for want of any in a config.
    pub detected: bool,
    pub options: Options,
    pub environment: Environment,
    config_file: Option<PathBuf>,
}

/// The last verdict, and whether the config and files are still those that it judged.
#[derive(Clone, Debug, serde::Serialize, specta::Type)]
pub struct LastVerdict {
    pub verdict: Verdict,
    pub current: bool,
}

impl Checker {
    /// Reads the config. Nothing is run or written. Relative paths start at `root`.
    pub fn open(
        root: &Path,
        config_file: Option<&Path>,
        out_dir: Option<&Path>,
        environment: Environment,
    ) -> Result<Self> {
        let root = std::path::absolute(root).map_err(Error::io(root))?;
        let config = Config::load(&root, config_file)?;
        let state = State::for_project(&root, config.as_ref(), out_dir);
        let options = Options { state, ..Options::for_project(&root, config.as_ref()) };
        let detected = config.as_ref().is_none_or(|config| config.wants_default_gates);
        let gates = config.filter(|_| !detected).map_or_else(|| detect::gates(&root), |config| config.gates);
        Ok(Self { root, gates, detected, options, environment, config_file: config_file.map(Into::into) })
    }

    pub fn check(&self, cancel: &Cancel, progress: OnProgress<'_>) -> Result<Verdict> {
        pipeline::run(
            self.known_gates()?,
            &self.options,
            &mut self.tree(),
            &self.environment,
            cancel,
            progress,
        )
    }

    pub fn fix(&self, cancel: &Cancel, progress: OnProgress<'_>) -> Result<Verdict> {
        pipeline::fix(
            self.known_gates()?,
            &self.options,
            &mut self.tree(),
            &self.environment,
            cancel,
            progress,
        )
    }

    pub fn last_verdict(&self) -> Result<LastVerdict> {
        let state = &self.options.state;
        let verdict = state.verdict().ok_or_else(|| Error::NoVerdict(state.verdict_file()))?;
        // The scan may save its cache, and that must not show in git.
        state.create()?;
        let current =
            pipeline::is_current(&verdict, &self.gates, &self.options, &self.tree(), &self.environment)?;
        Ok(LastVerdict { verdict, current })
    }

    /// The same choices, with the gates as they are configured under `root` now.
    pub(crate) fn reread(&self, root: &Path) -> Result<Self> {
        let fresh = Self::open(root, self.config_file.as_deref(), None, self.environment.clone())?;
        Ok(Self { options: self.options.clone(), ..fresh })
    }

    pub(crate) fn tree(&self) -> Tree {
        Tree::open(&self.root, &self.options.tree_options(&self.environment))
    }

    pub(crate) fn known_gates(&self) -> Result<&[Gate]> {
        if self.detected && self.gates.is_empty() { Err(Error::NoGates) } else { Ok(&self.gates) }
    }
}
