//! Finding and ending all that a command started, on Linux and macOS.

use std::collections::HashSet;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::End;
use crate::Environment;

/// Inherited by every descendant, so it finds those that left the group and lost their parent.
const MARK_VARIABLE: &str = "SPRAG_RUNS";
const GRACE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(10);

pub fn process(file: &Path, name: &str) -> Command {
    let mut process = Command::new(file);
    process.arg0(name);
    process
}

pub fn shell(line: &str, cwd: &Path, environment: &Environment) -> io::Result<Command> {
    let mut process = super::prepare("/bin/sh", cwd, environment)?;
    process.args(["-c", line]);
    Ok(process)
}

pub fn end(status: ExitStatus) -> End {
    let Some(number) = status.signal() else {
        return End::Exited(status.code().unwrap_or(-1));
    };
    let names = [
        (Signal::ABORT, "SIGABRT"),
        (Signal::ALARM, "SIGALRM"),
        (Signal::BUS, "SIGBUS"),
        (Signal::FPE, "SIGFPE"),
        (Signal::HUP, "SIGHUP"),
        (Signal::ILL, "SIGILL"),
        (Signal::INT, "SIGINT"),
        (Signal::KILL, "SIGKILL"),
        (Signal::PIPE, "SIGPIPE"),
        (Signal::QUIT, "SIGQUIT"),
        (Signal::SEGV, "SIGSEGV"),
        (Signal::TERM, "SIGTERM"),
        (Signal::TRAP, "SIGTRAP"),
    ];
    let known = names.iter().find(|(signal, _)| signal.as_raw() == number);
    End::Signalled(known.map_or_else(|| format!("signal {number}"), |(_, name)| (*name).to_owned()))
}

/// Whatever is started with these variables can be found by the name, even after its starter has died.
pub fn mark(environment: &mut Environment, name: &str) {
    let mut marks = environment.get(MARK_VARIABLE).unwrap_or_default().to_owned();
    marks.push(format!("[{name}]"));
    environment.set(MARK_VARIABLE, marks);
}

pub fn end_marked(name: &str) {
    // No process group has this number.
    Family { group: i32::MAX, mark: format!("[{name}]"), seen: HashSet::new() }.end(std::thread::sleep);
}

/// A command and its descendants.
pub struct Family {
    group: i32,
    mark: String,
    /// Remembered, because ending a parent cuts the only tie to a child that cleared its variables.
    seen: HashSet<(i32, String)>,
}

struct Process {
    id: i32,
    parent: i32,
    group: i32,
    /// Tells this process from a later one with the same id.
    started: String,
    marked: bool,
}

impl Family {
    pub fn spawn(mut process: Command, environment: &Environment) -> io::Result<(Child, Self)> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let mark = format!("{}-{}-{time:x}.", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        // A run inside a run belongs to both.
        let mut marks = environment.get(MARK_VARIABLE).unwrap_or_default().to_owned();
        marks.push(&mark);
        let child = process.env(MARK_VARIABLE, marks).process_group(0).spawn()?;
        let group = child.id().cast_signed();
        Ok((child, Self { group, mark, seen: HashSet::new() }))
    }

    /// Asks every member to stop, then kills those that stay. `pause` passes the time between looks.
    pub fn end(mut self, mut pause: impl FnMut(Duration)) {
        let members = self.members();
        self.signal(&members, Signal::TERM);
        self.signal(&members, Signal::CONT);
        let asked = Instant::now();
        while asked.elapsed() < GRACE && !self.members().is_empty() {
            pause(PAUSE);
        }
        // A member may start another between the look and the signal.
        loop {
            let members = self.members();
            self.signal(&members, Signal::KILL);
            if members.is_empty() || asked.elapsed() > 2 * GRACE {
                return;
            }
            pause(PAUSE);
        }
    }

