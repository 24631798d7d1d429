use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::tree::stamp::SECOND;
use crate::tree::{GitEnv, sha256};

fn listed_by_git(project: &Project) -> Vec<String> {
    let listed = project.git(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    names(listed.split_terminator('\0').map(PathBuf::from).collect())
}

fn folder() -> impl Strategy<Value = String> {
    vec(select(&["a/", "b/", "out/", ".hid/", "é x/"][..]), 0..4).prop_map(|names| names.concat())
}

fn file() -> impl Strategy<Value = String> {
    (folder(), select(&["f.log", "f.rs", "keep.log", ".env", "a.b", "#x", "[y]"][..]))
        .prop_map(|(folder, name)| folder + name)
}

const RULES: &[&str] = &[
    "*.log",
    "!keep.log",
    "out/",
    "/out",
    "!out/",
    "a/b",
    "a/*",
    "!a/b/",
    "**/b/*.rs",
    "b/**",
    ".*",
    "*",
    "!*/",
    "!*.rs",
    "/f.rs",
    "\\#x",
    "#x",
    "\\[y]",
    "[ab]",
    "é x/",
    "f.?? ",
    "a/**/f.log",
    "\u{feff}.env",
];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_files_that_count_are_those_that_git_lists(
        files in vec((file(), prop::bool::weighted(0.2)), 10..40),
        ignore_files in vec((folder(), vec(select(RULES), 1..5), select(&["\n", "\r\n"][..])), 0..4),
        top_rules in vec(select(RULES), 0..4),
        excluded in select(RULES),
    ) {
        let mut project = Project::unborn(&[("a/tracked", "")]);
        project.write(".git/info/exclude", excluded);
        project.write(".gitignore", top_rules.join("\n"));
        for (folder, rules, ending) in &ignore_files {
            project.write(&format!("{folder}.gitignore"), rules.join(ending));
        }
        files.iter().for_each(|(path, _)| project.write(path, path));
        let tracked: Vec<_> = files.iter().filter(|file| file.1).map(|file| file.0.as_str()).collect();
        project.git(&[&["--literal-pathspecs", "add", "-f", "a/tracked"], &tracked[..]].concat());
        prop_assert_eq!(project.counted(), listed_by_git(&project));

        project.root.push("a");
        prop_assert_eq!(project.counted(), listed_by_git(&project));
    }
}

#[test]
fn the_digest_is_the_documented_hash() {
    let project = Project::plain(&[("a/x", "inner"), ("b", "outer")]);
    let record =
        |path: &str, content: &str| [path.as_bytes(), &[0, 0x81, 0xa4], &sha256(content.as_bytes())].concat();
    assert_eq!(
        project.digest(),
        hex::encode(sha256(&[record("b", "outer"), record("a/x", "inner")].concat()))
    );
}

#[test]
fn a_tree_large_enough_for_threads_gives_the_same_digest_warm_and_cold() {
    let project = Project::unborn(&[]);
    (0..1200)
        .for_each(|n| project.write(&format!("d{}/f{n}", if n < 600 { 0 } else { n % 17 }), n.to_string()));
    project.settle();
    assert_eq!(project.counted(), listed_by_git(&project));
    project.write("d0/f7", "x");
    assert_eq!(project.digest(), Tree::open(&project.root, &TreeOptions::default()).digest().unwrap());
}

#[test]
fn every_kind_of_checkout_has_the_same_digest() {
    let files = [("src/a", "1"), ("b", "2"), (".gitignore", "*.log\n")];
    let project = Project::committed(&files);
    project.write("junk.log", "ignored");
    project.git(&["worktree", "add", "../linked"]);
    project.git(&["pack-refs", "--all"]);
    let (digest, head) = (project.digest(), project.git(&["rev-parse", "HEAD"]).trim().to_owned());

    let linked = Tree::open(&project.beside("linked"), &TreeOptions::default());
    let shallow = project.cloned(&["--depth=1"]);
    for tree in [linked, shallow.tree()] {
        assert_eq!((tree.digest().unwrap(), tree.head().unwrap()), (&*digest, Some(head.clone())));
    }
    for other in [Project::plain(&files), Project::unborn(&files)] {
        assert_eq!((other.digest(), other.tree().head().unwrap()), (digest.clone(), None));
    }
}

