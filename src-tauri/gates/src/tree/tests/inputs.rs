use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::tree::Dialect::{self, Globset, Hyperfixer};
use crate::tree::{Fingerprint, Inputs};

fn inputs(patterns: &[&str], dialect: Dialect) -> Inputs {
    Inputs::new(&patterns.iter().map(|&pattern| pattern.into()).collect::<Vec<_>>(), dialect).unwrap()
}

impl Project {
    fn fingerprint(&self, inputs: &Inputs) -> Fingerprint {
        Tree::open(&self.root, &self.options()).fingerprint(inputs).unwrap()
    }

    fn matched(&self, patterns: &[&str], dialect: Dialect) -> Vec<String> {
        names(self.fingerprint(&inputs(patterns, dialect)).paths())
    }

    /// Each step must lead to a fingerprint not seen before, with the cache warm and on a reopened tree.
    fn assert_each_moves(&self, inputs: &Inputs, steps: &[&dyn Fn()]) {
        self.settle();
        let mut tree = Tree::open(&self.root, &self.options());
        let mut seen = vec![tree.fingerprint(inputs).unwrap().hash().to_owned()];
        assert_eq!(self.fingerprint(inputs).hash(), seen[0]);
        for (number, step) in steps.iter().enumerate() {
            step();
            self.settle();
            let hash = self.fingerprint(inputs).hash().to_owned();
            tree = tree.reopen();
            assert_eq!(tree.fingerprint(inputs).unwrap().hash(), hash, "a second look missed step {number}");
            assert!(!seen.contains(&hash), "step {number} went unnoticed");
            seen.push(hash);
        }
    }
}

fn empty_files(paths: &[&str]) -> Project {
    Project::plain(&paths.iter().map(|&path| (path, "")).collect::<Vec<_>>())
}

#[test]
fn patterns_match_what_globset_matches() {
    let folders = ["", "a/", "b/", "a/a/", "a/b/", "ab/", ".h/", "a/b/a/"];
    let paths: Vec<_> = folders
        .iter()
        .flat_map(|folder| ["x.rs", "xy.ts", ".x.rs"].map(|name| format!("{folder}{name}")))
        .collect();
    let project = empty_files(&paths.iter().map(String::as_str).collect::<Vec<_>>());
    let folder = select(&["a/", "b/", "*/", "**/", "?/", "{a,b}/", "a*/", "[!a]/", "{a/b,ab}/"][..]);
    let name =
        select(&["*", "**", "*.rs", "x*", "x?.*", "*.{rs,ts}", "x.rs", "[x.]*s", "*x*.*s", "\\x.rs"][..]);
    let pattern = (vec(folder, 0..4), name).prop_map(|(folders, name)| folders.concat() + name);
    proptest!(seeded(300), |(wanted in vec(pattern.clone(), 1..3), unwanted in pattern)| {
        let glob = |pattern: &String| {
            let glob = globset::GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build();
            glob.unwrap().compile_matcher()
        };
        let (included, excluded) = (wanted.iter().map(glob).collect::<Vec<_>>(), glob(&unwanted));
        let expected = paths.iter().filter(|path| included.iter().any(|glob| glob.is_match(path)) && !excluded.is_match(path));
        let negated = format!("!{unwanted}");
        let patterns: Vec<_> = wanted.iter().chain([&negated]).map(String::as_str).collect();
        prop_assert_eq!(project.matched(&patterns, Globset), names(expected.map(PathBuf::from).collect()));
    });
}

