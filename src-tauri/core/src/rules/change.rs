//! Adding and removing rules. What loosens is signed at once by a person, or else filed for one.

use serde::Serialize;
use specta::Type;
use sprag_log::Signer;

use super::{NewRule, Rule};
use crate::{
    Ending, Error, ErrorCode, Project, Result,
    approval::{Standing, StandingEvent},
    journal::{Subject, Writer},
    request::{Action, RequestView},
};

const MAX_RULES: usize = 300;

/// Where rules come from, when no one typed them.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub track: Option<String>,
    pub source: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "RulesChanged")]
pub struct Changed {
    /// The rule that was added or removed, or that waits to be.
    pub rule: Option<Rule>,
    /// Filed when the change loosens something.
    pub request: Option<RequestView>,
}

impl Changed {
    pub fn ending(&self) -> Ending {
        if self.request.is_some() { Ending::Waiting } else { Ending::Fine }
    }
}

impl Project {
    pub fn add_rule(&self, new: NewRule, signer: Option<&Signer>) -> Result<Changed> {
        let rule = self.make_rule(new, &Origin::default())?;
        let mut writer = self.writer()?;
        let book = self.standing()?.rulebook;
        if let Some(known) = book.rules.iter().find(|known| known.says_the_same(&rule)) {
            return Ok(Changed { rule: Some(known.clone()), request: None });
        }
        room_for(book.rules.len() + 1)?;
        let (remove, kept): (Vec<Rule>, Vec<Rule>) =
            book.rules.iter().cloned().partition(|known| rule.replaces(known));
        let rivals = Vec::from_iter(kept.iter().filter(|known| known.conflicts_with(&rule)));
        if let Some(equal) = rivals.iter().find(|known| known.tier == rule.tier) {
            return Err(Error::new(
                ErrorCode::RuleClash,
                format!("That conflicts with {}, of the same tier: {}", equal.id, equal.sentence()),
                format!("Give it another tier, or remove the other first: `sprag rule remove {}`.", equal.id),
            ));
        }
        let loosens =
            book.is_loosened_by(&rule) || !remove.is_empty() || rivals.iter().any(|it| it.tier > rule.tier);
        if signer.is_some() || loosens {
            drop(writer);
            let request =
                self.sign_or_ask(Action::ChangeRules { add: vec![rule.clone()], remove }, signer)?;
            return Ok(Changed { rule: Some(rule), request });
        }
        writer.add::<Standing>(Standing::PREFIX, StandingEvent::RulesAdded { rules: vec![rule.clone()] })?;
        writer.commit()?;
        Ok(Changed { rule: Some(rule), request: None })
    }

    pub fn remove_rule(&self, id: &str, signer: Option<&Signer>) -> Result<Changed> {
        let typed = id.trim().to_lowercase();
        let mut rules = self.standing()?.rulebook.rules;
        rules.retain(|rule| rule.id.starts_with(&typed));
        let [rule] = rules.as_slice() else {
            let (code, message) = match rules.len() {
                0 => (ErrorCode::NotFound, format!("There is no rule {id}.")),
                _ => (ErrorCode::AmbiguousId, format!("More than one rule begins with {id}.")),
            };
            return Err(Error::new(code, message, "`sprag rule list` shows their ids."));
        };
        let action = Action::ChangeRules { add: Vec::new(), remove: vec![rule.clone()] };
        Ok(Changed { rule: Some(rule.clone()), request: self.sign_or_ask(action, signer)? })
    }

    /// Adds rules as part of a larger entry. Known ones are skipped, and those that loosen become one request.
    pub fn put_rules(&self, writer: &mut Writer, new: Vec<NewRule>, origin: &Origin) -> Result<()> {
        let book = self.standing()?.rulebook;
        let mut rules = new.into_iter().map(|it| self.make_rule(it, origin)).collect::<Result<Vec<_>>>()?;
        rules.retain(|rule| book.rules.iter().all(|known| !known.says_the_same(rule)));
        room_for(book.rules.len() + rules.len())?;
        rules.sort_by_key(|rule| rule.tier);
        let (add, rules): (Vec<Rule>, Vec<Rule>) = rules.into_iter().partition(|it| book.is_loosened_by(it));
        if !rules.is_empty() {
            writer.add::<Standing>(Standing::PREFIX, StandingEvent::RulesAdded { rules })?;
        }
        if !add.is_empty() {
            self.file_request(writer, Action::ChangeRules { add, remove: Vec::new() }.into())?;
        }
        Ok(())
    }

    /// Gives the request, if there is no one to sign.
    pub(crate) fn sign_or_ask(&self, action: Action, signer: Option<&Signer>) -> Result<Option<RequestView>> {
        if let Some(signer) = signer {
            return self.sign_own(action, signer).map(|_| None);
        }
        let mut writer = self.writer()?;
        let id = self.file_request(&mut writer, action.into())?;
        writer.commit()?;
        self.request(&id).map(Some)
    }
}

fn room_for(count: usize) -> Result<()> {
    if count <= MAX_RULES {
        return Ok(());
    }
    let hint = "Remove some, or gather them in a file: `sprag rule add --kind standards FILE`.";
    Err(Error::new(ErrorCode::TooLarge, format!("A project may have {MAX_RULES} rules."), hint))
}
