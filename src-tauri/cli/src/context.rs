//! What every command is handed.

use std::path::{Path, PathBuf};

use sprag_gates::Cancel;

use crate::error::{Error, Result};
use crate::output::Output;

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
}

fn cancel_on_signals(cancel: Cancel) {
    // Without a handler a signal still ends Sprag, only less tidily.
    let _ = ctrlc::set_handler(move || cancel.cancel());
}
