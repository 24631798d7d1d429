use super::*;
use crate::tree::GitEnv;

fn changed(project: &Project) -> Vec<String> {
    names(project.tree().changed_paths().unwrap())
}

#[test]
fn changed_paths_are_staged_unstaged_and_untracked_less_deleted() {
    let files = ["same", "rewritten", "staged", "unstaged", "undone", "deleted", "moved"]
        .map(|name| format!("app/{name}"));
    let mut project = Project::committed(&files.each_ref().map(|path| (&path[..], "1")));
    project.write("elsewhere", "");
    project.root.push("app");
    for path in ["staged", "unstaged", "undone", "new/é", "--version"] {
        project.write(path, "2");
    }
    project.git(&["add", "staged", "undone"]);
    project.git(&["mv", "moved", "renamed"]);
    project.write("undone", "1");
    project.write("rewritten", "1");
    project.remove("deleted");
    assert_eq!(changed(&project), ["--version", "new/é", "renamed", "staged", "undone", "unstaged"]);

    let unstaged = project.tree().unstaged().unwrap();
    assert_eq!([unstaged.added, unstaged.modified], [["--version", "new/é"], ["undone", "unstaged"]]);
    assert_eq!(unstaged.removed, ["deleted"]);
    project.git(&["add", "."]);
    assert!(project.tree().unstaged().unwrap().is_empty());
}

#[test]
fn before_the_first_commit_all_is_changed_and_without_git_there_is_no_answer() {
    assert_eq!(changed(&Project::unborn(&[("a", "")])), ["a"]);
    assert_eq!(Project::plain(&[]).tree().changed_paths().unwrap_err().code(), "not-a-repository");
}

#[cfg(unix)]
#[test]
fn git_is_not_believed_about_files_that_it_does_not_look_at() {
    let project = Project::committed(&[("assumed", "1"), ("quiet", "1"), ("skipped", "1")]);
    project.settle();
    project.git(&["update-index", "--assume-unchanged", "assumed"]);
    project.git(&["update-index", "--skip-worktree", "skipped"]);
    ["assumed", "quiet", "skipped"].iter().for_each(|path| project.write_quietly(path, "2"));
    assert_eq!(project.tree().unstaged().unwrap().modified, ["assumed", "quiet", "skipped"]);
}

#[test]
fn line_endings_are_a_change_unless_git_made_them() {
    let project = Project::committed(&[("a", "1\n2\n")]);
    let clone = project.cloned(&["-c", "core.autocrlf=true"]);
    for checkout in [&project, &clone] {
        checkout.write("a", "1\r\n2\r\n");
    }
    assert_eq!((changed(&project), changed(&clone)), (vec!["a".into()], vec![]));
}

#[test]
fn the_export_holds_what_is_staged_and_nothing_else() {
    let project =
        Project::committed(&[(".gitignore", "deps/"), ("deps/x/y", ""), ("src/a", "old"), ("b", "same")]);
    project.write("src/a", "broken");
    project.git(&["add", "src/a"]);
    project.write("src/a", "fixed");
    project.write("untracked", "");
    project.git(&["add", "--intent-to-add", "untracked"]);
    let (tree, export) = (project.tree(), project.beside("export"));
    tree.export_staged(&export).unwrap();
    assert_eq!([read(export.join("src/a")), read(export.join("b"))], ["broken", "same"]);
    assert_eq!(
        names(Tree::open(&export, &TreeOptions::default()).paths().unwrap()),
        [".gitignore", "b", "src/a"]
    );
    assert_eq!(names(tree.ignored_paths().unwrap()), ["deps"]);
}

#[test]
fn a_hooks_temporary_index_is_the_one_that_is_read() {
    let project = Project::committed(&[("a", "1")]);
    fs::copy(project.path(".git/index"), project.path(".git/next-index")).unwrap();
    project.write("a", "2");
    project.git(&["add", "a"]);
    let git_env = GitEnv { index_file: Some(".git/next-index".into()), ..GitEnv::default() };
    let tree = Tree::open(&project.root, &TreeOptions { git_env, ..project.options() });
    assert_eq!(tree.unstaged().unwrap().modified, ["a"]);
}

#[cfg(unix)]
#[test]
fn reading_a_repository_runs_nothing_and_writes_nothing() {
    let project = Project::committed(&[(".gitattributes", "* filter=own diff=own"), ("a", "1")]);
    let command = format!("touch '{}'; cat", project.beside("ran").display());
    for key in ["core.fsmonitor", "filter.own.clean", "filter.own.smudge", "diff.own.textconv"] {
        project.git(&["config", key, &command]);
    }
    project.settle();
    let git_folder = Tree::scan(&project.path(".git"), &TreeOptions::default()).unwrap();
    assert!(git_folder.paths().unwrap().contains(&"index".into()));

    let store = project.beside("store");
    let baseline = crate::tree::Baseline::capture(&project.tree(), &store).unwrap();
    project.write("a", "2");
    let tree = project.tree();
    assert_eq!(baseline.compare(&tree, &store).unwrap().diff().unwrap().files[0].removed, 1);
    tree.export_staged(&project.beside("export")).unwrap();
    assert_eq!(tree.git_config("core.fsmonitor"), Some(command));
    assert!(!project.beside("ran").exists());
    assert_eq!(git_folder.rescan().unwrap().1, Default::default());
}
