//! No change that a gate can see survives as a cached pass.

use super::*;

/// The gate passes and is cached after `before`, and must fail after `edit`.
#[track_caller]
fn is_caught(config: &str, before: &str, edit: &str) {
    let project = project(config);
    shell(&project, before);
    project.json(&["check"], 0);
    assert_eq!(first_gate(&project, 0)["cached"], true, "{edit}");
    shell(&project, edit);
    assert_eq!(first_gate(&project, 1)["status"], "fail", "{edit}");
}

#[test]
fn content_counts_wherever_it_hides() {
    let ignore = "echo '*.tmp' > .gitignore; echo ok > src/b.tmp";
    for (before, edit) in [
        ("cp -p src/a.txt ~/stamp", "printf bad! > src/a.txt; touch -r ~/stamp src/a.txt"),
        ("true", "echo bad > src/.env"),
        ("true", "mkdir src/.deep; echo bad > src/.deep/b"),
        (ignore, "echo bad > src/b.tmp"),
        (&format!("{ignore}; git add -f src/b.tmp"), "echo bad > src/b.tmp"),
        ("git update-index --assume-unchanged src/a.txt", "echo bad > src/a.txt"),
        ("git init -q --template= src/inner; echo ok > src/inner/b", "echo bad > src/inner/b"),
        ("echo ok > ~/far; ln -s ~/far src/link", "echo bad > ~/far"),
        ("echo ok > ~/far; echo bad > ~/other; ln -s ~/far src/link", "ln -sf ~/other src/link"),
        ("mkdir ~/far; echo ok > ~/far/b; ln -s ~/far src/link", "echo bad > ~/far/c"),
        ("echo ok > 'src/-é [*]\n\"'", "echo bad > 'src/-é [*]\n\"'"),
    ] {
        is_caught(&reading(READS), before, edit);
    }
}

#[test]
fn names_and_modes_count() {
    for edit in ["mv src/run src/ran", "rm src/run", "chmod -x src/run"] {
        is_caught(&reading("cd src && test -x run"), "touch src/run; chmod +x src/run", edit);
    }
}

#[test]
fn the_command_and_what_it_starts_count() {
    is_caught(&reading("true"), "true", "sed -i.old s/true/false/ sprag.toml");
    is_caught(&reading("sh check.sh"), "echo true > check.sh", "echo false > check.sh");
    let tool = "mkdir bin; printf '#!/bin/sh\\ntrue' > bin/tool; chmod +x bin/tool";
    is_caught(&reading("bin/tool"), tool, "printf '#!/bin/sh\\nfalse' > bin/tool");
    let script = "mkdir t; echo true > t/c.sh; printf 'test:\\n\\t@sh t/c.sh' > Makefile; \
                  echo '{\"scripts\": {\"pretest\": \"cd t && sh c.sh\", \"test\": \"true\"}}' > package.json";
    for line in ["cd t && sh c.sh", "make test", "npm test"] {
        is_caught(&reading(line), script, "echo false > t/c.sh");
    }
    is_caught(&reading("python3 -B -m check"), "touch check.py", "echo 'exit(1)' > check.py");
    is_caught(&reading("node check"), "touch check.js", "echo 'process.exit(1)' > check.js");
    is_caught(&reading("test -d src"), "true", "echo 'cwd = \"src\"' >> sprag.toml");
}

#[test]
fn named_variables_and_the_program_on_the_path_count() {
    let mut project =
        project(&gate("a", 1, "env | grep -qx mode=lax", "inputs = ['src/**']\nenv = ['mode']"));
    project.set("mode", "lax").json(&["check"], 0);
    assert_eq!(first_gate(project.set("unrelated", "1"), 0)["cached"], true);
    assert_eq!(first_gate(project.set("mode", "strict"), 1)["why"], "the variable mode changed");

    project.set("mode", "lax").json(&["check"], 0);
    shell(&project, "mkdir ~/bin; printf '#!/bin/sh\\nfalse' > ~/bin/grep; chmod +x ~/bin/grep");
    let path = format!("{}/bin:/usr/bin:/bin", project.home.display());
    project.set("PATH", path).json(&["check"], 1);
}

#[test]
fn a_dead_glob_no_tests_and_a_kill_never_leave_a_pass() {
    let no_tests = "printf 'Ran 0 tests in 0.000s\\n\\nOK\\n'";
    for (config, code) in [
        (gate("a", 1, "true", "inputs = ['src/**', 'scr/**']"), 0),
        (gate("a", 1, no_tests, "inputs = ['src/**']\nparser = 'unittest'"), 1),
        // As the system ends a process that has run out of memory.
        (reading("kill -KILL $$"), 3),
    ] {
        let project = project(&config);
        project.json(&["check"], code);
        assert_eq!(first_gate(&project, code)["cached"], Value::Null, "{config}");
    }
}

#[test]
fn an_edit_while_the_gate_runs_is_judged_too() {
    let waits = "if [ -p ~/go ]; then echo > ~/ready; cat ~/go; rm ~/go; fi";
    let project = project(&reading(&format!("{READS} && {waits}")));
    shell(&project, "mkfifo ~/go");
    let (sprag, _) = start(&project, &["check", "--json"]);
    shell(&project, "echo bad > src/a.txt; echo > ~/go");
    let verdict = project.ran(sprag.wait_with_output().unwrap()).exits(1).json();
    assert_eq!(verdict["gates"][0]["why"], "src/a.txt changed during the run");
}

#[test]
fn damaged_state_only_costs_a_run() {
    let project = project(&reading(READS));
    project.json(&["check"], 0);
    shell(
        &project,
        "find .sprag/local -type f ! -name .gitignore | while read -r file; do echo '{' > $file; done",
    );
    assert_eq!(project.json(&["hint"], 2)["error"]["code"], "no-verdict");
    assert_eq!(first_gate(&project, 0)["why"], "no earlier pass is kept");
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}
