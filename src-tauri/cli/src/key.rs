//! The `--key` of the commands that only a person may run.

use std::path::PathBuf;

use console::Term;
use sprag_core::approval::Keyring;
use sprag_core::{ErrorCode, Signer};

use crate::error::{Error, Result};
use crate::surroundings;

#[derive(clap::Args)]
pub struct Key {
    /// An approver's SSH private key [default: the app's key]
    #[arg(long = "key", value_name = "PRIVATE_KEY")]
    file: Option<PathBuf>,
}

impl Key {
    /// For a command that asks the person unless they name their key.
    pub fn named(&self) -> Result<Option<Signer>> {
        self.file.as_ref().map(|_| self.open()).transpose()
    }

    /// A passphrase is read from the terminal alone, never from an argument, a variable or a pipe.
    pub fn open(&self) -> Result<Signer> {
        let of_app = || Some(Keyring::new(&surroundings::data()?).key_file()).filter(|file| file.exists());
        let file = self.file.clone().or_else(of_app).ok_or_else(|| {
            Error::usage(
                "Only a person can do this, with their key.",
                "Use the app, or name an approver's key with --key.",
            )
        })?;
        match Keyring::read_private(&file, None) {
            Err(locked) if locked.code == ErrorCode::KeyLocked && surroundings::interactive() => {
                let passphrase =
                    ask(&format!("Passphrase for {}: ", file.display()), Term::read_secure_line)?;
                Ok(Keyring::read_private(&file, Some(&passphrase))?)
            }
            signer => {
                let signer = signer?;
                surroundings::data().inspect(|data| Keyring::new(data).note_unprotected(&file));
                Ok(signer)
            }
        }
    }
}

/// For a change that an agent may ask for, and a person may sign at once.
#[derive(clap::Args)]
pub struct OptionalKey {
    /// Sign the change with an approver's SSH private key
    #[arg(long = "key", value_name = "PRIVATE_KEY")]
    file: Option<PathBuf>,
}

impl OptionalKey {
    pub fn open(self) -> Result<Option<Signer>> {
        self.file.is_some().then(|| Key { file: self.file }.open()).transpose()
    }
}

pub fn confirm(question: &str) -> Result<bool> {
    let answer = ask(&format!("{question} [y/N] "), Term::read_line)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

pub fn ask(prompt: &str, read: fn(&Term) -> std::io::Result<String>) -> Result<String> {
    let terminal = Term::stderr();
    let answer = terminal.write_str(prompt).and_then(|()| read(&terminal));
    answer.map_err(|cause| Error::usage(format!("Cannot read the answer: {cause}"), "Run it on a terminal."))
}
