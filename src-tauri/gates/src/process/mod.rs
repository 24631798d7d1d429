//! Runs one command to its end: bounded in time and memory, with nothing left behind when stopped.

mod capture;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
#[cfg(all(test, unix))]
mod tests;

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::{Cancel, Command, Environment};
use capture::Capture;
use platform::Family;
pub use platform::{age, end_marked, mark};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// How long output may still arrive after the command has exited, as it does through `tee`.
const LINGER: Duration = Duration::from_millis(300);

const ENOEXEC: i32 = 8;

/// Gets output as it arrives, in pieces that may end inside a character.
pub type OnOutput<'a> = &'a mut dyn FnMut(Stream, &[u8]);

pub struct Launch<'a> {
    pub command: &'a Command,
    pub cwd: &'a Path,
    pub environment: &'a Environment,
    pub timeout: Duration,
    pub cancel: &'a Cancel,
    /// Without any, the command reads end-of-file at once.
    pub stdin: Option<&'a [u8]>,
    /// Gets both streams in order of arrival: the first 16 MiB, then the end. Its folder must exist.
    pub log: Option<&'a Path>,
    pub on_output: Option<OnOutput<'a>>,
}

impl<'a> Launch<'a> {
    pub fn new(
        command: &'a Command,
        cwd: &'a Path,
        environment: &'a Environment,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            command,
            cwd,
            environment,
            cancel,
            timeout: DEFAULT_TIMEOUT,
            stdin: None,
            log: None,
            on_output: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    Exited(i32),
    /// Holds the signal's name, such as `SIGSEGV`.
    Signalled(String),
    TimedOut,
    Cancelled,
    /// The program could not be started, by Sprag or by a shell on the way. Holds the reason.
    NotStarted(String),
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub end: End,
    /// Also present when a shell reported a missing program.
    pub exit_code: Option<i32>,
    pub duration: Duration,
    /// SHA-256, in hex, of every byte of both streams in order of arrival.
    pub output_hash: String,
    /// Stdout, then stderr. Of each, the first 4 MiB and the last 1 MiB are kept.
    pub output: String,
    /// Whether a middle part is missing from `output`.
    pub cut: bool,
    stdout_len: usize,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }

    pub fn stdout(&self) -> &str {
        &self.output[..self.stdout_len]
    }

    pub fn stderr(&self) -> &str {
        &self.output[self.stdout_len..]
    }

    /// The last `characters` of the output.
    pub fn tail(&self, characters: usize) -> &str {
        let start = self.output.char_indices().rev().take(characters).last();
        &self.output[start.map_or(self.output.len(), |(at, _)| at)..]
    }
}

pub fn run(launch: Launch<'_>) -> Finished {
    let started = Instant::now();
    let (sender, events) = sync_channel(16);
    let waker = sender.clone();
    // A full queue wakes the loop by itself.
    let _listener = launch.cancel.listen(move || drop(waker.try_send(Event::Wake)));
    let spawned = if launch.cancel.is_cancelled() {
        Err(End::Cancelled)
    } else {
        spawn(&launch).map_err(End::NotStarted)
    };
    let capture = Capture::new(launch.log, launch.on_output);
    let mut running = Running { events, capture, open_streams: 2, status: None };
    let end = match spawned {
        Ok((child, family)) => {
            attend(child, launch.stdin, &sender);
            running.follow(family, started, launch.timeout, launch.cancel)
        }
        Err(end) => end,
    };
    let cut = running.capture.is_cut();
    let (output, stdout_len, output_hash) = running.capture.finish();
    let exit_code = if let End::Exited(code) = end { Some(code) } else { None };
    let missing = exit_code.and_then(|code| missing_program(code, &output));
    let end = missing.map_or(end, End::NotStarted);
    Finished { end, exit_code, duration: started.elapsed(), output_hash, output, cut, stdout_len }
}

/// A bare process for Sprag's own helpers, such as git, with the program found on the given PATH.
pub fn prepare(program: &str, cwd: &Path, environment: &Environment) -> io::Result<std::process::Command> {
    let Some(file) = environment.find_program(program, cwd) else {
        let present = program.contains(std::path::is_separator) && cwd.join(program).exists();
        let problem = if present { "is not executable" } else { "was not found" };
        return Err(io::Error::new(io::ErrorKind::NotFound, format!("`{program}` {problem}")));
    };
    let mut process = platform::process(&file, program);
    process.current_dir(cwd).env_clear().envs(environment.iter()).stdin(Stdio::null());
    Ok(process)
}

