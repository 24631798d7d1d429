//! JSON settings, edited in place so that order, layout and comments stay.

use jsonc_parser::{
    ParseOptions,
    cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode},
    json,
};
use sprag_gates::quote;

use super::{Edited, Part, is_own_server};
use crate::{Agent, hook::Moment};

const SERVERS: &str = "mcpServers";
const HOOKS: &str = "hooks";

/// Agents let the action through when a hook times out, so one that runs gates gets all the time they may need.
const GATES_SECONDS: u32 = 3600;
const QUICK_SECONDS: u32 = 30;

pub fn hook_words(agent: Agent) -> String {
    format!(" hook {}", agent.name())
}

pub fn install(text: &str, agent: Agent, part: Part, program: &str) -> Edited {
    let (root, settings) = parse(text)?;
    if part != Part::Hooks {
        add_server(&object(&settings, SERVERS)?, agent, program);
    }
    if part != Part::Server {
        if agent == Agent::Cursor && settings.get("version").is_none() {
            settings.append("version", json!(1));
        }
        add_hooks(&object(&settings, HOOKS)?, agent, program)?;
    }
    Ok(root.to_string())
}

pub fn uninstall(text: &str, agent: Agent, part: Part) -> Edited {
    let (root, settings) = parse(text)?;
    let untouched = root.to_string();
    if let Some(servers) = settings.object_value(SERVERS).filter(|_| part != Part::Hooks)
        && let Some(entry) = servers.get("sprag")
        && entry.value().and_then(|it| it.to_serde_value()).is_some_and(|it| is_own_server(&it))
    {
        entry.remove();
        remove_if_empty(&settings, SERVERS);
    }
    if let Some(events) = settings.object_value(HOOKS).filter(|_| part != Part::Server) {
        for name in events.properties().iter().filter_map(|event| event.decoded_name()) {
            if events.array_value(&name).is_some_and(|list| remove_own(&list, agent)) {
                remove_if_empty(&events, &name);
                if events.properties().is_empty() {
                    remove_if_empty(&settings, HOOKS);
                    break;
                }
            }
        }
    }
    let left = root.to_string();
    let bare: String = left.split_whitespace().collect();
    Ok(match bare.as_str() {
        _ if left == untouched => text.into(),
        "{}" | r#"{"version":1}"# => String::new(),
        _ => left,
    })
}

fn parse(text: &str) -> Result<(CstRootNode, CstObject), String> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let root = CstRootNode::parse(text, &options).map_err(|error| error.to_string())?;
    let settings = root.object_value_or_create().ok_or("it does not hold a JSON object")?;
    Ok((root, settings))
}

fn object(parent: &CstObject, name: &str) -> Result<CstObject, String> {
    parent.object_value_or_create(name).ok_or_else(|| format!("\"{name}\" is not an object"))
}

fn add_server(servers: &CstObject, agent: Agent, program: &str) {
    let wanted = match agent {
        Agent::Gemini => json!({ "command": program, "args": ["mcp"] }),
        _ => json!({ "type": "stdio", "command": program, "args": ["mcp"] }),
    };
    let Some(entry) = servers.get("sprag") else {
        servers.append("sprag", wanted);
        return;
    };
    let present = entry.value().and_then(|it| it.to_serde_value()).unwrap_or_default();
    if is_own_server(&present) && present["command"] != program {
        entry.set_value(wanted);
    }
}

fn add_hooks(events: &CstObject, agent: Agent, program: &str) -> Result<(), String> {
    let mut command = quote(program) + &hook_words(agent);
    if agent == Agent::Gemini {
        // Gemini takes "command not found" for a refusal, which would lock out a teammate who has no Sprag.
        command += "; exit 0";
        if cfg!(windows) && command.starts_with('\'') {
            command.insert_str(0, "& ");
        }
    }
    for &(name, moment) in agent.hook_events() {
        let list = events.array_value_or_create(name).ok_or_else(|| format!("\"{name}\" is not a list"))?;
        let commands = list.elements().into_iter().flat_map(|entry| handlers(&entry));
        if commands.filter_map(|handler| own_command(&handler, agent)).eq([command.clone()]) {
            continue;
        }
        remove_own(&list, agent);
        let runs_gates = matches!(moment, Moment::BeforeTool | Moment::Stop);
        let seconds = if runs_gates { GATES_SECONDS } else { QUICK_SECONDS };
        let timeout = if agent == Agent::Gemini { seconds * 1000 } else { seconds };
        let (command, timeout) = (command.as_str(), CstInputValue::Number(timeout.to_string()));
        list.append(match agent {
            Agent::Cursor => json!({ "command": command, "timeout": timeout }),
            _ => json!({ "hooks": [{ "type": "command", "command": command, "timeout": timeout }] }),
        });
    }
    Ok(())
}

/// Cursor lists handlers. The others list groups of them.
fn handlers(entry: &CstNode) -> Vec<CstNode> {
    group(entry).map_or_else(|| vec![entry.clone()], |group| group.elements())
}

fn group(entry: &CstNode) -> Option<CstArray> {
    entry.as_object()?.array_value(HOOKS)
}

fn own_command(handler: &CstNode, agent: Agent) -> Option<String> {
    let command = handler.to_serde_value()?.get("command")?.as_str()?.to_owned();
    let program = command.trim_end_matches("; exit 0").strip_suffix(&hook_words(agent))?;
    program.trim_end_matches('\'').trim_end_matches(".exe").ends_with("sprag").then_some(command)
}

/// Says whether there was any.
fn remove_own(list: &CstArray, agent: Agent) -> bool {
    let mut found = false;
    for entry in list.elements() {
        let (own, others): (Vec<_>, Vec<_>) =
            handlers(&entry).into_iter().partition(|handler| own_command(handler, agent).is_some());
        found |= !own.is_empty();
        match (own.is_empty(), others.is_empty()) {
            (true, _) => {}
            (false, true) => entry.remove(),
            (false, false) => own.into_iter().for_each(CstNode::remove),
        }
    }
    found
}

/// A comment inside keeps it.
fn remove_if_empty(parent: &CstObject, name: &str) {
    let is_empty =
        |value: CstNode| value.to_string().chars().all(|c| c.is_whitespace() || "{}[]".contains(c));
    if let Some(property) = parent.get(name).filter(|property| property.value().is_some_and(is_empty)) {
        property.remove();
    }
}
