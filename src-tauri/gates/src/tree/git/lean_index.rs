//! Git's index less Sprag's log, which after some years is most of it. A copy is kept until git next writes.

use std::fs;
use std::path::Path;

use gix::index::{self, write::Extensions};

use super::Repo;
use crate::tree::stamp::Stamp;
use crate::tree::{sha256, write_atomically};

/// Fewer are read in less time than a copy would save.
const WORTH_DROPPING: usize = 500;

impl Repo {
    pub(super) fn read_index(&self, path: &Path) -> Result<index::File, String> {
        index::File::at_or_default(path, self.hash_kind, true, Default::default())
            .map_err(|error| error.to_string())
    }

    pub(super) fn read_lean_index(&self) -> Result<index::File, String> {
        let source = fs::metadata(&self.index_file).and_then(|metadata| Ok((metadata.modified()?, metadata)));
        let (Some(folder), Ok((modified, metadata))) = (&self.index_cache, source) else {
            return self.read_index(&self.index_file);
        };
        let key = [self.index_file.as_os_str().as_encoded_bytes(), &Stamp::of(&metadata).to_bytes()].concat();
        let copy = folder.join(hex::encode(sha256(&key)));
        if let Ok(mut kept) = index::File::at(&copy, self.hash_kind, true, Default::default()) {
            // Git's own rule for which entries to trust goes by when the index was written.
            kept.set_timestamp(modified.into());
            return Ok(kept);
        }

        let mut index = self.read_index(&self.index_file)?;
        let (before, log) = (index.entries().len(), [&self.prefix[..], b".sprag/log/"].concat());
        index.remove_entries(|_, path, _| path.starts_with(&log));
        if before - index.entries().len() >= WORTH_DROPPING {
            index.tree_mut().into_iter().for_each(|tree| tree.children.clear());
            let extensions = Extensions::Given {
                tree_cache: true,
                untracked_cache: false,
                resolve_undo: false,
                end_of_index_entry: false,
            };
            let mut bytes = Vec::new();
            if index.write_to(&mut bytes, index::write::Options { extensions, skip_hash: true }).is_ok() {
                let _ = fs::remove_dir_all(folder);
                let _ = write_atomically(&copy, &bytes);
            }
        }
        Ok(index)
    }
}
