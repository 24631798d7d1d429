//! The person's standards: a file that is pinned by its hash.

use crate::{Error, ErrorCode, Project, Result, project::read_up_to};

const MAX_BYTES: usize = 256 * 1024;

impl Project {
    /// None unless it is a file inside the project. Line endings and a byte order mark are left out of it.
    pub(super) fn read_standards(&self, path: &str) -> Result<Option<String>> {
        let file = dunce::canonicalize(self.root.join(path)).ok();
        let Some(file) = file.filter(|file| file.starts_with(&self.root) && file.is_file()) else {
            return Ok(None);
        };
        let bytes = read_up_to(&file, MAX_BYTES)?.unwrap_or_default();
        if bytes.len() > MAX_BYTES {
            let message = format!("{path} is larger than {} KB.", MAX_BYTES / 1024);
            return Err(Error::new(
                ErrorCode::TooLarge,
                message,
                "Keep the standards short enough to be read.",
            ));
        }
        Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n")))
    }
}
