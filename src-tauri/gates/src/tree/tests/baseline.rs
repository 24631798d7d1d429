use super::*;
use crate::tree::{Accuracy, Baseline, Content, Diff, FileStatus, LineKind, Omission};

fn bytes(text: &str) -> Content {
    Content::Bytes(text.into())
}

impl Project {
    fn planned_tree(&self) -> Tree {
        Tree::open(&self.root, &TreeOptions { plan_filter: Some(without_stage), ..self.options() })
    }

    fn capture(&self) -> Baseline {
        let baseline = Baseline::capture(&self.planned_tree(), &self.beside("store")).unwrap();
        serde_json::from_str(&serde_json::to_string(&baseline).unwrap()).unwrap()
    }

    fn lose_store(&self) {
        fs::remove_dir_all(self.beside("store")).unwrap();
    }

    /// The changes as `+added`, `~modified` and `-removed`.
    fn since(&self, baseline: &Baseline) -> (Accuracy, String) {
        let (tree, store) = (self.planned_tree(), self.beside("store"));
        let comparison = baseline.compare(&tree, &store).unwrap();
        let changes = &comparison.changes;
        let groups = [('+', &changes.added), ('~', &changes.modified), ('-', &changes.removed)];
        let marked = groups
            .into_iter()
            .flat_map(|(mark, paths)| paths.iter().map(move |path| format!("{mark}{path}")));
        (comparison.accuracy, marked.collect::<Vec<_>>().join(" "))
    }

    fn old(&self, baseline: &Baseline, path: &str) -> Content {
        baseline.compare(&self.planned_tree(), &self.beside("store")).unwrap().old(path).unwrap()
    }

    fn diff(&self, baseline: &Baseline) -> Diff {
        baseline.compare(&self.planned_tree(), &self.beside("store")).unwrap().diff().unwrap()
    }
}

#[test]
fn changes_are_the_same_committed_or_not_with_the_store_or_without() {
    let project = Project::committed(
        &["clean", "dirty", "gone", "back", "stays-dirty", "undone"].map(|path| (path, "1")),
    );
    for path in ["dirty", "stays-dirty", "undone", "untracked"] {
        project.write(path, "2");
    }
    project.remove("back");
    let baseline = project.capture();
    let listed: Vec<_> =
        baseline.differing.iter().flatten().map(|(path, hash)| (&path[..], hash.is_some())).collect();
    assert_eq!(
        listed,
        [("back", false), ("dirty", true), ("stays-dirty", true), ("undone", true), ("untracked", true)]
    );
    assert_eq!(project.since(&baseline), (Accuracy::Exact, String::new()));

    for (path, content) in [("clean", "3"), ("dirty", "3"), ("undone", "1"), ("back", "1"), ("new", "")] {
        project.write(path, content);
    }
    ["gone", "untracked"].iter().for_each(|path| project.remove(path));
    let expected = (Accuracy::Exact, "+back +new ~clean ~dirty ~undone -gone -untracked".to_owned());
    let olds =
        || ["clean", "dirty", "untracked", "new", "stays-dirty"].map(|path| project.old(&baseline, path));
    assert_eq!(project.since(&baseline), expected);
    project.commit();
    project.git(&["gc"]);
    assert_eq!(project.since(&baseline), expected);
    assert_eq!(olds(), [bytes("1"), bytes("2"), bytes("2"), Content::Absent, bytes("2")]);

    project.lose_store();
    assert_eq!(project.since(&baseline), expected);
    assert_eq!(project.cloned(&[]).since(&baseline), expected);
    assert_eq!(
        olds(),
        [bytes("1"), Content::FromCommit("1".into()), Content::Lost, Content::Absent, bytes("2")]
    );
}

#[test]
fn without_git_the_store_or_a_short_list_is_enough() {
    let project = Project::plain(&[("a", "1"), ("b", "1")]);
    let baseline = project.capture();
    project.write("a", "2");
    project.write("c", "");
    assert_eq!((project.since(&baseline).1, project.old(&baseline, "a")), ("+c ~a".into(), bytes("1")));
    project.lose_store();
    assert_eq!(
        (project.since(&baseline), project.old(&baseline, "a")),
        ((Accuracy::Exact, "+c ~a".into()), Content::Lost)
    );
}

#[test]
fn what_cannot_be_rebuilt_is_never_called_exact() {
    for (project, accuracy) in
        [(Project::committed(&[]), Accuracy::SinceCommit), (Project::plain(&[]), Accuracy::Unknown)]
    {
        (0..65).for_each(|n| project.write(&format!("f{n}"), "1"));
        let baseline = project.capture();
        assert_eq!(baseline.differing, None);
        project.remove("f0");
        assert_eq!(project.since(&baseline), (Accuracy::Exact, "-f0".into()));
        project.lose_store();
        assert_eq!(project.since(&baseline).0, accuracy);
    }

    let project = Project::committed(&[("a", "1")]);
    let baseline = project.capture();
    project.write("a", "2");
    project.commit();
    let shallow = project.cloned(&["--depth=1"]);
    assert_eq!((shallow.since(&baseline).0, shallow.old(&baseline, "a")), (Accuracy::Unknown, Content::Lost));
}

