//! `install git`, with real commits and pushes.

use insta::assert_snapshot;

use super::*;

fn hooked(config: &str) -> TestProject {
    let project = project(config);
    project.json(&["install", "git"], 0);
    project
}

fn succeeds(project: &TestProject, line: &str) -> bool {
    project.run(project.command("sh").args(["-ec", line])).code == 0
}

#[test]
fn every_way_to_commit_is_judged_on_what_it_commits() {
    let project = hooked(&(reading(READS) + &gate("costly", 51, "false", "")));
    assert!(!succeeds(&project, "echo bad > src/a.txt; git commit -am a"));
    assert!(!succeeds(&project, "git commit -m a src/a.txt"));
    assert!(!succeeds(&project, "git add src; echo mended > src/a.txt; git commit -m a"));
    assert!(succeeds(&project, "git commit -am a"));
    assert!(succeeds(
        &project,
        "echo bad > src/a.txt; echo ok > src/b.txt; git add src/b.txt; git commit -m b"
    ));
    assert_eq!(project.read("src/a.txt"), "bad\n");
}

#[test]
fn a_push_runs_every_gate_on_the_pushed_commit() {
    let project = hooked(&gate("costly", 90, READS, ""));
    shell(
        &project,
        "git init -q --bare ~/remote; git remote add origin ~/remote; git push -q origin main main:old",
    );
    assert!(succeeds(&project, "echo bad > src/a.txt; git commit -am a"));
    assert!(!succeeds(&project, "echo mended > src/a.txt; git push origin main"));
    assert!(succeeds(&project, "git push origin :old"));
    assert!(succeeds(&project, "git commit -am b; git push origin main"));
}

#[test]
fn gates_get_their_tools_and_no_git_variable_from_a_bare_path() {
    let mut project = project(&gate("a", 1, "own-tool && ! env | grep ^GIT_", ""));
    shell(
        &project,
        "mkdir ~/bin; printf '#!/bin/sh\\ntouch ~/ran' > ~/bin/own-tool; chmod +x ~/bin/own-tool",
    );
    let path = format!("{}/bin:{}", project.home.display(), std::env::var("PATH").unwrap());
    project.set("PATH", path).json(&["install", "git"], 0);
    shell(
        &project,
        "git=$(command -v git); echo new > src/a.txt; PATH=/nowhere $git commit -qam a; test -f ~/ran",
    );
}

#[test]
fn hooks_that_are_there_keep_running_and_come_back_as_they_were() {
    let project = project(&reading(READS));
    project.write("hooks/pre-commit", "#!/usr/bin/env perl\nsystem 'touch ~/committed';\n");
    project.write("hooks/pre-push", "#!/bin/sh\ncat > ~/pushed\n");
    shell(&project, "chmod +x hooks/*; git config core.hooksPath hooks; git init -q --bare ~/remote");
    let hooks = || shell(&project, "cksum hooks/*; find hooks -perm -100");
    let before = hooks();
    assert_snapshot!(project.sprag(&["install", "git", "--dry-run"]), @r"
    wrap  [ROOT]/hooks/pre-commit  the hook that was there runs after the gates
    edit  [ROOT]/hooks/pre-push    the rest of the hook stays
    Nothing was changed: this was a dry run.
    --- exit 0
    ");
    assert_eq!(hooks(), before);

    project.json(&["install", "git"], 0);
    let installed = hooks();
    project.json(&["install", "git"], 0);
    assert_eq!(hooks(), installed);
    shell(
        &project,
        "git commit -qm a --allow-empty; test -f ~/committed; git push -q ~/remote main; grep main ~/pushed",
    );
    assert!(!succeeds(&project, "echo bad > src/a.txt; git commit -am a"));
    project.json(&["uninstall", "git"], 0);
    assert_eq!(hooks(), before);
}

#[test]
fn a_worktree_is_judged_on_its_own_files() {
    let project = hooked(&reading(READS));
    shell(&project, "git worktree add -q ~/second");
    assert!(!succeeds(&project, "cd ~/second; echo bad > src/a.txt; git commit -am a"));
    assert!(succeeds(&project, "echo bad > src/a.txt; cd ~/second; echo fine > src/a.txt; git commit -am a"));
}

#[test]
fn a_project_in_a_subfolder_is_judged_there() {
    let project = TestProject::with_git();
    project.write("my app/sprag.toml", reading(READS)).write("my app/src/a.txt", "good").commit("Start");
    project.json(&["-C", "my app/src", "install", "git"], 0);
    assert!(!succeeds(
        &project,
        "cd 'my app'; echo bad > src/a.txt; git add .; echo ok > src/a.txt; git commit -m a"
    ));
    assert!(succeeds(&project, "git commit -am a"));
}

#[test]
fn hooks_need_a_repository_and_doctor_finds_one_that_git_would_skip() {
    TestProject::new().json(&["install", "git"], 2);
    let project = hooked(&reading(READS));
    shell(&project, "chmod -x .git/hooks/pre-push");
    assert_eq!(project.json(&["doctor"], 2)["problems"][0]["code"], "broken-hook");
    project.json(&["install", "git"], 0);
    project.json(&["doctor"], 0);
}
