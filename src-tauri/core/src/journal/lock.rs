//! One writer at a time, and a seal that tells whether anything else has written to the index.

use std::{
    cell::Cell,
    fs::{self, File},
    io::Write,
    path::Path,
};

use crate::{Result, error::At, project::read_up_to};

pub const INDEX: &str = "index.sqlite";
pub const SEAL: &str = "index.seal";

/// The operating system releases this lock when its holder dies, so none is ever left behind.
pub struct Lock<'a> {
    /// None for an index in memory, which needs no lock.
    held: Option<(&'a Path, File)>,
    sealed: Cell<bool>,
}

impl<'a> Lock<'a> {
    pub(super) fn take(local: Option<&'a Path>) -> Result<Self> {
        let Some(local) = local else { return Ok(Self { held: None, sealed: true.into() }) };
        let path = local.join("log.lock");
        for path in [local, &path, &local.join(INDEX), &local.join(SEAL)] {
            sprag_log::remove_link(path).at(path)?;
        }
        let open = || File::options().create(true).append(true).read(true).open(&path);
        let file = open().or_else(|_| fs::create_dir_all(local).and_then(|()| open())).at(&path)?;
        file.lock().at(&path)?;
        let sealed = is_sealed(local);
        if !sealed {
            let _ = fs::remove_file(local.join(SEAL));
        }
        Ok(Self { held: Some((local, file)), sealed: sealed.into() })
    }

    /// False after a crash or a failure in mid-write, and after an edit by any other program.
    pub(super) fn found_sealed(&self) -> bool {
        self.sealed.get()
    }

    /// Runs something that writes to the index. Unless it succeeds, the next command builds the index again.
    pub(super) fn while_unsealed(&self, write: impl FnOnce() -> Result<()>) -> Result<()> {
        let Some((local, _)) = self.held else { return write() };
        let path = local.join(SEAL);
        // Overwritten in place: some file systems flush a file that is truncated and written again.
        let set = |seal: String| {
            File::options().create(true).write(true).truncate(false).open(&path)?.write_all(seal.as_bytes())
        };
        set(sprag_log::hash("")).at(&path)?;
        self.sealed.set(false);
        write()?;
        // Without an index file, this process works on one that was deleted under it.
        seal(local).map_or(Ok(()), set).at(&path)?;
        self.sealed.set(true);
        Ok(())
    }
}

pub(super) fn is_sealed(local: &Path) -> bool {
    let kept = read_up_to(&local.join(SEAL), 64).ok().flatten();
    seal(local).is_some_and(|seal| kept == Some(seal.into_bytes()))
}

fn seal(local: &Path) -> Option<String> {
    let index = fs::symlink_metadata(local.join(INDEX)).ok()?;
    // Windows may move a file's times as late as when it is closed.
    let times = if cfg!(windows) { String::new() } else { sprag_log::stamp_of(&index) };
    Some(sprag_log::hash(format!("{} {times}", index.len())))
}
