//! The tools, and the command line that each call stands for. Every word here costs the agent context.

use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Value, json};

pub const INSTRUCTIONS: &str = "Work one packet at a time: run, do the work, complete. Every answer ends with \
    the next action; where it names `sprag X`, use the tool X, or else `more`. Only a person approves.";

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
    /// A subcommand, one of those that its meaning lists.
    Verb,
    /// A whole command line, which must begin as one of `MORE` does.
    Line,
    /// What the command reads from stdin.
    Input,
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
        ("answer", Texts, "NAME=TEXT, for each set question"),
        ("fail", Switch, "The work falls short"),
    ] },
    Tool { name: "advance", read_only: false, about: "Ask the person for the next stage, once this one is proven.", fields: &[] },
    Tool { name: "note", read_only: false, about: "Write down what later agents should not have to find out again.", fields: &[
        ("kind", Verb, "decision, finding, anti-pattern, hypothesis, constraint, pattern, friction, correction"),
        ("text", Needed, "The note"),
        ("supersedes", Texts, "Ids of the notes that it replaces"),
    ] },
    Tool { name: "ledger", read_only: true, about: "Search the notes.", fields: &[
        ("query", Optional, "Words to look for"),
    ] },
    Tool { name: "more", read_only: false, about: "Other sprag commands: loop open TEXT --due WHEN, loop close ID, later TEXT (backlog), \
        handoff, packet add TITLE, packet plan - (a JSON breakdown as input), may COMMAND, directive ack ID REPLY, drop REASON, check. \
        Add --help for details.", fields: &[
        ("args", Line, "The words after `sprag`"),
        ("input", Input, "For stdin"),
    ] },
];

/// What `more` runs. None of it decides for the person.
const MORE: &[&str] = &[
    "backlog",
    "capability",
    "capture",
    "check",
    "cite",
    "claim",
    "complete",
    "directive",
    "drop",
    "handoff",
    "later",
    "ledger",
    "loop",
    "may",
    "note",
    "output",
    "packet",
    "resume",
    "timeline",
    "track",
];

/// One run of `sprag`.
#[derive(Clone)]
pub struct Call {
    pub words: Vec<String>,
    pub input: String,
}

impl Tool {
    pub fn described(&self) -> rmcp::model::Tool {
        let property = |&(name, form, meaning): &Field| {
            let mut schema = match form {
                Verb => json!({ "type": "string", "enum": Vec::from_iter(meaning.split(", ")) }),
                Needed | Optional | Text | Input => json!({ "type": "string" }),
                Argv | Line | Texts => json!({ "type": "array", "items": { "type": "string" } }),
                Switch => json!({ "type": "boolean" }),
            };
            if form != Verb {
                schema["description"] = meaning.into();
            }
            (name.to_owned(), schema)
        };
        let mut schema = JsonObject::new();
        schema.insert("type".into(), "object".into());
        schema.insert("properties".into(), Value::Object(self.fields.iter().map(property).collect()));
        let needed = self.fields.iter().filter(|(_, form, _)| matches!(form, Needed | Argv | Verb | Line));
        let needed = Vec::from_iter(needed.map(|(name, ..)| *name));
        schema.extend((!needed.is_empty()).then(|| ("required".into(), needed.into())));
        let tool = rmcp::model::Tool::new(self.name, self.about, schema);
        if self.read_only { tool.annotate(ToolAnnotations::new().read_only(true)) } else { tool }
    }

    /// No value but a whole line can pass for an option.
    pub fn call(&self, arguments: &JsonObject) -> Result<Call, String> {
        let known = Vec::from_iter(self.fields.iter().map(|(name, ..)| *name));
        if let Some(name) = arguments.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(format!("{} has no argument `{name}`. It takes: [{}].", self.name, known.join(", ")));
        }
        let (mut words, mut operands) = (vec![self.name.to_owned()], Vec::new());
        let mut input = String::new();
        for &(name, form, meaning) in self.fields {
            let option = format!("--{}", name.replace('_', "-"));
            let wrong = |expected: &str| format!("`{name}` must be {expected}.");
            let values = match (form, arguments.get(name).unwrap_or(&Value::Null)) {
                (Needed | Argv | Verb | Line, Value::Null) => return Err(format!("`{name}` is missing.")),
                (_, Value::Null) | (Switch, Value::Bool(false)) => continue,
                (Switch, Value::Bool(true)) => {
                    words.push(option);
                    continue;
                }
                (Switch, _) => return Err(wrong("true or false")),
                (Argv | Line | Texts, list) => {
                    serde_json::from_value(list.clone()).map_err(|_| wrong("a list of strings"))?
                }
                (_, text) => vec![text.as_str().ok_or_else(|| wrong("a string"))?.to_owned()],
            };
            match form {
                Text | Texts => words.extend(values.iter().map(|value| format!("{option}={value}"))),
                Verb if meaning.split(", ").any(|verb| values == [verb]) => words.extend(values),
                Verb => return Err(wrong(&format!("one of {meaning}"))),
                Line => words = permitted(values)?,
                Input => input = values.concat(),
                _ => operands.extend(values),
            }
        }
        words.extend((!operands.is_empty()).then(|| "--".into()).into_iter().chain(operands));
        Ok(Call { words, input })
    }
}

fn permitted(words: Vec<String>) -> Result<Vec<String>, String> {
    if !words.first().is_some_and(|verb| MORE.contains(&verb.as_str())) {
        return Err(format!("`args` must begin with one of {}.", MORE.join(", ")));
    }
    match words.iter().find(|word| word.starts_with("--key") || word.starts_with("-C")) {
        Some(word) => {
            Err(format!("`{word}` is not for agents: this server signs nothing, and serves one project."))
        }
        None => Ok(words),
    }
}
