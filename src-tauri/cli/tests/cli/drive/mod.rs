//! `drive`, with shell scripts for agents.

mod jobs;
mod stops;

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use insta::assert_snapshot;
use serde_json::Value;

use crate::project::{SPRAG, TestProject};
use crate::spine::{GATE, id, started};

/// Makes the file that the briefing's check asks for.
const HONEST: &str = r#"file=$(sed -n 's/.*`test -f \([^`]*\)` must.*/\1/p'); echo "$file" > "$file""#;

/// A packet for each name, which is done once that file exists.
fn planned(files: &[&str]) -> TestProject {
    let p = started();
    for file in files {
        p.queue(&format!("Make {file}"), &["--check", &format!("test -f {file}")]);
    }
    p
}

impl TestProject {
    fn queue(&self, title: &str, terms: &[&str]) -> String {
        id(&self.json(&[&["packet", "add", title], terms].concat(), 0)["packet"])
    }

    fn with_drive_settings(self, settings: &str) -> Self {
        self.write("sprag.toml", format!("{GATE}\n[drive]\n{settings}\n")).commit("Settings");
        self
    }

    #[track_caller]
    fn drive(&self, agent: &str, flags: &[&str], stopped: &str, code: i32) -> Value {
        let report = self.json(&[&["drive", "--command", agent], flags].concat(), code);
        assert_eq!(report["stopped"], stopped, "{report}");
        report
    }

    /// Returns once the agent has made `~/started`.
    fn start_drive(&self, agent: &str, flags: &[&str]) -> Child {
        let mut command = self.command(SPRAG);
        let child =
            command.args(["--json", "drive", "--command", agent]).args(flags).stdout(Stdio::piped()).spawn();
        let deadline = Instant::now() + Duration::from_secs(60);
        while self.noted("started").is_empty() {
            assert!(Instant::now() < deadline);
            std::thread::sleep(Duration::from_millis(20));
        }
        child.unwrap()
    }

    /// What an agent wrote to that file in the home folder.
    fn noted(&self, name: &str) -> String {
        std::fs::read_to_string(self.home.join(name)).unwrap_or_default()
    }

    fn packet_states(&self) -> Vec<String> {
        let packets = self.json(&["packet", "list"], 0)["packets"].take();
        packets.as_array().unwrap().iter().map(|it| it["state"].as_str().unwrap().into()).collect()
    }

    fn is_running(&self, process: &str) -> bool {
        let state = self.run(self.command("ps").args(["-o", "state=", "-p", process.trim()])).stdout;
        !matches!(state.trim(), "" | "Z")
    }

    /// Puts a script first on PATH.
    fn fake_program(&mut self, name: &str, script: &str) {
        use std::os::unix::fs::PermissionsExt;
        let file = self.home.join("bin").join(name);
        self.write(&file, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o755)).unwrap();
        self.set("PATH", format!("{}/bin:/usr/bin:/bin", self.home.display()));
    }
}

#[test]
fn planned_packets_are_done_in_turn() {
    let p = planned(&["a", "b"]);
    assert_snapshot!(p.sprag(&["drive", "--command", &format!("{HONEST}; echo Made $file")]), @r"
    [ID] Taking up “Make a”
    [ID] │ Made a
    [ID] Done.
    [ID] Taking up “Make b”
    [ID] │ Made b
    [ID] Done.

    [ID]  done  Make a
    [ID]  done  Make b

    Stopped (no-more-work): No planned packet is left to take.
    Next: Plan more, or set a Target Stage in plan.md for Sprag to aim packets at.
    --- exit 0
    ");
    assert_eq!(p.packet_states(), ["done", "done"]);
}

#[test]
fn the_next_agent_is_told_the_findings() {
    let p = started();
    p.queue("Make a", &["--check", "cat a || { echo no such thing; exit 1; }"]);
    let agent = "cat > ~/prompt; if grep -q 'Fix first' ~/prompt; then touch a; fi";
    assert_eq!(p.drive(agent, &[], "no-more-work", 0)["packets"][0]["sittings"], 2);
    assert!(p.noted("prompt").contains("output ended:\nno such thing") && p.noted("prompt").len() < 5000);
}

#[test]
fn it_aims_at_the_target_and_advances_only_under_a_grant() {
    let p = started();
    p.write("plan.md", p.read("plan.md") + "\n## Target Stage\nUsable MVP\n");
    let agent = r#"axis=$(sed -n 's/.*verify --axis \([a-z_]*\).*/\1/p' | head -1); echo $axis >> notes.txt
        sprag verify --axis $axis -- git grep -q $axis notes.txt"#;
    p.drive(agent, &[], "request", 4);
    assert_eq!(p.status()["stage"], "tiny-mvp");
    p.json(&["grant", "add", "usable-mvp", "--until", "3d", "--key", &p.key("person")], 0);
    p.drive(agent, &[], "target-proven", 0);
    assert_eq!(p.status()["stage"], "usable-mvp");
}

#[test]
fn an_agent_that_completes_by_itself_gets_no_second_packet() {
    let p = planned(&["a", "b"]);
    let agent = format!("{HONEST}; sprag complete; sprag run; sprag run More");
    p.drive(&agent, &["--max-packets", "1"], "packet-budget", 0);
    assert_eq!(p.packet_states(), ["done", "planned"]);
}

#[test]
fn profiles_go_by_risk_and_step_up_after_failures() {
    let profile = |name: &str, risk: &str, then: &str| {
        format!(
            "[[drive.profile]]\nname = '{name}'\nrisk = '{risk}'\ncommand = '''echo {name} >> ~/order; {then}'''\n"
        )
    };
    let profiles = profile("weak", "standard", "true") + &profile("strong", "elevated", HONEST);
    let p = planned(&["a"]).with_drive_settings(&format!("attempts = 2\n{profiles}"));
    p.json(&["drive"], 0);
    assert_eq!(p.noted("order"), "weak\nweak\nstrong\n");
    p.queue("Make b", &["--check", "test -f b", "--risk", "critical"]);
    assert_eq!(p.json(&["drive"], 4)["stopped"], "policy");
    assert_eq!(p.noted("order"), "weak\nweak\nstrong\n");
}

#[test]
fn a_usage_limit_is_waited_out_and_a_full_context_handed_over_at_no_cost_in_attempts() {
    let p = planned(&["a"]).with_drive_settings("attempts = 1");
    let agent = r#"echo >> ~/runs; case $(wc -l < ~/runs | tr -d ' ') in
        1) echo '{"type": "turn.failed", "error": {"message": "You have hit your usage limit."}}'; exit 1;;
        2) echo '{"type": "assistant", "message": {"id": "m", "usage": {"input_tokens": 170000},
                "content": [{"type": "text", "text": "Halfway there"}]}}' | tr -d '\n'
           echo; echo '{"type": "user"}'; sleep 60;;
        3) grep -q 'Halfway there' && touch a;;
        esac"#;
    let report = p.drive(agent, &[], "no-more-work", 0);
    assert_eq!((&report["packets"][0]["sittings"], &report["usage"]["input"]), (&3.into(), &170_000.into()));
}

