//! Runs a proof's command, and ties the result to content that held still meanwhile.

use std::{fs, time::SystemTime};

use sprag_gates::{
    Command, parsers,
    process::{self, DEFAULT_TIMEOUT, End, Finished, Launch},
};

use super::{Evidence, EvidenceEvent, Outcome, Run, Runnable, can_fail, tag};
use crate::{
    Error, ErrorCode, Progress, Project, Result, claim::Claim, content::Content, journal::Writer, text,
};

/// How much output goes into the log.
const TAIL_BYTES: usize = 1200;
/// Masked before the tail is cut from it, so that the cut cannot hide a secret's beginning.
const MASK_WINDOW_CHARS: usize = 16 * 1024;
const KEPT_OUTPUTS: usize = 200;
const MAX_WROTE: usize = 200;
/// A longer script is taken to be able to fail.
const MAX_SCRIPT_BYTES: u64 = 256 << 10;

pub struct Settled<T> {
    pub value: T,
    pub content: Content,
    /// Files that the first try created.
    pub wrote: Vec<String>,
}

impl Project {
    /// A result counts only if no file changed while it was made. A first run may leave files behind, as a
    /// build does with its lock file, so there is one more try.
    pub(crate) fn on_still_content<T>(
        &self,
        content: Content,
        mut prove: impl FnMut(&Content) -> Result<T>,
    ) -> Result<Settled<T>> {
        let value = prove(&content)?;
        let (content, changes) = content.rescan()?;
        if changes.is_empty() && changes.touched.is_empty() {
            return Ok(Settled { value, content, wrote: Vec::new() });
        }
        let wrote = changes.added.into_iter().take(MAX_WROTE).collect();
        let value = prove(&content)?;
        let (content, changes) = content.rescan()?;
        if changes.is_empty() {
            return Ok(Settled { value, content, wrote });
        }
        let paths: Vec<_> = changes.paths().collect();
        Err(Error::new(
            ErrorCode::FilesChanged,
            format!("Files changed while the checks ran, twice in a row: {}.", text::some_of(&paths)),
            "Wait until nothing else is editing them. If a check writes them, add them to .gitignore.",
        ))
    }

    /// A command as the caller typed it, in the form that the log keeps.
    pub(crate) fn runnable(&self, command: &Command) -> Result<Runnable> {
        if command.is_empty() {
            return Err(Error::new(
                ErrorCode::BadInput,
                "The command is empty.",
                "Give a command that fails when the work is wrong.",
            ));
        }
        Ok(Runnable { command: self.privacy.portable(command), cwd: self.cwd.clone(), timeout: None })
    }

    /// Runs the command. One that could not start or did not end gives an error, for it says nothing about the work.
    pub(crate) fn execute(&self, runnable: &Runnable, content: &Content) -> Result<Run> {
        let command = self.privacy.local(&runnable.command);
        if let Some(claim) = Claim::in_command(&command) {
            return self.run_claim(claim, runnable, content);
        }
        let recorded = Runnable { command: self.privacy.masked(&runnable.command), ..runnable.clone() };
        let shown = recorded.shell_line();
        let cwd = runnable.cwd.as_ref().map_or_else(|| self.root.clone(), |cwd| self.root.join(cwd));
        let timeout = runnable.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0);

        self.host.report(Progress::Started { command: shown.clone() });
        let mut forward = |_, bytes: &[u8]| {
            self.host.report(Progress::Output { text: String::from_utf8_lossy(bytes).into() })
        };
        let launch = Launch::new(&command, &cwd, &self.host.environment, &self.host.cancel);
        let finished = process::run(Launch { timeout, on_output: Some(&mut forward), ..launch });
        self.host.report(Progress::Finished { command: shown.clone(), passed: finished.succeeded() });
        match &finished.end {
            End::Exited(_) | End::Signalled(_) => {}
            End::Cancelled => return Err(Error::cancelled()),
            End::TimedOut => {
                let message = format!("`{shown}` was still running after {timeout:?}, so it was stopped.");
                return Err(Error::new(
                    ErrorCode::TimedOut,
                    message,
                    "If it is only slow, give it a longer --timeout.",
                ));
            }
            End::NotStarted(why) => {
                let message = format!("`{shown}` could not start: {}", self.privacy.clean(why));
                return Err(Error::new(
                    ErrorCode::NotStarted,
                    message,
                    "Check its name, or install it. The code is not to blame.",
                ));
            }
        }