#[test]
fn unusual_repository_formats_are_read() {
    let project = Project::plain(&[("a.log", "1"), ("b.log", "2"), (".gitignore", "*.log")]);
    project.git(&["init", "--object-format=sha256"]);
    project.git(&["add", "-f", "a.log"]);
    project.commit();
    for format in ["--index-version=4", "--split-index"] {
        project.git(&["update-index", format]);
        assert_eq!(project.counted(), [".gitignore", "a.log"]);
        assert_eq!(project.tree().changed_paths().unwrap(), [""; 0].map(PathBuf::from));
    }
    assert_eq!(project.tree().head().unwrap().unwrap(), project.git(&["rev-parse", "HEAD"]).trim());
}

#[test]
fn litter_counts_only_when_tracked_and_sprags_folder_never() {
    let project = Project::committed(&[("kept/__pycache__/a.pyc", ""), (".sprag/log/entry.json", "")]);
    for path in
        ["kept/__pycache__/b.pyc", "src/__pycache__/c.pyc", "src/.DS_Store", ".hyperfixer/verdict.json"]
    {
        project.write(path, "");
    }
    assert_eq!(project.counted(), ["kept/__pycache__/a.pyc"]);
}

#[test]
fn without_git_defaults_apply_and_can_be_taken_back() {
    let project =
        Project::plain(&[("node_modules/x/a.js", ""), ("target/goal.md", ""), ("a.tmp", ""), ("b", "")]);
    assert_eq!(project.counted(), ["a.tmp", "b"]);
    project.write(".gitignore", "*.tmp\n!target/\n");
    assert_eq!(project.counted(), [".gitignore", "b", "target/goal.md"]);
}

#[test]
fn a_project_inside_an_ignored_folder_still_has_files() {
    let mut project = Project::committed(&[(".gitignore", "/scratch\n"), ("scratch/work/a", "")]);
    project.root.push("scratch/work");
    assert_eq!((project.counted(), project.tree().head().unwrap()), (vec!["a".into()], None));
}

#[test]
fn the_users_own_ignore_file_applies() {
    let project = Project::unborn(&[("a.bak", ""), ("b.orig", ""), ("../.config/git/ignore", "*.bak")]);
    let git_env = GitEnv::from_vars(|name| (name == "HOME").then(|| project.outside.path().into()));
    let options = TreeOptions { git_env, ..project.options() };
    let counted = || names(Tree::open(&project.root, &options).paths().unwrap());
    assert_eq!(counted(), ["b.orig"]);
    project.write("../.gitconfig", "[core]\n\texcludesfile = ~/mine\n");
    project.write("../mine", "*.orig");
    assert_eq!(counted(), ["a.bak"]);
}

#[test]
fn nested_repositories_count_by_their_own_rules_and_other_worktrees_do_not() {
    let project = Project::committed(&[(".gitignore", "*.log")]);
    project.git(&["worktree", "add", "parallel"]);
    project.git(&["init", "vendor"]);
    for (path, content) in [("vendor/.gitignore", "*.o"), ("vendor/a.o", ""), ("vendor/a.log", "")] {
        project.write(path, content);
    }
    assert_eq!(project.counted(), [".gitignore", "vendor/.gitignore", "vendor/a.log"]);
}

#[test]
fn the_plans_stage_is_left_out_though_the_cache_is_shared() {
    let project = Project::plain(&[("plan.md", "Goal\nStage: one\n")]);
    let options = TreeOptions { plan_filter: Some(without_stage), ..project.options() };
    let digests = || {
        project.settle();
        (project.digest(), Tree::open(&project.root, &options).digest().unwrap().to_owned())
    };
    let (plain, filtered) = digests();
    assert_eq!(digests(), (plain.clone(), filtered.clone()));
    project.write("plan.md", "Goal\nStage: two\n");
    assert!(digests().0 != plain && digests().1 == filtered);
    project.write("plan.md", "Other goal\nStage: two\n");
    assert_ne!(digests().1, filtered);
}

