//! What hooks remember of each agent session, and which of them has the packet. All of it is disposable.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use sprag_core::{Host, Project, Time};
use sprag_gates::tree::write_atomically;

use crate::short_hash;

const FOLDER: &str = ".sprag/local/sessions";
const HOLDER: &str = "holder";
const KEEP: Duration = Duration::from_secs(14 * 24 * 60 * 60);

/// Where an agent's shell names its session.
const SESSION_VARIABLES: &[(&str, &str)] =
    &[("claude", "CLAUDE_CODE_SESSION_ID"), ("codex", "CODEX_THREAD_ID"), ("gemini", "GEMINI_SESSION_ID")];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub began: Option<Time>,
    /// It has worked on the packet since the person last spoke.
    pub working: bool,
    /// Stops refused in a row.
    pub refusals: u32,
    pub needs_briefing: bool,
    pub turns: u32,
    /// The latest directive that it has been told.
    pub directive: Option<String>,
}

pub struct Session {
    folder: PathBuf,
    name: String,
    pub state: State,
}

/// Notes that the calling agent's session has the packet, if its shell says which that is.
pub fn take_packet(folder: &Path, host: &Host) {
    let variable = SESSION_VARIABLES.iter().find(|(agent, _)| *agent == host.actor);
    if let Some(id) = variable.and_then(|(_, name)| host.environment.get(name)?.to_str())
        && let Some(root) = Project::find_root(folder)
    {
        Session::open(root, id).take();
    }
}

impl Session {
    pub fn open(root: &Path, id: &str) -> Self {
        Self::named(root.join(FOLDER), short_hash(id))
    }

    fn named(folder: PathBuf, name: String) -> Self {
        let saved = fs::read(folder.join(&name)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { folder, name, state: saved.unwrap_or_default() }
    }

    /// Says whether the change will be remembered.
    pub fn update(&mut self, change: impl FnOnce(&mut State)) -> bool {
        let before = self.state.clone();
        change(&mut self.state);
        let bytes = serde_json::to_vec(&self.state).expect("plain data");
        self.state == before || write_atomically(&self.folder.join(&self.name), &bytes).is_ok()
    }

    pub fn begin(&mut self, now: Time) {
        self.update(|state| _ = state.began.get_or_insert(now));
        // One start in sixteen is enough to keep the folder small.
        for entry in self
            .name
            .starts_with('0')
            .then(|| fs::read_dir(&self.folder))
            .into_iter()
            .flatten()
            .flatten()
            .flatten()
        {
            let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > KEEP) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn holder(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(HOLDER)).ok()
    }

    /// None while no session is known to have taken a packet.
    pub fn holds_packet(&self) -> Option<bool> {
        self.holder().map(|holder| holder == self.name)
    }

    pub fn take(&mut self) {
        if self.holds_packet() != Some(true) {
            let _ = write_atomically(&self.folder.join(HOLDER), self.name.as_bytes());
        }
        self.update(|state| state.working = true);
    }

    /// Changing a file takes the packet, unless another session is at work on it.
    pub fn take_if_free(&mut self) {
        let other = self.holder().filter(|holder| *holder != self.name);
        if !other.is_some_and(|other| Self::named(self.folder.clone(), other).state.working) {
            self.take();
        }
    }
}
