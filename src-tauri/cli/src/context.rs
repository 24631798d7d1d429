//! What every command is handed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sprag_core::{Host, Progress, Project};
use sprag_gates::{Cancel, pipeline};

use crate::error::{Error, Result};
use crate::output::Output;
use crate::surroundings;

pub struct Context {
    /// Absolute. The process is in it too, so a relative path in an argument needs no joining.
    pub directory: PathBuf,
    pub output: Output,
    /// Set by Ctrl-C, TERM or HUP once something listens. Until then they end the process as usual.
    pub cancel: Cancel,
}

impl Context {
    pub fn new(directory: Option<&Path>, output: Output) -> Result<Self> {
        let directory = directory
            .map_or(Ok(()), std::env::set_current_dir)
            .and_then(|()| std::env::current_dir())
            .map_err(|cause| {
                let message =
                    format!("Cannot work in {}: {cause}", directory.unwrap_or(".".as_ref()).display());
                Error::usage(message, "Name a folder that exists with -C.")
            })?;
        Ok(Self { directory, output, cancel: Cancel::armed_by(cancel_on_signals) })
    }

    pub fn host(&self) -> Host {
        let output = self.output;
        let progress = move |progress| match progress {
            Progress::Indexing { done, total } => {
                output.progress(format_args!("Reading the log: {done} of {total} entries"))
            }
            Progress::Started { command: name }
            | Progress::Gate { event: pipeline::Progress::Started { gate: name } } => {
                output.progress(format_args!("Running {name}"));
            }
            _ => {}
        };
        Host {
            home: surroundings::home(),
            data: surroundings::data(),
            cancel: self.cancel.clone(),
            progress: Arc::new(progress),
            ..Host::new(surroundings::actor(), surroundings::environment())
        }
    }

    /// The project that the working directory lies in, with its mailbox taken in.
    pub fn project(&self) -> Result<Project> {
        let project = Project::open(&self.directory, self.host())?;
        if let Err(error) = project.take_mail(|_| false) {
            self.output.warn(error);
        }
        Ok(project)
    }
}

fn cancel_on_signals(cancel: Cancel) {
    // Without a handler a signal still ends Sprag, only less tidily.
    let _ = ctrlc::set_handler(move || cancel.cancel());
}
