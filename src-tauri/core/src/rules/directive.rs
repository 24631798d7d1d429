//! Directives: the person's signed word to an agent at work.

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_log::Signer;

use crate::{
    Error, ErrorCode, Finding, FindingCode, Project, Result, Time,
    approval::{Standing, StandingEvent},
    journal::Subject,
    note::{NewNote, NoteKind},
    request::Action,
    text,
};

/// Its id is that of the request that records the signature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Directive {
    pub id: String,
    pub text: String,
    pub time: Time,
}

impl Directive {
    /// For an agent.
    pub fn notice(&self) -> String {
        format!("The person says: “{}” {}", text::clip(&self.text, 600), self.how_to_answer())
    }

    pub(crate) fn finding(&self) -> Finding {
        Finding::new(FindingCode::DirectiveUnanswered, &self.id, format!("The person says: {}", self.text))
            .with_hint(self.how_to_answer())
    }

    fn how_to_answer(&self) -> String {
        format!("Act on it, and answer: `sprag directive ack {} REPLY`.", self.id)
    }
}

impl Project {
    pub fn direct(&self, text: &str, signer: &Signer) -> Result<Directive> {
        let text = text::required("directive", text)?;
        let id = self.sign_own(Action::Direct { text }, signer)?;
        self.situation(None)?.write_packet_view()?;
        self.directive(&id)
    }

    /// Those that no agent has acknowledged, the oldest first.
    pub fn directives(&self) -> Result<Vec<Directive>> {
        Ok(self.standing()?.rulebook.directives)
    }

    /// The directive goes on in the ledger, as a decision.
    pub fn acknowledge(&self, id: &str, reply: &str) -> Result<Directive> {
        let reply = text::required("reply", reply)?;
        let mut writer = self.writer()?;
        let directive = self.directive(id)?;
        let decision = NewNote::new(NoteKind::Decision, &directive.text);
        self.put_note(&mut writer, NewNote { tags: vec!["directive".into()], ..decision }, None)?;
        let event = StandingEvent::Acknowledged { directive: directive.id.clone(), reply };
        writer.add::<Standing>(Standing::PREFIX, event)?;
        writer.commit()?;
        self.write_ledger_view()?;
        drop(writer);
        self.situation(None)?.write_packet_view()?;
        Ok(directive)
    }

    fn directive(&self, id: &str) -> Result<Directive> {
        let id = self.request(id)?.id;
        self.directives()?.into_iter().find(|directive| directive.id == id).ok_or_else(|| {
            let message = format!("{id} is no directive that waits for an answer.");
            Error::new(ErrorCode::NotFound, message, "`sprag directive list` shows those that do.")
        })
    }
}
