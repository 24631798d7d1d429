//! The one way in: the app, the command line and MCP all call `Project`.
//!
//! Each of Sprag's words adds its own methods, in its own module.

use std::{
    fs,
    io::{ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use crate::{
    Error, ErrorCode, Host, Result,
    approval::Standing,
    error::At,
    journal::{Journal, Subject, Writer},
    privacy::Privacy,
};

pub(crate) const LOG: &str = ".sprag/log";
pub(crate) const LOCAL: &str = ".sprag/local";
pub(crate) const VIEWS: &str = ".sprag/views";

/// A project as its log stood when it was opened. Opening is cheap, so open one for each call.
pub struct Project {
    pub(crate) root: PathBuf,
    /// The folder that the caller is in, from the root.
    pub(crate) cwd: Option<String>,
    pub(crate) host: Host,
    pub(crate) journal: Journal,
    pub(crate) privacy: Privacy,
    /// Where baselines keep their copies.
    pub(crate) baselines: PathBuf,
}

impl Project {
    pub fn exists(folder: &Path) -> bool {
        folder.join(LOG).is_dir()
    }

    /// The root of the project that `folder` lies in.
    pub fn find_root(folder: &Path) -> Option<&Path> {
        folder.ancestors().find(|folder| Self::exists(folder))
    }

    /// Opens the project that `folder` lies in. This runs nothing from it.
    pub fn open(folder: &Path, host: Host) -> Result<Self> {
        let no_project = |cause: &str| {
            let hint = "Run `sprag init` in the project's folder, or name that folder with -C.";
            Error::new(ErrorCode::NoProject, format!("{} {cause}.", folder.display()), hint)
        };
        let folder = dunce::canonicalize(folder).map_err(|_| no_project("does not exist"))?;
        let root = Self::find_root(&folder).ok_or_else(|| no_project("is not in a Sprag project"))?;
        let within: Vec<_> =
            folder.iter().skip(root.iter().count()).map(|part| part.to_string_lossy()).collect();
        Ok(Self {
            root: root.into(),
            cwd: (!within.is_empty()).then(|| within.join("/")),
            journal: Journal::open(&root.join(LOG), &root.join(LOCAL), &host)?,
            privacy: Privacy::new(root, &host),
            baselines: root.join(LOCAL).join("baselines"),
            host,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn name(&self) -> String {
        folder_name(&self.root)
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub(crate) fn local(&self) -> PathBuf {
        self.root.join(LOCAL)
    }

    pub(crate) fn writer(&self) -> Result<Writer<'_>> {
        self.journal.writer(&self.host, &self.privacy)
    }

    pub(crate) fn standing(&self) -> Result<Standing> {
        self.journal.get(Standing::PREFIX)?.ok_or_else(|| {
            let hint = "`sprag audit` says what is damaged or missing. If the log is simply empty, run `sprag init`.";
            Error::new(ErrorCode::LogDamaged, "The log lacks the entry that created the project.", hint)
        })
    }

    /// For decisions: from the entries themselves, with every signature checked again.
    pub(crate) fn standing_from_entries(&self) -> Result<Standing> {
        self.standing()?;
        self.journal.reread(Standing::PREFIX)
    }

    /// Makes a folder within the project. A link on the way could lead a write elsewhere, so it is refused.
    pub(crate) fn own_folder(&self, path: &str) -> Result<PathBuf> {
        let mut folder = self.root.clone();
        for name in path.split('/') {
            folder.push(name);
            if folder.is_symlink() {
                return Err(Error::disk(&folder, "it is a link, and Sprag writes only inside the project"));
            }
        }
        fs::create_dir_all(&folder).at(&folder).map(|()| folder)
    }

    /// Views are a convenience that is made again next time, so failing to write one fails no command.
    pub(crate) fn write_view(&self, name: &str, text: &str) {
        let path = self.root.join(VIEWS).join(name);
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return;
        }
        if self.own_folder(VIEWS).is_err() {
            return;
        }
        // Removed first, so that a link put in its place is never written through.
        let _ = fs::remove_file(&path);
        let _ = fs::write(&path, text);
    }
}

pub(crate) fn folder_name(folder: &Path) -> String {
    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
}

/// The first `limit + 1` bytes of a file, so that the caller can tell that it is too large; none if it is absent.
pub fn read_up_to(path: &Path, limit: usize) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match fs::File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(|_| Some(bytes)).at(path),
    }
}

/// Replaces one of the user's files whole or not at all, keeping its permissions and any link to it.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let Ok(target) = fs::canonicalize(path) else { return fs::write(path, bytes).at(path) };
    let replace = || {
        let mut file =
            tempfile::Builder::new().prefix(".sprag-").tempfile_in(target.parent().unwrap_or(&target))?;
        file.write_all(bytes)?;
        file.as_file().set_permissions(fs::metadata(&target)?.permissions())?;
        file.as_file().sync_data()?;
        file.persist(&target)?;
        Ok(())
    };
    replace().at(path)
}
