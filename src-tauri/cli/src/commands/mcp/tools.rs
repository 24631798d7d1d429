//! The tools, and the command line that each call stands for. Every word here costs the agent context.

use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Value, json};

pub const INSTRUCTIONS: &str = "Work one packet at a time: run, do the work, complete. Every answer ends with \
    the next action; where it names `sprag X`, the tool X does the same. Only a person approves.";

pub struct Tool {
    pub name: &'static str,
    about: &'static str,
    read_only: bool,
    fields: &'static [Field],
}

/// A name, how it is passed, and what it means.
type Field = (&'static str, Form, &'static str);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Needed,
    Optional,
    Argv,
    /// These become the option of the same name.
    Text,
    Texts,
    Switch,
}

use Form::*;

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    Tool { name: "status", read_only: true, about: "The stage, what is proven, the open packet and the next action.", fields: &[] },
    Tool { name: "run", read_only: false, about: "Open or resume a packet, and get its briefing. Start here.", fields: &[
        ("focus", Optional, "What to do; leave out to let Sprag choose"),
        ("check", Texts, "Shell commands that must pass"),
        ("scope", Texts, "Globs that changes must stay within"),
    ] },
    Tool { name: "verify", read_only: false, about: "Run a command and record the result as evidence.", fields: &[
        ("argv", Argv, "Program and arguments; no shell"),
        ("axis", Text, "The axis that a pass proves"),
    ] },
    Tool { name: "complete", read_only: false, about: "Run the gates and criteria. Closes the packet, or lists what to fix.", fields: &[
        ("next", Text, "The next packet's focus"),
        ("sign_off", Switch, "Ask the person to vouch for what no command can prove"),
    ] },
    Tool { name: "block", read_only: false, about: "Set the packet aside if you cannot finish it honestly. Always allowed.", fields: &[
        ("reason", Needed, "What is in the way"),
    ] },
    Tool { name: "review", read_only: false, about: "Record your own judgement, when the briefing asks for it.", fields: &[
        ("topic", Needed, "An axis, or self"),
        ("text", Needed, "What you found"),
        ("fail", Switch, "The work falls short"),
    ] },
    Tool { name: "advance", read_only: false, about: "Ask the person for the next stage, once this one is proven.", fields: &[] },
];

impl Tool {
    pub fn described(&self) -> rmcp::model::Tool {
        let property = |&(name, form, meaning): &Field| {
            let mut schema = match form {
                Needed | Optional | Text => json!({ "type": "string" }),
                Argv | Texts => json!({ "type": "array", "items": { "type": "string" } }),
                Switch => json!({ "type": "boolean" }),
            };
            schema["description"] = meaning.into();
            (name.to_owned(), schema)
        };
        let mut schema = JsonObject::new();
        schema.insert("type".into(), "object".into());
        schema.insert("properties".into(), Value::Object(self.fields.iter().map(property).collect()));
        let needed = self.fields.iter().filter(|(_, form, _)| matches!(form, Needed | Argv));
        let needed = Vec::from_iter(needed.map(|(name, ..)| *name));
        schema.extend((!needed.is_empty()).then(|| ("required".into(), needed.into())));
        let tool = rmcp::model::Tool::new(self.name, self.about, schema);
        if self.read_only { tool.annotate(ToolAnnotations::new().read_only(true)) } else { tool }
    }

    /// The words after `sprag`. No value can pass for an option.
    pub fn words(&self, arguments: &JsonObject) -> Result<Vec<String>, String> {
        let known = Vec::from_iter(self.fields.iter().map(|(name, ..)| *name));
        if let Some(name) = arguments.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(format!("{} has no argument `{name}`. It takes: [{}].", self.name, known.join(", ")));
        }
        let (mut words, mut operands) = (vec![self.name.to_owned()], Vec::new());
        for &(name, form, _) in self.fields {
            let option = format!("--{}", name.replace('_', "-"));
            let wrong = |expected: &str| format!("`{name}` must be {expected}.");
            let values = match (form, arguments.get(name).unwrap_or(&Value::Null)) {
                (Needed | Argv, Value::Null) => return Err(format!("`{name}` is missing.")),
                (_, Value::Null) | (Switch, Value::Bool(false)) => continue,
                (Switch, Value::Bool(true)) => {
                    words.push(option);
                    continue;
                }
                (Switch, _) => return Err(wrong("true or false")),
                (Argv | Texts, list) => {
                    serde_json::from_value(list.clone()).map_err(|_| wrong("a list of strings"))?
                }
                (_, text) => vec![text.as_str().ok_or_else(|| wrong("a string"))?.to_owned()],
            };
            match form {
                Text | Texts => words.extend(values.iter().map(|value| format!("{option}={value}"))),
                _ => operands.extend(values),
            }
        }
        words.extend((!operands.is_empty()).then(|| "--".into()).into_iter().chain(operands));
        Ok(words)
    }
}
