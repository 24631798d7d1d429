//! What the app remembers for this user, outside every project.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{collections::BTreeMap, fs};

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_core::{Error, Result, Time};

#[derive(Clone, Default, Serialize, Deserialize, Type)]
#[serde(default, rename_all = "camelCase")]
pub struct Preferences {
    /// Project roots, in the order in which they were added.
    pub projects: Vec<PathBuf>,
    /// When the person last left each project's Now screen.
    pub last_looked: BTreeMap<PathBuf, Time>,
    pub theme: Theme,
    pub alerts: crate::alerts::AlertSettings,
    pub no_update_checks: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl Theme {
    pub fn native(self) -> Option<tauri::Theme> {
        match self {
            Self::System => None,
            Self::Light => Some(tauri::Theme::Light),
            Self::Dark => Some(tauri::Theme::Dark),
        }
    }
}

impl Preferences {
    /// A file that cannot be understood is set aside, not overwritten, and the app starts afresh.
    pub fn load(file: &Path) -> Result<Self> {
        let bytes = match fs::read(file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|cause| Error::disk(file, cause))?,
        };
        serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).or_else(|_| {
            fs::rename(file, file.with_extension("damaged.json"))
                .map_err(|cause| Error::disk(file, cause))?;
            Ok(Self::default())
        })
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        let folder = file.parent().unwrap_or(Path::new("."));
        let write = || -> std::io::Result<()> {
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(&serde_json::to_vec_pretty(self)?)?;
            draft.persist(file)?;
            Ok(())
        };
        write().map_err(|cause| Error::disk(file, cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_file_is_kept_aside() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("app.json");
        Preferences { projects: vec!["notes".into()], ..Default::default() }.save(&file).unwrap();
        assert_eq!(Preferences::load(&file).unwrap().projects, [Path::new("notes")]);

        fs::write(&file, "{\"projects\": [").unwrap();
        assert!(Preferences::load(&file).unwrap().projects.is_empty());
        assert_eq!(fs::read_to_string(folder.path().join("app.damaged.json")).unwrap(), "{\"projects\": [");
    }
}