#[test]
fn an_edited_store_is_not_believed() {
    let project = Project::plain(&[("a", "1")]);
    let baseline = project.capture();
    project.write("a", "2");
    let later = project.capture();
    let store = project.beside("store");
    fs::copy(store.join(&later.digest), store.join(&baseline.digest)).unwrap();
    assert_eq!(project.since(&baseline), (Accuracy::Exact, "~a".into()));
}

#[test]
fn a_crlf_checkout_is_clean_and_diffs_by_the_changed_line() {
    let origin = Project::committed(&[("a", "1\n2\n"), ("b", "1\n"), ("plan.md", "Goal\nStage: one\n")]);
    let project = origin.cloned(&["-c", "core.autocrlf=true"]);
    project.write("b", "1\r\n");
    project.write("plan.md", "Goal\r\nStage: three\r\n");
    let baseline = project.capture();
    assert_eq!(baseline.differing, Some(Default::default()));
    project.write("a", "1\r\n3\r\n");
    let expected = ((Accuracy::Exact, "~a".to_owned()), bytes("1\r\n2\r\n"));
    assert_eq!((project.since(&baseline), project.old(&baseline, "a")), expected);
    project.lose_store();
    assert_eq!((project.since(&baseline), project.old(&baseline, "a")), expected);
    assert_eq!(origin.since(&baseline), (Accuracy::Exact, String::new()));
}

#[test]
fn the_plans_stage_is_no_change() {
    let project = Project::committed(&[("plan.md", "Goal\nStage: one\n")]);
    let baseline = project.capture();
    project.write("plan.md", "Goal\nStage: two\n");
    project.write("a", "");
    project.lose_store();
    assert_eq!(project.since(&baseline).1, "+a");
    project.write("plan.md", "Less\nStage: two\n");
    assert_eq!(
        (project.since(&baseline).1, project.old(&baseline, "plan.md")),
        ("+a ~plan.md".into(), bytes("Goal\n"))
    );
}

#[test]
fn subfolders_submodules_and_sparse_checkouts_start_clean() {
    let library = Project::committed(&[("lib.rs", "1")]);
    let mut project = Project::committed(&[("app/src/a", "1"), ("app/docs/b", "1"), ("other", "1")]);
    project.git(&["submodule", "add", library.root.to_str().unwrap(), "app/lib"]);
    project.commit();
    project.git(&["sparse-checkout", "set", "--sparse-index", "app/src"]);
    project.root.push("app");
    let baseline = project.capture();
    assert_eq!(
        (project.counted(), &baseline.differing),
        (vec!["lib/lib.rs".into(), "src/a".into()], &Some(Default::default()))
    );
    assert!(project.tree().unstaged().unwrap().is_empty());
    project.write("lib/lib.rs", "2");
    project.lose_store();
    assert_eq!(
        (project.since(&baseline).1, project.old(&baseline, "lib/lib.rs")),
        ("~lib/lib.rs".into(), bytes("1"))
    );
}

#[test]
fn pruning_spares_what_is_kept_or_recent() {
    let project = Project::plain(&[("a", "1")]);
    let (store, first) = (project.beside("store"), project.capture());
    project.write("a", "2");
    let second = project.capture();
    project.write("a", "3");
    Baseline::prune(&store, [], SystemTime::UNIX_EPOCH);
    assert_eq!(project.old(&first, "a"), bytes("1"));
    Baseline::prune(&store, [&second], SystemTime::now() + Duration::from_secs(60));
    assert_eq!([project.old(&first, "a"), project.old(&second, "a")], [Content::Lost, bytes("2")]);
}

#[test]
fn a_diff_numbers_its_lines_and_says_what_it_leaves_out() {
    let numbers: String = (1..=20).map(|n| format!("{n}\n")).collect();
    let project = Project::committed(&[("edited", &numbers), ("removed", "a\nb")]);
    let baseline = project.capture();
    project.write("edited", numbers.replace("\n10\n", "\nten\n"));
    project.remove("removed");
    project.write("binary", b"\0");
    project.write("huge", "x".repeat((1 << 20) + 1));
    project.write("long", "x\n".repeat(20_001));
    project.write("wide", [&b"\xff"[..], "é".repeat(1500).as_bytes()].concat());

    let diff = project.diff(&baseline);
    let summary: Vec<_> = diff
        .files
        .iter()
        .map(|file| (&file.path[..], file.status, file.added, file.removed, file.omitted))
        .collect();
    assert_eq!(
        summary,
        [
            ("binary", FileStatus::Added, 0, 0, Some(Omission::Binary)),
            ("edited", FileStatus::Modified, 1, 1, None),
            ("huge", FileStatus::Added, 0, 0, Some(Omission::TooLarge)),
            ("long", FileStatus::Added, 20_001, 0, Some(Omission::OverLimit)),
            ("removed", FileStatus::Removed, 0, 2, None),
            ("wide", FileStatus::Added, 1, 0, None),
        ]
    );
    let lines = diff.files[1].hunks[0].lines.iter();
    let lines: Vec<_> =
        lines.map(|line| (line.kind, line.old_number, line.new_number, &line.text[..])).collect();
    assert_eq!(
        lines[2..5],
        [
            (LineKind::Context, Some(9), Some(9), "9"),
            (LineKind::Removed, Some(10), None, "10"),
            (LineKind::Added, None, Some(10), "ten")
        ]
    );
    assert_eq!(diff.files[5].hunks[0].lines[0].text, format!("\u{fffd}{}…", "é".repeat(998)));
}
