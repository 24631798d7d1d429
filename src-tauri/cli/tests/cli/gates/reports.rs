//! What the commands say.

use insta::assert_snapshot;

use super::*;

const FINDINGS: &str =
    r#"echo '[{"message":"50% <off>","file":"src/a,b.ts","line":3,"column":9},{"message":"two"}]'; false"#;

fn failing() -> TestProject {
    let lint = gate("lint", 5, FINDINGS, "parser = 'findings-json'");
    let noisy = gate("noisy", 5, r"printf '\033[31mred\033[0m\n::warning::x\n'; exit 4", "");
    project(&[reading(READS), lint, noisy, gate("unit", 30, "true", "")].concat())
}

#[test]
fn a_failure_shows_findings_or_else_the_last_output() {
    let project = failing();
    assert_snapshot!(project.sprag(&["check"]), @r"
    ✓ reads  [DURATION]
    ✗ lint   [DURATION]
        src/a,b.ts:3:9  50% <off>
        two
        Full output: .sprag/local/gates/lint-[ID].log
    ✗ noisy  [DURATION]
        │ red
        │ ::warning::x
        Full output: .sprag/local/gates/noisy-[ID].log
    - unit   earlier gate failed

    [lint] src/a,b.ts:3, 50% <off> (+1 more)
    --- exit 1
    ");
    assert_eq!(project.sprag(&["check", "--quiet"]).exits(1).stdout, "");
    assert_eq!(project.sprag(&["hint"]).exits(1).stdout, "[lint] src/a,b.ts:3, 50% <off> (+1 more)\n");
}

#[test]
fn explain_names_what_changed_from_any_subfolder() {
    let project = project(&(reading(READS) + &gate("config", 2, "true", "inputs = ['*.toml']")));
    project.json(&["check"], 0);
    project.write("src/b.txt", "new");
    assert_snapshot!(project.sprag(&["-C", "src", "check", "--explain"]), @r"
    ✓ reads   [DURATION]
        Ran because src/b.txt changed
    ✓ config  cached
        Cached because nothing that it rests on has changed since it passed

    OK, nothing to fix
    --- exit 0
    ");
}

#[test]
fn a_nested_repository_is_not_passed_by_the_gates_around_it() {
    let project = project(&reading(READS));
    project.git(&["init", "--quiet", "inner"]);
    assert_eq!(project.json(&["-C", "inner", "check"], 2)["error"]["code"], "no-gates");
}

#[test]
fn a_stale_pass_is_no_hint() {
    let project = project(&reading(READS));
    project.json(&["check"], 0);
    assert_eq!(project.json(&["hint"], 0)["ok"], true);
    assert_eq!(project.write("src/a.txt", "bad").json(&["hint"], 2)["error"]["code"], "stale-verdict");
    project.json(&["check"], 1);
    assert!(project.write("src/a.txt", "good").sprag(&["hint"]).exits(1).stderr.contains("stale"));
}

#[test]
fn fix_reports_on_stderr_and_then_checks() {
    let mends = gate("reads", 1, READS, "fix = 'echo good > src/a.txt'");
    let project = project(&(gate("other", 2, "true", "fix = 'echo cannot; false'") + &mends));
    assert_snapshot!(project.write("src/a.txt", "bad").sprag(&["fix"]), @r"
    ✓ reads  [DURATION]
    ✓ other  [DURATION]

    OK, nothing to fix
    --- stderr
    ✗ fix other  [DURATION]
        │ cannot
    ✓ fix reads  [DURATION]
    --- exit 0
    ");
}

#[test]
fn a_misspelt_key_names_its_line() {
    assert_snapshot!(project("[[gate]]\nname = 'a'\ncomand = 'true'\n").sprag(&["check"]), @r"
    --- stderr
    error: sprag.toml:3: unknown field `comand`, expected one of `name`, `cost`, `command`, `inputs`, `parser`, `fix`, `optional`, `enabled`, `timeout`, `env`, `cwd`
    hint: Correct the file, then run the command again.
    --- exit 2
    ");
}

#[test]
fn doctor_lists_every_problem() {
    let project = project(&gate("a", 1, "no-such-tool", "inputs = ['scr/**']"));
    assert_snapshot!(project.sprag(&["doctor"]), @r"
    ✗ gate `a` needs `no-such-tool`, which was not found
      Install it, or mark the gate optional.
    ✗ `scr/**` in gate `a` matches no file
      Correct or remove it: until then the gate is never cached.
    --- exit 2
    ");
    assert_eq!(project.write("sprag.toml", "[").json(&["doctor"], 2)["problems"][0]["code"], "bad-config");
}

#[test]
fn github_gets_annotations_and_a_summary() {
    let mut project = failing();
    let (workspace, summary) = (project.root.parent().unwrap().to_owned(), project.home.join("summary"));
    project.set("GITHUB_WORKSPACE", workspace).set("GITHUB_STEP_SUMMARY", &summary);
    let mut ran = project.sprag(&["check", "--github", "--quiet"]);
    ran.stdout += &project.read(summary);
    assert_snapshot!(ran, @r"
    ::error file=project/src/a%2Cb.ts,line=3,col=9,title=lint::50%25 <off>
    ::error title=lint::two
    ::error title=noisy::::warning::x
    ### Sprag check

    \[lint\] src/a,b.ts:3, 50% \<off\> (+1 more)

    | | Gate | Result |
    |---|---|---|
    | ✓ | reads | [DURATION] |
    | ✗ | lint | [DURATION] |
    | ✗ | noisy | [DURATION] |
    | - | unit | earlier gate failed |

    #### lint

    - src/a,b.ts:3, 50% \<off\>
    - two

    #### noisy

    - ::warning::x
    --- exit 1
    ");
}
