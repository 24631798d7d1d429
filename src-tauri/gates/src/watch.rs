//! Running the gates again whenever their answer may have changed.

use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use notify::{Event, RecursiveMode, Watcher};

use crate::pipeline::OnProgress;
use crate::{Cancel, Checker, Error, Result, Verdict};

/// An editor's save, or a branch switch, is many events. A run waits for them to stop, but not for ever.
const QUIET: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// A gate that changes the project on every run would otherwise keep itself going.
const MAX_RUNS_IN_A_ROW: u8 = 3;

impl Checker {
    /// Reports each run until cancelled. An error, such as a half-edited config, is reported too,
    /// and the watch goes on.
    pub fn watch(
        &self,
        cancel: &Cancel,
        progress: OnProgress<'_>,
        mut report: impl FnMut(Result<Verdict>),
    ) -> Result<()> {
        let (sender, wakes) = sync_channel(1);
        let on_cancel = sender.clone();
        let _listener = cancel.listen(move || _ = on_cancel.try_send(()));
        let root = self.root.canonicalize().map_err(Error::io(&self.root))?;
        let own = self.options.state.own_paths();
        let own: Vec<_> =
            own.iter().filter_map(|path| Some(root.join(path.strip_prefix(&self.root).ok()?))).collect();
        let skipped = [own, vec![root.join(".git"), root.join(".sprag")]].concat();
        let on_event = move |event: notify::Result<Event>| {
            let is_skipped = |path: &Path| skipped.iter().any(|skipped| path.starts_with(skipped));
            let is_noise = event.is_ok_and(|event| {
                event.kind.is_access()
                    || !event.need_rescan() && event.paths.iter().all(|path| is_skipped(path))
            });
            if !is_noise {
                _ = sender.try_send(());
            }
        };
        let failed = |error: notify::Error| Error::Watch(error.to_string());
        self.options.state.create()?;
        let mut watcher = notify::recommended_watcher(on_event).map_err(failed)?;
        watcher.watch(&root, RecursiveMode::Recursive).map_err(failed)?;

        let digest = || self.tree().digest().map(String::from).ok();
        let (mut judged, mut in_a_row) = (None, 0);
        while !cancel.is_cancelled() {
            let now = digest();
            let checker = self.reread(&self.root);
            let is_current =
                checker.as_ref().is_ok_and(|it| it.last_verdict().is_ok_and(|last| last.current));
            if !is_current || judged.as_ref() != Some(&now) {
                judged = Some(now);
                let outcome = checker.and_then(|mut checker| {
                    checker.options.wait_for_lock = true;
                    checker.check(cancel, progress)
                });
                if cancel.is_cancelled() {
                    break;
                }
                in_a_row += 1;
                // What changes after the run has ended is not a gate's doing, and always counts.
                let at_limit = (in_a_row >= MAX_RUNS_IN_A_ROW).then(digest);
                report(outcome);
                if settle(&wakes) && at_limit.is_none_or(|left| left != digest()) {
                    continue;
                }
            }
            in_a_row = 0;
            if !cancel.is_cancelled() && wakes.recv().is_ok() {
                settle(&wakes);
            }
        }
        Ok(())
    }
}

/// Waits for a quiet moment. Says whether anything happened before it.
fn settle(wakes: &Receiver<()>) -> bool {
    let started = Instant::now();
    let mut woken = false;
    while started.elapsed() < LONGEST_WAIT && wakes.recv_timeout(QUIET).is_ok() {
        woken = true;
    }
    woken
}
