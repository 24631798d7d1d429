//! A file named on the command line, where `-` stands for the standard input.

use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

/// Just above the largest file that core accepts, so that core can refuse a larger one.
const MAX_BYTES: u64 = (64 << 20) + 1;

/// What messages call the file, and its bytes.
pub fn read(path: &Path) -> Result<(String, Vec<u8>)> {
    let piped = path == Path::new("-");
    let name = if piped { "The input".into() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    let read = if piped {
        std::io::stdin().take(MAX_BYTES).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
    };
    read.map_err(|cause| Error::usage(format!("Cannot read {name}: {cause}"), "Name a file that exists."))?;
    Ok((name, bytes))
}
