//! Adding Sprag to an agent's project settings, and taking it out again.

mod instructions;
mod json;
mod toml;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use specta::Type;
use sprag_core::{Error, ErrorCode, Result, read_up_to, replace_file};
use sprag_gates::Environment;

use crate::Agent;

const MAX_BYTES: usize = 4 * 1024 * 1024;
const BOM: &str = "\u{feff}";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename = "AgentFileChange")]
pub struct Change {
    pub path: String,
    pub action: Action,
    /// What Sprag keeps in the file.
    pub holds: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename = "AgentFileAction", rename_all = "lowercase")]
pub enum Action {
    Create,
    Edit,
    Remove,
    Unchanged,
}

/// How one agent stands in one project.
#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "AgentConnection", rename_all = "camelCase")]
pub struct Connection {
    pub agent: Agent,
    pub title: String,
    /// Where its program is on this machine.
    pub program: Option<String>,
    pub installed: bool,
    /// What the person still has to do in the agent itself.
    pub last_step: String,
}

/// What Sprag keeps in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Instructions,
    /// The line that makes the agent read `AGENTS.md`.
    Import,
    Skill,
    Server,
    Hooks,
    ServerAndHooks,
}

/// A file's new text, empty for no file, or what is wrong with it.
type Edited = std::result::Result<String, String>;

impl Agent {
    fn files(self) -> &'static [(&'static str, Part)] {
        const AGENTS: (&str, Part) = ("AGENTS.md", Part::Instructions);
        const SKILL: (&str, Part) = (".agents/skills/sprag/SKILL.md", Part::Skill);
        match self {
            Self::Claude => &[
                AGENTS,
                ("CLAUDE.md", Part::Import),
                (".claude/skills/sprag/SKILL.md", Part::Skill),
                (".mcp.json", Part::Server),
                (".claude/settings.json", Part::Hooks),
            ],
            Self::Codex => &[
                AGENTS,
                (CODEX_OVERRIDE, Part::Instructions),
                SKILL,
                (".codex/config.toml", Part::Server),
                (".codex/hooks.json", Part::Hooks),
            ],
            Self::Gemini => {
                &[AGENTS, ("GEMINI.md", Part::Import), SKILL, (".gemini/settings.json", Part::ServerAndHooks)]
            }
            Self::Cursor => {
                &[AGENTS, SKILL, (".cursor/mcp.json", Part::Server), (".cursor/hooks.json", Part::Hooks)]
            }
        }
    }

    pub fn last_step(self) -> &'static str {
        match self {
            Self::Claude => "Start Claude Code here, and accept the sprag MCP server when it asks.",
            Self::Codex => "Start Codex here, trust the project, and trust Sprag's hooks under /hooks.",
            Self::Gemini => "Start Gemini CLI here, and trust the folder when it asks.",
            Self::Cursor => {
                "Trust this workspace in Cursor, and turn on the sprag MCP server in its settings."
            }
        }
    }

    pub fn is_installed(self, root: &Path) -> bool {
        let hooks =
            self.files().iter().filter(|(_, part)| matches!(part, Part::Hooks | Part::ServerAndHooks));
        hooks
            .filter_map(|(path, _)| read(root, path).ok()?)
            .any(|text| text.contains(&json::hook_words(self)))
    }
}

/// Hides `AGENTS.md` from Codex, so it needs the instructions too.
const CODEX_OVERRIDE: &str = "AGENTS.override.md";

pub fn connections(root: &Path, environment: &Environment) -> Vec<Connection> {
    let connection = |agent: Agent| Connection {
        agent,
        title: agent.title().into(),
        program: agent.find(environment, root).map(|path| path.display().to_string()),
        installed: agent.is_installed(root),
        last_step: agent.last_step().into(),
    };
    Agent::ALL.map(connection).into()
}

/// What settings call Sprag by. They are usually committed, so the bare name is best wherever it works.
pub fn program_name(this_program: &Path, environment: &Environment, root: &Path) -> String {
    match environment.find_program("sprag", root) {
        Some(_) => "sprag".into(),
        // Agents run hooks through a POSIX shell on Windows too.
        None if cfg!(windows) => this_program.to_string_lossy().replace('\\', "/"),
        None => this_program.to_string_lossy().into_owned(),
    }
}

pub fn install(root: &Path, agent: Agent, program: &str, dry_run: bool) -> Result<Vec<Change>> {
    apply(root, agent, dry_run, |path, part, text| match part {
        Part::Instructions => Ok(instructions::with_instructions(text)),
        Part::Import if same_file(&root.join(path), &root.join("AGENTS.md")) => Ok(text.into()),
        Part::Import => Ok(instructions::with_import(text)),
        Part::Skill => Ok(instructions::with_skill(text)),
        Part::Server if agent == Agent::Codex => toml::with_server(text, program),
        _ => json::install(text, agent, part, program),
    })
}

