//! Gates that misbehave, and runs that are stopped.

use std::time::Duration;

use super::*;

/// One child ignores TERM, and one leaves the process group.
const STUBBORN: &str = r#"(trap '' TERM; exec sleep 600) & one=$!
perl -e 'setpgrp; exec qw(sleep 600)' & echo $one $! > ~/ready; wait"#;

fn living(project: &TestProject, ids: &str) -> String {
    shell(project, &format!("ps -o stat= -p {} | grep -v Z || true", ids.replace(' ', ",")))
}

#[test]
fn an_interrupt_ends_every_child_and_keeps_no_pass() {
    let project = project(&reading(&format!("trap 'exit 0' TERM; {STUBBORN}")));
    let (sprag, children) = start(&project, &["check", "--json"]);
    assert_ne!(living(&project, &children), "");
    shell(&project, &format!("kill -INT {}", sprag.id()));
    assert_eq!(project.ran(sprag.wait_with_output().unwrap()).exits(3).json()["hint"], "[reads] interrupted");
    assert_eq!(living(&project, &children), "");
    project.sprag(&["hint"]).exits(3);
}

#[test]
fn a_timeout_ends_every_child() {
    let project = project(&gate("slow", 1, STUBBORN, "timeout = '1s'"));
    assert_eq!(project.json(&["check"], 3)["hint"], "[slow] timed out after 1000ms");
    assert_eq!(living(&project, shell(&project, "cat ~/ready").trim()), "");
}

#[test]
fn a_killed_run_leaves_no_lock() {
    let project = project(&reading("if [ -p ~/ready ]; then echo $$ > ~/ready; exec sleep 600; fi"));
    let (mut sprag, gate) = start(&project, &["check"]);
    assert_eq!(project.json(&["check"], 2)["error"]["code"], "locked");
    sprag.kill().and_then(|()| sprag.wait()).unwrap();
    shell(&project, "rm ~/ready");
    let next = project.sprag(&["check", "--json"]);
    shell(&project, &format!("kill {gate} || true"));
    assert_eq!(next.exits(0).json()["gates"][0]["cached"], Value::Null);
}

#[test]
fn stdin_and_a_child_on_the_pipe_hold_nothing_up() {
    let project = project(&gate("a", 1, "cat; sleep 600 &", ""));
    let mut sprag = project.command(SPRAG).args(["check", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
    let _still_open = sprag.stdin.take();
    assert!(sprag.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_flood_of_invalid_text_keeps_its_end_in_bounded_memory() {
    let flood =
        r"head -c 60000000 /dev/zero | tr '\0' '\377' | tee /dev/stderr; printf '\nthe end' >&2; false";
    let peak = gate("peak", 2, "grep VmHWM /proc/$PPID/status", "");
    let verdict = project(&(gate("flood", 1, flood, "") + &peak)).json(&["check", "--no-fail-fast"], 1);
    let tail = |at: usize| verdict["gates"][at]["outputTail"].as_str().unwrap();
    assert!(tail(0).ends_with("the end"));
    let kilobytes: u32 = tail(1).split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kilobytes < 100_000, "{kilobytes}");
}

#[test]
fn watch_runs_again_after_each_change_even_past_a_bad_config() {
    let project = project(&reading(READS));
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = project.command(SPRAG);
    let mut sprag = command
        .args(["check", "--watch"])
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    let next_line = || lines.recv_timeout(Duration::from_secs(60)).expect("a report");
    let wait_for = |wanted: &str| while !next_line().contains(wanted) {};
    wait_for("OK, nothing to fix");
    project.write("src/a.txt", "bad");
    wait_for("[reads] exit code 1");
    project.write("sprag.toml", "[[gate]");
    wait_for("error: sprag.toml:1:");
    project.write("sprag.toml", reading("true"));
    wait_for("OK, nothing to fix");
    shell(&project, &format!("kill -INT {}", sprag.id()));
    assert!(sprag.wait().unwrap().success());
}
