//! `drive --jobs`.

use super::{HONEST, planned};
use crate::project::TestProject;
use crate::spine::{GATE, PLAN, codes, started};

const TWO: &[&str] = &["--jobs", "2"];

/// Holds an agent until that many have started, which only agents that run side by side can pass.
fn together(count: usize) -> String {
    format!("echo >> ~/met; until test $(wc -l < ~/met) -ge {count}; do sleep 0.05; done")
}

/// Two packets, each of which wants its own word in `shared`.
fn rivals() -> TestProject {
    let p = started();
    p.write("shared", "start\n").commit("Share");
    for word in ["left", "right"] {
        p.queue(word, &["--check", &format!("grep -q {word} shared")]);
    }
    p
}

const WORD: &str = r"word=$(sed -n 's/.*`grep -q \([a-z]*\) shared` must.*/\1/p')";

impl TestProject {
    /// The folders of all worktrees but the project's own.
    fn worktrees(&self) -> Vec<String> {
        let listing = self.git(&["worktree", "list", "--porcelain"]);
        listing.lines().filter_map(|line| line.strip_prefix("worktree ")).skip(1).map(Into::into).collect()
    }

    fn sorted_states(&self) -> Vec<String> {
        let mut states = self.packet_states();
        states.sort();
        states
    }
}

#[test]
fn packets_run_side_by_side_and_land_as_commits_beside_the_persons_changes() {
    let p =
        started().with_drive_settings("setup = 'mkdir built && cp .env built/'\ncopy = ['.env', 'absent']");
    p.write(".gitignore", ".env\nbuilt/\n").write("staged", "old").commit("Ignore");
    let [a, ..] =
        ["a", "b", "c"].map(|it| p.queue(it, &["--check", &format!("test -f {it}"), "--scope", it]));
    p.queue("d", &["--check", "test -f d", "--check", "test -f a -a ! -f nothing", "--after", &a]);
    p.write(".env", "KEY").write("untracked", "mine").write("staged", "new").git(&["add", "staged"]);
    p.write("staged", "newer").add_line("mine");
    let mine = || {
        p.git(&["status", "--porcelain", "--", ":!.sprag"])
            + &p.git(&["diff"])
            + &p.git(&["diff", "--cached"])
    };
    let before = mine();

    let agent = format!(
        "{}; test -f built/.env && grep -q mine notes.txt && {{ {}; }}; test $file = b && sprag complete; \
         test $file = c && git add -A && git commit -qm Mine; true",
        together(3),
        HONEST.replace("must.*/\\1/p'", "must.*/\\1/p' | head -1")
    );
    assert_eq!(p.drive(&agent, &["--jobs", "3"], "no-more-work", 0)["done"], 4);
    assert_eq!(p.packet_states(), ["done"; 4]);
    assert_eq!(mine(), before);
    assert_eq!(p.git(&["diff", "--name-only", "HEAD~4", "HEAD", "--", ":!.sprag"]), "a\nb\nc\nd");
    assert_eq!((p.worktrees(), p.git(&["for-each-ref", "refs/sprag"])), (vec![], String::new()));
    assert_eq!(p.json(&["audit"], 0)["ok"], true);
}

#[test]
fn a_conflict_is_a_finding_that_an_agent_can_resolve_later() {
    let p = rivals();
    let idle_on_conflict = format!("{WORD}; {}; grep -q '<<<' shared || echo $word > shared", together(2));
    let report = p.drive(&idle_on_conflict, TWO, "conflict", 1);
    assert_eq!(
        (codes(&report), p.sorted_states()),
        (vec!["conflict"], vec!["done".into(), "planned".into()])
    );
    assert_eq!(p.read("shared").lines().count(), 1);
    let kept = p.worktrees().remove(0);
    assert!(report["hint"].to_string().contains(&kept));

    assert_eq!(p.json(&["audit"], 0)["ok"], true);

    // The ref alone is enough, and one job goes on where several left off.
    std::fs::remove_dir_all(kept).unwrap();
    p.drive("grep -E '^(left|right)' shared > ~/both; cp ~/both shared", &[], "no-more-work", 0);
    assert_eq!((p.packet_states(), p.read("shared").lines().count()), (vec!["done".into(); 2], 2));
    assert_eq!(p.json(&["audit"], 0)["ok"], true);
}

#[test]
fn resolving_a_conflict_by_undoing_the_other_packet_does_not_land() {
    let p = rivals();
    let report = p.drive(&format!("{WORD}; {}; echo $word > shared", together(2)), TWO, "no-progress", 1);
    assert_eq!(
        (codes(&report), p.sorted_states()),
        (vec!["regression"], vec!["done".into(), "planned".into()])
    );
}

#[test]
fn work_that_passes_alone_but_fails_when_merged_does_not_land() {
    let p = planned(&["a", "b"]);
    p.write("sprag.toml", format!("{GATE}[[gate]]\nname = 'one'\ncommand = 'test ! -f a -o ! -f b'\n"))
        .commit("Gate");
    let report = p.drive(&format!("{HONEST}; sprag complete; {}", together(2)), TWO, "no-progress", 1);
    assert_eq!(
        (codes(&report), p.sorted_states()),
        (vec!["gate-failed"], vec!["done".into(), "planned".into()])
    );
    assert_ne!(p.path("a").exists(), p.path("b").exists());
}

