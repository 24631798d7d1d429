//! Reading what an agent prints: its words and tools, what it used, and how it ended.
//!
//! The four agents' event types hardly overlap, so one reader serves all, and any command that wraps one.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;
use sprag_core::drive::Usage;

/// How agents word a limit that passes with time, in lower case.
const LIMIT_PHRASES: &[&str] = &[
    "usage limit",
    "hit your limit",
    "limit reached",
    "rate limit exceeded",
    "rate_limit_error",
    "rate-limited",
    "too many requests",
    "resource_exhausted",
    "quota exceeded",
    "exhausted your",
];
const TOOL_DETAILS: &[&str] = &["command", "file_path", "path", "pattern", "url", "query"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "AgentLineKind", rename_all = "lowercase")]
pub enum Kind {
    /// The agent's own words.
    Said,
    Tool,
    Error,
    /// Sprag's word on what happened.
    Sprag,
}

#[derive(Default)]
pub struct Transcript {
    pub usage: Usage,
    /// Tokens in the latest request, where the agent tells.
    pub context: u64,
    /// No tool is running, so ending the agent now leaves no edit half made.
    pub between_tools: bool,
    /// What its final event said. None until there is one.
    pub succeeded: Option<bool>,
    pub last_said: String,
    pub last_error: String,
    limit_rejected: bool,
    pub limit_resets: Option<Timestamp>,
    /// Claude repeats a message's usage with each of its parts.
    counted_message: String,
    /// Gemini's words arrive in pieces.
    unfinished: String,
    lines: Vec<(Kind, String)>,
}

impl Transcript {
    pub fn read(&mut self, line: &str) {
        let event: Value = serde_json::from_str(line).unwrap_or_default();
        let Some(kind) = event["type"].as_str() else { return self.say(Kind::Said, line) };
        if kind != "message" {
            self.flush();
        }
        self.between_tools = kind == "user" && event["parent_tool_use_id"].is_null();
        match kind {
            "assistant" => self.assistant(&event),
            "rate_limit_event" => {
                let limit = &event["rate_limit_info"];
                self.limit_rejected = limit["status"] == "rejected";
                let resets = limit["resetsAt"].as_i64().filter(|_| self.limit_rejected);
                self.limit_resets = resets.and_then(|second| Timestamp::from_second(second).ok());
            }
            "result" => self.result(&event),
            "message" if event["role"] == "assistant" => {
                self.unfinished += text(&event["content"]);
                if let Some(end) = self.unfinished.rfind('\n') {
                    let whole: String = self.unfinished.drain(..=end).collect();
                    self.say(Kind::Said, &whole);
                }
            }
            "tool_use" => self.tool(text(&event["tool_name"]), &event["parameters"]),
            "tool_result" => self.say(Kind::Error, text(&event["error"]["message"])),
            "tool_call" if event["subtype"] == "started" => {
                for (name, call) in event["tool_call"].as_object().into_iter().flatten() {
                    name.strip_suffix("ToolCall").inspect(|name| self.tool(name, &call["args"]));
                }
            }
            "item.started" | "item.completed" => self.item(&event["item"], kind == "item.started"),
            "turn.completed" => {
                self.succeeded = Some(true);
                self.usage = self.usage + cached_within_input(&event["usage"], "cached_input_tokens");
            }
            "turn.failed" => {
                self.succeeded = Some(false);
                self.say(Kind::Error, text(&event["error"]["message"]));
            }
            "error" => self.say(Kind::Error, text(&event["message"])),
            _ => {}
        }
    }

    pub fn say(&mut self, kind: Kind, text: &str) {
        let text = text.trim_end();
        match kind {
            _ if text.trim_start().is_empty() => return,
            Kind::Said => text.clone_into(&mut self.last_said),
            Kind::Error => text.clone_into(&mut self.last_error),
            Kind::Tool | Kind::Sprag => {}
        }
        self.lines.push((kind, text.into()));
    }

    pub fn flush(&mut self) {
        let rest = std::mem::take(&mut self.unfinished);
        self.say(Kind::Said, &rest);
    }

    /// What there is to show since the last call.
    pub fn take_lines(&mut self) -> Vec<(Kind, String)> {
        std::mem::take(&mut self.lines)
    }

    /// For an agent that failed. Only its last words count, since its work may be about rate limits too.
    pub fn hit_usage_limit(&self) -> bool {
        let is_plain = self.succeeded.is_none();
        let last =
            format!("{} {}", self.last_error, if is_plain { &self.last_said } else { "" }).to_lowercase();
        self.limit_rejected || LIMIT_PHRASES.iter().any(|phrase| last.contains(phrase))
    }

    fn tool(&mut self, name: &str, input: &Value) {
        let detail = TOOL_DETAILS.iter().find_map(|field| input[field].as_str());
        self.say(Kind::Tool, &format!("{name} {}", detail.unwrap_or_default()));
    }

    /// Claude's and Cursor's.
    fn assistant(&mut self, event: &Value) {
        let message = &event["message"];
        for part in message["content"].as_array().into_iter().flatten() {
            match text(&part["type"]) {
                "text" => self.say(Kind::Said, text(&part["text"])),
                "tool_use" => self.tool(text(&part["name"]), &part["input"]),
                _ => {}
            }
        }
        if message["usage"].is_object() && message["id"] != self.counted_message {
            self.counted_message = text(&message["id"]).into();
            let count = |name: &str| number(&message["usage"][name]);
            let used = Usage {
                input: count("input_tokens").saturating_add(count("cache_creation_input_tokens")),
                cached: count("cache_read_input_tokens"),
                output: count("output_tokens"),
                cost: None,
            };
            self.usage = self.usage + used;
            if event["parent_tool_use_id"].is_null() {
                self.context = used.tokens();
            }
        }
    }

