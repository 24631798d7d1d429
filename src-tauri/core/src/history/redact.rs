//! Taking out a secret that got into the log. A signed, cleaned copy stands in for each entry that held it.

use std::{collections::BTreeSet, fs};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;
use sprag_log::{Entry, Signed, Signer};

use super::files::{BLOBS, entry_path, files_under, hash_in};
use crate::{
    Error, ErrorCode, Project, Result,
    approval::{Standing, StandingEvent},
    error::At,
    journal::Subject,
    project::{LOCAL, VIEWS},
    request::Action,
    subjects,
};

const MASK: &str = "[redacted]";
/// Anything shorter would be found in words that are no secret.
const MIN_SECRET_CHARS: usize = 6;

/// An approver's leave for a copy to stand in for an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Redaction {
    pub entry: String,
    /// The hash of the cleaned line.
    pub copy: String,
    /// The signed entry, which holds that line.
    pub carrier: String,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Redacted {
    /// The files that held the secret, from the project's root. Git's history still has those that were committed.
    pub removed: Vec<String>,
}

/// The text, and its forms within one and two layers of JSON: statements and cleaned copies are JSON in JSON.
struct Secret([String; 3]);

impl Secret {
    fn new(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.chars().count() < MIN_SECRET_CHARS || MASK.contains(text) {
            let message = format!("A secret to redact needs at least {MIN_SECRET_CHARS} characters.");
            return Err(Error::new(
                ErrorCode::BadInput,
                message,
                "Give all of it, or more of the text around it.",
            ));
        }
        let escape = |text: &str| {
            let quoted = Value::from(text).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        };
        Ok(Self([escape(&escape(text)), escape(text), text.into()]))
    }

    fn is_in(&self, text: &str) -> bool {
        self.0.iter().any(|form| text.contains(form))
    }

    fn mask(&self, text: &mut String) {
        *text = self.0.iter().fold(text.clone(), |text, form| text.replace(form, MASK));
    }

    fn mask_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.mask(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_within(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.mask_within(field)),
            _ => {}
        }
    }

    /// The entry without the secret, or none if it does not hold it.
    fn cleaned(&self, entry: &Entry, signer: &Signer) -> Result<Option<Entry>> {
        let refuse = |cause: &str, hint: &str| {
            Error::new(ErrorCode::BadInput, format!("In the entry {}, {cause}.", entry.hash), hint)
        };
        let structural =
            || refuse("that text is part of the log's own structure", "Give more of the secret.");
        let mut content = entry.content.clone();
        self.mask(&mut content.actor);
        for event in &mut content.events {
            let (before, was_known) = (event.data.to_value(), subjects::knows(event.clone()));
            let mut data = before.clone();
            self.mask_within(&mut data);
            if data == before {
                continue;
            }
            if let Some(by) = serde_json::from_value::<Signed>(before).ok().and_then(|it| it.signer()) {
                if by != *signer.public_key() {
                    let cause = format!("the secret is in what the key {} signed", by.fingerprint());
                    return Err(refuse(&cause, "Redact it with that key, which can sign the cleaned text."));
                }
                let statement = data["statement"].as_str().unwrap_or_default().to_owned();
                data["signature"] = signer.sign(statement)?.signature.into();
            }
            event.data = data.into();
            if was_known && !subjects::knows(event.clone()) {
                return Err(structural());
            }
        }
        let changed = content != entry.content;
        changed.then(|| Entry::seal(content).map_err(|_| structural())).transpose()
    }
}

impl Project {
    /// Takes the text out of every entry, and deletes the blobs, views and kept output that hold it.
    pub fn redact(&self, secret: &str, signer: &Signer) -> Result<Redacted> {
        let secret = Secret::new(secret)?;
        self.require_approver(&self.standing_from_entries()?, signer)?;
        let present = self.journal.survey(&self.host)?.present;
        let mut copies = Vec::new();
        // An earlier stand-in comes before its carrier, so that at no moment is it without a copy.
        let stand_ins = self.journal.stand_ins()?;
        let originals = BTreeSet::from_iter(present.keys().filter(|hash| !stand_ins.contains_key(*hash)));
        for hash in stand_ins.keys().chain(originals) {
            copies.extend(secret.cleaned(&self.journal.entry(hash)?, signer)?.map(|copy| (hash, copy)));
        }
        let holding = |folder: &str| {
            let holds = |path: &String| {
                fs::read(self.root.join(path)).is_ok_and(|it| secret.is_in(&String::from_utf8_lossy(&it)))
            };
            Ok::<_, Error>(Vec::from_iter(files_under(&self.root, folder)?.into_iter().filter(holds)))
        };
        let mut removed = holding(BLOBS)?;
        if copies.is_empty() && removed.is_empty() {
            let hint = "Give the text exactly as `sprag timeline --all` shows it.";
            return Err(Error::new(ErrorCode::NotFound, "No entry or blob holds that text.", hint));
        }

        if !removed.is_empty() {
            let hashes = removed.iter().filter_map(|path| hash_in(path)).map(Into::into).collect();
            self.sign_own(Action::WriteOff { hashes }, signer)?;
        }
        for (hash, copy) in copies {
            let mut writer = self.writer()?;
            writer.add::<Standing>(Standing::PREFIX, StandingEvent::Cleaned { line: copy.line })?;
            self.sign_own_with(writer, Action::Redact { entry: hash.clone(), copy: copy.hash }, signer)?;
            removed.extend(present.get(hash).map(|day| entry_path(day, hash)));
        }
        let kept_here = [VIEWS.into(), format!("{LOCAL}/output"), format!("{LOCAL}/set-aside")];
        let kept_here = kept_here.iter().map(|folder| holding(folder)).collect::<Result<Vec<_>>>()?;
        for path in removed.iter().chain(kept_here.iter().flatten()) {
            self.take_out_of_pack(path)?;
            fs::remove_file(self.root.join(path)).at(&self.root.join(path))?;
        }
        self.journal.rebuild(&self.host)?;
        let redacted = self.journal.stand_ins()?;
        self.forget_witnessed(|hash| redacted.contains_key(hash))?;
        self.write_views();
        Ok(Redacted { removed })
    }
}