#[test]
fn hyperfixers_patterns_keep_their_meaning_and_dead_ones_come_alive() {
    let project = empty_files(&[
        "app/[id]/p.ts",
        "app/i/p.ts",
        "src/a/é.ts",
        "src/b/.rc",
        "src/node_modules/m.ts",
        "{x}",
    ]);
    let cases: [(&str, &[&str]); 10] = [
        ("app/[id]/**", &["app/[id]/p.ts"]),
        ("src/**.ts", &["src/a/é.ts"]),
        ("s**/?.ts", &["src/a/é.ts"]),
        ("src/***", &["src/a/é.ts", "src/b/.rc"]),
        ("src/node_modules/*.ts", &["src/node_modules/m.ts"]),
        ("src", &["src/a/é.ts", "src/b/.rc"]),
        ("./src/{a,b}", &["src/a/é.ts", "src/b/.rc"]),
        ("src/*", &[]),
        ("{x}", &["{x}"]),
        ("!src", &[]),
    ];
    for (pattern, expected) in cases {
        assert_eq!(project.matched(&[pattern], Hyperfixer), expected, "{pattern}");
    }
}

#[test]
fn wildcards_enter_ignored_folders_but_not_state_or_litter() {
    let project = empty_files(&[
        ".git/HEAD",
        ".sprag/a",
        ".hyperfixer/b",
        "__pycache__/c",
        "node_modules/d",
        "out/e",
        "out/f",
    ]);
    let everything = inputs(&["**"], Globset).skipping("./out/e");
    assert_eq!(names(project.fingerprint(&everything).paths()), ["node_modules/d", "out/f"]);
    assert_eq!(project.matched(&["**", "!out", ".sprag/*"], Globset), [".sprag/a", "node_modules/d"]);
}

#[test]
fn patterns_can_start_in_a_subfolder_and_leave_the_project() {
    let project = empty_files(&["web/src/a", "shared/b", "src/c", "../sibling/d"]);
    let inputs = inputs(&["src/**", "../shared", "../../sibling/*"], Globset).within("web");
    assert_eq!(names(project.fingerprint(&inputs).paths()), ["../sibling/d", "shared/b", "web/src/a"]);
    let absolute = project.beside("sibling/d").to_string_lossy().replace('\\', "/");
    assert_eq!(project.matched(&[&absolute], Globset), [absolute]);
}

#[test]
fn patterns_without_a_match_are_named_and_broken_ones_refused() {
    let project = empty_files(&["src/a.rs"]);
    let fingerprint = project.fingerprint(&inputs(&["src/**", "**/*.rs", "scr/**", "", "!none"], Globset));
    assert_eq!(fingerprint.unmatched(), ["scr/**", ""]);
    for broken in ["src/[a", "{a,b", "*/../x", &"{a,b}".repeat(11)] {
        assert_eq!(Inputs::new(&[broken.into()], Globset).unwrap_err().code(), "bad-pattern", "{broken}");
    }
}

#[test]
fn no_change_to_an_input_goes_unnoticed() {
    let project =
        Project::committed(&[(".gitignore", "*.env"), ("src/a", "1"), ("src/b", "2"), ("src/x.env", "")]);
    project.git(&["init", "src/nested"]);
    project.assert_each_moves(
        &inputs(&["src/**"], Hyperfixer),
        &[
            &|| project.write("src/x.env", "ignored"),
            &|| project.write("src/.hidden/.rc", ""),
            &|| project.write("src/nested/file", ""),
            &|| fs::rename(project.path("src/a"), project.path("src/c")).unwrap(),
            &|| project.remove("src/b"),
        ],
    );
}