    /// Codex's.
    fn item(&mut self, item: &Value, started: bool) {
        match (text(&item["type"]), started) {
            ("agent_message", false) => self.say(Kind::Said, text(&item["text"])),
            ("command_execution", true) => self.tool("shell", item),
            ("mcp_tool_call", true) => self.tool(text(&item["tool"]), &item["arguments"]),
            ("file_change", false) => {
                item["changes"].as_array().into_iter().flatten().for_each(|change| self.tool("edit", change));
            }
            _ => {}
        }
    }

    /// The last event of all but Codex. Its totals replace those counted on the way.
    fn result(&mut self, event: &Value) {
        let failed = event["is_error"] == true
            || [&event["subtype"], &event["status"]].iter().any(|it| text(it).starts_with("error"));
        self.succeeded = Some(!failed);
        if failed {
            let causes =
                [&event["result"], &event["error"]["message"], &event["errors"][0], &event["subtype"]];
            self.say(Kind::Error, causes.into_iter().find_map(Value::as_str).unwrap_or("It failed."));
        }
        let camel_case = |usage: &Value| {
            let sum =
                |names: &[&str]| names.iter().map(|name| number(&usage[name])).fold(0, u64::saturating_add);
            Usage {
                input: sum(&["inputTokens", "cacheCreationInputTokens", "cacheWriteTokens"]),
                cached: sum(&["cacheReadInputTokens", "cacheReadTokens"]),
                output: sum(&["outputTokens"]),
                cost: None,
            }
        };
        let total = match event["modelUsage"].as_object() {
            Some(models) => models.values().map(camel_case).sum(),
            None => camel_case(&event["usage"]) + cached_within_input(&event["stats"], "cached"),
        };
        let cost = event["total_cost_usd"].as_f64().filter(|cost| *cost >= 0.0);
        self.usage = Usage { cost, ..if total.tokens() > 0 { total } else { self.usage } };
    }
}

fn cached_within_input(usage: &Value, name: &str) -> Usage {
    let cached = number(&usage[name]);
    let input = number(&usage["input_tokens"]).saturating_sub(cached);
    Usage { input, cached, output: number(&usage["output_tokens"]), cost: None }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    fn read(events: &[Value]) -> Transcript {
        let mut transcript = Transcript::default();
        events.iter().for_each(|event| transcript.read(&event.to_string()));
        transcript
    }

    #[test]
    fn each_agents_words_tools_and_tokens_are_read() {
        let part = |part| json!({"type": "assistant", "message": {"id": "m", "content": [part]}});
        let piece = |text| json!({"type": "message", "role": "assistant", "content": text, "delta": true});
        let streams = [
            vec![
                part(json!({"type": "tool_use", "name": "shell", "input": {"command": "make"}})),
                part(json!({"type": "text", "text": "All done"})),
                json!({"type": "result", "subtype": "success", "modelUsage": {
                    "a": {"inputTokens": 4, "cacheCreationInputTokens": 2, "outputTokens": 3},
                    "b": {"cacheReadInputTokens": 4}}}),
            ],
            vec![
                json!({"type": "item.started", "item": {"type": "command_execution", "command": "make"}}),
                json!({"type": "item.completed", "item": {"type": "agent_message", "text": "All done"}}),
                json!({"type": "turn.completed",
                    "usage": {"input_tokens": 10, "cached_input_tokens": 4, "output_tokens": 3}}),
            ],
            vec![
                json!({"type": "tool_use", "tool_name": "shell", "parameters": {"command": "make"}}),
                piece("All "),
                piece("done"),
                json!({"type": "result", "status": "success",
                    "stats": {"input_tokens": 10, "cached": 4, "output_tokens": 3}}),
            ],
            vec![
                json!({"type": "tool_call", "subtype": "started",
                    "tool_call": {"shellToolCall": {"args": {"command": "make"}}}}),
                part(json!({"type": "text", "text": "All done"})),
                json!({"type": "result", "is_error": false,
                    "usage": {"inputTokens": 6, "cacheReadTokens": 4, "outputTokens": 3}}),
            ],
        ];
        for mut transcript in streams.map(|events| read(&events)) {
            assert_eq!(
                transcript.take_lines(),
                [(Kind::Tool, "shell make".into()), (Kind::Said, "All done".into())]
            );
            assert_eq!(transcript.usage, Usage { input: 6, cached: 4, output: 3, cost: None });
            assert_eq!(transcript.succeeded, Some(true));
        }
    }

    #[test]
    fn talk_of_rate_limits_is_no_usage_limit() {
        let said = json!({"type": "item.completed", "item": {"type": "agent_message", "text": "Added a usage limit"}});
        let failed = |message| json!({"type": "turn.failed", "error": {"message": message}});
        assert!(!read(&[said, failed("stream closed")]).hit_usage_limit());
        assert!(read(&[failed("You've hit your usage limit.")]).hit_usage_limit());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

        #[test]
        fn events_of_any_shape_are_survived(
            kind in "assistant|result|message|tool_call|item\\.completed|turn\\.completed|rate_limit_event",
            field in "message|usage|modelUsage|item|tool_call|rate_limit_info|content",
            value in prop::sample::select(vec![
                json!(null), json!("é\n"), json!([1]), json!({"a": 1}),
                json!({"input_tokens": u64::MAX, "output_tokens": u64::MAX, "status": "rejected", "resetsAt": i64::MAX}),
            ]),
        ) {
            let event = json!({"type": kind, "role": "assistant", field: value});
            let transcript = read(&[event.clone(), event]);
            prop_assert!(transcript.usage.cost.is_none() && transcript.limit_resets.is_none());
        }
    }
}
