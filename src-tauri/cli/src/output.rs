//! Answers go to stdout, as text or as one JSON object. All else goes to stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde::Serialize;
use serde_json::json;

use crate::error::{Error, Exit, Result};
use crate::page::{Page, Tone};

/// Set by a program that wants progress as marked lines on stderr.
pub const PROGRESS_VARIABLE: &str = "SPRAG_PROGRESS";
pub const PROGRESS_MARK: &str = "progress: ";

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints a command's answer: `value` under `--json`, else what `write` puts on the page.
    pub fn show(self, value: &impl Serialize, write: impl FnOnce(&mut Page)) -> Result<()> {
        if !self.json {
            return self.print(write);
        }
        let written = serde_json::to_string(value).map_err(io::Error::other);
        delivered(written.and_then(|text| io::stdout().write_all((text + "\n").as_bytes())))
    }

    /// Prints part of an answer that comes in pieces. Under `--json`, prints nothing.
    pub fn print(self, write: impl FnOnce(&mut Page)) -> Result<()> {
        if self.json { Ok(()) } else { delivered(styled(io::stdout(), write)) }
    }

    /// Prints a document byte for byte.
    pub fn verbatim(self, text: &str) -> Result<()> {
        delivered(io::stdout().write_all(text.as_bytes()))
    }

    /// Says something beside the answer, on stderr.
    pub fn aside(self, write: impl FnOnce(&mut Page)) {
        let _ = styled(io::stderr(), write);
    }

    pub fn warn(self, text: impl Display) {
        self.aside(|page| page.put(Tone::Warning, "warning: ").line(text));
    }

    /// Draws on a terminal only.
    pub fn spinner(self) -> Spinner {
        let target = if self.json { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}").expect("a valid template");
        Spinner(
            ProgressBar::with_draw_target(None, target)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
        )
    }

    /// Shows what is going on, until anything else is printed.
    pub fn progress(self, text: impl Display) {
        if io::stderr().is_terminal() {
            under_way().get_or_insert_with(|| self.spinner()).say(text);
        } else if crate::surroundings::variable(PROGRESS_VARIABLE).is_some() {
            self.aside(|page| page.put(Tone::Plain, PROGRESS_MARK).line(text));
        }
    }

    pub fn fail(self, error: &Error) -> Exit {
        if !self.json || self.show(&json!({ "error": error }), |_| {}).is_err() {
            self.aside(|page| {
                page.put(Tone::Bad, "error: ").text(&error.message);
                if !error.hint.is_empty() {
                    page.put(Tone::Accent, "hint: ").text(&error.hint);
                }
            });
        }
        error.exit
    }

    /// Answers words that ran no command: a mistake, or a request for help or the version.
    pub fn usage(self, problem: &clap::Error) -> Exit {
        let printed = match (self.json, problem.use_stderr()) {
            (true, true) => Err(problem.into()),
            (true, false) => self.show(&json!({ "help": problem.to_string() }), |_| {}),
            (false, _) => delivered(problem.print()),
        };
        match printed {
            Err(error) => self.fail(&error),
            Ok(()) if problem.use_stderr() => Exit::Usage,
            Ok(()) => Exit::Fine,
        }
    }
}

fn under_way() -> MutexGuard<'static, Option<Spinner>> {
    static SPINNER: Mutex<Option<Spinner>> = Mutex::new(None);
    SPINNER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One line on what is going on. It appears at the first `say` and goes with its last clone.
#[derive(Clone)]
pub struct Spinner(ProgressBar);

impl Spinner {
    pub fn say(&self, text: impl Display) {
        if self.0.is_hidden() {
            return;
        }
        if self.0.message().is_empty() {
            self.0.enable_steady_tick(Duration::from_millis(100));
        }
        self.0.set_message(Page::written_by(|page| _ = page.put(Tone::Plain, text)));
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}

/// Colour is dropped where it is not wanted beforehand, so that a page takes one write.
fn styled<S>(stream: S, write: impl FnOnce(&mut Page)) -> io::Result<()>
where
    S: anstream::stream::RawStream + anstream::stream::AsLockedWrite,
{
    under_way().take().iter().for_each(Spinner::clear);
    let mut text = Page::written_by(write);
    if anstream::AutoStream::choice(&stream) == anstream::ColorChoice::Never {
        text = anstream::adapter::strip_str(&text).to_string();
    }
    let mut stream = anstream::AutoStream::auto(stream);
    stream.write_all(text.as_bytes()).and_then(|()| stream.flush())
}

/// A reader that has seen enough (`| head`) changes nothing about how the command ends.
fn delivered(written: io::Result<()>) -> Result<()> {
    match written {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::new(
            Exit::Tool,
            "output",
            format!("Cannot print the answer: {cause}"),
            "Check where stdout leads.",
        )),
        _ => Ok(()),
    }
}
