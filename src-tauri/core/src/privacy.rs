//! The log is permanent and gets pushed, so secrets and this machine's paths stay out of it.

use std::path::Path;

use serde_json::Value;
use sprag_gates::Command;
use sprag_log::secret::Secrets;

use crate::{Error, ErrorCode, Host, Result};

/// How a folder is written in a command that must run again elsewhere, and in text for people.
const PROJECT: (&str, &str) = ("{sprag:project}", ".");
const HOME: (&str, &str) = ("{sprag:home}", "~");

pub struct Privacy {
    secrets: Secrets,
    /// The project comes first, since it usually lies within the home folder.
    folders: Vec<(String, (&'static str, &'static str))>,
}

impl Privacy {
    pub fn new(root: &Path, host: &Host) -> Self {
        let variables =
            host.environment.iter().filter_map(|(name, value)| Some((name.to_str()?, value.to_str()?)));
        let folder = |path: Option<&Path>, names| {
            Some((
                path.filter(|path| path.parent().is_some())?
                    .to_str()?
                    .trim_end_matches(['/', '\\'])
                    .to_owned(),
                names,
            ))
        };
        let folders = [folder(Some(root), PROJECT), folder(host.home.as_deref(), HOME)];
        Self { secrets: Secrets::new(variables), folders: folders.into_iter().flatten().collect() }
    }

    /// For text that Sprag gathered itself, such as output: secrets are masked.
    pub fn clean(&self, text: &str) -> String {
        self.relative(&self.secrets.mask(text))
    }

    /// For what is about to be written: paths are made relative, and a secret is refused.
    pub fn admit(&self, value: &mut Value) -> Result<()> {
        match value {
            Value::String(text) => {
                self.refuse_secret(text)?;
                *text = self.relative(text);
            }
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.admit(item))?,
            Value::Object(fields) => fields
                .iter_mut()
                .try_for_each(|(name, field)| self.refuse_secret(name).and_then(|()| self.admit(field)))?,
            _ => {}
        }
        Ok(())
    }

    pub fn refuse_secret(&self, text: &str) -> Result<()> {
        let Some(found) = self.secrets.find(text) else { return Ok(()) };
        Err(Error::new(
            ErrorCode::Secret,
            format!("That holds what looks like a secret ({}), and the log is permanent.", found.rule),
            "Say where the secret is kept instead, such as the name of its environment variable.",
        ))
    }

    /// A text file with its secrets masked, or none if it holds none.
    pub fn mask_file(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        // The masker reads bytes, and would not know a secret in UTF-16.
        let narrowed = bytes.contains(&0).then(|| crate::text::decode(bytes)).flatten();
        let bytes = narrowed.as_ref().map_or(bytes, String::as_bytes);
        let mut masker = self.secrets.stream();
        Some([masker.push(bytes), masker.finish()].concat()).filter(|masked| masked != bytes)
    }

    /// For bytes that masking would spoil. Of a binary file, only the stretches that read as text are judged.
    pub fn refuse_secret_within(&self, bytes: &[u8]) -> Result<()> {
        const SHORTEST: usize = 16;
        let text = crate::text::decode(bytes).unwrap_or_else(|| {
            let stretches = bytes.split(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
            Vec::from_iter(stretches.filter(|it| it.len() >= SHORTEST).map(String::from_utf8_lossy))
                .join("\n")
        });
        self.refuse_secret(&text)
    }

    pub fn masked(&self, command: &Command) -> Command {
        match command {
            Command::Argv(words) => Command::Argv(self.secrets.mask_argv(words)),
            Command::Shell(line) => Command::Shell(self.secrets.mask(line).into_owned()),
        }
    }

    /// The command with placeholders for this machine's folders.
    pub fn portable(&self, command: &Command) -> Command {
        map_words(command, |word| {
            self.folders.iter().fold(word.to_owned(), |word, (folder, (placeholder, _))| {
                replace_folder(&word, folder, placeholder)
            })
        })
    }

    /// The reverse of `portable`, in this checkout.
    pub fn local(&self, command: &Command) -> Command {
        map_words(command, |word| {
            self.folders
                .iter()
                .fold(word.to_owned(), |word, (folder, (placeholder, _))| word.replace(placeholder, folder))
        })
    }

    fn relative(&self, text: &str) -> String {
        self.folders
            .iter()
            .fold(text.to_owned(), |text, (folder, (_, short))| replace_folder(&text, folder, short))
    }
}

/// A portable command as people would write it.
pub fn readable(command: &Command) -> Command {
    map_words(command, |word| word.replace(PROJECT.0, PROJECT.1).replace(HOME.0, HOME.1))
}

fn map_words(command: &Command, map: impl Fn(&str) -> String) -> Command {
    match command {
        Command::Argv(words) => Command::Argv(words.iter().map(|word| map(word)).collect()),
        Command::Shell(line) => Command::Shell(map(line)),
    }
}

/// Replaces the folder where it is a whole path or the start of one, and not part of a longer name.
fn replace_folder(text: &str, folder: &str, with: &str) -> String {
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let mut replaced = String::new();
    let mut copied = 0;
    for (at, _) in text.match_indices(folder) {
        let (before, after) = (&text[..at], &text[at + folder.len()..]);
        let continues = after.strip_prefix('.').unwrap_or(after).starts_with(in_name);
        if !continues && !before.ends_with(|c| in_name(c) || matches!(c, '.' | '~' | '}')) {
            replaced.extend([&text[copied..at], with]);
            copied = at + folder.len();
        }
    }
    replaced + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn privacy(root: &str) -> Privacy {
        let host = Host { home: Some("/home/me".into()), ..Host::new("agent", Default::default()) };
        Privacy::new(Path::new(root), &host)
    }

    #[test]
    fn only_whole_folder_names_are_replaced() {
        assert_eq!(
            privacy("/home/me/app")
                .clean("/home/me/app/a.py, /home/me/app2, /home/meg, /srv/home/me and /home/me."),
            "./a.py, ~/app2, /home/meg, /srv/home/me and ~."
        );
    }

    #[test]
    fn a_command_follows_the_project_to_another_checkout() {
        let portable =
            privacy("/home/me/app").portable(&Command::argv(["/home/me/bin/t", "--in=/home/me/app/x"]));
        assert_eq!(readable(&portable), Command::argv(["~/bin/t", "--in=./x"]));
        assert_eq!(
            privacy("/srv/clone").local(&portable),
            Command::argv(["/home/me/bin/t", "--in=/srv/clone/x"])
        );
    }
}
