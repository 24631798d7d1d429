//! A second copy of entries, which shows that one was lost and can bring it back.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use crate::{Entry, hash, remove_link};

/// A folder with a file for each day and an entry on each line. Its writers must take turns.
#[derive(Clone, Debug)]
pub struct Witness {
    folder: PathBuf,
}

impl Witness {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Adds the lines of a day's entries. It does not wait for the disk.
    pub fn keep<'a>(&self, day: &str, lines: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
        [&self.folder, &self.path(day)].into_iter().try_for_each(|path| remove_link(path))?;
        let open = || File::options().create(true).append(true).open(self.path(day));
        let mut file = open().or_else(|_| fs::create_dir_all(&self.folder).and_then(|()| open()))?;
        // The break comes first, so that a line which a crash cut short spoils no other.
        file.write_all(lines.into_iter().flat_map(|line| ["\n", line]).collect::<String>().as_bytes())
    }

    pub fn days(&self) -> BTreeSet<String> {
        let day = |item: fs::DirEntry| Some(item.file_name().to_str()?.strip_suffix(".jsonl")?.to_owned());
        fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(day).collect()
    }

    /// A day's whole entries, among those whose hash is `wanted`.
    pub fn read(&self, day: &str, mut wanted: impl FnMut(&str) -> bool) -> Vec<Entry> {
        let entry =
            |(name, line): (String, Vec<u8>)| wanted(&name).then(|| Entry::open(&name, &line).ok())?;
        self.lines(day).filter_map(entry).collect()
    }

    /// Drops the day's entries whose hash is `unwanted`, and its file with the last of them.
    pub fn forget(&self, day: &str, unwanted: impl Fn(&str) -> bool) -> io::Result<()> {
        let (dropped, kept): (Vec<_>, Vec<_>) = self.lines(day).partition(|(name, _)| unwanted(name));
        if dropped.is_empty() {
            return Ok(());
        }
        if kept.is_empty() {
            return fs::remove_file(self.path(day));
        }
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&Vec::from_iter(kept.into_iter().map(|(_, line)| line)).join(&b'\n'))?;
        file.persist(self.path(day))?;
        Ok(())
    }

    fn lines(&self, day: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
        let plain =
            self.path(day).symlink_metadata().is_ok_and(|it| it.is_file()) && !self.folder.is_symlink();
        let lines = plain
            .then(|| File::open(self.path(day)).ok())
            .flatten()
            .map(|file| BufReader::new(file).split(b'\n'));
        let lines = lines.into_iter().flatten().map_while(Result::ok);
        lines.filter(|line| !line.is_empty()).map(|line| (hash(&line), line))
    }

    fn path(&self, day: &str) -> PathBuf {
        self.folder.join(format!("{day}.jsonl"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entry::tests::entry;

    const DAY: &str = "2027-03-01";

    #[test]
    fn a_line_that_was_cut_short_spoils_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let witness = Witness::new(folder.path().join("witness"));
        let [one, two, three] = ["one", "two", "three"].map(entry);
        witness.keep(DAY, [&one.line, &two.line[..40]]).unwrap();
        witness.keep(DAY, [three.line.as_str()]).unwrap();
        assert_eq!(witness.read(DAY, |_| true), [one.clone(), three.clone()]);

        witness.forget(DAY, |name| name == one.hash).unwrap();
        assert_eq!(witness.read(DAY, |_| true), [three]);
        witness.forget(DAY, |_| true).unwrap();
        assert_eq!(witness.days(), BTreeSet::new());
    }
}
