//! Commands that outlive the call that started them.
//!
//! Each is a fresh `sprag` process, so the server holds no state that could go stale.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rmcp::model::RequestId;
use sprag_core::{Host, Project};
use sprag_gates::process::{self, End, Launch, Stream};
use sprag_gates::{Cancel, Command};
use tokio::sync::watch;

use super::tools::Call;
use crate::output::{PROGRESS_MARK, PROGRESS_VARIABLE};
use crate::surroundings;

/// Gates and proofs have time limits of their own.
const TIME_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone)]
pub enum State {
    Running(String),
    Ended { text: String, failed: bool },
}

struct Job {
    state: watch::Receiver<State>,
    cancel: Cancel,
    thread: JoinHandle<()>,
    /// The latest call for it.
    request: RequestId,
    awaited: bool,
    /// How the project stood when it ended with nobody waiting.
    ended_on: Option<String>,
}

#[derive(Clone)]
pub struct Jobs {
    directory: PathBuf,
    program: PathBuf,
    host: Host,
    all: Arc<Mutex<HashMap<String, Job>>>,
}

/// Any `complete` picks up the one before it, since two cannot both close the packet.
pub fn key(Call { words, input }: &Call) -> String {
    if words[0] == "complete" { words[0].clone() } else { format!("{words:?}{input}") }
}

impl Jobs {
    pub fn new(directory: &Path, host: Host) -> Self {
        Self { directory: directory.into(), program: surroundings::program(), host, all: Arc::default() }
    }

    fn all(&self) -> MutexGuard<'_, HashMap<String, Job>> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Joins the same command if it still runs or its result still holds, and else starts it.
    pub fn join(&self, call: Call, actor: String, request: RequestId) -> watch::Receiver<State> {
        let (key, mut all) = (key(&call), self.all());
        let is_current = |job: &&mut Job| match *job.state.borrow() {
            _ if job.cancel.is_cancelled() => false,
            State::Running(_) => true,
            State::Ended { .. } => job.ended_on.is_some() && job.ended_on == self.standing(&key),
        };
        if let Some(job) = all.get_mut(&key).filter(is_current) {
            (job.request, job.awaited) = (request, true);
            return job.state.clone();
        }
        let (sender, state) = watch::channel(State::Running("Starting".into()));
        let cancel = Cancel::new();
        let (jobs, token) = (self.clone(), cancel.clone());
        let thread = thread::spawn(move || jobs.work(call, &actor, &token, &sender));
        all.insert(key, Job { state: state.clone(), cancel, thread, request, awaited: true, ended_on: None });
        state
    }

    fn work(&self, call: Call, actor: &str, cancel: &Cancel, sender: &watch::Sender<State>) {
        let (key, Call { words, input }) = (key(&call), call);
        let command = Command::argv([self.program.to_string_lossy().into_owned()].into_iter().chain(words));
        let mut environment = self.host.environment.clone();
        environment.set("SPRAG_ACTOR", actor);
        environment.set(PROGRESS_VARIABLE, "1");
        let mut report = |stream, bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes);
            let latest = text.lines().filter_map(|line| line.strip_prefix(PROGRESS_MARK)).next_back();
            if let Some(doing) = latest.filter(|_| stream == Stream::Stderr) {
                sender.send_replace(State::Running(doing.into()));
            }
        };
        let launch = Launch::new(&command, &self.directory, &environment, cancel);
        let stdin = Some(input.as_bytes()).filter(|bytes| !bytes.is_empty());
        let ran = process::run(Launch { timeout: TIME_LIMIT, stdin, on_output: Some(&mut report), ..launch });

        let asides = ran.stderr().lines().filter(|line| !line.starts_with(PROGRESS_MARK));
        let mut lines = Vec::from_iter(ran.stdout().lines().chain(asides));
        match &ran.end {
            End::Exited(_) => {}
            End::NotStarted(why) => lines.push(why),
            _ => lines.push("The command was stopped before it had finished."),
        }
        if self.all().get(&key).is_some_and(|job| !job.awaited) {
            let standing = self.standing(&key);
            self.all().entry(key).and_modify(|job| job.ended_on = standing);
        }
        // Waiting for a person is an answer, not a failure.
        let failed = !matches!(ran.end, End::Exited(0 | 4));
        sender.send_replace(State::Ended { text: lines.join("\n"), failed });
    }

    /// All that a kept result depends on. A closed packet stays closed whatever the files do.
    fn standing(&self, key: &str) -> Option<String> {
        let project = Project::open(&self.directory, self.host.clone()).ok()?;
        match project.bounds().ok()?.map(|packet| packet.id) {
            None if key == "complete" => Some(String::new()),
            open => Some(format!("{open:?} {} {}", project.digest().ok()?, project.next().ok()?.text)),
        }
    }

    pub fn leave(&self, key: &str, request: &RequestId) {
        self.all().entry(key.into()).and_modify(|job| job.awaited &= job.request != *request);
    }

    pub fn collect(&self, key: &str, request: &RequestId) {
        self.all().retain(|known, job| known != key || job.request != *request);
    }

    pub fn cancel(&self, request: &RequestId) {
        self.all().values().filter(|job| job.request == *request).for_each(|job| job.cancel.cancel());
    }

    pub fn end_all(&self) {
        let jobs = std::mem::take(&mut *self.all());
        jobs.values().for_each(|job| job.cancel.cancel());
        jobs.into_values().for_each(|job| drop(job.thread.join()));
    }
}
