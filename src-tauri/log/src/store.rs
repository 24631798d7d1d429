//! Where entries lie: `<UTC day>/<hash>.json`, each written once.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use filetime::FileTime;

use crate::{Damage, Entry, MAX_ENTRY_BYTES, is_hash};

/// Coarser than the clock of any file system in use; FAT counts in two seconds.
const CLOCK_MARGIN: Duration = Duration::from_secs(3);

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

/// A day's folder, with a stamp that differs whenever a file was added to it or removed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Day {
    pub name: String,
    pub stamp: String,
}

/// What a folder holds, and the paths (from the log's folder) of what has no place in it.
#[derive(Debug)]
pub struct Listing<T> {
    pub found: Vec<T>,
    pub strays: Vec<String>,
}

impl Store {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, day: &str, hash: &str) -> PathBuf {
        self.folder.join(day).join(format!("{hash}.json"))
    }

    pub fn days(&self) -> io::Result<Listing<Day>> {
        let mut listing = Listing { found: Vec::new(), strays: Vec::new() };
        for item in fs::read_dir(&self.folder)? {
            let item = item?;
            let name = item.file_name().to_string_lossy().into_owned();
            match item.metadata() {
                Ok(metadata) if metadata.is_dir() && is_day(&name) => {
                    // A Windows listing may carry a folder's old times.
                    let stamp = if cfg!(windows) { self.stamp(&name)? } else { stamp_of(&metadata) };
                    listing.found.push(Day { name, stamp });
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                _ => listing.strays.push(name),
            }
        }
        Ok(listing)
    }

    /// The hashes that a day's files are named by.
    pub fn list(&self, day: &str) -> io::Result<Listing<String>> {
        let mut listing = Listing { found: Vec::new(), strays: Vec::new() };
        for item in fs::read_dir(self.folder.join(day))? {
            let item = item?;
            let name = item.file_name().to_string_lossy().into_owned();
            match name.strip_suffix(".json") {
                Some(hash) if is_hash(hash) && item.file_type()?.is_file() => listing.found.push(hash.into()),
                _ => listing.strays.push(format!("{day}/{name}")),
            }
        }
        Ok(listing)
    }

    pub fn read(&self, day: &str, hash: &str) -> Result<Entry, Damage> {
        let mut bytes = Vec::with_capacity(4096);
        File::open(self.path(day, hash))
            .and_then(|file| file.take(MAX_ENTRY_BYTES as u64 + 3).read_to_end(&mut bytes))
            .map_err(|error| Damage::Unreadable(error.to_string()))?;
        let entry = Entry::open(hash, &bytes)?;
        if entry.day() == day { Ok(entry) } else { Err(Damage::Misplaced(entry.day())) }
    }

    /// Gives a stamp that any later change to the folder is sure to alter, or none if that cannot be arranged.
    ///
    /// Two changes within one tick of the file system's clock leave the same time behind. Setting a fresh
    /// time a little back closes that gap, so a busy day's folder need not be listed again to be sure.
    pub fn settle(&self, day: &str) -> Option<String> {
        let folder = self.folder.join(day);
        let past = SystemTime::now() - CLOCK_MARGIN;
        if fs::metadata(&folder).ok()?.modified().ok()? > past {
            filetime::set_file_mtime(&folder, FileTime::from_system_time(past)).ok()?;
        }
        self.stamp(day).ok()
    }

    /// Writes the entry whole or not at all, and durably. `scratch` is a folder on the same disk.
    ///
    /// `known` is the day's stamp as the caller last settled it, or none for a day that it has not seen. The new
    /// stamp comes back if this entry is all that changed since.
    pub fn append(&self, entry: &Entry, scratch: &Path, known: Option<&str>) -> io::Result<Option<String>> {
        let day = entry.day();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.prefix("entry-").tempfile_in(scratch)?;
        file.write_all(format!("{}\n", entry.line).as_bytes())?;
        file.as_file().sync_data()?;

        let before = self.stamp(&day).ok();
        if before.is_none() {
            fs::create_dir_all(self.folder.join(&day))?;
            sync_folder(&self.folder)?;
        }
        file.persist(self.path(&day, &entry.hash))?;
        let after = if before.as_deref() == known { self.settle(&day) } else { None };
        sync_folder(&self.folder.join(&day))?;
        Ok(after)
    }

    fn stamp(&self, day: &str) -> io::Result<String> {
        fs::metadata(self.folder.join(day)).map(|metadata| stamp_of(&metadata))
    }
}

/// A date in any other spelling would be a second folder for the same day.
fn is_day(name: &str) -> bool {
    name.parse::<jiff::civil::Date>().is_ok_and(|date| date.to_string() == name)
}

/// Differs whenever the file or folder has been written to.
pub fn stamp_of(metadata: &fs::Metadata) -> String {
    let modified = FileTime::from_last_modification_time(metadata);
    // Copying tools restore a folder's modification time, but cannot restore its change time.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = (0, 0);
    format!("{}.{}/{}.{}", modified.unix_seconds(), modified.nanoseconds(), changed.0, changed.1)
}

/// Windows cannot sync a folder; NTFS journals the rename itself.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entry::tests::entry;

    const DAY: &str = "2027-03-01";

    fn store() -> (tempfile::TempDir, Store) {
        let scratch = tempfile::tempdir().unwrap();
        let store = Store::new(scratch.path().join("log"));
        (scratch, store)
    }

    #[test]
    fn an_appended_entry_is_listed_and_read_back() {
        let (scratch, store) = store();
        let written = entry("one");
        let stamp = store.append(&written, scratch.path(), None).unwrap().unwrap();
        fs::write(store.folder().join(DAY).join("notes.txt"), "").unwrap();

        let listing = store.list(DAY).unwrap();
        assert_eq!(listing.found, std::slice::from_ref(&written.hash));
        assert_eq!(listing.strays, ["2027-03-01/notes.txt"]);
        assert_eq!(store.read(DAY, &written.hash), Ok(written));
        assert_ne!(store.days().unwrap().found[0].stamp, stamp, "the stray file moved the stamp");
    }

    #[test]
    fn a_stamp_is_vouched_for_only_when_nothing_else_changed() {
        let (scratch, store) = store();
        let first = store.append(&entry("one"), scratch.path(), None).unwrap();
        let second = store.append(&entry("two"), scratch.path(), first.as_deref()).unwrap();
        assert_eq!(second.as_ref(), Some(&store.days().unwrap().found[0].stamp));

        fs::remove_file(store.path(DAY, &entry("one").hash)).unwrap();
        assert_eq!(store.append(&entry("three"), scratch.path(), second.as_deref()).unwrap(), None);
    }

    #[test]
    fn an_entry_in_another_days_folder_is_misplaced() {
        let (scratch, store) = store();
        let written = entry("one");
        store.append(&written, scratch.path(), None).unwrap();
        fs::rename(store.folder().join(DAY), store.folder().join("2027-03-02")).unwrap();
        assert_eq!(store.read("2027-03-02", &written.hash), Err(Damage::Misplaced(DAY.into())));
    }
}
