//! What a baseline keeps locally, in one flat folder. All of it may be deleted at any time.
//!
//! Manifests and copies are named by their SHA-256 and checked against it when read.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use super::error::{Result, TreeError};
use super::manifest::Manifest;
use super::{Baseline, sha256, write_atomically};

pub(super) struct Store<'a>(pub &'a Path);

impl Store<'_> {
    pub fn has(&self, hash: &str) -> bool {
        self.0.join(hash).is_file()
    }

    pub fn get(&self, hash: &str) -> Option<Vec<u8>> {
        // A hash comes from the log, and must not be taken for a path.
        hex::decode(hash).ok()?;
        fs::read(self.0.join(hash)).ok().filter(|bytes| hex::encode(sha256(bytes)) == hash)
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.0.join(name);
        write_atomically(&path, bytes).map_err(TreeError::writing(&path))
    }

    pub fn manifest(&self, digest: &str) -> Option<Manifest> {
        self.get(digest).map(Manifest::from_bytes)
    }

    /// Removes the files that no baseline in `keep` needs and that are older than `before`.
    pub fn prune<'a>(&self, keep: impl IntoIterator<Item = &'a Baseline>, before: SystemTime) {
        let mut needed = HashSet::new();
        for baseline in keep {
            needed.extend(
                self.manifest(&baseline.digest)
                    .unwrap_or_default()
                    .records()
                    .map(|file| hex::encode(file.hash)),
            );
            needed.insert(baseline.digest.clone());
        }
        for entry in fs::read_dir(self.0).into_iter().flatten().flatten() {
            let is_old =
                entry.metadata().and_then(|metadata| metadata.modified()).is_ok_and(|time| time < before);
            if is_old && !needed.contains(&*entry.file_name().to_string_lossy()) {
                // Whatever cannot be removed now is tried again next time.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
