//! Handing a file over: copied, checked where it landed, and never in place of another.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, is_separator},
};

use tempfile::NamedTempFile;

use super::{Capture, CaptureEvent, Captured, open_file, read_within};
use crate::{Error, ErrorCode, Project, Result, claim::sha256_of, error::At, project::folder_name};

const MAX_BYTES: usize = 200 << 20;

impl Project {
    /// `to` is a folder that exists, or a new file in one. Sending the same bytes again does no harm.
    pub fn send_file(&self, file: &Path, to: &Path, summary: Option<&str>) -> Result<Capture> {
        let name = folder_name(file);
        let bytes = read_within(&name, open_file(file)?, MAX_BYTES)?;
        self.privacy.refuse_secret_within(&bytes)?;
        let captured = self.describe_bytes(&name, &bytes, summary)?;

        let is_folder = to.is_dir() || to.to_string_lossy().ends_with(is_separator);
        let target = std::path::absolute(if is_folder { to.join(&name) } else { to.into() }).at(to)?;
        // A share that is not mounted looks like a missing folder, so none is made.
        let folder = target.parent().unwrap_or(&target);
        let folder = dunce::canonicalize(folder).map_err(|_| {
            let message = format!("There is no folder {}.", folder.display());
            Error::new(ErrorCode::NotFound, message, "Check the path, or make the folder first.")
        })?;
        let target = folder.join(target.file_name().unwrap_or_default());
        if dunce::canonicalize(file).is_ok_and(|file| file == target) {
            return Err(Error::new(
                ErrorCode::BadInput,
                "That is where the file lies now.",
                "Name another folder.",
            ));
        }

        let sent = Captured { sent_to: Some(self.privacy.clean(&target.to_string_lossy())), ..captured };
        match draft_beside(&target, &bytes).at(&target)?.persist_noclobber(&target) {
            Err(refusal) if refusal.error.kind() != ErrorKind::AlreadyExists => {
                return Err(refusal.error).at(&target);
            }
            _ => {}
        }
        if !target.is_file() || sha256_of(&target).at(&target)? != sent.sha256 {
            let message = format!("{} holds something else, and is left as it is.", target.display());
            return Err(Error::new(ErrorCode::WouldOverwrite, message, "Send the file under a new name."));
        }
        let mut writer = self.writer()?;
        let id = writer.start::<Capture>(CaptureEvent::Recorded(sent))?;
        writer.commit()?;
        self.journal.find(&id)
    }
}

/// The bytes, safely on the disk in the target's folder, so that no reader ever sees half of them.
pub(super) fn draft_beside(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Not the private permissions of a temporary file: whoever receives it must be able to read it.
    let create = |path: &Path| fs::File::create_new(path);
    let mut draft =
        tempfile::Builder::new().prefix(".sprag-").make_in(target.parent().unwrap_or(target), create)?;
    draft.write_all(bytes)?;
    draft.as_file().sync_data()?;
    Ok(draft)
}
