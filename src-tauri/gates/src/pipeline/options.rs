//! What a caller may choose about a run.

use std::path::Path;

use super::State;
use crate::config::{Config, Gate};
use crate::tree::{Dialect, GitEnv, Inputs, TreeOptions};
use crate::{Environment, Error, Result};

#[derive(Clone, Debug)]
pub struct Options {
    pub state: State,
    pub dialect: Dialect,
    pub fail_fast: bool,
    pub use_cache: bool,
    /// Wait for another run to end, instead of refusing.
    pub wait_for_lock: bool,
    /// Run just these gates, disabled or not.
    pub only: Option<Vec<String>>,
    pub max_cost: Option<f64>,
    /// Make `{changed}` stand for git's changed files, instead of all files.
    pub changed: bool,
    /// Name the files behind a cache miss.
    pub explain: bool,
    /// Report [`super::Progress::Output`].
    pub live_output: bool,
}

impl Options {
    /// Every enabled gate, with the cache, as `config` asks.
    pub fn for_project(root: &Path, config: Option<&Config>) -> Self {
        let is_hyperfixers = config.is_some_and(|config| config.out_dir.is_some());
        Self {
            state: State::for_project(root, config, None),
            dialect: if is_hyperfixers { Dialect::Hyperfixer } else { Dialect::Globset },
            fail_fast: config.is_none_or(|config| config.fail_fast),
            use_cache: true,
            wait_for_lock: false,
            only: None,
            max_cost: None,
            changed: false,
            explain: false,
            live_output: false,
        }
    }

    pub fn tree_options(&self, environment: &Environment) -> TreeOptions {
        TreeOptions {
            cache_dir: self.use_cache.then(|| self.state.local.clone()),
            plan_filter: None,
            git_env: GitEnv::from_vars(|name| environment.get(name).map(Into::into)),
        }
    }

    pub(crate) fn inputs(&self, patterns: &[String]) -> Result<Inputs> {
        Ok(self.state.own_paths().iter().fold(Inputs::new(patterns, self.dialect)?, Inputs::skipping))
    }

    pub(crate) fn selects(&self, gate: &Gate) -> bool {
        let named = self.only.as_ref().map_or(gate.enabled, |names| names.contains(&gate.name));
        named && self.max_cost.is_none_or(|limit| gate.cost <= limit)
    }

    pub(super) fn refuse_unknown_names(&self, gates: &[Gate]) -> Result<()> {
        let known = || gates.iter().map(|gate| gate.name.clone());
        match self.only.iter().flatten().find(|name| known().all(|known| known != **name)) {
            Some(name) => Err(Error::UnknownGate { name: name.clone(), known: known().collect() }),
            None => Ok(()),
        }
    }
}
