use super::*;
use sha2::{Digest, Sha256};

fn environment() -> Environment {
    [("PATH", "/usr/bin:/bin"), ("GIT_INDEX_FILE", "index")].into_iter().collect()
}

fn shell(line: &str) -> Finished {
    let command = Command::Shell(line.into());
    run(Launch::new(&command, Path::new("/"), &environment(), &Cancel::new()))
}

#[test]
fn ends_are_told_apart() {
    assert_eq!(shell("exit 3").end, End::Exited(3));
    assert_eq!(shell("exit 127").end, End::Exited(127));
    assert_eq!(shell("kill -KILL $$").end, End::Signalled("SIGKILL".into()));
    assert!(matches!(shell("no-such-program").end, End::NotStarted(why) if why.contains("no-such-program")));
    let command = Command::argv(["no-such-program"]);
    let finished = run(Launch::new(&command, Path::new("/"), &environment(), &Cancel::new()));
    assert_eq!(finished.end, End::NotStarted("`no-such-program` was not found".into()));
}

#[test]
fn stdin_is_closed_and_hook_variables_are_gone() {
    let finished = shell(r#"cat; printf 'err\377' >&2; echo "[$GIT_INDEX_FILE]""#);
    assert_eq!((finished.stdout(), finished.stderr()), ("[]\n", "err\u{fffd}"));
}

#[test]
fn a_flood_is_hashed_whole_and_kept_at_both_ends() {
    let input = [b"first".as_slice(), &vec![b'x'; 20 << 20], b"last"].concat();
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let (command, environment, cancel) = (Command::argv(["cat"]), environment(), Cancel::new());
    let launch = Launch::new(&command, folder.path(), &environment, &cancel);
    let finished = run(Launch { stdin: Some(&input), log: Some(&log), ..launch });
    assert_eq!(finished.output_hash, hex::encode(Sha256::digest(&input)));
    for (text, limit) in [(finished.output, 6 << 20), (std::fs::read_to_string(log).unwrap(), 18 << 20)] {
        assert!(text.starts_with("first") && text.ends_with("last") && text.len() < limit);
    }
}

fn is_alive(id: &str) -> bool {
    let state = shell(&format!("cat /proc/{id}/stat 2>/dev/null || ps -o state= -p {id} 2>/dev/null")).output;
    !state.is_empty() && !state.rsplit(") ").next().unwrap().starts_with('Z')
}

#[test]
fn a_child_that_holds_the_pipe_does_not_spoil_a_pass() {
    let finished = shell("sleep 600 & echo $!");
    assert!(finished.succeeded());
    assert!(!is_alive(finished.output.trim()));
}

#[test]
fn a_timeout_ends_the_command() {
    let (command, environment, cancel) = (Command::argv(["sleep", "600"]), environment(), Cancel::new());
    let launch = Launch::new(&command, Path::new("/"), &environment, &cancel);
    assert_eq!(run(Launch { timeout: Duration::from_millis(20), ..launch }).end, End::TimedOut);
}

#[cfg(target_os = "linux")]
#[test]
fn cancelling_ends_children_that_hide_or_resist() {
    let command = Command::Shell(
        r#"stay='trap "" TERM; echo $$; exec sleep 600 >/dev/null 2>&1'
        sh -c "$stay" &
        (setsid sh -c "$stay" &)
        env -i setsid sh -c "$stay" &
        wait"#
            .into(),
    );
    let (environment, cancel) = (environment(), Cancel::new());
    let mut lines = 0;
    let mut cancel_when_all_run = |_, bytes: &[u8]| {
        lines += bytes.iter().filter(|byte| **byte == b'\n').count();
        if lines == 3 {
            cancel.cancel();
        }
    };
    let launch = Launch::new(&command, Path::new("/"), &environment, &cancel);
    let finished = run(Launch { on_output: Some(&mut cancel_when_all_run), ..launch });
    assert_eq!(finished.end, End::Cancelled);
    assert_eq!(finished.stdout().lines().map(is_alive).collect::<Vec<_>>(), [false; 3]);
}
