//! Where a project keeps its verdict, cache, logs and history.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::config::Config;
use crate::tree::write_atomically;
use crate::{Error, Result, Verdict};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// Holds the scan's cache and `gates/`, and ignores itself in git.
    pub local: PathBuf,
    /// A folder that the project chose for the verdict. It may hold other things too.
    pub out_dir: Option<PathBuf>,
}

impl State {
    /// `.sprag/local/`, or with hyperfixer's config a folder inside its `outDir`.
    pub fn for_project(root: &Path, config: Option<&Config>, out_dir: Option<&Path>) -> Self {
        let configured = config.and_then(|config| config.out_dir.as_deref());
        let out_dir =
            out_dir.or(configured).map(|folder| root.join(folder).components().collect::<PathBuf>());
        let local = match (&out_dir, configured) {
            (Some(out_dir), Some(_)) => out_dir.join(".sprag-cache"),
            _ => root.join(".sprag").join("local"),
        };
        Self { local, out_dir }
    }

    pub fn verdict_file(&self) -> PathBuf {
        self.out_dir.as_ref().map_or_else(|| self.file("verdict.json"), |folder| folder.join("verdict.json"))
    }

    /// The last verdict, if there is one that can be read.
    pub fn verdict(&self) -> Option<Verdict> {
        serde_json::from_slice(&fs::read(self.verdict_file()).ok()?).ok()
    }

    /// The output of the gate's last real run.
    pub fn log_file(&self, gate: &str) -> PathBuf {
        self.gate_file(gate, "log")
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.local.join("gates").join(name)
    }

    /// Gate names are free text, and may differ only in case.
    pub(super) fn gate_file(&self, gate: &str, extension: &str) -> PathBuf {
        let readable: String = gate.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        self.file(&format!("{readable}-{}.{extension}", hex::encode(&Sha256::digest(gate)[..4])))
    }

    /// What Sprag itself writes, which is never a gate's input.
    pub(crate) fn own_paths(&self) -> Vec<PathBuf> {
        let shared =
            self.out_dir.iter().flat_map(|folder| [folder.join("verdict.json"), folder.join("lock")]);
        shared.chain([self.local.clone()]).collect()
    }

    pub(crate) fn create(&self) -> Result<()> {
        let gates = self.local.join("gates");
        if !gates.is_dir() {
            fs::create_dir_all(&gates).map_err(Error::io(&gates))?;
        }
        ignore_in_git(&self.local, "*\n")?;
        if let Some(out_dir) = &self.out_dir {
            ignore_in_git(out_dir, "/.gitignore\n/lock\n/verdict.json\n")?;
        }
        Ok(())
    }

    pub(super) fn save_verdict(&self, verdict: &Verdict) -> Result<()> {
        let path = self.verdict_file();
        let mut json = serde_json::to_vec_pretty(verdict).map_err(|error| Error::io(&path)(error.into()))?;
        json.push(b'\n');
        write_atomically(&path, &json).map_err(Error::io(&path))
    }
}

fn ignore_in_git(folder: &Path, rules: &str) -> Result<()> {
    let path = folder.join(".gitignore");
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, rules)).map_err(Error::io(&path))
        }
        _ => Ok(()),
    }
}
