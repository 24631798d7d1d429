//! Where entries lie: `<UTC day>/<hash>.json`, each written once, or in a pack beside them.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use filetime::FileTime;

use crate::{Damage, Entry, MAX_ENTRY_BYTES, hash, is_hash, pack};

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

/// Where the bytes lie that should have a hash.
#[derive(Clone, Debug)]
pub struct Place {
    pub day: Arc<str>,
    pub hash: String,
    /// A pack's file name, and the range in it. None for a file of its own.
    pub packed: Option<(Arc<str>, Range<usize>)>,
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

    /// Each hash of the day once: from a file of its own, or else from a pack.
    pub fn list(&self, day: &str) -> io::Result<Listing<Place>> {
        let mut listing = Listing { found: Vec::new(), strays: Vec::new() };
        let (day, mut packed) = (Arc::<str>::from(day), Vec::new());
        for item in fs::read_dir(self.folder.join(&*day))? {
            let item = item?;
            let (name, is_file) =
                (item.file_name().to_string_lossy().into_owned(), item.file_type()?.is_file());
            let named = |ending| name.strip_suffix(ending).filter(|hash| is_file && is_hash(hash));
            let place = |hash: &str, packed| Place { day: day.clone(), hash: hash.into(), packed };
            if let Some(hash) = named(".json") {
                listing.found.push(place(hash, None));
            } else if named(pack::ENDING).is_some() {
                let name = Arc::<str>::from(name.as_str());
                let bytes = read_part(&item.path(), 0, pack::MAX_BYTES)?;
                packed.extend(
                    pack::lines(&bytes).map(|(hash, range)| place(hash, Some((name.clone(), range)))),
                );
            } else {
                listing.strays.push(format!("{day}/{name}"));
            }
        }
        if !packed.is_empty() {
            let mut seen = HashSet::<String>::from_iter(listing.found.iter().map(|place| place.hash.clone()));
            listing.found.extend(packed.into_iter().filter(|place| seen.insert(place.hash.clone())));
        }
        Ok(listing)
    }

    pub fn read(&self, day: &str, hash: &str) -> Result<Entry, Damage> {
        let packed =
            || self.list(day).ok()?.found.into_iter().find(|it| it.hash == hash && it.packed.is_some());
        match self.read_at(&Place { day: day.into(), hash: hash.into(), packed: None }) {
            Err(Damage::Unreadable(cause)) => self.read_at(&packed().ok_or(Damage::Unreadable(cause))?),
            read => read,
        }
    }

    pub fn read_at(&self, place: &Place) -> Result<Entry, Damage> {
        let bytes = self.bytes_at(place).map_err(|error| Damage::Unreadable(error.to_string()))?;
        let entry = Entry::open(&place.hash, &bytes)?;
        if entry.day() == *place.day { Ok(entry) } else { Err(Damage::Misplaced(entry.day())) }
    }

    fn bytes_at(&self, Place { day, hash, packed }: &Place) -> io::Result<Vec<u8>> {
        match packed {
            None => read_part(&self.path(day, hash), 0, MAX_ENTRY_BYTES as u64 + 3),
            Some((name, range)) => {
                read_part(&self.folder.join(&**day).join(&**name), range.start as u64, range.len() as u64)
            }
        }
    }

    /// Moves a day's entries from their own files into packs. A crash leaves each in one place or both.
    pub fn pack(&self, day: &str, entries: Vec<Entry>, scratch: &Path) -> io::Result<()> {
        let files = Vec::from_iter(entries.iter().map(|entry| self.path(day, &entry.hash)));
        for text in pack::build(entries) {
            let path = self.folder.join(day).join(hash(&text) + pack::ENDING);
            staged(text.as_bytes(), scratch)?.persist(path)?;
        }
        sync_folder(&self.folder.join(day))?;
        files.iter().try_for_each(fs::remove_file)
    }

    /// Gives every line of the day's packs a file of its own, damaged or not, and removes the packs that are whole.
    pub fn unpack(&self, day: &str, scratch: &Path) -> io::Result<()> {
        let (folder, mut packs) = (self.folder.join(day), Vec::new());
        for place in self.list(day)?.found.iter().filter(|place| place.packed.is_some()) {
            let line = [self.bytes_at(place)?, b"\n".into()].concat();
            staged(&line, scratch)?.persist(self.path(day, &place.hash))?;
        }
        for item in fs::read_dir(&folder)? {
            let path = item?.path();
            let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(pack::ENDING));
            if name.is_some_and(|name| {
                read_part(&path, 0, pack::MAX_BYTES).is_ok_and(|bytes| hash(bytes) == name)
            }) {
                packs.push(path);
            }
        }
        sync_folder(&folder)?;
        packs.iter().try_for_each(fs::remove_file)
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
        let file = staged(format!("{}\n", entry.line).as_bytes(), scratch)?;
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

    pub fn stamp(&self, day: &str) -> io::Result<String> {
        fs::metadata(self.folder.join(day)).map(|metadata| stamp_of(&metadata))
    }
}

/// A file that is on the disk in full, and only waits for its name.
pub fn staged(bytes: &[u8], scratch: &Path) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix("entry-").tempfile_in(scratch)?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}

/// A repository can commit a link where Sprag keeps a file of its own, and nothing may be written through it.
pub fn remove_link(path: &Path) -> io::Result<()> {
    if path.is_symlink() { fs::remove_file(path).or_else(|_| fs::remove_dir(path)) } else { Ok(()) }
}

fn read_part(path: &Path, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::with_capacity(4096));
    if start > 0 {
        file.seek(SeekFrom::Start(start))?;
    }
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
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
        assert_eq!(Vec::from_iter(listing.found.iter().map(|place| &place.hash)), [&written.hash]);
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