#[test]
fn a_file_with_uncommitted_changes_is_left_alone_until_they_are_committed() {
    let p = planned(&["a"]);
    p.add_line("mine");
    p.drive("touch a; echo agent >> notes.txt", TWO, "conflict", 1);
    assert_eq!((p.read("notes.txt"), p.path("a").exists()), ("sound\nmine\n".into(), false));
    p.commit("Mine");
    p.drive("exit 1", TWO, "no-more-work", 0);
    assert_eq!(p.read("notes.txt"), "sound\nmine\nagent\n");
}

#[test]
fn work_survives_a_killed_drive_and_a_block() {
    let p = planned(&["a"]);
    let mut first = p.start_drive("echo half > half; echo > ~/started; sleep 60", TWO);
    first.kill().and_then(|()| first.wait()).unwrap();
    p.drive("sprag block 'Needs a key'", TWO, "blocked", 4);
    assert!(p.packet_states() == ["blocked"] && !p.path("half").exists());
    p.json(&["loop", "close", p.json(&["loop", "list"], 0)["loops"][0]["id"].as_str().unwrap()], 0);
    p.drive(HONEST, TWO, "no-more-work", 0);
    assert_eq!(p.git(&["show", "HEAD:half"]), "half");
}

#[test]
fn a_waiver_is_asked_for_and_signed_in_the_worktree() {
    let p = planned(&["a"]);
    p.write("test_a.py", "def test_sum():\n    assert add(1, 2) == 3\n").commit("Test");
    p.drive("touch a; rm test_a.py", TWO, "request", 4);
    assert!(p.path("test_a.py").exists());
    let there = p.worktrees().remove(0);
    let request = p.json(&["-C", &there, "inbox"], 0)["requests"][0]["id"].take();
    p.json(&["-C", &there, "approve", request.as_str().unwrap(), "--key", &p.key("person")], 0);
    p.drive("exit 1", TWO, "no-more-work", 0);
    assert!(!p.path("test_a.py").exists());
}

#[test]
fn a_project_in_a_subfolder_lands_there() {
    let p = TestProject::with_git();
    p.write("my app/plan.md", PLAN).json(&["-C", "my app", "init"], 0);
    p.commit("Start");
    for file in ["a", "b"] {
        p.queue(file, &["-C", "my app", "--check", &format!("test -f {file}")]);
    }
    p.drive(HONEST, &["-C", "my app", "--jobs", "2"], "no-more-work", 0);
    assert_eq!(p.git(&["show", "HEAD:my app/a", "HEAD:my app/b"]), "a\nb");
}

#[test]
fn no_repository_or_a_failing_set_up_is_named() {
    let p = TestProject::new();
    p.write("plan.md", PLAN).json(&["init"], 0);
    p.queue("a", &[]);
    assert!(p.json(&["drive", "--command", HONEST, "--jobs", "2"], 2).to_string().contains("git repository"));

    let p = planned(&["a"]).with_drive_settings("setup = 'cat ~/mended'");
    assert!(p.json(&["drive", "--command", HONEST, "--jobs", "2"], 3).to_string().contains("set-up command"));
    p.write(p.home.join("mended"), "").drive(HONEST, TWO, "no-more-work", 0);
}

#[test]
fn an_edit_that_the_person_makes_while_the_checks_run_is_not_overwritten() {
    let p = started();
    let edit = "test -f a && echo mine >> ~/../project/notes.txt";
    p.queue("a", &["--check", edit]);
    p.drive("touch a; echo agent >> notes.txt", TWO, "conflict", 1);
    assert_eq!((p.read("notes.txt"), p.path("a").exists()), ("sound\nmine\n".into(), false));
    assert_eq!(p.packet_states(), ["planned"]);
}

#[test]
fn a_missing_tool_is_a_blocker_that_the_next_drive_passes_by() {
    for flags in [&[], TWO] {
        let p = started();
        p.queue("Needs a tool", &["--needs", "no-such-tool"]);
        p.drive(HONEST, flags, "blocked", 4);
        p.queue("b", &["--check", "test -f b"]);
        p.json(&[&["drive", "--command", HONEST, "--max-packets", "1"], flags].concat(), 0);
        assert_eq!(p.packet_states(), ["blocked", "done"]);
    }
}

#[test]
fn no_proof_rests_on_ignored_files_that_do_not_land_and_none_is_deleted() {
    let p = started();
    p.write(".gitignore", "lib/\n").commit("Ignore");
    p.queue("a", &["--check", "grep -q part lib/part || test -f part"]);
    let drive = |agent, code| p.json(&["drive", "--jobs", "2", "--command", agent], code);

    drive("mkdir -p lib; echo part > lib/part; touch a", 1);
    assert_ne!(p.packet_states(), ["done"]);
    assert_eq!(p.read(format!("{}/lib/part", p.worktrees()[0])), "part\n");

    drive("cp lib/part part", 0);
    assert_eq!((p.packet_states(), p.read("part")), (vec!["done".to_owned()], "part\n".to_owned()));
    let kept = p.run(p.command("find").arg(&p.home).args(["-path", "*-ignored-*/lib/part"]));
    assert_eq!(kept.stdout.lines().count(), 1);
}