    /// Errors mean that the process has gone already, or is not ours to end.
    fn signal(&self, members: &[Process], signal: Signal) {
        if let Some(group) = Pid::from_raw(self.group) {
            let _ = kill_process_group(group, signal);
        }
        let strays = members.iter().filter(|member| member.group != self.group);
        for id in strays.filter_map(|member| Pid::from_raw(member.id)) {
            let _ = kill_process(id, signal);
        }
    }

    fn members(&mut self) -> Vec<Process> {
        let mut others = living(&self.mark);
        let mut members: Vec<Process> = Vec::new();
        let mut ids = HashSet::from([self.group]);
        loop {
            let found = others.extract_if(.., |process| {
                process.marked
                    || ids.contains(&process.group)
                    || ids.contains(&process.parent)
                    || self.seen.contains(&(process.id, process.started.clone()))
            });
            let found: Vec<Process> = found.collect();
            if found.is_empty() {
                return members;
            }
            ids.extend(found.iter().map(|process| process.id));
            self.seen.extend(found.iter().map(|process| (process.id, process.started.clone())));
            members.extend(found);
        }
    }
}

#[cfg(target_os = "linux")]
fn living(mark: &str) -> Vec<Process> {
    let read = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name in brackets may hold anything, so fields are counted from its end.
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        if matches!(*fields.first()?, "Z" | "X") {
            return None;
        }
        let variables = std::fs::read(entry.path().join("environ")).unwrap_or_default();
        let mut variables = variables.split(|byte| *byte == 0);
        let marks = variables.find(|variable| variable.starts_with(MARK_VARIABLE.as_bytes()));
        Some(Process {
            id,
            parent: fields.get(1)?.parse().ok()?,
            group: fields.get(2)?.parse().ok()?,
            started: (*fields.get(19)?).to_owned(),
            marked: marks.is_some_and(|marks| String::from_utf8_lossy(marks).contains(mark)),
        })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
fn living(mark: &str) -> Vec<Process> {
    let mut ps = Command::new("/bin/ps");
    ps.env_clear().args(["-axwwE", "-o", "pid=,ppid=,pgid=,state=,lstart=,command="]);
    let listing = ps.output().map(|output| output.stdout).unwrap_or_default();
    let read = |line: &str| {
        let mut fields = line.split_whitespace();
        let mut number = || fields.next()?.parse().ok();
        let (id, parent, group) = (number()?, number()?, number()?);
        let alive = !fields.next()?.starts_with('Z');
        alive.then(|| Process {
            id,
            parent,
            group,
            started: fields.take(5).collect(),
            marked: line.contains(mark),
        })
    };
    String::from_utf8_lossy(&listing).lines().filter_map(read).collect()
}

/// How long the process has been running, if it is.
#[cfg(target_os = "linux")]
pub fn age(id: u32) -> Option<Duration> {
    let stat =
        std::fs::read_to_string(format!("/proc/{id}/stat")).ok().filter(|stat| !stat.contains(") Z "))?;
    let ticks: f64 = stat.rsplit_once(") ")?.1.split(' ').nth(19)?.parse().ok()?;
    let uptime: f64 = std::fs::read_to_string("/proc/uptime").ok()?.split(' ').next()?.parse().ok()?;
    // The kernel reports these ticks in hundredths of a second, whatever its own rate.
    Some(Duration::try_from_secs_f64(uptime - ticks / 100.0).unwrap_or_default())
}

/// How long the process has been running, if it is.
#[cfg(not(target_os = "linux"))]
pub fn age(id: u32) -> Option<Duration> {
    let output = Command::new("/bin/ps").args(["-o", "etime=", "-p", &id.to_string()]).output().ok()?;
    // The form is [[days-]hours:]minutes:seconds.
    let elapsed = String::from_utf8_lossy(&output.stdout);
    let parts = elapsed.trim().rsplit([':', '-']).zip([1, 60, 3600, 86_400]);
    parts.map(|(count, unit)| Some(Duration::from_secs(count.parse::<u64>().ok()? * unit))).sum()
}
