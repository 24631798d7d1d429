//! Each agent's names for the same moments, and its JSON for the same answers.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::Agent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Claude and Codex also start again after a compaction.
    Start,
    Prompt,
    BeforeTool,
    AfterTool,
    Compaction,
    Stop,
}

impl Agent {
    pub(crate) fn hook_events(self) -> &'static [(&'static str, Moment)] {
        use Moment::*;
        match self {
            Self::Claude | Self::Codex => &[
                ("SessionStart", Start),
                ("UserPromptSubmit", Prompt),
                ("PreToolUse", BeforeTool),
                ("PostToolUse", AfterTool),
                ("Stop", Stop),
            ],
            Self::Gemini => &[
                ("SessionStart", Start),
                ("BeforeAgent", Prompt),
                ("BeforeTool", BeforeTool),
                ("AfterTool", AfterTool),
                ("PreCompress", Compaction),
                ("AfterAgent", Stop),
            ],
            Self::Cursor => &[
                ("sessionStart", Start),
                ("preToolUse", BeforeTool),
                ("postToolUse", AfterTool),
                ("preCompact", Compaction),
                ("stop", Stop),
            ],
        }
    }
}

pub struct Input {
    pub moment: Moment,
    pub session: String,
    /// Where the agent is now, then where it was started.
    pub folders: Vec<PathBuf>,
    pub from_cursor: bool,
    pub json: Value,
}

impl Input {
    pub fn read(agent: Agent, bytes: &[u8], cwd: &Path) -> Option<Self> {
        let json: Value =
            serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).ok()?;
        let name = json["hook_event_name"].as_str()?;
        // Cursor calls Claude's hooks by its own names.
        let &(_, moment) = agent.hook_events().iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        let roots = json["workspace_roots"].as_array().into_iter().flatten();
        let named = [&json["cwd"]].into_iter().chain(roots).filter_map(Value::as_str);
        Some(Self {
            moment,
            session: json["conversation_id"]
                .as_str()
                .or(json["session_id"].as_str())
                .unwrap_or_default()
                .into(),
            folders: named
                .chain([""])
                .filter_map(|folder| dunce::canonicalize(cwd.join(folder)).ok())
                .collect(),
            from_cursor: json.get("cursor_version").is_some(),
            json,
        })
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        self.json[name].as_str()
    }
}

pub enum Answer {
    /// For the agent to read.
    Context(String),
    Deny(String),
    /// Back to work.
    Hold(String),
    /// For the person to read.
    Notice(String),
}

impl Answer {
    pub fn written(self, agent: Agent, input: &Input) -> Option<Value> {
        Some(match (self, agent) {
            (Self::Context(text), Agent::Cursor) => json!({ "additional_context": text }),
            (Self::Context(text), _) => json!({
                "hookSpecificOutput": { "hookEventName": input.field("hook_event_name"), "additionalContext": text }
            }),
            (Self::Deny(why), Agent::Cursor) => {
                json!({ "permission": "deny", "agent_message": why, "user_message": why })
            }
            (Self::Deny(why), Agent::Gemini) => json!({ "decision": "deny", "reason": why }),
            (Self::Deny(why), _) => json!({
                "hookSpecificOutput": {
                    "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": why
                }
            }),
            (Self::Hold(why), Agent::Cursor) => json!({ "followup_message": why }),
            (Self::Hold(why), _) => json!({ "decision": "block", "reason": why }),
            (Self::Notice(_), Agent::Cursor) => return None,
            (Self::Notice(text), _) => json!({ "systemMessage": text }),
        })
    }
}
