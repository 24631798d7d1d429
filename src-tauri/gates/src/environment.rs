//! The variables that child processes get.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// Git sets these for hooks. A test that inherits them would write to the person's repository.
const REPOSITORY_VARIABLES: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// All that a child sees. Collect one from pairs: `std::env::vars_os().collect()`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl<K: Into<OsString>, V: Into<OsString>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let pairs = pairs.into_iter().map(|(name, value)| (key(name.into()), value.into()));
        Self(pairs.filter(|(name, _)| !REPOSITORY_VARIABLES.iter().any(|known| name == known)).collect())
    }
}

/// Values may be secrets, so only names are shown.
impl std::fmt::Debug for Environment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

impl Environment {
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.0.get(&key(name.into())).map(OsString::as_os_str)
    }

    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.0.insert(key(name.into()), value.into());
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(&key(name.into()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.0.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }

    /// Inside a hook, git's own variables cannot be told from the person's, so all go.
    pub fn without_git(&self) -> Self {
        self.iter().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"GIT_")).collect()
    }

    /// The file that `program` starts when run from `cwd`.
    pub fn find_program(&self, program: &str, cwd: &Path) -> Option<PathBuf> {
        if program.contains(std::path::is_separator) {
            return self.executable(cwd.join(program));
        }
        let fallback = OsStr::new(if cfg!(windows) { "" } else { "/usr/bin:/bin" });
        std::env::split_paths(self.get("PATH").unwrap_or(fallback))
            .find_map(|folder| self.executable(cwd.join(folder).join(program)))
    }

    #[cfg(unix)]
    fn executable(&self, path: PathBuf) -> Option<PathBuf> {
        use std::os::unix::fs::PermissionsExt;
        let metadata = path.metadata().ok()?;
        (metadata.is_file() && metadata.permissions().mode() & 0o111 != 0).then_some(path)
    }

    /// npm installs `tsc` (a POSIX script) beside `tsc.cmd`, so a bare name never matches.
    #[cfg(windows)]
    fn executable(&self, path: PathBuf) -> Option<PathBuf> {
        let startable = ["com", "exe", "bat", "cmd"];
        let named = path.extension().is_some_and(|e| startable.iter().any(|s| e.eq_ignore_ascii_case(s)));
        if named {
            return path.is_file().then_some(path);
        }
        startable.iter().map(|extension| path.with_added_extension(extension)).find(|path| path.is_file())
    }
}

fn key(name: OsString) -> OsString {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name }
}