        let report = parsers::read(None, &command, &finished.output, &cwd);
        let outcome = match report.tests {
            _ if !finished.succeeded() => Outcome::Failed,
            Some(tests) if tests.failed > 0 => Outcome::Failed,
            _ if !can_fail(&command) => Outcome::CannotFail,
            Some(tests) if tests.ran == 0 => Outcome::NoTests,
            _ => Outcome::Passed,
        };
        let cause =
            || report.findings.into_iter().next().or_else(|| parsers::likely_cause(&finished.output, &cwd));
        self.keep_output(&finished);
        Ok(Run {
            runnable: recorded,
            name: None,
            axis: None,
            packet: None,
            outcome,
            exit_code: finished.exit_code,
            duration_ms: u32::try_from(finished.duration.as_millis()).unwrap_or(u32::MAX),
            tests: report.tests,
            cause: (outcome == Outcome::Failed).then(cause).flatten().map(|cause| self.clean_cause(cause)),
            tail: self.masked_tail(finished.tail(MASK_WINDOW_CHARS)),
            output_hash: finished.output_hash,
            commit: content.commit()?,
            digest: content.digest.clone(),
            wrote: Vec::new(),
        })
    }

    /// Runs the command as proof of an axis, which a script that only prints is not. A criterion is not held to
    /// this, for such a script may be the very thing that its packet builds.
    pub(crate) fn execute_for_axis(&self, runnable: &Runnable, content: &Content) -> Result<Run> {
        let run = self.execute(runnable, content)?;
        let read = |path: &str| {
            let path = self.root.join(path);
            let is_script = fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() <= MAX_SCRIPT_BYTES);
            is_script.then(|| fs::read(path).ok())?
        };
        let is_idle = run.passed() && sprag_weakening::cannot_fail_in_project(&runnable.shell_line(), &read);
        Ok(if is_idle { Run { outcome: Outcome::CannotFail, ..run } } else { run })
    }

    /// The latest run of the command, on this content if a digest is given.
    pub(crate) fn last_run(&self, runnable: &Runnable, digest: Option<&str>) -> Result<Option<Evidence>> {
        self.journal.latest(&tag::runs_of(runnable, digest))
    }

    pub(crate) fn masked_tail(&self, output: &str) -> String {
        let text = self.privacy.clean(&anstream::adapter::strip_str(output).to_string());
        let text = text.trim_end();
        let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(TAIL_BYTES))..];
        let whole_lines = tail.split_once('\n').filter(|_| tail.len() < text.len());
        // Cutting can make a secret of what was none, and the writer would refuse that.
        self.privacy.clean(whole_lines.map_or(tail, |(_, rest)| rest))
    }

    pub(crate) fn clean_cause(&self, cause: parsers::Finding) -> parsers::Finding {
        let clean = |text: &str| self.privacy.clean(&text::clip(&self.privacy.clean(text), 300));
        parsers::Finding {
            message: clean(&cause.message),
            file: cause.file.as_deref().map(clean),
            code: cause.code.as_deref().map(clean),
            ..cause
        }
    }

    /// All that the run printed, if this checkout still has more of it than the log's tail.
    pub fn full_output(&self, evidence: &str) -> Result<String> {
        Ok(self.output_of(&self.journal.find::<Evidence>(evidence)?.run))
    }

    pub(crate) fn output_of(&self, run: &Run) -> String {
        let path =
            sprag_log::is_hash(&run.output_hash).then(|| self.local().join("output").join(&run.output_hash));
        path.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_else(|| run.tail.clone())
    }

    /// A convenience, so failing to keep the output fails no proof.
    fn keep_output(&self, finished: &Finished) {
        let folder = self.local().join("output");
        if finished.output.len() <= TAIL_BYTES || fs::create_dir_all(&folder).is_err() {
            return;
        }
        let _ = fs::write(
            folder.join(&finished.output_hash),
            anstream::adapter::strip_str(&finished.output).to_string(),
        );
        let mut kept: Vec<_> = fs::read_dir(&folder).into_iter().flatten().flatten().collect();
        if kept.len() > KEPT_OUTPUTS {
            kept.sort_by_cached_key(|file| {
                file.metadata().and_then(|it| it.modified()).unwrap_or(SystemTime::UNIX_EPOCH)
            });
            kept[..KEPT_OUTPUTS / 2].iter().for_each(|file| drop(fs::remove_file(file.path())));
        }
    }
}

impl Writer<'_> {
    /// Adds each run as evidence, and gives the ids.
    pub(crate) fn record(&mut self, runs: impl IntoIterator<Item = Run>) -> Result<Vec<String>> {
        runs.into_iter().map(|run| self.start::<Evidence>(EvidenceEvent::Recorded(run))).collect()
    }
}
