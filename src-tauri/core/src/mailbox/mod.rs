//! The mailbox: commands as files, for agents that can do nothing but read and write them.

mod letter;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use specta::Type;

use self::letter::Letter;
use crate::{
    Error, ErrorCode, Host, Project, Result,
    error::At,
    project::{folder_name, read_up_to},
    text,
};

pub const MAILBOX: &str = ".sprag/mailbox";
const REPLIES: &str = ".sprag/mailbox/replies";
const TAKEN: &str = ".sprag/mailbox/taken";
const MAX_BYTES: usize = 256 * 1024;
/// A letter that is empty or breaks off is taken to be half written for this long.
const STILL_WRITING: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default, Serialize, Type)]
pub struct Mail {
    /// The names of the letters that were answered just now.
    pub answered: Vec<String>,
    /// Those that would run the project's commands, and wait for someone to allow it.
    pub held: Vec<HeldLetter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct HeldLetter {
    pub name: String,
    /// All that it asks for.
    pub text: String,
}

impl Project {
    /// Answers the letters in the order of their names. Writing a file must not be a way to run a program,
    /// so a letter that would is answered only if `allow` agrees to it.
    pub fn take_mail(&self, allow: impl Fn(&HeldLetter) -> bool) -> Result<Mail> {
        let (mut mail, letters) = (Mail::default(), self.letters());
        if letters.is_empty() {
            return Ok(mail);
        }
        let replies = self.own_folder(REPLIES)?;
        let sender = Project::open(&self.root, Host { actor: "mailbox".into(), ..self.host.clone() })?;
        for path in letters {
            let Some(read) = read_letter(&path) else { continue };
            let name = folder_name(&path);
            let reply = |answer: Value| write_reply(&replies.join(&name), &answer);
            if let Ok((letter, text)) = &read
                && letter.runs_commands()
                && let held = (HeldLetter { name: name.clone(), text: text.clone() })
                && !allow(&held)
            {
                reply(
                    json!({ "state": "held", "hint": "This runs the project's commands. Ask the person to allow \
                    it in the app, or with `sprag mailbox --run`." }),
                )?;
                mail.held.push(held);
                continue;
            }
            if !self.take_letter(&path)? {
                continue;
            }
            reply(json!({ "state": "taken" }))?;
            reply(match read.and_then(|(letter, _)| letter.carry_out(&sender)) {
                Ok(answer) => json!({ "state": "answered", "answer": answer }),
                Err(error) => {
                    json!({ "state": "refused", "error": Error { message: self.privacy.clean(&error.message), ..error } })
                }
            })?;
            mail.answered.push(name);
        }
        if !mail.answered.is_empty() {
            self.refresh_views()?;
        }
        Ok(mail)
    }

    /// Answers a held letter with a no.
    pub fn refuse_letter(&self, name: &str) -> Result<()> {
        let Some(path) = self.letters().into_iter().find(|path| folder_name(path) == name) else {
            return Ok(());
        };
        if !self.take_letter(&path)? {
            return Ok(());
        }
        let error = Error::new(ErrorCode::Cancelled, "The person did not allow this.", "Ask them why.");
        write_reply(&self.own_folder(REPLIES)?.join(name), &json!({ "state": "refused", "error": error }))
    }

    /// Of two commands that see a letter, only one can move it.
    fn take_letter(&self, path: &Path) -> Result<bool> {
        let name = format!("{}-{}", sprag_log::random_hex::<4>(), folder_name(path));
        Ok(fs::rename(path, self.own_folder(TAKEN)?.join(name)).is_ok())
    }

    fn letters(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.root.join(MAILBOX)).into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let is_json =
            |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        let mut letters = Vec::from_iter(files.map(|entry| entry.path()).filter(is_json));
        // So that 10.json follows 9.json.
        letters.sort_by_cached_key(|path| {
            let name = folder_name(path);
            (
                name.split(|c: char| !c.is_ascii_digit())
                    .next()
                    .and_then(|digits| digits.parse::<u64>().ok()),
                name,
            )
        });
        letters
    }

    pub(crate) fn write_mailbox_guide(&self) {
        self.write_view("MAILBOX.md", include_str!("guide.md"));
        let _ = self.own_folder(MAILBOX);
    }
}

/// The letter and its text, or none while it is still being written.
fn read_letter(path: &Path) -> Option<Result<(Letter, String)>> {
    let bad = |code, message: String| Error::new(code, message, ".sprag/views/MAILBOX.md shows each form.");
    let bytes = read_up_to(path, MAX_BYTES).ok()??;
    if bytes.len() > MAX_BYTES {
        return Some(Err(bad(ErrorCode::TooLarge, format!("A letter may hold {} KB.", MAX_BYTES / 1024))));
    }
    let text = text::decode(&bytes).unwrap_or_default();
    let is_fresh = || {
        path.metadata()
            .and_then(|it| it.modified())
            .is_ok_and(|it| it.elapsed().is_ok_and(|age| age < STILL_WRITING))
    };
    match serde_json::from_str(&text) {
        Ok(letter) => Some(Ok((letter, text))),
        Err(cause) if cause.is_eof() && is_fresh() => None,
        Err(cause) => Some(Err(bad(ErrorCode::BadInput, format!("The letter cannot be read: {cause}.")))),
    }
}

fn write_reply(path: &Path, reply: &Value) -> Result<()> {
    let text = format!("{reply:#}\n");
    if path.is_file() && fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    sprag_gates::tree::write_atomically(path, text.as_bytes()).at(path)
}
