//! One run at a time. The system frees the lock when its holder dies, so none is ever left behind.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::State;
use crate::{Cancel, Error, Result, process};

const OUR_NONCE: &str = "sprag";

pub struct Lock {
    file: File,
    notice: Option<PathBuf>,
    pub waited: bool,
}

/// hyperfixer's lock file. Sprag writes and heeds it, so that the two can share a project.
#[derive(Serialize, Deserialize)]
struct Notice {
    pid: u32,
    /// Milliseconds since 1970.
    at: Option<u64>,
    #[serde(default)]
    nonce: String,
}

impl Lock {
    pub fn take(state: &State, wait: bool, cancel: &Cancel) -> Result<Self> {
        state.create()?;
        let mut waited = false;
        loop {
            match Self::try_take(state, waited) {
                Err(Error::Locked(_)) if wait && cancel.is_cancelled() => return Err(Error::Cancelled),
                // A blocking lock could not be cancelled.
                Err(Error::Locked(_)) if wait => std::thread::sleep(Duration::from_millis(20)),
                outcome => return outcome,
            }
            waited = true;
        }
    }

    fn try_take(state: &State, waited: bool) -> Result<Self> {
        let path = state.file("lock");
        let file = File::options().create(true).write(true).truncate(false).open(&path);
        let mut lock = Self { file: file.map_err(Error::io(&path))?, notice: None, waited };
        match lock.file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Error::Locked(path)),
            Err(TryLockError::Error(error)) => return Err(Error::io(&path)(error)),
        }
        if let Some(out_dir) = state.out_dir.as_ref().filter(|folder| state.local.starts_with(folder)) {
            let notice = out_dir.join("lock");
            if post(&notice).is_err() {
                if is_held_by_hyperfixer(&notice) {
                    return Err(Error::Locked(notice));
                }
                fs::remove_file(&notice).and_then(|()| post(&notice)).map_err(Error::io(&notice))?;
            }
            lock.notice = Some(notice);
        }
        Ok(lock)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(notice) = &self.notice {
            let _ = fs::remove_file(notice);
        }
        // Closing is not enough while another thread's new child still shares the descriptor.
        let _ = self.file.unlock();
    }
}

fn post(path: &Path) -> std::io::Result<()> {
    let at = SystemTime::UNIX_EPOCH.elapsed().ok().and_then(|since| since.as_millis().try_into().ok());
    let notice = serde_json::to_vec(&Notice { pid: std::process::id(), at, nonce: OUR_NONCE.into() })?;
    std::io::Write::write_all(&mut File::create_new(path)?, &notice)
}

/// A process younger than the notice has only inherited the writer's id.
fn is_held_by_hyperfixer(path: &Path) -> bool {
    let notice = fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<Notice>(&bytes).ok());
    let Some(notice) = notice.filter(|notice| notice.nonce != OUR_NONCE) else { return false };
    let written = notice.at.and_then(|at| SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(at)));
    let notice_age = written.and_then(|written| written.elapsed().ok()).unwrap_or_default();
    process::age(notice.pid).is_some_and(|age| age + Duration::from_secs(2) >= notice_age)
}
