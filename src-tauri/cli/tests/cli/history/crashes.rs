//! Whatever was acknowledged is there, the rest is whole or absent, and the next command needs no repair.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::{Dice, log_of, sized};
use crate::project::TestProject;
use crate::spine::{FIRST_AXES, PLAN, has, id, started};

/// Kills commands at random points of their usual running time.
struct Killer {
    dice: Dice,
    usual: HashMap<String, Duration>,
    kills: usize,
    /// Kills that came after the command's entry was written.
    late: usize,
}

impl Killer {
    /// Runs the command until it has recorded one more `event`, checking the project after each death.
    fn see_through(&mut self, project: &TestProject, args: &[&str], event: &str) {
        let count = || {
            let events = log_of(&project.root)
                .into_iter()
                .flat_map(|it| it.content["events"].as_array().unwrap().clone());
            events.filter(|it| it["type"] == event).count()
        };
        let hashes = || BTreeSet::from_iter(log_of(&project.root).into_iter().map(|entry| entry.hash));
        let before = count();
        for attempt in 0.. {
            let (had, start, mut child) = (hashes(), Instant::now(), project.spawn(args));
            let delay = self
                .usual
                .get(event)
                .filter(|_| attempt < 3)
                .map(|it| *it * self.dice.below(1100) as u32 / 1000);
            if let Some(delay) = delay {
                thread::sleep(delay);
                child.kill().unwrap();
            }
            let ran = project.ran(child.wait_with_output().unwrap());
            if delay.is_none() {
                self.usual.insert(event.into(), start.elapsed());
            }
            let (acknowledged, recorded) = (ran.stdout.ends_with("}\n"), count() > before);
            assert!(recorded || !acknowledged, "{args:?}: {ran}");
            if !acknowledged {
                self.kills += 1;
                self.late += usize::from(recorded);
                // An `init` that was cut short is simply run again.
                if event == "project.created" && !recorded {
                    continue;
                }
                let status = project.status();
                let title = if status["stage"] == "tiny-mvp" { "Tiny MVP" } else { "Usable MVP" };
                assert!(project.read("plan.md").contains(title), "{args:?}");
                assert!(status["requests"].as_array().unwrap().iter().all(|it| it["kind"] != "set-stage"));
                assert!(hashes().is_superset(&had));
                project.assert_intact();
            }
            if recorded {
                return;
            }
        }
    }
}

#[test]
fn a_command_may_be_killed_at_any_point() {
    let mut killer = Killer { dice: Dice(1), usual: HashMap::new(), kills: 0, late: 0 };
    while killer.kills < sized(25, 1000) {
        let project = TestProject::with_git();
        project.write("plan.md", PLAN).write("notes.txt", "sound\n").commit("Start");
        let (key, public) = (project.key("person"), project.key("person") + ".pub");
        killer.see_through(&project, &["init"], "project.created");
        let mut step = |args: &[&str], event| killer.see_through(&project, args, event);
        let waiting = || id(&project.status()["requests"][0]);

        step(&["approver", "add", &public], "approver.enrolled");
        step(&["run", "Add a word", "--check", &has("word")], "packet.opened");
        project.add_line("word");
        step(&["complete"], "packet.completed");
        step(&["run", "Something hard"], "packet.opened");
        step(&["block", "No access"], "packet.blocked");
        step(&["packet", "add", "Later"], "packet.planned");
        step(&["note", "finding", "Search is slow"], "note.added");
        step(&["loop", "open", "Ask billing"], "loop.opened");
        step(&["later", "Export to PDF"], "idea.captured");
        step(&["capture", "notes.txt", "The notes"], "capture.recorded");
        for axis in FIRST_AXES {
            step(
                &["verify", "--axis", axis, "--", "git", "grep", "-q", "sound", "notes.txt"],
                "evidence.recorded",
            );
        }
        step(&["advance"], "request.filed");
        step(&["approve", &waiting(), "--key", &key], "request.decided");
        assert_eq!(project.status()["stage"], "usable-mvp");
    }
    assert!(killer.late < killer.kills && killer.late >= sized(0, 20), "{} of {}", killer.late, killer.kills);
}