fn spawn(launch: &Launch<'_>) -> Result<(Child, Family), String> {
    let Launch { command, cwd, environment, .. } = *launch;
    let start = |mut process: std::process::Command| {
        if launch.stdin.is_some() {
            process.stdin(Stdio::piped());
        }
        process.stdout(Stdio::piped()).stderr(Stdio::piped());
        Family::spawn(process, environment)
    };
    let spawned = match command {
        _ if command.is_empty() => return Err("the command is empty".into()),
        Command::Shell(line) => platform::shell(line, cwd, environment).and_then(start),
        Command::Argv(words) => prepare(&words[0], cwd, environment).and_then(|mut process| {
            let file = process.args(&words[1..]).get_program().to_owned();
            match start(process) {
                // Shells and Node run a script that has no `#!` line, so projects rely on it.
                Err(error) if cfg!(unix) && error.raw_os_error() == Some(ENOEXEC) => {
                    let mut shell = prepare("/bin/sh", cwd, environment)?;
                    shell.arg(file).args(&words[1..]);
                    start(shell)
                }
                spawned => spawned,
            }
        }),
    };
    spawned.map_err(|error| {
        if cwd.is_dir() { error.to_string() } else { format!("the folder {} does not exist", cwd.display()) }
    })
}

/// A shell's own words for a program that it could not start. The code alone is no proof, since
/// any program may exit with it.
fn missing_program(code: i32, output: &str) -> Option<String> {
    let phrases: &[&str] = match code {
        127 => &["not found", "No such file or directory"],
        126 => &["Permission denied", "cannot execute"],
        1 | 9009 if cfg!(windows) => &["is not recognized as an internal or external command"],
        _ => return None,
    };
    let mut last_lines = output.lines().rev().take(20);
    let line = last_lines.find(|line| phrases.iter().any(|phrase| line.contains(phrase)))?;
    Some(line.trim().chars().take(300).collect())
}

enum Event {
    Output(Stream, Vec<u8>),
    Closed,
    Exited(io::Result<ExitStatus>),
    Wake,
}

/// The threads are detached, because a process beyond reach may hold a pipe open for ever.
fn attend(mut child: Child, input: Option<&[u8]>, events: &SyncSender<Event>) {
    if let (Some(mut pipe), Some(input)) = (child.stdin.take(), input) {
        let input = input.to_vec();
        // A command is free to leave its input unread.
        thread::spawn(move || drop(pipe.write_all(&input)));
    }
    forward(child.stdout.take(), Stream::Stdout, events.clone());
    forward(child.stderr.take(), Stream::Stderr, events.clone());
    let events = events.clone();
    thread::spawn(move || drop(events.send(Event::Exited(child.wait()))));
}

fn forward(pipe: Option<impl Read + Send + 'static>, stream: Stream, events: SyncSender<Event>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return drop(events.send(Event::Closed)),
                Ok(length) => {
                    if events.send(Event::Output(stream, buffer[..length].to_vec())).is_err() {
                        return;
                    }
                }
            }
        }
    });
}

struct Running<'a> {
    events: Receiver<Event>,
    capture: Capture<'a>,
    open_streams: u8,
    status: Option<io::Result<ExitStatus>>,
}

impl Running<'_> {
    fn follow(&mut self, family: Family, started: Instant, timeout: Duration, cancel: &Cancel) -> End {
        let left = timeout.saturating_sub(started.elapsed());
        self.receive(left, |running| running.status.is_some() || cancel.is_cancelled());
        let end = match &self.status {
            Some(Ok(status)) => platform::end(*status),
            Some(Err(error)) => End::NotStarted(error.to_string()),
            None if cancel.is_cancelled() => End::Cancelled,
            None => End::TimedOut,
        };
        if self.status.is_some() {
            self.receive(LINGER, Self::is_over);
        }
        // After a clean end, a process that let go of the output is a daemon on purpose, and stays.
        if !self.is_over() {
            family.end(|pause| self.receive(pause, |_| false));
            self.receive(Duration::from_secs(1), Self::is_over);
        }
        end
    }

    fn is_over(&self) -> bool {
        self.status.is_some() && self.open_streams == 0
    }

    fn receive(&mut self, limit: Duration, done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !done(self) {
            let Some(left) = limit.checked_sub(started.elapsed()) else { return };
            match self.events.recv_timeout(left) {
                Ok(Event::Output(stream, bytes)) => self.capture.push(stream, &bytes),
                Ok(Event::Closed) => self.open_streams -= 1,
                Ok(Event::Exited(status)) => self.status = Some(status),
                Ok(Event::Wake) => {}
                Err(_) => return,
            }
        }
    }
}
