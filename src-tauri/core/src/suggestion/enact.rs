//! Answering a suggestion, and making it real.

use std::fs;

use serde::Serialize;
use specta::Type;
use sprag_gates::{
    config::{Config, Gate, SPRAG_FILE},
    detect,
};

use super::{Answer, AnswerEvent, Proposal, Suggestion};
use crate::{
    Error, ErrorCode, Project, Result, Signer,
    error::At,
    project::replace_file,
    request::RequestView,
    rules::{NewRule, Origin, RuleKind},
    text,
};

const SKILLS: &str = ".agents/skills";

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "SuggestionAnswered")]
pub struct Answered {
    pub suggestion: Suggestion,
    /// The project's file that changed.
    pub wrote: Option<String>,
    /// Retiring a rule loosens the project, so without a signature it is only asked for.
    pub request: Option<RequestView>,
}

impl Project {
    /// It is never offered again.
    pub fn dismiss_suggestion(&self, id: &str) -> Result<Answered> {
        let mut writer = self.writer()?;
        let (suggestion, about) = self.open_suggestion(id)?;
        let event = match suggestion.retires {
            true => AnswerEvent::Kept {},
            false => {
                AnswerEvent::Answered { accepted: false, proposal: suggestion.proposal.clone().into(), about }
            }
        };
        writer.add::<Answer>(&suggestion.id, event)?;
        writer.commit()?;
        Ok(Answered { suggestion, wrote: None, request: None })
    }

    pub fn accept_suggestion(&self, id: &str, signer: Option<&Signer>) -> Result<Answered> {
        let mut writer = self.writer()?;
        let (suggestion, about) = self.open_suggestion(id)?;
        if suggestion.retires {
            drop(writer);
            return self.retire(suggestion, signer);
        }
        let (id, proposal) = (&suggestion.id, &suggestion.proposal);
        writer.add::<Answer>(
            id,
            AnswerEvent::Answered { accepted: true, proposal: proposal.clone().into(), about },
        )?;
        let (rule, wrote) = match proposal.clone() {
            Proposal::Gate { .. } | Proposal::GateSet { .. } => {
                (None, Some(self.add_gates(proposal.gates())?))
            }
            Proposal::Rule { text } => (Some(NewRule::new(RuleKind::Guidance, text)), None),
            Proposal::Stop { text } => (Some(NewRule::new(RuleKind::Stop, text)), None),
            Proposal::Reviewer { role, looks_for } => {
                (Some(NewRule { detail: Some(looks_for), ..NewRule::new(RuleKind::Reviewer, role) }), None)
            }
            Proposal::Skill { name, steps } => {
                let path = self.write_skill(&name, &steps)?;
                (
                    Some(NewRule::new(RuleKind::Guidance, format!("Where it applies, follow {path}"))),
                    Some(path),
                )
            }
        };
        self.put_rules(&mut writer, Vec::from_iter(rule), &Origin { source: Some(id.clone()), track: None })?;
        writer.commit()?;
        Ok(Answered { suggestion, wrote, request: None })
    }

    /// A gate that goes is a weakening like any other, so the next `complete` asks for its waiver.
    fn retire(&self, suggestion: Suggestion, signer: Option<&Signer>) -> Result<Answered> {
        let gates = suggestion.proposal.gates();
        let wrote = (!gates.is_empty()).then(|| self.remove_gates(gates)).transpose()?;
        let mut request = None;
        for rule in
            self.standing()?.rulebook.rules.iter().filter(|it| it.source.as_ref() == Some(&suggestion.id))
        {
            request = self.remove_rule(&rule.id, signer)?.request;
        }
        let mut writer = self.writer()?;
        writer.add::<Answer>(&suggestion.id, AnswerEvent::Retired {})?;
        writer.commit()?;
        Ok(Answered { suggestion, wrote, request })
    }

    fn open_suggestion(&self, typed: &str) -> Result<(Suggestion, String)> {
        let mut open = self.open_suggestions()?;
        open.retain(|(it, _)| it.id.starts_with(&typed.trim().to_lowercase()));
        let (code, message) = match open.len() {
            1 => return Ok(open.remove(0)),
            0 => (ErrorCode::NotFound, format!("There is no open suggestion {typed}.")),
            _ => (ErrorCode::AmbiguousId, format!("More than one suggestion begins with {typed}.")),
        };
        Err(Error::new(code, message, "`sprag suggestion list` shows them."))
    }

    fn add_gates(&self, gates: &[Gate]) -> Result<String> {
        let path = self.root.join(SPRAG_FILE);
        let text = if path.exists() {
            let old = fs::read_to_string(&path).at(&path)?;
            let tables = String::from_iter(gates.iter().map(detect::table));
            let tables = if old.contains("\r\n") { tables.replace('\n', "\r\n") } else { tables };
            old + &tables
        } else {
            // The new file takes the place of hyperfixer's, so it must carry those gates too.
            detect::draft(&[&self.gate_config()?.gates, gates].concat())
        };
        Config::from_toml(&text)?;
        replace_file(&path, text.as_bytes()).map(|()| SPRAG_FILE.into())
    }

    fn remove_gates(&self, gates: &[Gate]) -> Result<String> {
        let path = self.root.join(SPRAG_FILE);
        let old = fs::read_to_string(&path).at(&path)?;
        let mut document: toml_edit::DocumentMut = old.parse().map_err(|cause| Error::disk(&path, cause))?;
        if let Some(tables) = document.get_mut("gate").and_then(|item| item.as_array_of_tables_mut()) {
            tables.retain(|table| {
                gates.iter().all(|it| table.get("name").and_then(|name| name.as_str()) != Some(&it.name))
            });
        }
        let new = document.to_string();
        let new = if old.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new };
        replace_file(&path, new.as_bytes()).map(|()| SPRAG_FILE.into())
    }

    /// A skill of that name which is there already is kept.
    fn write_skill(&self, name: &str, steps: &[String]) -> Result<String> {
        let path = self.own_folder(&format!("{SKILLS}/{name}"))?.join("SKILL.md");
        if path.symlink_metadata().is_err() {
            let description = serde_json::Value::from(text::clip(&steps[0], 300));
            let steps = String::from_iter(steps.iter().map(|step| format!("- {step}\n")));
            let page = format!(
                "---\nname: {name}\ndescription: {description}\n---\n\nWhat has worked here:\n\n{steps}"
            );
            fs::write(&path, page).at(&path)?;
        }
        Ok(format!("{SKILLS}/{name}/SKILL.md"))
    }
}