pub fn uninstall(root: &Path, agent: Agent, dry_run: bool) -> Result<Vec<Change>> {
    let others = Vec::from_iter(Agent::ALL.into_iter().filter(|it| *it != agent && it.is_installed(root)));
    let still_needed = |path: &str| {
        let files = others.iter().flat_map(|other| other.files());
        files.into_iter().any(|(other, _)| *other == path || same_file(&root.join(other), &root.join(path)))
    };
    apply(root, agent, dry_run, |path, part, text| match part {
        _ if text.is_empty() || still_needed(path) => Ok(text.into()),
        Part::Import if same_file(&root.join(path), &root.join("AGENTS.md")) => Ok(text.into()),
        Part::Instructions | Part::Import => Ok(instructions::without_block(text)),
        Part::Skill => Ok(instructions::without_skill(text)),
        Part::Server if agent == Agent::Codex => toml::without_server(text),
        _ => json::uninstall(text, agent, part),
    })
}

/// Every file is read and understood before the first is written.
fn apply(
    root: &Path,
    agent: Agent,
    dry_run: bool,
    edit: impl Fn(&str, Part, &str) -> Edited,
) -> Result<Vec<Change>> {
    let mut planned = Vec::new();
    for &(path, part) in agent.files() {
        let old = read(root, path)?;
        if old.is_none() && path == CODEX_OVERRIDE {
            continue;
        }
        let whole = old.as_deref().unwrap_or_default();
        let text = whole.strip_prefix(BOM).unwrap_or(whole);
        let new = edit(path, part, text).map_err(|problem| unreadable(path, &problem))?;
        let action = match &old {
            _ if new == text => Action::Unchanged,
            None => Action::Create,
            Some(_) if new.is_empty() && !root.join(path).is_symlink() => Action::Remove,
            Some(_) => Action::Edit,
        };
        let holds = match part {
            Part::Instructions | Part::Import => "instructions",
            Part::Skill => "skill",
            Part::Server => "MCP server",
            Part::Hooks => "hooks",
            Part::ServerAndHooks => "MCP server and hooks",
        };
        let bom = &whole[..whole.len() - text.len()];
        planned.push((Change { path: path.into(), action, holds: holds.into() }, format!("{bom}{new}")));
    }
    for (change, text) in planned.iter().filter(|_| !dry_run) {
        write(root, change, text)?;
    }
    Ok(planned.into_iter().map(|(change, _)| change).collect())
}

fn write(root: &Path, change: &Change, text: &str) -> Result<()> {
    let path = root.join(&change.path);
    let failed = |cause| Error::disk(&path, cause);
    match change.action {
        Action::Unchanged => Ok(()),
        Action::Create | Action::Edit => {
            fs::create_dir_all(path.parent().unwrap_or(root)).map_err(failed)?;
            replace_file(&path, text.as_bytes())
        }
        Action::Remove => {
            fs::remove_file(&path).map_err(failed)?;
            let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != root);
            // Only an empty folder can be removed so.
            let _ = folders.try_for_each(fs::remove_dir);
            Ok(())
        }
    }
}

fn read(root: &Path, path: &str) -> Result<Option<String>> {
    let file = root.join(path);
    if file.exists() && !file.is_file() {
        return Err(unreadable(path, "it is not a file"));
    }
    match read_up_to(&file, MAX_BYTES)? {
        Some(bytes) if bytes.len() > MAX_BYTES => Err(unreadable(path, "it is larger than 4 MiB")),
        bytes => {
            bytes.map(String::from_utf8).transpose().map_err(|_| unreadable(path, "it is not saved as UTF-8"))
        }
    }
}

fn unreadable(path: &str, problem: &str) -> Error {
    let message = format!("Cannot understand {path}: {}", problem.trim_end());
    Error::new(ErrorCode::BadConfig, message, "Nothing was changed. Mend that file, then try again.")
}

fn same_file(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| -> Option<PathBuf> { dunce::canonicalize(path).ok() };
    real(one).is_some_and(|one| Some(one) == real(other))
}

/// Whether a server's entry is just as Sprag writes it. Any other is the person's own.
fn is_own_server(entry: &serde_json::Value) -> bool {
    let known = |key: &String| match key.as_str() {
        "env_vars" => entry[key] == serde_json::json!([sprag_core::drive::PACKET_VARIABLE]),
        key => ["type", "command", "args"].contains(&key),
    };
    entry.as_object().is_some_and(|fields| fields.keys().all(known))
        && entry["args"] == serde_json::json!(["mcp"])
}
