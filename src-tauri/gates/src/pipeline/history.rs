//! A bounded record of the runs that really happened.

use std::fs::{self, File};
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::State;
use crate::GateStatus;
use crate::parsers::TestCounts;
use crate::tree::write_atomically;

const FILE: &str = "history.jsonl";
/// Room for some five thousand runs. Past it, the older half goes.
const MAX_BYTES: u64 = 512 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PastRun {
    /// When the gate ended, in RFC 3339.
    pub at: String,
    pub gate: String,
    pub status: GateStatus,
    pub duration_ms: u32,
    pub tests: Option<TestCounts>,
}

impl State {
    /// Real runs, oldest first. Cache hits and skips are not among them.
    pub fn history(&self) -> Vec<PastRun> {
        let bytes = fs::read(self.file(FILE)).unwrap_or_default();
        bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    pub(super) fn add_to_history(&self, runs: &[PastRun]) -> io::Result<()> {
        if runs.is_empty() {
            return Ok(());
        }
        let path = self.file(FILE);
        match path.symlink_metadata() {
            Ok(found) if found.is_file() && found.len() < MAX_BYTES => {
                File::options().append(true).open(path)?.write_all(&lines(runs)?)
            }
            _ => {
                let earlier = self.history();
                write_atomically(&path, &lines(&[&earlier[earlier.len() / 2..], runs].concat())?)
            }
        }
    }
}

fn lines(runs: &[PastRun]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for run in runs {
        serde_json::to_writer(&mut bytes, run)?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}
