//! `--staged` and `--commit` judge what git holds, whatever the working files say.

use super::*;

#[test]
fn what_is_staged_decides() {
    let project = project(&reading(READS));
    shell(&project, "echo bad > src/a.txt; git add src; echo good > src/a.txt");
    let state = || shell(&project, "cksum .git/index src/a.txt; git stash list; ls $TMPDIR");
    let before = state();
    project.json(&["check"], 0);
    project.json(&["check", "--staged"], 1);
    assert_eq!(state(), before);

    shell(&project, "git add src; echo bad > src/a.txt");
    project.json(&["check", "--staged"], 0);
    project.json(&["check"], 1);
}

#[test]
fn a_file_that_was_never_added_is_missing_and_an_ignored_one_is_lent() {
    let project = project(&gate("a", 1, "cat vendor/tool src/new.txt && git rev-parse HEAD", ""));
    project.write(".gitignore", "vendor/").write("vendor/tool", "").commit("Ignore");
    project.write("src/new.txt", "").write("notes.txt", "").json(&["check", "--staged"], 1);
    project.git(&["add", "src"]);
    project.json(&["check", "--staged"], 0);
}

#[test]
fn an_older_commit_is_judged_by_its_own_gates() {
    let project = project(&reading(READS));
    project.write("src/a.txt", "bad").commit("Break");
    project.write("sprag.toml", reading("true")).commit("Give up");
    for (revision, code) in [("HEAD~2", 0), ("HEAD~", 1), ("HEAD", 0), ("nowhere", 2)] {
        project.json(&["check", "--commit", revision], code);
    }
}

#[test]
fn a_workspace_link_leads_to_the_staged_package() {
    let project =
        project(&gate("a", 1, "grep good node_modules/@shop/cart/a.txt && cat node_modules/left/a", ""));
    project.write(".gitignore", "node_modules").write("node_modules/left/a", "").commit("Ignore");
    shell(&project, "mkdir node_modules/@shop; ln -s ../../src node_modules/@shop/cart");
    shell(&project, "echo bad > src/a.txt; git add src; echo good > src/a.txt");
    project.json(&["check", "--staged"], 1);
    shell(&project, "git add src; echo bad > src/a.txt");
    project.json(&["check", "--staged"], 0);
}

#[test]
fn an_editable_install_leads_to_the_staged_package() {
    let project = project(&gate("a", 1, ".venv/bin/python -c 'import cart'", ""));
    project.write(".gitignore", ".venv").write("src/cart.py", "").commit("Add a package");
    shell(
        &project,
        "python3 -m venv --without-pip .venv; echo $PWD/src > $(echo .venv/lib/*/site-packages)/cart.pth",
    );
    shell(&project, "echo 1/0 > src/cart.py; git add src; echo > src/cart.py");
    project.json(&["check"], 0);
    project.json(&["check", "--staged"], 1);
    shell(&project, "git add src; echo 1/0 > src/cart.py");
    project.json(&["check", "--staged"], 0);
}
