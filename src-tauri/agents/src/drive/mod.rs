//! `drive`: a fresh agent for each packet, until something says stop.
//!
//! It keeps no state of its own between runs. The log says what is open and what is next, so a drive
//! that was killed is picked up by simply starting another.

pub mod board;
mod course;
mod launch;
mod packet;
mod parallel;
mod settings;
mod sitting;
mod transcript;

use std::{
    path::{Path, PathBuf},
    sync::{
        Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use jiff::Timestamp;
use sprag_core::{
    Finding, Host, Project, Result,
    drive::{Drive, PacketUsage, Stop, StopReason, Usage},
    text,
};
use sprag_gates::process;
use sprag_log::secret::Secrets;

use crate::Agent;
use board::{Board, Line, Order, State};
pub use settings::{Choices, Profile, Settings};
pub use transcript::Kind;

/// How often orders and the clock are looked at.
const TICK: Duration = Duration::from_millis(100);
const MAX_LINE_BYTES: usize = 4000;

pub struct Report {
    pub stop: Stop,
    /// Those of the packet that it stopped at.
    pub findings: Vec<Finding>,
    pub done: u32,
    pub usage: Usage,
    pub packets: Vec<PacketUsage>,
}

struct Driver<'a> {
    id: String,
    root: PathBuf,
    host: Host,
    /// This Sprag, for agents to call.
    program: &'a Path,
    settings: Settings,
    deadline: Timestamp,
    board: Board,
    secrets: Secrets,
    show: &'a (dyn Fn(&[Line]) + Sync),
    /// Each packet's latest.
    findings: Mutex<Vec<(String, Vec<Finding>)>>,
}

pub fn drive(
    project: Project,
    choices: &Choices,
    program: &Path,
    show: &(dyn Fn(&[Line]) + Sync),
) -> Result<Report> {
    let (root, mut host) = (project.root().to_owned(), project.host().clone());
    let mut settings = Settings::choose(&root, choices, &host.environment)?;
    project.gate_config()?;
    settings.jobs = project.policy()?.jobs(settings.jobs as usize) as u32;
    drop(project);

    let id = Drive::fresh_id();
    let state = State { began: host.now(), max_packets: settings.max_packets, ..State::default() };
    let deadline = state.began.0.checked_add(settings.max_time.0).unwrap_or(Timestamp::MAX);
    let board = Board::claim(&root, state, &id)?;
    if let Some(earlier) = &board.left_behind {
        process::end_marked(earlier);
    }
    process::mark(&mut host.environment, &id);
    // Packets are opened in the agent's name, since it is the agent that must have their tools.
    host.actor = settings.profiles.iter().find_map(|it| it.agent).map_or("agent", Agent::name).into();
    let variables =
        host.environment.iter().filter_map(|(name, value)| Some((name.to_str()?, value.to_str()?)));
    let (secrets, findings) = (Secrets::new(variables), Mutex::default());
    Driver { id, root, host, program, settings, deadline, board, secrets, show, findings }.run()
}

impl Driver<'_> {
    fn run(&self) -> Result<Report> {
        // Arms the caller's signal handler before any agent is started.
        let _listener = self.host.cancel.listen(|| {});
        let (alive, ended) = mpsc::channel::<()>();
        let outcome = thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    if self.board.is_ordered(Order::Stop) || self.time_left().is_zero() {
                        self.host.cancel.cancel();
                    }
                }
            });
            let _alive = alive;
            self.follow_course().or_else(Stop::for_refusal)
        });
        let outcome =
            outcome.or_else(|error| self.spent().filter(|_| self.host.cancel.is_cancelled()).ok_or(error));
        let stop = outcome
            .clone()
            .unwrap_or_else(|error| Stop::new(StopReason::ToolError, error.message, error.hint));
        let recorded = self.open(&self.root).and_then(|project| {
            project.record_stop(&self.id, &stop)?;
            project.usage_by_packet(&self.id)
        });
        let (stop, packets) = (outcome?, recorded?);
        let State { done, usage, .. } = self.board.state();
        let findings = lock(&self.findings).drain(..).rfind(|(id, _)| Some(id) == stop.packet.as_ref());
        Ok(Report { stop, findings: findings.unwrap_or_default().1, done, usage, packets })
    }

    fn open(&self, root: &Path) -> Result<Project> {
        Project::open(root, self.host.clone())
    }

    /// By the wall clock, which also counts the time that a laptop sleeps.
    fn time_left(&self) -> Duration {
        self.deadline.duration_since(Timestamp::now()).try_into().unwrap_or_default()
    }

    fn money_left(&self) -> f64 {
        self.settings.max_cost - self.board.state().total().cost.unwrap_or_default()
    }

    /// Why no further agent may be started.
    fn spent(&self) -> Option<Stop> {
        const AGAIN: &str = "Drive again to go on from here.";
        let Settings { max_time, max_cost, .. } = &self.settings;
        let (reason, message) = if self.time_left().is_zero() {
            (StopReason::TimeBudget, format!("The time budget of {max_time} is spent."))
        } else if self.money_left() <= 0.0 {
            (StopReason::CostBudget, format!("The cost budget of ${max_cost:.2} is spent."))
        } else if self.host.cancel.is_cancelled() {
            (StopReason::Interrupted, "It was told to stop. The work so far is kept.".into())
        } else if self.board.is_ordered(Order::Pause) {
            (StopReason::Paused, "It was paused.".into())
        } else {
            return None;
        };
        Some(Stop::new(reason, message, AGAIN))
    }

    fn post(&self, packet: Option<&str>, lines: Vec<(Kind, String)>) {
        let line = |(kind, text): (Kind, String)| {
            let mut text = self.secrets.mask(&text).into_owned();
            if text.len() > MAX_LINE_BYTES {
                text.replace_range(text.floor_char_boundary(MAX_LINE_BYTES).., "…");
            }
            Line { packet: packet.map(Into::into), kind, text }
        };
        let lines = Vec::from_iter(lines.into_iter().map(line));
        if !lines.is_empty() {
            self.board.post(&lines);
            (self.show)(&lines);
        }
    }

    fn tell(&self, packet: Option<&str>, what: &str) {
        self.post(packet, vec![(Kind::Sprag, text::clip(what, 600))]);
    }

    /// What is being done about a packet now.
    fn doing(&self, packet: &str, what: impl Into<String>) {
        self.board.update_packet(packet, |working| working.doing = what.into());
    }
}

/// Every lock here guards data that is whole between statements.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
