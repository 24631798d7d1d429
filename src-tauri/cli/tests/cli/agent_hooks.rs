use serde_json::{Value, json};

use crate::project::TestProject;

/// One gate, which passes while `src/a.txt` says `good`. A packet scoped to `src` is open.
pub fn project_with_packet() -> TestProject {
    let p = TestProject::with_git();
    p.write("plan.md", "# Plan\n\n## Product\nA list of notes.\n")
        .write(".gitignore", "/build\n")
        .write("src/a.txt", "bad");
    p.write(
        "sprag.toml",
        "[[gate]]\nname = \"word\"\ncommand = [\"git\", \"grep\", \"-q\", \"good\", \"--\", \"src\"]\n",
    );
    p.json(&["init"], 0);
    p.commit("Start");
    p.json(&["run", "Make it good", "--scope", "src"], 0);
    p
}

fn hook(p: &TestProject, agent: &str, event: &str, mut input: Value) -> Value {
    input["hook_event_name"] = event.into();
    input["cwd"] = json!(p.root);
    let ran = p.sprag_with_input(&["hook", agent], input.to_string()).exits(0);
    assert_eq!(ran.stderr, "");
    if ran.stdout.is_empty() { Value::Null } else { ran.json() }
}

/// Why Claude may not make the call.
fn denial(p: &TestProject, session: &str, tool: &str, input: Value) -> Option<String> {
    let answer = hook(
        p,
        "claude",
        "PreToolUse",
        json!({ "session_id": session, "tool_name": tool, "tool_input": input }),
    );
    assert!(answer.is_null() || answer["hookSpecificOutput"]["permissionDecision"] == "deny");
    answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().map(Into::into)
}

fn is_held(p: &TestProject, session: &str) -> bool {
    hook(p, "claude", "Stop", json!({ "session_id": session }))["decision"] == "block"
}

#[test]
fn the_briefing_comes_at_the_start_and_after_a_compaction() {
    let p = project_with_packet();
    let briefs = |answer: Value, pointer| {
        answer.pointer(pointer).is_some_and(|it| it.to_string().contains("Make it good"))
    };
    let context = "/hookSpecificOutput/additionalContext";
    for agent in ["claude", "codex", "gemini"] {
        assert!(briefs(hook(&p, agent, "SessionStart", json!({ "source": "compact" })), context));
    }
    assert!(briefs(hook(&p, "cursor", "sessionStart", json!({})), "/additional_context"));
    hook(&p, "cursor", "preCompact", json!({}));
    assert!(briefs(hook(&p, "cursor", "postToolUse", json!({})), "/additional_context"));
    assert!(hook(&p, "cursor", "postToolUse", json!({})).is_null());

    hook(&p, "gemini", "PreCompress", json!({ "trigger": "auto" }));
    assert!(hook(&p, "gemini", "AfterTool", json!({})).is_null());
    hook(&p, "gemini", "PreCompress", json!({ "trigger": "manual" }));
    assert!(briefs(hook(&p, "gemini", "BeforeAgent", json!({})), context));
}

#[test]
fn writes_outside_the_scope_or_to_the_log_are_denied() {
    let p = project_with_packet();
    let write = |path: &str| denial(&p, "a", "Write", json!({ "file_path": p.path(path) }));
    assert!(write("README.md").unwrap().contains("README.md is outside the scope"));
    assert!(write("src/new/../../README.md").is_some());
    assert!(write(".sprag/log/2027-01-01/a.json").unwrap().contains(".sprag/"));
    for allowed in ["src/new/b.txt", "build/out.txt", "../home/notes.txt"] {
        assert_eq!(write(allowed), None, "{allowed}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../plan.md", p.path("src/link")).unwrap();
        assert!(write("src/link").unwrap().contains("plan.md"));
    }
    let shell = |line: &str| denial(&p, "a", "Bash", json!({ "command": line }));
    assert!(shell("cd src && echo x > ../README.md").is_some() && shell("rm -rf .sprag/log").is_some());
    assert_eq!(shell("cat .sprag/views/packet.md > src/copy; rm stray.txt"), None);
}

#[test]
fn each_agent_is_denied_in_its_own_words() {
    let p = project_with_packet();
    let call = |tool, input| json!({ "tool_name": tool, "tool_input": input });
    let patch = json!({ "command": "*** Begin Patch\n*** Update File: src/a.txt\n*** Move to: b.txt\n*** End Patch" });
    let codex = hook(&p, "codex", "PreToolUse", call("apply_patch", patch));
    assert_eq!(codex["hookSpecificOutput"]["permissionDecision"], "deny");
    let file = json!({ "file_path": "b.txt" });
    assert_eq!(hook(&p, "gemini", "BeforeTool", call("replace", file.clone()))["decision"], "deny");
    let mut from_cursor = call("Write", file);
    from_cursor["cursor_version"] = "3".into();
    assert_eq!(hook(&p, "cursor", "preToolUse", from_cursor.clone())["permission"], "deny");
    p.json(&["install", "cursor"], 0);
    assert!(hook(&p, "claude", "preToolUse", from_cursor).is_null());
}