#[test]
fn a_rescan_names_what_changed() {
    let project = Project::plain(&[("edited", "1"), ("gone", ""), ("same", ""), ("reverted", "1")]);
    project.settle();
    let tree = project.tree();
    for (path, content) in [("edited", "2"), ("new/file", ""), ("reverted", "2"), ("reverted", "1")] {
        project.write(path, content);
    }
    project.remove("gone");
    let (_, changes) = tree.rescan().unwrap();
    let lists = [changes.added, changes.modified, changes.removed, changes.touched];
    assert_eq!(lists, [["new/file"], ["edited"], ["gone"], ["reverted"]]);
}

#[test]
fn a_damaged_or_unwritable_cache_is_harmless() {
    let project = Project::plain(&[("a", "1"), ("b/c", "2")]);
    project.settle();
    let (digest, file) = (project.digest(), project.beside("cache/files"));
    let whole = fs::read(&file).unwrap();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped[..], &whole[..at]] {
            fs::write(&file, damaged).unwrap();
            assert_eq!(project.digest(), digest);
        }
    }
    let blocked = TreeOptions { cache_dir: Some(file.join("below-a-file")), ..TreeOptions::default() };
    assert_eq!(Tree::open(&project.root, &blocked).digest().unwrap(), digest);
}

#[test]
fn the_cache_is_rewritten_only_when_it_gains_something_and_forgets_deleted_folders() {
    let project = Project::plain(&[("a", "1"), ("doomed/c", "2")]);
    project.settle();
    let file = project.beside("cache/files");
    let scan = || (project.digest(), Stamp::of(&fs::metadata(&file).unwrap()));
    let first = scan();
    project.settle();
    assert_eq!(scan(), first);

    let names_doomed = || String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("doomed");
    assert!(names_doomed());
    fs::remove_dir_all(project.path("doomed")).unwrap();
    project.write("a", "3");
    project.settle();
    scan();
    assert!(!names_doomed());
}

#[test]
fn times_within_a_tick_of_the_scan_are_not_trusted() {
    let written_at = |time| Stamp { changed: time, modified: time, ..Stamp::default() };
    assert!(!written_at(SECOND + 1).is_settled_at(SECOND + 16_000_000));
    assert!(written_at(SECOND + 1).is_settled_at(2 * SECOND));
    assert!(!written_at(SECOND).is_settled_at(3 * SECOND));
    assert!(!written_at(9 * SECOND + 1).is_settled_at(SECOND));
}

#[test]
fn a_missing_root_or_broken_index_is_an_error() {
    let project = Project::committed(&[(".gitignore", "*.log"), ("a.log", "")]);
    let code = |root: &Path| Tree::scan(root, &TreeOptions::default()).err().map(|error| error.code());
    assert_eq!(code(&project.beside("nowhere")), Some("read-failed"));
    project.write(".git/index", "not an index");
    assert_eq!(code(&project.root), Some("git-unreadable"));
}

#[cfg(unix)]
#[test]
fn modes_links_and_quiet_edits_move_the_digest() {
    let project = Project::committed(&[("a", "1"), ("b", "1")]);
    let steps: [&dyn Fn(); 6] = [
        &|| (),
        &|| project.write_quietly("a", "2"),
        &|| project.chmod("a", 0o755),
        &|| project.link("c", "a"),
        &|| project.link("c", "b"),
        &|| fs::rename(project.path("a"), project.path("d")).unwrap(),
    ];
    let mut seen = std::collections::HashSet::new();
    for step in steps {
        step();
        project.settle();
        assert!(seen.insert(project.digest()));
    }
    project.chmod("b", 0o600);
    assert!(Command::new("mkfifo").arg(project.path("pipe")).status().unwrap().success());
    assert!(seen.contains(&project.digest()), "only the executable bit counts, and a pipe is no file");
}

#[cfg(unix)]
#[test]
fn a_checkout_without_modes_or_links_has_the_same_digest() {
    let project = Project::unborn(&[("run", ""), ("text", "")]);
    project.chmod("run", 0o755);
    project.link("link", "text");
    project.commit();
    let clone = project.cloned(&["-c", "core.symlinks=false"]);
    clone.git(&["config", "core.fileMode", "false"]);
    clone.chmod("run", 0o644);
    clone.chmod("text", 0o777);
    assert_eq!((read(clone.path("link")), clone.digest()), ("text".into(), project.digest()));
}
