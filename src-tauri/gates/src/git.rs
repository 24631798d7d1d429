//! The few questions that only git itself can answer.

use std::path::{Path, PathBuf};

use crate::{Environment, Error, Result, process};

/// Runs git and gives its output, less the final line break.
pub fn ask(folder: &Path, environment: &Environment, arguments: &[&str]) -> Result<String> {
    let output =
        process::prepare("git", folder, environment).and_then(|mut git| git.args(arguments).output());
    let output = output.map_err(|error| Error::Git(error.to_string()))?;
    if !output.status.success() {
        return Err(Error::Git(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).to_owned())
}

pub fn path(folder: &Path, environment: &Environment, query: &[&str]) -> Result<PathBuf> {
    ask(folder, environment, &[&["rev-parse", "--path-format=absolute"], query].concat()).map(PathBuf::from)
}