#[cfg(unix)]
#[test]
fn no_change_to_a_mode_link_or_odd_name_goes_unnoticed() {
    let large = "x".repeat(200_000);
    let project =
        Project::plain(&[("src/a", "1"), ("lib/x", "1"), ("one", "1"), ("two", "1"), ("big", &large)]);
    project.link("src/file", "../one");
    project.link("src/big", "../big");
    project.link("src/folder", "../lib");
    project.link("src/dangling", "../later");
    project.link("src/cycle", ".");
    project.link("src/knot", "knot");
    project.assert_each_moves(
        &inputs(&["src/**"], Globset),
        &[
            &|| project.write_quietly("src/a", "2"),
            &|| project.chmod("src/a", 0o444),
            &|| project.link("src/file", "../two"),
            &|| project.write_quietly("two", "2"),
            &|| project.chmod("two", 0o755),
            &|| project.write_quietly("big", &large.replace('x', "y")),
            &|| project.write_quietly("lib/x", "2"),
            &|| project.write("later", ""),
            &|| project.write("src/line\nbreak \\ * \"", ""),
        ],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_are_told_apart() {
    use std::os::unix::ffi::OsStrExt;
    let project = Project::plain(&[]);
    let path = |name: &[u8]| project.root.join(std::ffi::OsStr::from_bytes(name));
    project.assert_each_moves(
        &inputs(&["*"], Globset),
        &[&|| fs::write(path(b"\xff"), "1").unwrap(), &|| fs::write(path(b"\xff"), "2").unwrap(), &|| {
            fs::rename(path(b"\xff"), path(b"\xfe")).unwrap()
        }],
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_above_the_project_is_refused_until_excluded() {
    let project = empty_files(&["a"]);
    project.link("up", "..");
    let error = project.tree().fingerprint(&inputs(&["**"], Globset)).unwrap_err();
    assert_eq!(error.hint(), "Add `!up` to the gate's inputs in sprag.toml.");
    assert_eq!(project.matched(&["**", "!up"], Globset), ["a"]);
}

#[test]
fn named_files_count_wherever_they_are() {
    let project = Project::plain(&[("check.sh", "1"), ("../tool", &"x".repeat(200_000))]);
    let files = ["./check.sh".into(), project.beside("tool"), "later".into(), "--flag".into(), ".".into()];
    project.assert_each_moves(
        &inputs(&[], Globset).with_files(files),
        &[&|| project.write("check.sh", "2"), &|| project.write("../tool", "y".repeat(200_000)), &|| {
            project.write("later", "")
        }],
    );
}

#[test]
fn a_saved_fingerprint_explains_what_changed() {
    let project = Project::plain(&[("src/a", "1"), ("src/b", ""), ("run.sh", "1")]);
    let inputs = inputs(&["src"], Globset).with_files([project.path("run.sh"), "src/a".into()]);
    let saved = project.beside("saved");
    assert_eq!(project.fingerprint(&inputs).changes_from_saved(&saved), None);
    project.fingerprint(&inputs).save(&saved).unwrap();
    assert!(project.fingerprint(&inputs).changes_from_saved(&saved).unwrap().is_empty());
    project.write("run.sh", "2");
    project.write("src/c", "");
    project.remove("src/b");
    let changes = project.fingerprint(&inputs).changes_from_saved(&saved).unwrap();
    assert_eq!([changes.added, changes.modified, changes.removed], [["src/c"], ["run.sh"], ["src/b"]]);
}

#[test]
fn a_review_tells_a_gates_output_from_edits_made_while_it_ran() {
    let project = Project::committed(&[(".gitignore", "*.log\n.env\n"), (".env", "1"), ("a", "1")]);
    let inputs = inputs(&["**"], Globset);
    let review = |writes: &[(&str, &str)], written: &[String]| {
        project.settle();
        let tree = Tree::open(&project.root, &project.options());
        let before = tree.fingerprint(&inputs).unwrap();
        writes.iter().for_each(|(path, content)| project.write(path, content));
        let tree = tree.reopen();
        tree.review(&before, &tree.fingerprint(&inputs).unwrap(), written).unwrap()
    };

    let first = review(&[("out/run.log", "1")], &[]);
    assert_eq!((&first.disturbed, &first.written), (&Default::default(), &vec!["out/run.log".to_owned()]));
    assert_eq!(review(&[("out/run.log", "2")], &first.written), first);

    let edited = review(&[(".env", "2"), ("a", "2"), ("a", "1"), ("new", "")], &first.written).disturbed;
    assert_eq!([edited.added, edited.modified, edited.touched], [["new"], [".env"], ["a"]]);
}
