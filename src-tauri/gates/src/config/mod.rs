//! The gates of a project, from `sprag.toml` or `hyperfixer.config.json`.

mod duration;
mod hyperfixer;
#[cfg(test)]
mod tests;
mod toml;

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::parsers::Parser;
use crate::process::DEFAULT_TIMEOUT;
use crate::{Command, Error, Result};
pub use duration::{Timeout, parse_duration};

pub const SPRAG_FILE: &str = "sprag.toml";
pub const HYPERFIXER_FILE: &str = "hyperfixer.config.json";
const MAX_BYTES: u64 = 4 * 1024 * 1024;

/// The nearest folder from `start` upward with a config or a log, or else `start`. The search ends at
/// the top of a repository, whose work another project's gates would not judge.
pub fn find_root(start: &Path) -> &Path {
    for folder in start.ancestors() {
        if [SPRAG_FILE, HYPERFIXER_FILE, ".sprag/log"].iter().any(|mark| folder.join(mark).exists()) {
            return folder;
        } else if folder.join(".git").exists() {
            break;
        }
    }
    start
}

/// A project-wide check. Its JSON leaves defaults out, so a new field does not alter old gates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    pub name: String,
    /// Cheaper gates run first, and equal costs run side by side.
    #[serde(default = "default_cost")]
    pub cost: f64,
    /// Only hyperfixer's config may leave it out; such a gate is skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
    /// Globs from the project's root. Without any, the gate is never cached.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<String>,
    /// Chosen from the command when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parser: Option<Parser>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Command>,
    /// Skip the gate when its program is missing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub enabled: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Timeout>,
    /// Names of variables whose values are part of the cache key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub env: Vec<String>,
    /// The folder to run in, from the project's root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
}

fn default_cost() -> f64 {
    10.0
}

fn yes() -> bool {
    true
}

impl Gate {
    pub fn new(name: impl Into<String>, cost: f64, command: Command) -> Self {
        Self {
            name: name.into(),
            cost,
            command: Some(command),
            inputs: Vec::new(),
            parser: None,
            fix: None,
            optional: false,
            enabled: true,
            timeout: None,
            env: Vec::new(),
            cwd: None,
        }
    }

    pub fn time_limit(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0)
    }

    pub fn folder(&self, root: &Path) -> PathBuf {
        self.cwd.as_ref().map_or_else(|| root.to_owned(), |cwd| root.join(cwd))
    }

    /// What is wrong with this gate, given the gates above it.
    fn problem(&self, earlier: &[Gate]) -> Option<String> {
        let leaves_root = |cwd: &String| {
            Path::new(cwd).components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let problem = if self.name.trim().is_empty() {
            return Some("a gate needs a name".into());
        } else if earlier.iter().any(|gate| gate.name == self.name) {
            "is defined twice"
        } else if !self.cost.is_finite() {
            "needs a finite cost"
        } else if [&self.command, &self.fix].into_iter().flatten().any(Command::is_empty) {
            "has an empty command"
        } else if self.cwd.as_ref().is_some_and(leaves_root) {
            "has a cwd outside the project"
        } else if self.env.iter().any(|name| name.is_empty() || name.contains('=')) {
            "must list names in env, without values"
        } else {
            return None;
        };
        Some(format!("gate `{}` {problem}", self.name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub gates: Vec<Gate>,
    pub fail_fast: bool,
    /// Present exactly when the config is hyperfixer's.
    pub out_dir: Option<PathBuf>,
    /// hyperfixer's config may leave `gates` out, which is not the same as listing none.
    pub wants_default_gates: bool,
}

impl Config {
    /// Reads `explicit`, or else the config in `root`. `None` means that the project has none.
    pub fn load(root: &Path, explicit: Option<&Path>) -> Result<Option<Self>> {
        if let Some(path) = explicit {
            return Self::read(root, path)?.ok_or_else(|| Error::ConfigMissing(path.to_owned())).map(Some);
        }
        match Self::read(root, Path::new(SPRAG_FILE))? {
            None => Self::read(root, Path::new(HYPERFIXER_FILE)),
            config => Ok(config),
        }
    }

    /// Reads the text of a `sprag.toml`.
    pub fn from_toml(text: &str) -> Result<Self> {
        toml::parse(Source::new(SPRAG_FILE, text))
    }

    /// Reads the text of a `hyperfixer.config.json`.
    pub fn from_hyperfixer(text: &str) -> Result<Self> {
        hyperfixer::parse(Source::new(HYPERFIXER_FILE, text))
    }

    fn read(root: &Path, name: &Path) -> Result<Option<Self>> {
        let path = root.join(name);
        let file = name.to_string_lossy();
        let refuse = |problem: &str| Source::new(&file, "").error(None, problem);
        match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(found) if !found.is_file() => return Err(refuse("is not a file")),
            Ok(found) if found.len() > MAX_BYTES => return Err(refuse("is larger than 4 MiB")),
            _ => {}
        }
        let bytes = std::fs::read(&path).map_err(Error::io(&path))?;
        let text = String::from_utf8(bytes).map_err(|_| refuse("is not saved as UTF-8"))?;
        let source = Source::new(&file, &text);
        let is_toml = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        if is_toml { toml::parse(source) } else { hyperfixer::parse(source) }.map(Some)
    }
}

/// A config's text, for errors that name their line.
#[derive(Clone, Copy)]
struct Source<'a> {
    file: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text: text.trim_start_matches('\u{feff}') }
    }

    fn line_at(self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
    }

    fn error(self, line: Option<usize>, problem: impl Into<String>) -> Error {
        Error::BadConfig { file: self.file.to_owned(), line, problem: problem.into() }
    }
}
