//! Files of the log and the blobs that are not what their names say.

use std::{collections::HashSet, fs, io::Read, path::Path};

use sha2::{Digest, Sha256};
use sprag_log::{Damage, pack};

use super::{Problem, ProblemCode::*, absent::Copies, problem::Step};
use crate::{Result, error::At, journal::Survey, project::LOG};

pub const BLOBS: &str = ".sprag/blobs";

/// What file managers leave in any folder that they show.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

pub fn entry_path(day: &str, hash: &str) -> String {
    format!("{LOG}/{day}/{hash}.json")
}

/// The hash that an entry, a pack or a blob is named by.
pub fn hash_in(path: &str) -> Option<&str> {
    let name = path.rsplit('/').next()?;
    let in_log = || name.strip_suffix(".json").or_else(|| name.strip_suffix(pack::ENDING));
    let hash = if path.starts_with(LOG) { in_log() } else { name.split('.').next() };
    let is_plain = !path.contains('\\') && !path.contains("/../");
    hash.filter(|hash| is_plain && sprag_log::is_hash(hash))
}

/// Every plain file under a folder of the project, by its path from the root.
pub fn files_under(root: &Path, folder: &str) -> Result<Vec<String>> {
    let (mut files, mut folders) = (
        Vec::new(),
        Vec::from_iter(
            root.join(folder).symlink_metadata().is_ok_and(|it| it.is_dir()).then(|| folder.to_owned()),
        ),
    );
    while let Some(folder) = folders.pop() {
        let place = root.join(&folder);
        for item in fs::read_dir(&place).at(&place)?.flatten() {
            let path = format!("{folder}/{}", item.file_name().to_string_lossy());
            match item.file_type() {
                Ok(kind) if kind.is_dir() => folders.push(path),
                Ok(kind) if kind.is_file() => files.push(path),
                _ => {}
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The blobs and the packs: files that are named by the hash of all their bytes.
#[derive(Default)]
pub struct Blobs {
    /// By hash.
    pub whole: HashSet<String>,
    /// Each with its hash and path.
    pub changed: Vec<(String, String)>,
}

impl Blobs {
    pub fn read(root: &Path) -> Result<Self> {
        let mut blobs = Self::default();
        let packs = files_under(root, LOG)?.into_iter().filter(|path| path.ends_with(pack::ENDING));
        for path in packs.chain(files_under(root, BLOBS)?) {
            let Some(hash) = hash_in(&path).map(str::to_owned) else { continue };
            if hash_of_file(&root.join(&path)).is_ok_and(|actual| actual == hash) {
                blobs.whole.insert(hash);
            } else {
                blobs.changed.push((hash, path));
            }
        }
        Ok(blobs)
    }
}

fn hash_of_file(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (fs::File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            read => hasher.update(&buffer[..read]),
        }
    }
}

pub fn problems(root: &Path, survey: &Survey, blobs: &Blobs, copies: &Copies) -> Vec<Problem> {
    let replace =
        |path: &str, copy: Option<Step>| [Step::SetAside(path.into())].into_iter().chain(copy).collect();
    let mut problems = Vec::new();
    for (day, hash, damage) in &survey.damaged {
        let path = entry_path(day, hash);
        let message = format!("The entry {path} is damaged: {damage}.");
        let copy = copies.get(hash).cloned();
        let problem = match damage {
            Damage::Newer(format) => {
                let message = format!("The entry {path} has format {format}, which this Sprag cannot read.");
                Problem::new(NewerFormat, message, "Update Sprag.")
            }
            Damage::Unreadable(_) => Problem::new(EntryMalformed, message, "Check the file's permissions."),
            Damage::Misplaced(day) => {
                let bytes = fs::read(root.join(&path)).ok();
                let moved = bytes.map(|bytes| Step::Restore {
                    path: entry_path(day, hash),
                    bytes,
                    from: "that file",
                });
                Problem::repairable(EntryMisplaced, message, replace(&path, moved))
            }
            Damage::Malformed(_) => Problem::repairable(EntryMalformed, message, replace(&path, None)),
            Damage::Empty | Damage::Changed | Damage::TooLarge => {
                Problem::repairable(EntryChanged, message, replace(&path, copy))
            }
        };
        problems.push(problem.about(hash));
    }
    for (hash, path) in &blobs.changed {
        if path.starts_with(LOG) {
            let message = format!("The pack {path} was changed: its bytes no longer hash to its name.");
            problems.push(Problem::repairable(PackChanged, message, replace(path, None)).about(hash));
            continue;
        }
        let message = format!("The blob {path} was changed: its bytes no longer hash to its name.");
        problems.push(
            Problem::repairable(BlobChanged, message, replace(path, copies.get(hash).cloned())).about(hash),
        );
    }
    for stray in survey.strays.iter().filter(|path| !LITTER.iter().any(|name| path.ends_with(name))) {
        let path = format!("{LOG}/{stray}");
        problems.push(Problem::repairable(
            StrayFile,
            format!("{path} is in the log, and is no entry."),
            replace(&path, None),
        ));
    }
    problems
}
