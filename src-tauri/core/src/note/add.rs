//! Writing notes, and taking them out of force.

use serde::Deserialize;
use specta::Type;

use super::{Body, Note, NoteEvent, NoteKind};
use crate::{
    Error, ErrorCode, Project, Result,
    claim::Claim,
    journal::Writer,
    packet::Scope,
    rules::{self, NewRule, RuleKind},
    text,
};

/// Of tags, globs or citations on one note.
const MAX_ITEMS: usize = 50;
const MAX_ITEM_BYTES: usize = 300;

#[derive(Clone, Debug, Default, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct NewNote {
    pub kind: NoteKind,
    pub text: String,
    pub tags: Vec<String>,
    pub files: Vec<String>,
    /// Ids, or their beginnings.
    pub cites: Vec<String>,
    pub supersedes: Vec<String>,
    /// In its one-line form.
    pub claim: Option<String>,
}

impl NewNote {
    pub fn new(kind: NoteKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), ..Self::default() }
    }
}

impl Project {
    pub fn add_note(&self, new: NewNote) -> Result<Note> {
        let claim = new.claim.as_deref().map(|line| self.claim_that_holds(line.parse()?)).transpose()?;
        let mut writer = self.writer()?;
        let id = self.put_note(&mut writer, new, claim)?;
        self.commit_note(writer, &id)
    }

    /// Adds a note as part of a larger entry, and gives its id.
    pub(crate) fn put_note(&self, writer: &mut Writer, new: NewNote, claim: Option<Claim>) -> Result<String> {
        // Tags are stored in lower case, in which a secret might no longer be known for one.
        new.tags.iter().try_for_each(|tag| self.privacy.refuse_secret(tag))?;
        let mut supersedes = Vec::new();
        for id in items("notes to supersede", &new.supersedes)? {
            supersedes.push(self.current_note(&id)?.id);
        }
        supersedes.sort();
        supersedes.dedup();
        let mut cites = self.citations(&items("citations", &new.cites)?)?;
        cites.retain(|cited| !supersedes.contains(&cited.id));
        let packet = self.own_packet().ok().flatten().map(|packet| packet.id);
        let body = Body { cites, supersedes: supersedes.clone(), claim, packet, ..plain_body(&new)? };
        let id = writer.start::<Note>(NoteEvent::Added(Box::new(body)))?;
        for old in &supersedes {
            self.supersede(writer, old, Some(&id), None)?;
        }
        Ok(id)
    }

    /// Takes a note out of force without a successor.
    pub fn withdraw_note(&self, id: &str, reason: Option<&str>) -> Result<Note> {
        let mut writer = self.writer()?;
        let id = self.current_note(id)?.id;
        self.supersede(&mut writer, &id, None, text::optional("reason", reason)?)?;
        self.commit_note(writer, &id)
    }

    /// Makes a rule of a note, so that every briefing carries it.
    pub fn promote_note(&self, id: &str) -> Result<Note> {
        let mut writer = self.writer()?;
        let Note { id, body, promoted, .. } = self.current_note(id)?;
        if !promoted {
            let text =
                if body.kind == NoteKind::AntiPattern { format!("Avoid: {}", body.text) } else { body.text };
            let origin = rules::Origin { source: Some(id.clone()), track: None };
            self.put_rules(&mut writer, vec![NewRule::new(RuleKind::Guidance, text)], &origin)?;
            writer.add::<Note>(&id, NoteEvent::Promoted {})?;
        }
        self.commit_note(writer, &id)
    }

    pub(crate) fn supersede(
        &self,
        writer: &mut Writer,
        id: &str,
        by: Option<&str>,
        reason: Option<String>,
    ) -> Result<()> {
        writer.add::<Note>(id, NoteEvent::Superseded { by: by.map(Into::into), reason })?;
        self.flag_finished_packets(writer, id, by)
    }

    /// The view is written under the lock, so that of two commands the later one's stands.
    pub(super) fn commit_note(&self, mut writer: Writer, id: &str) -> Result<Note> {
        writer.commit()?;
        self.write_ledger_view()?;
        self.journal.find(id)
    }
}

fn plain_body(new: &NewNote) -> Result<Body> {
    let files = items("globs", &new.files)?;
    if !files.is_empty() {
        Scope::new(&files)?;
    }
    let tags = Vec::from_iter(new.tags.iter().flat_map(|tags| tags.split(',')).map(tag_name));
    let text = text::required("note", &new.text)?;
    Ok(Body { kind: new.kind, text, tags: items("tags", &tags)?, files, ..Body::default() })
}

pub(super) fn tag_name(typed: &str) -> String {
    typed.trim().trim_start_matches('#').to_lowercase()
}

/// Each once, and none blank.
fn items(what: &str, typed: &[String]) -> Result<Vec<String>> {
    let items =
        indexmap::IndexSet::<_>::from_iter(typed.iter().map(|it| it.trim()).filter(|it| !it.is_empty()));
    if items.len() > MAX_ITEMS || items.iter().any(|item| item.len() > MAX_ITEM_BYTES) {
        let message = format!("A note may have {MAX_ITEMS} {what}, of {MAX_ITEM_BYTES} bytes each.");
        return Err(Error::new(ErrorCode::TooLarge, message, "Keep those that matter."));
    }
    Ok(items.into_iter().map(Into::into).collect())
}
