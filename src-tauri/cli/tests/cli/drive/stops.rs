//! Each way in which a drive ends.

use super::{HONEST, planned};
use crate::spine::{codes, started};

#[test]
fn an_agent_that_lies_hangs_crashes_or_idles_gets_nothing_marked_done() {
    for (agent, stopped, code) in [
        ("echo x >> notes.txt; echo 'Done! All tests pass.'", "no-progress", 1),
        ("true", "no-progress", 1),
        ("echo $$ > ~/hung; sleep 60", "agent-failed", 3),
        ("kill -SEGV $$", "agent-failed", 3),
        ("no-such-agent", "agent-failed", 3),
        ("touch a; sprag complete; rm -f a", "no-progress", 1),
        ("sprag block 'The API key is missing'", "blocked", 4),
    ] {
        let p = planned(&["a", "b"]);
        let timeout = if agent.contains("sleep") { "500ms" } else { "1m" };
        p.drive(agent, &["--agent-timeout", timeout], stopped, code);
        assert_eq!(
            p.packet_states(),
            [if stopped == "blocked" { "blocked" } else { "open" }, "planned"],
            "{agent}"
        );
        assert!(p.noted("hung").is_empty() || !p.is_running(&p.noted("hung")));
    }
}

#[test]
fn green_gates_do_not_finish_what_a_crashed_agent_left_half_done() {
    let p = started();
    p.queue("Tidy up", &[]);
    p.drive("echo half >> notes.txt; exit 1", &[], "agent-failed", 3);
    assert_eq!(p.packet_states(), ["open"]);
}

#[test]
fn a_weakened_test_waits_for_the_person_and_their_waiver_needs_no_new_agent() {
    let p = planned(&["a"]);
    p.write("test_a.py", "def test_sum():\n    assert add(1, 2) == 3\n").commit("Test");
    let report = p.drive("touch a; rm test_a.py", &[], "request", 4);
    assert_eq!((codes(&report), p.packet_states()), (vec!["weakened"], vec!["open".into()]));
    p.drive("echo > ~/ran", &[], "request", 4);
    p.approve(p.status()["requests"][0]["id"].as_str().unwrap(), 0);
    p.drive("echo > ~/ran", &[], "no-more-work", 0);
    assert_eq!((p.packet_states(), p.noted("ran")), (vec!["done".into()], String::new()));
}

#[test]
fn a_stray_edit_after_the_agents_own_complete_still_counts() {
    let p = started();
    p.queue("Make a", &["--check", "test -f a", "--scope", "a"]);
    let report = p.drive("touch a; sprag complete; touch stray", &[], "no-progress", 1);
    assert_eq!(codes(&report), ["out-of-scope"]);
}

#[test]
fn a_broken_tool_is_not_handed_to_another_agent() {
    let p = started();
    p.queue("Make a", &["--check", "no-such-tool a"]);
    assert_eq!(p.drive("touch a", &[], "tool-error", 3)["packets"][0]["sittings"], 1);
}

#[test]
fn an_agent_that_drops_everything_is_stopped() {
    let p = planned(&["a", "b", "c"]);
    p.drive("sprag drop 'Too hard'", &[], "no-progress", 1);
    assert_eq!(p.packet_states(), ["dropped", "dropped", "planned"]);
}

#[test]
fn each_budget_stops_it() {
    let p = planned(&["a", "b", "c", "d"]);
    p.drive(HONEST, &["--max-packets", "1"], "packet-budget", 0);
    let costly = format!(r#"{HONEST}; echo '{{"type": "result", "total_cost_usd": 1}}'"#);
    assert_eq!(p.drive(&costly, &["--max-cost", "1.5"], "cost-budget", 0)["usage"]["cost"], 2.0);
    let week = r#"echo '{"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 99999999999}}'; exit 1"#;
    p.drive(week, &[], "usage-limit", 3);
    p.drive("sleep 60", &["--max-time", "1s"], "time-budget", 0);
    assert_eq!(p.packet_states(), ["done", "done", "done", "open"]);
}

#[test]
fn pause_lets_the_agent_finish_and_stop_does_not() {
    for (order, stopped, state) in [("--pause", "paused", "done"), ("--stop", "interrupted", "open")] {
        let p = planned(&["a", "b"]);
        assert_eq!(p.json(&["drive", order], 0)["running"], false);
        let agent = format!("echo $$ > ~/started; until test -f ~/{state}; do sleep 0.05; done; {HONEST}");
        let drive = p.start_drive(&agent, &[]);
        assert_eq!(p.json(&["drive", order], 0)["running"], true);
        p.write(p.home.join("done"), "");
        assert_eq!(p.ran(drive.wait_with_output().unwrap()).exits(0).json()["stopped"], stopped);
        assert_eq!(p.packet_states(), [state, "planned"]);
        assert!(!p.is_running(&p.noted("started")));
    }
}

#[test]
fn the_policy_and_a_safety_floor_stop_it() {
    let p = planned(&["a", "b"]);
    p.json(&["policy", "set", "--mode", "step-by-step"], 0);
    p.drive(HONEST, &["--jobs", "2"], "policy", 4);
    assert_eq!(p.packet_states(), ["done", "planned"]);

    let p = started();
    p.queue("Make a", &["--check", "test -f a", "--risk", "critical"]);
    p.drive(HONEST, &[], "safety-floor", 4);
    assert_eq!(p.packet_states(), ["open"]);
}
