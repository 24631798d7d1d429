//! A running drive as other processes see and steer it: a few files in `.sprag/local/drive/`.

use std::{
    fs::{self, File, TryLockError},
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Mutex,
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_core::{Error, ErrorCode, Result, Time, drive::Usage};
use sprag_gates::tree::write_atomically;

use super::{lock, transcript::Kind};

const FOLDER: &str = ".sprag/local/drive";
/// Held for as long as a drive runs. The system frees it when its holder dies.
const LOCK: &str = "lock";
/// There from a drive's start to its orderly end, with the mark that its processes carry.
const BEGUN: &str = "begun";
const STATE: &str = "state.json";
const OUTPUT: &str = "output.jsonl";
const MAX_OUTPUT_BYTES: u64 = 4 * 1024 * 1024;
const SHOWN_BYTES: u64 = 48 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "DriveOrder", rename_all = "lowercase")]
pub enum Order {
    /// Once the agents that are at work have finished and been judged.
    Pause,
    Stop,
}

impl Order {
    fn file(self) -> &'static str {
        if self == Self::Pause { "pause" } else { "stop" }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, Type)]
#[serde(rename = "DriveState", rename_all = "camelCase")]
pub struct State {
    pub began: Time,
    pub done: u32,
    pub max_packets: u32,
    /// Of the sittings that have ended.
    pub usage: Usage,
    pub working: Vec<Working>,
}

#[derive(Clone, Debug, Serialize, Deserialize, Type)]
#[serde(rename = "DrivenPacket")]
pub struct Working {
    pub packet: String,
    pub title: String,
    pub doing: String,
    /// Of the sitting that is under way.
    pub usage: Usage,
}

#[derive(Clone, Debug, Serialize, Deserialize, Type)]
#[serde(rename = "AgentLine")]
pub struct Line {
    pub packet: Option<String>,
    pub kind: Kind,
    pub text: String,
}

impl State {
    pub fn total(&self) -> Usage {
        self.usage + self.working.iter().map(|it| it.usage).sum()
    }
}

/// The driving process's side. Failing to write here fails no drive: it only shows less.
pub struct Board {
    folder: PathBuf,
    state: Mutex<State>,
    output: Mutex<File>,
    /// The mark of a drive that was cut off.
    pub left_behind: Option<String>,
    _lock: File,
}

impl Board {
    pub fn claim(root: &Path, state: State, mark: &str) -> Result<Self> {
        let folder = root.join(FOLDER);
        let failed = |cause| Error::disk(&folder, cause);
        fs::create_dir_all(&folder).map_err(failed)?;
        let held =
            File::options().create(true).append(true).read(true).open(folder.join(LOCK)).map_err(failed)?;
        // One who only looks holds it for an instant.
        let is_free =
            |tried| held.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(tried))).is_ok();
        if !(1..20).any(is_free) {
            let hint = "Let it finish, or end it with `sprag drive --stop`.";
            return Err(Error::new(ErrorCode::Usage, "A drive is running in this project already.", hint));
        }
        let left_behind = fs::read_to_string(folder.join(BEGUN)).ok();
        for name in [Order::Pause.file(), Order::Stop.file(), OUTPUT] {
            let _ = fs::remove_file(folder.join(name));
        }
        let output = File::create_new(folder.join(OUTPUT)).map_err(failed)?.into();
        let board = Self { folder: folder.clone(), state: state.into(), output, left_behind, _lock: held };
        board.update(|_| {});
        write_atomically(&folder.join(BEGUN), mark.as_bytes()).map_err(failed)?;
        Ok(board)
    }

    pub fn state(&self) -> State {
        lock(&self.state).clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        let _ = write_atomically(&self.folder.join(STATE), &serde_json::to_vec(&*state).expect("plain data"));
    }

    pub fn update_packet(&self, id: &str, change: impl FnOnce(&mut Working)) {
        self.update(|state| _ = state.working.iter_mut().find(|it| it.packet == id).map(change));
    }

    pub fn post(&self, lines: &[Line]) {
        let text: String =
            lines.iter().map(|line| serde_json::to_string(line).expect("plain data") + "\n").collect();
        let mut output = lock(&self.output);
        if output.stream_position().is_ok_and(|size| size > MAX_OUTPUT_BYTES) {
            let _ = output.set_len(0).and_then(|()| output.rewind());
        }
        let _ = output.write_all(text.as_bytes());
    }

    pub fn is_ordered(&self, order: Order) -> bool {
        self.folder.join(order.file()).exists()
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.folder.join(BEGUN));
    }
}

/// What is going on now.
#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "DriveNews", rename_all = "camelCase")]
pub struct News {
    pub running: Option<State>,
    pub order: Option<Order>,
    /// The last drive ended without a word: it was killed, or the machine went down.
    pub cut_off: bool,
    /// The end of the latest drive's output.
    pub lines: Vec<Line>,
    /// Changes whenever any of this does.
    pub version: String,
}

pub fn is_running(root: &Path) -> bool {
    let folder = root.join(FOLDER);
    let is_held = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    folder.join(BEGUN).exists() && File::open(folder.join(LOCK)).is_ok_and(is_held)
}

/// Says whether there was a drive to give it to.
pub fn order(root: &Path, order: Order) -> Result<bool> {
    let folder = root.join(FOLDER);
    let running = is_running(root);
    if running {
        write_atomically(&folder.join(order.file()), b"").map_err(|cause| Error::disk(&folder, cause))?;
    }
    Ok(running)
}

pub fn version(root: &Path) -> String {
    let folder = root.join(FOLDER);
    let stamp = |name| folder.join(name).metadata().ok().map(|it| (it.len(), it.modified().ok()));
    let stamps = [STATE, OUTPUT, Order::Pause.file(), Order::Stop.file()].map(stamp);
    crate::short_hash(format!("{} {stamps:?}", is_running(root)))
}

pub fn news(root: &Path) -> News {
    let (folder, version) = (root.join(FOLDER), version(root));
    let running = is_running(root);
    let state = || serde_json::from_slice(&tail(&folder.join(STATE))?).ok();
    let output = tail(&folder.join(OUTPUT)).unwrap_or_default();
    News {
        running: running.then(|| state().unwrap_or_default()),
        order: [Order::Stop, Order::Pause].into_iter().find(|it| running && folder.join(it.file()).exists()),
        cut_off: !running && folder.join(BEGUN).exists() && !is_running(root),
        lines: output
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect(),
        version,
    }
}

fn tail(path: &Path) -> Option<Vec<u8>> {
    let size = path.metadata().ok().filter(|it| it.is_file())?.len();
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(size.saturating_sub(SHOWN_BYTES))).ok()?;
    file.take(SHOWN_BYTES).read_to_end(&mut bytes).ok().map(|_| bytes)
}
