//! The one place that reads the process's environment.

use std::io::IsTerminal;
use std::path::PathBuf;

use sprag_gates::Environment;

/// Variables that each agent sets in the shells that it starts.
const AGENTS: &[(&str, &[&str])] = &[
    ("codex", &["CODEX_THREAD_ID", "CODEX_SANDBOX"]),
    ("gemini", &["GEMINI_CLI", "GEMINI_SESSION_ID"]),
    ("cursor", &["CURSOR_AGENT"]),
    ("claude", &["CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID"]),
];

/// What a project's commands get.
pub fn environment() -> Environment {
    std::env::vars_os().filter(|(name, _)| name != crate::output::PROGRESS_VARIABLE).collect()
}

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir()
}

/// Sprag's folder for this user, which the app shares.
pub fn data() -> Option<PathBuf> {
    variable("SPRAG_DATA_DIR").map(PathBuf::from).or_else(|| Some(dirs::data_local_dir()?.join("sprag")))
}

/// This program, for another tool to call.
pub fn program() -> PathBuf {
    std::env::current_exe().unwrap_or_else(|_| "sprag".into())
}

/// Whether a person can be asked something.
pub fn interactive() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Who is acting, as the log records it. It grants nothing.
pub fn actor() -> String {
    // Some agents run commands in a terminal of their own, so their variables come first.
    let agent = || AGENTS.iter().find(|(_, names)| names.iter().any(|name| variable(name).is_some()));
    variable("SPRAG_ACTOR").unwrap_or_else(|| {
        match agent() {
            Some((name, _)) => name,
            None if interactive() => "person",
            // Set in people's editor terminals too.
            None if variable("CLAUDECODE").is_some() => "claude",
            None => "agent",
        }
        .to_owned()
    })
}
