//! A template's opening questions, and their answers in one spelling.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;

use super::{Template, is_default};
use crate::{Error, ErrorCode, Result, claim::inside_project, document, quantity, text, when};

const MAX_ITEMS: usize = 200;

/// By the question's name. A list has one item a line.
pub type Answers = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum QuestionKind {
    #[default]
    Text,
    List,
    Number,
    Date,
    /// Inside the project.
    Path,
    /// How often, such as `weekly`.
    Cadence,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    pub name: String,
    pub ask: String,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: QuestionKind,
    #[serde(skip_serializing_if = "is_default")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// A note that mentions the answer is never shared with another project.
    #[serde(skip_serializing_if = "is_default")]
    pub private: bool,
}

impl Question {
    fn normal(&self, typed: &str) -> Result<String> {
        let separator = ['\n', ';'].into_iter().find(|it| typed.contains(*it)).unwrap_or(',');
        let typed = text::required("answer", typed)?;
        let bad = |why: String| {
            Error::new(
                ErrorCode::BadInput,
                format!("{}: {why}.", self.name),
                format!("The question is: {}", self.ask),
            )
        };
        if !self.choices.is_empty() {
            let spelt = text::slug(&typed);
            let spelt = match spelt.as_str() {
                "true" | "y" => "yes",
                "false" | "n" => "no",
                other => other,
            };
            let choice = self.choices.iter().find(|choice| text::slug(choice) == spelt);
            return choice.cloned().ok_or_else(|| bad(format!("choose {}", self.choices.join(", or "))));
        }
        match self.kind {
            QuestionKind::Text => Ok(typed),
            QuestionKind::Number => quantity::number(&typed).map(|number| number.to_string()).map_err(bad),
            QuestionKind::Date => quantity::date(&typed).map(|date| date.to_string()).map_err(bad),
            QuestionKind::Path => inside_project(None, &typed)
                .map_err(|_| bad(format!("“{typed}” is not a path inside the project's folder"))),
            QuestionKind::Cadence => when::cadence(&typed).map(|_| typed).map_err(|why| bad(why.to_string())),
            QuestionKind::List => {
                let items = Vec::from_iter(typed.split(separator).map(str::trim).filter(|it| !it.is_empty()));
                let slugs =
                    std::collections::HashSet::<_>::from_iter(items.iter().map(|item| text::slug(item)));
                if !(1..=MAX_ITEMS).contains(&items.len()) || slugs.len() < items.len() || slugs.contains("")
                {
                    return Err(bad(format!("list 1 to {MAX_ITEMS} items, each with a name of its own")));
                }
                // Each ends its line, so that a lone item with a comma in it stays whole when it is read again.
                Ok(items.iter().map(|item| format!("{item}\n")).collect())
            }
        }
    }
}

impl Template {
    /// The answers in their stored spelling. A blank one counts as not given.
    pub(crate) fn checked_answers(&self, typed: &Answers) -> Result<Answers> {
        let mut answers = Answers::new();
        for (name, answer) in typed.iter().filter(|(_, answer)| !answer.trim().is_empty()) {
            let question = self.questions.iter().find(|it| text::slug(&it.name) == text::slug(name));
            let question = question.ok_or_else(|| {
                let names = Vec::from_iter(self.questions.iter().map(|it| it.name.as_str())).join(", ");
                let message = format!("The template {} has no question named “{name}”.", self.name);
                Error::new(ErrorCode::BadInput, message, format!("It asks: {names}."))
            })?;
            answers.insert(question.name.clone(), question.normal(answer)?);
        }
        Ok(answers)
    }

    /// Whether some step finds the answer, so that the first checkpoint does not wait for it.
    pub(super) fn settles_later(&self, question: &Question) -> bool {
        self.steps().any(|step| step.settles.contains(&question.name))
    }
}

/// Reads answers from a JSON object or a TOML file.
pub fn parse_answers(name: &str, bytes: &[u8]) -> Result<Answers> {
    fn spelt(value: Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            Value::Array(items) => items.into_iter().map(|item| spelt(item) + "\n").collect(),
            // This is how a TOML date arrives.
            Value::Object(fields) => fields.into_values().map(spelt).collect(),
            other => other.to_string(),
        }
    }
    let values: BTreeMap<String, Value> = document::parse(name, &document::text(name, bytes)?)?;
    Ok(values.into_iter().map(|(name, value)| (name, spelt(value))).collect())
}