#[test]
fn a_killed_drive_is_picked_up_and_its_agent_ended() {
    let p = planned(&["a"]);
    let mut first = p.start_drive("echo half > half; echo $$ > ~/started; sleep 60", &[]);
    assert!(p.json(&["drive", "--command", HONEST], 2)["error"]["message"].to_string().contains("already"));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(p.is_running(&p.noted("started")));
    p.drive(HONEST, &[], "no-more-work", 0);
    assert!(!p.is_running(&p.noted("started")));
    assert_eq!((p.packet_states(), p.read("half")), (vec!["done".into()], "half\n".into()));
}

#[test]
fn permissions_are_turned_off_only_when_the_person_says_so() {
    let mut p = planned(&["a"]).with_drive_settings("attempts = 1");
    for (agent, program) in
        [("claude", "claude"), ("codex", "codex"), ("gemini", "gemini"), ("cursor", "cursor-agent")]
    {
        p.fake_program(program, "echo \"$@\" > ~/flags");
        let is_loose = || {
            ["danger", "bypass", "yolo", "--force", "trust"].iter().any(|it| p.noted("flags").contains(it))
        };
        // It printed no final event.
        assert_eq!(p.json(&["drive", "--agent", agent], 3)["stopped"], "agent-failed");
        assert!(p.noted("flags").contains("json") && !is_loose(), "{agent}");
        p.json(&["drive", "--agent", agent, "--unrestricted"], 3);
        assert!(is_loose(), "{agent}");
    }
}

#[test]
fn wrong_settings_are_named_before_anything_starts() {
    let p = planned(&["a"]);
    for (settings, problem) in [
        ("unrestricted = true", "sprag.toml:5: unknown field `unrestricted`"),
        ("max_time = 'soon'", "sprag.toml:5"),
        ("jobs = 0", "number of jobs"),
        ("max_cost = nan", "cost budget"),
        ("copy = ['../secret']", "not within the project"),
        ("[[drive.profile]]\nmodel = 'x'", "either `agent` or `command`"),
        ("[[drive.profile]]\nagent = 'gemini'\nmodel = '--yolo'", "a model's name"),
    ] {
        p.write("sprag.toml", format!("\u{feff}{GATE}[drive]\n{settings}\n").replace('\n', "\r\n"));
        let message = p.json(&["drive", "--command", HONEST], 2)["error"]["message"].to_string();
        assert!(message.contains(problem), "{message}");
    }
    assert_eq!(p.packet_states(), ["planned"]);
}

#[test]
fn secrets_in_an_agents_output_are_masked() {
    let mut p = planned(&["a"]).with_drive_settings("attempts = 1");
    let secret = ["w8Hq3", "Zp0vT7", "yLk2Rb9"].concat();
    let ran = p.set("SERVICE_TOKEN", &secret).sprag(&[
        "drive",
        "--command",
        "echo bad key $SERVICE_TOKEN >&2; exit 1",
    ]);
    let kept =
        p.read(".sprag/local/drive/output.jsonl") + &p.sprag(&["timeline"]).stdout + &ran.exits(3).stdout;
    assert!(kept.contains("bad key") && !kept.contains(&secret), "{kept}");
}