#[test]
fn a_commit_or_push_runs_the_gates_whatever_its_flags() {
    let p = project_with_packet();
    let shell = |line: &str| denial(&p, "a", "Bash", json!({ "command": line }));
    assert!(shell("git add -A && git commit --no-verify -m x").unwrap().contains("word"));
    assert!(shell("git -c core.hooksPath=none push").is_some());
    for line in ["out=$(git commit --no-verify -m x)", "echo \"$(git push)\""] {
        assert!(shell(line).is_some(), "{line}");
    }
    assert_eq!(shell("git log --grep commit"), None);
    p.write("src/a.txt", "good");
    assert_eq!(shell("git commit -am x && git push"), None);
}

#[test]
fn only_the_agent_that_took_the_packet_is_held_and_only_three_times() {
    let p = project_with_packet();
    assert!(!is_held(&p, "asker"));
    denial(&p, "taker", "Bash", json!({ "command": "sprag run" }));
    denial(&p, "other", "Write", json!({ "file_path": "src/b.txt" }));
    p.write("src/b.txt", "more");
    assert!(!is_held(&p, "asker") && !is_held(&p, "other"));
    let answer = hook(&p, "claude", "Stop", json!({ "session_id": "taker" }));
    assert!(["word", "sprag block"].iter().all(|words| answer["reason"].as_str().unwrap().contains(words)));
    assert_eq!([(); 5].map(|()| is_held(&p, "taker")), [true, true, false, false, false]);

    denial(&p, "taker", "Edit", json!({ "file_path": "src/a.txt" }));
    assert!(is_held(&p, "taker"));
    hook(&p, "claude", "UserPromptSubmit", json!({ "session_id": "taker" }));
    assert!(!is_held(&p, "taker"), "a question after an interrupted turn");
}

#[test]
fn a_stop_on_passing_work_neither_holds_the_agent_nor_closes_the_packet() {
    let mut p = project_with_packet();
    p.set("CLAUDE_CODE_SESSION_ID", "taker").json(&["resume"], 0);
    assert!(is_held(&p, "taker"));
    p.write("src/a.txt", "good");
    assert!(!is_held(&p, "taker"));
    assert_eq!(p.json(&["status"], 0)["packet"]["state"], "open");
}

#[test]
fn a_driven_agent_is_held_even_if_it_has_done_nothing() {
    let mut p = project_with_packet();
    let packet = crate::spine::id(&p.status()["packet"]);
    p.set("SPRAG_PACKET", packet);
    for event in ["SessionStart", "UserPromptSubmit"] {
        assert!(hook(&p, "claude", event, json!({ "session_id": "driven" })).is_null());
    }
    assert!(is_held(&p, "driven"));
}

#[test]
fn a_hook_that_cannot_judge_lets_the_agent_through() {
    let p = TestProject::new();
    for input in [
        "",
        "[",
        "null",
        r#"{"hook_event_name": "Stop"}"#,
        r#"{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": 1}"#,
    ] {
        assert_eq!(p.sprag_with_input(&["hook", "claude"], input).exits(0).stdout, "");
    }
    p.sprag(&["hook", "nobody"]).exits(0);
}

#[test]
fn a_packet_that_lists_tools_gets_no_others() {
    let p = project_with_packet();
    assert_eq!(denial(&p, "a", "WebFetch", json!({})), None);
    p.json(&["drop", "Another first"], 0);
    p.json(&["run", "Look it up", "--needs", "git"], 0);
    assert!(denial(&p, "a", "WebFetch", json!({})).unwrap().contains("may use git, and not web"));
    assert!(denial(&p, "a", "mcp__mail__send", json!({})).is_some());
    for tool in ["mcp__git__log", "mcp_git_log", "mcp__sprag__status", "Read", "Bash"] {
        assert_eq!(denial(&p, "a", tool, json!({})), None, "{tool}");
    }
}

#[test]
fn a_rule_holds_a_command_back_and_a_directive_reaches_the_agent_at_work_once() {
    let p = crate::spine::started();
    p.json(&["rule", "add", "--kind", "ask", "npm publish"], 0);
    let shell = |line: &str| denial(&p, "taker", "Bash", json!({ "command": line }));
    assert!(shell("cd . && npm publish").unwrap().contains("sprag may"));
    assert_eq!([shell("sprag may 'npm publish'"), shell("sprag run")], [None, None]);
    p.json(&["run", "Publish"], 0);
    p.json(&["directive", "add", "Keep it short", "--key", &p.key("person")], 0);
    let after_tool = |session| hook(&p, "claude", "PostToolUse", json!({ "session_id": session }));
    assert!(after_tool("asker").is_null() && after_tool("taker").to_string().contains("Keep it short"));
    assert!(after_tool("taker").is_null());
}
