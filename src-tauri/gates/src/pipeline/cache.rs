//! The one pass that is kept for each gate, and what it rests on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::State;
use crate::tree::write_atomically;
use crate::{Environment, GateResult};

const FILE: &str = "cache.json";

#[derive(Default)]
pub struct Cache {
    passes: BTreeMap<String, Pass>,
    unsaved: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Pass {
    pub definition: String,
    pub inputs: String,
    /// Covers the programs and files that the command names, less those that it writes.
    pub named: String,
    pub variables: Variables,
    pub result: GateResult,
}

/// What a gate was seen to do to its own inputs. It can be long, so only a real run reads it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// Ignored files that it writes.
    pub written: Vec<String>,
    /// Other files that it writes back unchanged, as some formatters do.
    pub rewritten: Vec<String>,
    /// Files that its command names in order to write them.
    pub outputs: Vec<String>,
}

/// Values may be secrets, so only their hashes are stored.
#[derive(Serialize, Deserialize)]
pub struct Variables {
    set: BTreeMap<String, String>,
    /// Names, with a space between them.
    unset: String,
}

impl Cache {
    pub fn load(state: &State) -> Self {
        Self { passes: read(&state.file(FILE)), unsaved: false }
    }

    pub fn save(&mut self, state: &State) {
        if std::mem::take(&mut self.unsaved) {
            write(&state.file(FILE), &self.passes);
        }
    }

    pub fn get(&self, gate: &str) -> Option<&Pass> {
        self.passes.get(gate)
    }

    pub fn keep(&mut self, gate: &str, pass: Pass) {
        self.passes.insert(gate.to_owned(), pass);
        self.unsaved = true;
    }

    pub fn forget(&mut self, gate: &str) {
        self.unsaved |= self.passes.remove(gate).is_some();
    }
}

impl Habits {
    pub fn load(state: &State, gate: &str) -> Self {
        read(&state.gate_file(gate, "habits"))
    }

    pub fn save(&self, state: &State, gate: &str) {
        write(&state.gate_file(gate, "habits"), self);
    }
}

/// What cannot be read counts as empty.
fn read<T: DeserializeOwned + Default>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap_or_default()).unwrap_or_default()
}

/// What cannot be written only makes the next run slower.
fn write(path: &Path, value: &impl Serialize) {
    if let Ok(json) = serde_json::to_vec(value) {
        let _ = write_atomically(path, &json);
    }
}

impl Variables {
    pub fn capture(names: BTreeSet<String>, environment: &Environment) -> Self {
        let (set, unset): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| environment.get(name).is_some());
        let set = set.into_iter().filter_map(|name| Some((name.clone(), value_hash(&name, environment)?)));
        Self { set: set.collect(), unset: unset.join(" ") }
    }

    pub fn first_changed(&self, environment: &Environment) -> Option<&str> {
        let changed =
            self.set.iter().find(|(name, hash)| value_hash(name, environment).as_ref() != Some(hash));
        let appeared = || self.unset.split(' ').find(|name| environment.get(name).is_some());
        changed.map(|(name, _)| name.as_str()).or_else(appeared)
    }
}

fn value_hash(name: &str, environment: &Environment) -> Option<String> {
    Some(hash([name.as_bytes(), environment.get(name)?.as_encoded_bytes()]))
}

/// One hash of several parts, in which the borders between them count.
pub fn hash<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}
