//! Calls that run a project's commands: they report progress and can be cancelled.

use std::collections::{HashMap, VecDeque};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use sprag_core::{Error, ErrorCode, Host, Progress, Result};
use sprag_gates::{Cancel, pipeline};
use tauri::ipc::Channel;
use tokio::sync::{RwLock, RwLockWriteGuard};

use crate::shell::{Shell, blocking, lock};

/// Carries a job's progress to the window. Its id names the job.
pub type Reporter = Channel<Vec<Progress>>;

const BATCH: Duration = Duration::from_millis(50);
/// Output that comes faster than this per batch cannot be read anyway, so only its end is sent.
const MAX_BATCH_BYTES: usize = 64 * 1024;

#[derive(Default)]
pub struct Jobs {
    running: Mutex<HashMap<u32, Cancel>>,
    /// Jobs share it. An update needs it alone.
    turn: RwLock<()>,
}

impl Jobs {
    pub fn cancel(&self, job: u32) {
        lock(&self.running).get(&job).inspect(|running| running.cancel());
    }

    /// Fails while a job runs. Otherwise, none starts until the guard is dropped.
    pub fn hold_off(&self) -> Result<RwLockWriteGuard<'_, ()>> {
        self.turn.try_write().map_err(|_| {
            let hint = "Let it finish or stop it, then install.";
            Error::new(ErrorCode::NotReady, "Sprag does not update in the middle of a run.", hint)
        })
    }

    /// Ends every job's processes, so that none outlives the app.
    pub fn end_all(&self) {
        lock(&self.running).values().for_each(Cancel::cancel);
        let deadline = Instant::now() + Duration::from_secs(5);
        while !lock(&self.running).is_empty() && Instant::now() < deadline {
            thread::sleep(BATCH);
        }
    }
}

impl Shell {
    pub async fn job<T: Send + 'static>(
        &self,
        reporter: Reporter,
        work: impl FnOnce(Host) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let _turn = self.jobs.turn.read().await;
        let cancel = Cancel::new();
        lock(&self.jobs.running).insert(reporter.id(), cancel.clone());
        let pending = Arc::new(Mutex::new(Pending::default()));
        let sink = pending.clone();
        let host = Host {
            cancel,
            live_output: true,
            progress: Arc::new(move |event| lock(&sink).push(event)),
            ..self.host().await
        };

        let mut running = pin!(blocking(move || work(host)));
        loop {
            let outcome = tokio::time::timeout(BATCH, &mut running).await;
            let events = std::mem::take(&mut *lock(&pending)).events;
            if !events.is_empty() {
                let _ = reporter.send(events.into());
            }
            if let Ok(outcome) = outcome {
                lock(&self.jobs.running).remove(&reporter.id());
                return outcome;
            }
        }
    }
}

#[derive(Default)]
struct Pending {
    events: VecDeque<Progress>,
    bytes: usize,
}

impl Pending {
    fn push(&mut self, event: Progress) {
        while self.bytes > MAX_BATCH_BYTES {
            let oldest = self.events.iter().position(|event| output_bytes(event) > 0);
            let Some(dropped) = oldest.and_then(|at| self.events.remove(at)) else { break };
            self.bytes -= output_bytes(&dropped);
        }
        self.bytes += output_bytes(&event);
        self.events.push_back(event);
    }
}

fn output_bytes(event: &Progress) -> usize {
    match event {
        Progress::Output { text } | Progress::Gate { event: pipeline::Progress::Output { text, .. } } => {
            text.len()
        }
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_output_keeps_its_end_and_every_other_event() {
        let mut pending = Pending::default();
        pending.push(Progress::Started { command: "flood".into() });
        for line in 0..10_000 {
            pending.push(Progress::Output { text: format!("{line:>99}\n") });
        }
        assert!(pending.events.iter().map(output_bytes).sum::<usize>() <= MAX_BATCH_BYTES + 100);
        assert!(matches!(pending.events.front(), Some(Progress::Started { .. })));
        assert!(matches!(pending.events.back(), Some(Progress::Output { text }) if text.ends_with("9999\n")));
    }
}