#[test]
fn a_crash_between_an_approval_and_the_plan_is_made_up_for() {
    let project = started();
    project.approve(&project.ask_to_advance(), 0);
    project.write("plan.md", PLAN).write(".sprag/local/stage-pending", "usable-mvp");
    assert_eq!(project.status()["requests"], serde_json::json!([]));
    assert!(project.read("plan.md").contains("Usable MVP"));
}

#[test]
fn a_corrupt_index_is_built_again_unasked() {
    let project = started();
    (0..5).for_each(|number| _ = project.write_entry(&format!("Packet {number}")));
    let (before, index, mut dice) = (project.folded(), project.path(".sprag/local/index.sqlite"), Dice(2));
    for round in 0..sized(6, 100) {
        let mut bytes = fs::read(&index).unwrap();
        let at = if round == 0 { 0 } else { dice.below(bytes.len()) };
        // Where the seal goes by size alone, so does this test.
        if round % 2 == 1 || cfg!(windows) {
            bytes.truncate(at);
        } else {
            bytes[at..].iter_mut().take(5000).for_each(|byte| *byte = 0xA5);
        }
        fs::write(&index, bytes).unwrap();
        assert_eq!(project.folded(), before);
    }
    project.assert_intact();
}

#[test]
fn a_clock_that_jumps_does_not_reorder_a_subject() {
    let project = started();
    project
        .in_process(Some("2099-01-01T00:00:00Z"))
        .add_packet("From the future", &Default::default())
        .unwrap();
    project.json(&["run"], 0);
    project.in_process(Some("1999-01-01T00:00:00Z")).block("From the past").unwrap();
    assert_eq!(project.json(&["packet", "list"], 0)["packets"][0]["state"], "blocked");
    project.commit("Jump");
    assert_eq!(project.clone_with(&[]).folded(), project.folded());
    project.assert_intact();
}

/// A limit on the size of files makes writes fail as a full disk does, at a point that the limit chooses.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_entry_whole_or_absent() {
    let project = started();
    let mut outcomes = BTreeSet::new();
    for blocks in [0, 1, 2, 8, 32, 64, 100_000] {
        let title = format!("{blocks} {}", "long ".repeat(300).trim());
        let line = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" packet add \"$1\"");
        let ran = project.run(project.command("sh").args(["-c", &line, crate::project::SPRAG, &title]));
        let recorded = project.titles().contains(&title);
        assert_eq!(recorded, ran.code == 0 || ran.stderr.contains("It is recorded"), "{ran}");
        outcomes.insert((ran.code, recorded));
        project.assert_intact();
    }
    assert_eq!(outcomes, [(0, true), (3, false), (3, true)].into());
}

#[cfg(unix)]
#[test]
fn a_read_only_project_can_be_read_and_audited() {
    use std::os::unix::{fs::MetadataExt, process::CommandExt};
    let project = started();
    project.write_entry("one");
    let (world, program) = (project.root.parent().unwrap(), project.home.join("sprag"));
    project.run(project.command("cp").arg(crate::project::SPRAG).arg(&program)).exits(0);
    let chmod = |mode| project.run(project.command("chmod").args(["-R", mode]).arg(world)).exits(0);
    let run = |args: &[&str]| {
        let mut command = project.command(&program);
        // Permissions do not bind root.
        if fs::metadata(world).unwrap().uid() == 0 {
            command.uid(65534);
        }
        project.run(command.args(args))
    };
    chmod("a+rX,a-w");
    let ran = [run(&["status"]), run(&["audit"]), run(&["packet", "list"]), run(&["packet", "add", "two"])];
    chmod("u+w");
    assert_eq!(ran.each_ref().map(|ran| ran.code), [0, 0, 0, 3], "{}", ran[3]);
    assert!(ran[2].stdout.contains("one"));
    project.write_entry("two");
    project.assert_intact();
}
