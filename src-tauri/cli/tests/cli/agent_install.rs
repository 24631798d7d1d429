use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::project::TestProject;

const AGENTS: [&str; 4] = ["claude", "codex", "gemini", "cursor"];

/// Every file's text and every folder.
fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with(".sprag") {
            found.extend(contents(&path));
        }
        found.insert(path.clone(), std::fs::read_to_string(path).unwrap_or_default());
    }
    found
}

fn with_own_settings(respell: fn(&str) -> String) -> TestProject {
    let p = TestProject::new();
    let hooks = "{\n    \"hooks\": {\n        \"Stop\": [\n            { \"hooks\": [{ \"type\": \"command\", \"command\": \"say done\" }] }\n        ]\n    },\n    \"model\": \"é\"\n}\n";
    let servers = "{\n\t\"mcpServers\": {\n\t\t\"db\": { \"command\": \"db\" }\n\t}\n}";
    for (path, text) in [
        ("AGENTS.md", "# Ours\n"),
        ("AGENTS.override.md", "Mine"),
        ("CLAUDE.md", "Be brief.\nAlways."),
        (".claude/settings.json", hooks),
        (".codex/hooks.json", hooks),
        (".mcp.json", servers),
        (".cursor/mcp.json", servers),
        (
            ".cursor/hooks.json",
            "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [\n      { \"command\": \"a\" }\n    ]\n  }\n}\n",
        ),
        (".gemini/settings.json", "{\n  // The dark one.\n  \"theme\": \"Dracula\"\n}\n"),
        (".codex/config.toml", "model = \"x\" # cheap\n\n[mcp_servers.db]\ncommand = \"db\"\n"),
    ] {
        p.write(path, respell(text));
    }
    p
}

#[test]
fn installing_twice_changes_nothing_and_uninstalling_restores_every_byte() {
    let spellings: [fn(&str) -> String; 2] =
        [str::to_owned, |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))];
    for p in spellings.map(with_own_settings).into_iter().chain([TestProject::new()]) {
        let before = contents(&p.root);
        for agent in AGENTS {
            p.json(&["install", agent, "--dry-run"], 0);
            assert_eq!(contents(&p.root), before);
            p.json(&["install", agent], 0);
            let installed = contents(&p.root);
            assert!(installed.values().any(|text| text.contains(&format!(" hook {agent}"))));
            p.json(&["install", agent], 0);
            p.json(&["uninstall", agent, "--dry-run"], 0);
            assert_eq!(contents(&p.root), installed);
            p.json(&["uninstall", agent], 0);
            assert_eq!(contents(&p.root), before, "{agent}");
        }
    }
}

#[test]
fn the_persons_hooks_and_servers_stay_beside_sprags() {
    let p = with_own_settings(str::to_owned);
    p.json(&["install", "claude"], 0);
    let read = |path| serde_json::from_str::<Value>(&p.read(path)).unwrap();
    let stop = &read(".claude/settings.json")["hooks"]["Stop"];
    assert_eq!(stop[0]["hooks"][0]["command"], "say done");
    assert!(stop[1]["hooks"][0]["command"].as_str().unwrap().ends_with(" hook claude"));
    let servers = &read(".mcp.json")["mcpServers"];
    assert_eq!((&servers["db"]["command"], &servers["sprag"]["args"]), (&json!("db"), &json!(["mcp"])));
    assert!(p.read("CLAUDE.md").contains("\n@./AGENTS.md\n"));
}

#[test]
fn a_file_that_cannot_be_parsed_stops_the_whole_install() {
    let p = TestProject::new();
    for (agent, path, text) in [
        ("claude", ".claude/settings.json", "{ \"hooks\": "),
        ("gemini", ".gemini/settings.json", "{ \"hooks\": [] }"),
        ("cursor", ".cursor/hooks.json", "[]"),
        ("codex", ".codex/config.toml", "model = "),
        ("codex", ".codex/config.toml", "mcp_servers = 1"),
        ("claude", ".mcp.json", &"[".repeat(100_000)),
    ] {
        let before = contents(&p.write(path, text).root);
        let message = p.json(&["install", agent], 2)["error"]["message"].to_string();
        assert!(message.contains(path), "{message}");
        assert_eq!(contents(&p.root), before);
    }
}

#[test]
fn what_another_agent_needs_or_the_person_changed_is_not_removed() {
    let p = TestProject::new();
    p.json(&["init"], 0);
    let own_server =
        r#"{"mcpServers": {"sprag": {"command": "sprag", "args": ["mcp", "--patience", "9s"]}}}"#;
    p.write(".cursor/mcp.json", own_server);
    p.json(&["install", "codex"], 0);
    p.json(&["install", "cursor"], 0);
    assert_snapshot!(p.sprag(&["uninstall", "cursor"]), @r"
    unchanged  AGENTS.md                      instructions
    unchanged  .agents/skills/sprag/SKILL.md  skill
    unchanged  .cursor/mcp.json               MCP server
    remove     .cursor/hooks.json             hooks
    Cursor no longer calls Sprag.
    --- exit 0
    ");
    assert_eq!(p.read(".cursor/mcp.json"), own_server);
}
