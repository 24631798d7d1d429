use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn each_thing_that_a_pass_rests_on_ends_it() {
    let named = Gate { env: vec!["flavour".into()], ..gate("a", 1.0, "tool && sh check.sh", &["src/**"]) };
    let mut project = Project::new([named]);
    project.write_program("../bin/tool", "true");
    project.write("check.sh", ": $MODE");
    type Edit = fn(&mut Project);
    let edits: [(Edit, &str); 8] = [
        (|_| {}, "no earlier pass is kept"),
        (|it| it.write("src/.hidden", ""), "src/.hidden changed"),
        (|it| it.shell("chmod +x src/a.txt"), "src/a.txt changed"),
        (|it| it.write("check.sh", ": $MODE again"), "check.sh changed"),
        (|it| it.write_program("../bin/tool", ": newer"), "bin/tool changed"),
        (|it| it.checker.environment.set("flavour", "mint"), "the variable flavour changed"),
        (|it| it.checker.environment.set("MODE", ""), "the variable MODE changed"),
        (|it| it.checker.gates[0].cwd = Some(".".into()), "its command, settings or folder changed"),
    ];
    for (edit, why) in edits {
        edit(&mut project);
        let result = project.first();
        assert!(!result.cached && result.why.as_ref().unwrap().ends_with(why), "{why}: {result:?}");
        project.checker.environment.set("UNRELATED", why);
        assert!(project.first().cached, "{why}");
    }
}

#[test]
fn only_a_pass_on_known_inputs_is_kept() {
    let gates = [
        gate("no inputs", 1.0, "true", &[]),
        gate("dead glob", 1.0, "true", &["src/**", "scr/**"]),
        gate("failing", 1.0, "false", &["src/**"]),
        gate("killed", 1.0, "kill -KILL $$", &["src/**"]),
    ];
    let project = Project::new(gates);
    project.check();
    assert!(project.check().gates.iter().all(|result| !result.cached));
}

#[test]
fn a_run_without_the_cache_removes_a_pass_that_it_disproves() {
    let mut project = Project::new([gate("flaky", 1.0, "mkdir ../once", &["src/**"])]);
    assert!(project.check().ok);
    for use_cache in [false, true] {
        project.checker.options.use_cache = use_cache;
        assert!(!project.check().ok);
    }
}

const NAMES: [&str; 6] =
    ["src/a.txt", "src/.env", "src/deep/b.txt", "src/ignored.tmp", "src/é -x", "target.txt"];

fn edit() -> impl Strategy<Value = String> {
    let name = || proptest::sample::select(&NAMES[..]);
    let text = || proptest::sample::select(&["good", "evil"][..]);
    prop_oneof![
        (name(), text()).prop_map(|(name, text)| format!("printf {text} > '{name}'")),
        // The same size and the same time.
        (name(), text())
            .prop_map(|(name, text)| format!("printf {text} > '{name}'; touch -t 200001010000 '{name}'")),
        name().prop_map(|name| format!("rm -f '{name}'")),
        (name(), name()).prop_map(|(from, to)| format!("mv '{from}' '{to}'")),
        (name(), "[+-]").prop_map(|(name, sign)| format!("chmod {sign}x '{name}'")),
        (name(), name()).prop_map(|(from, to)| format!("ln -sf \"$PWD/{from}\" '{to}'")),
        "[ab]".prop_map(|text| format!("echo ': {text}; echo {text}' > extra.sh")),
        Just("git init -q src/deep".to_owned()),
        Just("true".to_owned()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    /// The gate prints all that it can see, so a wrongly reused pass shows as old output.
    #[test]
    fn the_cache_never_changes_an_answer(edits in proptest::collection::vec(edit(), 1..10)) {
        let line = r#"sh extra.sh; for f in src/* src/.env src/deep/*; do
            [ -f "$f" ] && { echo "$f"; cat "$f"; [ -x "$f" ] && echo executable; }
        done > ../view; cat ../view; ! grep -q evil ../view"#;
        let project = Project::new([gate("sees all", 1.0, line, &["src/**"])]);
        project.shell("git init -q; echo '*.tmp' > .gitignore; mkdir src/deep; touch src/keep extra.sh");
        let mut uncached = project.checker.clone();
        uncached.options.use_cache = false;
        uncached.options.state.local = project.path("../elsewhere");
        project.check();
        for edit in edits {
            project.shell(&format!("({edit}) 2>/dev/null; true"));
            let (with, without) = (project.first(), uncached.check(&Cancel::new(), &drop).unwrap().gates.remove(0));
            prop_assert_eq!((with.status, &with.output_tail), (without.status, &without.output_tail));
            prop_assert_eq!(project.first().cached, with.status == GateStatus::Pass);
        }
    }
}
