//! How each agent is started without a terminal, and with what leave.

use std::path::Path;

use sprag_core::drive::PACKET_VARIABLE;
use sprag_gates::{Command, Environment};

use super::settings::Profile;
use crate::Agent;

/// What an agent needs for a packet. None of them decides for the person or starts another agent.
const OWN_COMMANDS: &[&str] = &[
    "status",
    "run",
    "resume",
    "verify",
    "review",
    "complete",
    "block",
    "drop",
    "check",
    "fix",
    "hint",
    "output",
    "note",
    "ledger",
    "loop",
    "later",
    "packet",
    "directive",
    "rules",
    "may",
    "help",
    "claim",
    "capture",
    "cite",
    "capability",
    "handoff",
];

/// They say that a process is inside an agent's session, as `drive` is when an agent was asked to start it.
const SESSION_VARIABLES: &[&str] = &[
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_THREAD_ID",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "GEMINI_SESSION_ID",
    "SPRAG_ACTOR",
];

pub struct Terms<'a> {
    pub unrestricted: bool,
    /// The packet's checks and the gates, as shell lines.
    pub checks: &'a [String],
    pub money_left: f64,
}

/// Each reads its prompt from stdin, and prints JSON lines.
pub fn command(profile: &Profile, terms: &Terms) -> Command {
    let Some(agent) = profile.agent else {
        return profile.command.clone().unwrap_or(Command::Argv(Vec::new()));
    };
    let fixed = match (agent, terms.unrestricted) {
        (Agent::Claude, false) => "-p --output-format stream-json --verbose --permission-mode acceptEdits",
        (Agent::Claude, true) => "-p --output-format stream-json --verbose --dangerously-skip-permissions",
        (Agent::Codex, false) => "exec --json --skip-git-repo-check --sandbox workspace-write",
        (Agent::Codex, true) => {
            "exec --json --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox"
        }
        (Agent::Gemini, false) => "--output-format stream-json --approval-mode auto_edit",
        (Agent::Gemini, true) => "--output-format stream-json --approval-mode yolo --skip-trust",
        (Agent::Cursor, false) => "-p --output-format stream-json",
        (Agent::Cursor, true) => "-p --output-format stream-json --trust --force --approve-mcps",
    };
    let mut words = Vec::from_iter([agent.program()].into_iter().chain(fixed.split(' ')).map(String::from));
    words.extend(profile.model.iter().flat_map(|model| ["--model".into(), model.clone()]));
    // A check is allowed by name only if no character in it means something to a permission rule.
    let is_plain = |line: &&String| line.chars().all(|c| c.is_alphanumeric() || " -_./=@+".contains(c));
    let checks = terms.checks.iter().filter(is_plain).cloned();
    let allowed = OWN_COMMANDS.iter().map(|verb| format!("sprag {verb}")).chain(checks);
    match agent {
        Agent::Claude => {
            words.extend(["--max-budget-usd".into(), format!("{:.2}", terms.money_left.max(0.01))]);
            words.extend(["--allowedTools".into(), "mcp__sprag".into()]);
            words.extend(allowed.map(|line| format!("Bash({line}:*)")));
        }
        Agent::Gemini => {
            words.push("--allowed-tools=mcp_sprag_*".into());
            words.extend(allowed.map(|line| format!("--allowed-tools=run_shell_command({line})")));
        }
        // Its MCP tools are not approved, since they would run outside its sandbox.
        Agent::Codex => words.push("-".into()),
        Agent::Cursor => {}
    }
    Command::Argv(words)
}

/// `program` is this Sprag, which the agent must be able to call.
pub fn environment(base: &Environment, packet: &str, program: &Path, root: &Path) -> Environment {
    let mut environment = base.clone();
    SESSION_VARIABLES.iter().for_each(|name| environment.remove(name));
    environment.set(PACKET_VARIABLE, packet);
    if base.find_program("sprag", root).is_none() {
        let folders = base.get("PATH").into_iter().flat_map(std::env::split_paths);
        if let Ok(path) = std::env::join_paths(folders.chain(program.parent().map(Into::into))) {
            environment.set("PATH", path);
        }
    }
    environment
}
