use std::ffi::OsString;
use std::path::PathBuf;

use gix::config::{File, Source};

use super::GitDirs;

/// What git would take from the environment. The default shuts out the user's own settings.
#[derive(Clone, Debug, Default)]
pub struct GitEnv {
    pub home: Option<PathBuf>,
    pub config_home: Option<PathBuf>,
    /// The index to read instead of the repository's own: git hands its hooks a temporary one.
    pub index_file: Option<PathBuf>,
}

impl GitEnv {
    pub fn from_vars(variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let folder = |name| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = folder("HOME").or_else(|| folder("USERPROFILE"));
        Self { home, config_home: folder("XDG_CONFIG_HOME"), index_file: None }
    }

    fn user_file(&self, name: &str) -> Option<PathBuf> {
        let config_home = self.config_home.clone().or_else(|| Some(self.home.as_ref()?.join(".config")))?;
        Some(config_home.join("git").join(name))
    }
}

/// The repository's and the user's settings, strongest first. Included files are not followed.
pub(super) struct Config<'a> {
    files: Vec<File>,
    dirs: &'a GitDirs,
    env: &'a GitEnv,
}

impl<'a> Config<'a> {
    pub fn read(dirs: &'a GitDirs, env: &'a GitEnv) -> Self {
        let paths = [
            Some(dirs.git_dir.join("config.worktree")),
            Some(dirs.common_dir.join("config")),
            env.home.as_ref().map(|home| home.join(".gitconfig")),
            env.user_file("config"),
        ];
        let paths = paths.into_iter().flatten().filter(|path| path.is_file());
        let files = paths.filter_map(|path| File::from_path_no_includes(path, Source::Local).ok()).collect();
        Self { files, dirs, env }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.files.iter().find_map(|file| file.string(key)).map(|value| value.to_string())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.files.iter().find_map(|file| file.boolean(key).ok().flatten())
    }

    pub fn user_ignore_file(&self) -> Option<PathBuf> {
        let Some(path) = self.text("core.excludesFile") else { return self.env.user_file("ignore") };
        match path.strip_prefix("~/") {
            Some(path) => Some(self.env.home.as_ref()?.join(path)),
            None => Some(self.dirs.work_tree.join(path)),
        }
    }
}
