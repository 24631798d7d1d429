mod cases;

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::cases::CASES;
use super::*;

const CWD: &str = "/home/dev/shop";

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/parsers/fixtures")
}

fn fixture(name: &str) -> String {
    fs::read_to_string(fixtures().join(format!("{name}.txt"))).unwrap().replace("\r\n", "\n")
}

fn read_as(parser: Option<Parser>, command: &str, output: &str) -> Report {
    read(parser, &Command::Shell(command.into()), output, Path::new(CWD))
}

fn opaque(output: &str) -> Report {
    read_as(None, "make test", output)
}

fn counts(report: &Report) -> Option<(u32, u32, u32)> {
    report.tests.map(|tests| (tests.ran, tests.failed, tests.skipped))
}

fn show(finding: &Finding) -> String {
    let numbers = [finding.line, finding.column].into_iter().flatten().map(|number| format!(":{number}"));
    let place = finding.file.as_ref().map(|file| format!("{file}{}", numbers.collect::<String>()));
    let parts = [place, finding.code.as_ref().map(|code| format!("[{code}]")), Some(finding.message.clone())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn shown(parser: Parser, output: &str) -> Vec<String> {
    read_as(Some(parser), "check", output).findings.iter().map(show).collect()
}

#[test]
fn every_tool_is_recognised_from_its_output_alone() {
    assert_eq!(fs::read_dir(fixtures()).unwrap().count(), CASES.len(), "each fixture has a case");
    let mut wrong = Vec::new();
    for (name, tests, beginnings) in CASES {
        let report = opaque(&fixture(name));
        let found: Vec<_> = report.findings.iter().map(show).collect();
        let matching =
            found.iter().zip(*beginnings).filter(|(found, start)| found.starts_with(*start)).count();
        if counts(&report) != *tests || found.len() != beginnings.len() || matching != found.len() {
            wrong.push(format!("{name}: {:?} {found:#?}", counts(&report)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn line_ends_and_colour_change_nothing() {
    for (name, ..) in CASES {
        let output = fixture(name);
        let dressed = format!("\u{feff}{}", output.replace('\n', "\x1b[0m\r\n\x1b[2m"));
        assert_eq!(opaque(&dressed), opaque(&output), "{name}");
    }
}

#[test]
fn no_parser_counts_the_output_of_another_tool() {
    let every_program = "nextest pytest unittest vitest jest mocha deno tsc mypy ruff biome eslint cargo";
    for (name, tests, _) in CASES {
        assert_eq!(counts(&read_as(None, every_program, &fixture(name))), *tests, "{name}");
    }
}

#[test]
fn an_empty_suite_beside_one_that_ran_is_not_zero() {
    let ran = |output: &str| opaque(output).tests.map(|tests| tests.ran);
    let named = |end: &'static str| CASES.iter().map(|case| case.0).filter(move |name| name.ends_with(end));
    for empty in named("-zero").chain(named("-skipped")) {
        for full in named("-pass") {
            let (empty_output, full_output) = (fixture(empty), fixture(full));
            assert_eq!(ran(&format!("{empty_output}{full_output}")), Some(1), "{empty}, {full}");
            assert_eq!(ran(&format!("{full_output}{empty_output}")), Some(1), "{full}, {empty}");
        }
    }
}

#[test]
fn a_workspace_ran_nothing_only_if_each_member_says_so() {
    let empty = "web test$ jest\nweb test: No tests found, exiting with code 0\n";
    assert_eq!(counts(&opaque(empty)), Some((0, 0, 0)));
    assert_eq!(counts(&opaque(&format!("{empty}api test$ ./check\napi test: fine\n"))), None);
}

#[test]
fn unrelated_output_has_no_counts_and_no_findings() {
    for output in [
        "",
        "ok\n",
        "ok 200 from the server\n",
        "no tests yet\n0 tests\n0 failed\n",
        "Tests: none so far\n",
        "3 files reformatted in 0.20s\n",
        "2 warnings in 0.31s\n",
        "range 1..0 is empty\n",
        "12:30:45: started\nlocalhost:8080: listening\nhttps://example.com:443: up\n10.0.0.1:80: up\n",
        "README.md says: no tests ran in 0.01s\n",
        "the <testsuite> element\n",
    ] {
        assert_eq!(opaque(output), Report::default(), "{output}");
    }
}

#[test]
fn the_command_settles_what_the_output_cannot() {
    let ran = |command, name| read_as(None, command, &fixture(name)).tests.map(|tests| tests.ran);
    assert_eq!(ran("node --test --test-name-pattern=nothing", "node-spec-nomatch"), Some(0));
    assert_eq!(ran("node --test --test-name-pattern=good", "node-spec-pass"), Some(1));
    assert_eq!(ran("pytest --collect-only", "pytest-collect"), None);
}

#[test]
fn a_node_file_that_registers_no_test_is_not_a_test() {
    let root = tempfile::tempdir().unwrap();
    for (source, ran) in [("\n", 0), ("import test from 'node:test';", 0), ("require('assert')(true);", 1)] {
        fs::write(root.path().join("cart.test.js"), source).unwrap();
        let report = read(None, &Command::argv(["npm", "test"]), &fixture("node-spec-nomatch"), root.path());
        assert_eq!(counts(&report), Some((ran, 0, 0)), "{source}");
    }
}

#[test]
fn skipped_unittest_classes_do_not_cancel_tests_that_passed() {
    let ending = format!("{}\nRan 1 test in 0.000s\n\nOK (skipped=1)\n", "-".repeat(70));
    assert_eq!(counts(&opaque(&format!("s.\n{ending}"))), Some((1, 0, 1)));
    assert_eq!(counts(&opaque(&format!("test_sum (cart.T.test_sum) ... ok\n\n{ending}"))), Some((1, 0, 1)));
}

#[test]
fn a_named_parser_decides_the_findings_but_hides_no_counts() {
    let raw = read_as(Some(Parser::Raw), "pytest", &fixture("pytest-fail"));
    assert_eq!((raw.findings.len(), counts(&raw)), (0, Some((3, 2, 1))));
    assert_eq!(shown(Parser::Tsc, &fixture("gcc")), [""; 0]);
    assert_eq!(
        shown(Parser::CargoTest, &fixture("cargo-error"))[0],
        "src/lib.rs:7:5 [E0308] mismatched types"
    );
}

#[test]
fn hyperfixers_parsers_keep_their_rules() {
    assert_eq!(
        shown(
            Parser::Tsc,
            "  app/(shop)/a.ts(3,9): error TS2304: Oops\nerror TS2688: No types\nnot an error TS1: x"
        ),
        ["app/(shop)/a.ts:3:9 [TS2304] Oops", "[TS2688] No types"]
    );
    let frame_above =
        |lines| format!("at x (a.test.ts:8:3){}(fail) cart > [a] sums [2.5ms]", "\n".repeat(lines));
    assert_eq!(shown(Parser::BunTest, &frame_above(12)), ["a.test.ts:8 test failed: cart > [a] sums"]);
    assert_eq!(shown(Parser::BunTest, &frame_above(13)), ["test failed: cart > [a] sums"]);
    assert_eq!(
        shown(Parser::FastCheck, "{ seed: -5, path: \"1:2\""),
        ["fast-check: replay with { seed: -5, path: \"1:2\" }"]
    );
    let noisy = r#"[pid 1] [] [ {"findings":[{"message":"Bad ]","file":"./a","line":2},{"file":"b"}]}"#;
    assert_eq!(shown(Parser::FindingsJson, noisy), ["./a:2 Bad ]"]);
    assert_eq!(shown(Parser::FindingsJson, &format!("{}{noisy}", "[1] ".repeat(7))), [""; 0]);
}

#[test]
fn floods_of_one_token_are_read_to_the_end() {
    for token in ["[", "{", "[\"", "(", ":1", "<a>", "): error TS", "{ seed: ", "ok\n", "failures:\n"] {
        let output = format!("{}\nerror TS1: last\n", token.repeat(100_000 / token.len()));
        let everything = "nextest pytest unittest vitest jest mocha deno tsc mypy ruff biome eslint cargo";
        assert_eq!(read_as(None, everything, &output).findings.last().unwrap().message, "last", "{token}");
    }
    assert_eq!(
        shown(Parser::FindingsJson, &format!(r#"{} [{{"message":"Bad"}}]"#, "[".repeat(100_000))),
        ["Bad"]
    );
}

#[test]
fn paths_are_made_relative_to_the_folder() {
    for (folder, printed, expected) in [
        ("/home/dev/shop", "/home/dev/shop/src/a.js", "src/a.js"),
        ("/home/dev/shop/", "/home/dev/shopping/a.js", "/home/dev/shopping/a.js"),
        ("/home/dev/my shop", "file:///home/dev/my%20shop/caf%C3%A9.js", "café.js"),
        (r"C:\dev\shop", r"c:\Dev\shop\src\a.js", "src/a.js"),
        (r"\\?\C:\dev\shop", "file:///C:/dev/shop/a.js", "a.js"),
        (r"C:\dev\shop", r".\src\a.js", "src/a.js"),
    ] {
        let output =
            format!("Error: no stock\n    at sum ({printed}:3:9)\n{printed}:3:9 - error TS1: Oops\r\n");
        let report = read(Some(Parser::Tsc), &Command::argv(["tsc"]), &output, Path::new(folder));
        assert_eq!(show(&report.findings[0]), format!("{expected}:3:9 [TS1] Oops"));
    }
}

#[cfg(unix)]
#[test]
fn a_folder_behind_a_link_is_still_the_folder() {
    let temp = tempfile::tempdir().unwrap();
    let real = temp.path().canonicalize().unwrap().join("real");
    fs::create_dir(&real).unwrap();
    std::os::unix::fs::symlink(&real, temp.path().join("link")).unwrap();
    assert_eq!(Folder::new(&temp.path().join("link")).shorten(&format!("{}/a.js", real.display())), "a.js");
}

#[test]
fn a_go_test_file_is_found_in_its_package() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("cart")).unwrap();
    fs::write(root.path().join("cart/cart_test.go"), "").unwrap();
    let report = read(None, &Command::argv(["go", "test"]), &fixture("go-fail"), root.path());
    assert_eq!(report.findings[0].file.as_deref(), Some("cart/cart_test.go"));
}

#[test]
fn the_likely_cause_says_more_than_an_exit_code() {
    let cause = |output: &str| likely_cause(output, Path::new(CWD)).as_ref().map(show);
    assert_eq!(cause(&fixture("python-crash")).unwrap(), "cart.py:6 ZeroDivisionError: division by zero");
    assert_eq!(cause(&fixture("bun-broken")).unwrap(), "cart.js:1:16 error: Unexpected ;");
    assert!(cause(&fixture("gcc")).unwrap().starts_with("cart.c:1:25 "));
    assert_eq!(cause("checking\nprices differ\n-----\nmake: *** [all] Error 1\n").unwrap(), "prices differ");
    assert_eq!(cause("error: no licence\nsee the manual\n").unwrap(), "error: no licence");
    assert_eq!(
        cause("npm error Missing script: \"test\"\nnpm error See the log\n").unwrap(),
        "npm error Missing script: \"test\""
    );
    assert_eq!(cause("\n \n"), None);
}

#[test]
fn an_unknown_tool_may_indent_its_findings_and_name_files_with_spaces() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("my cart.js"), "").unwrap();
    let output = "  a.js:40:17: Oops\nmy cart.js:2: Bad\nsee a.js:3: here\n\tmain.c:4 +0xa\n";
    let report = read(None, &Command::argv(["lint"]), output, root.path());
    assert_eq!(report.findings.iter().map(show).collect::<Vec<_>>(), ["a.js:40:17 Oops", "my cart.js:2 Bad"]);
}

#[test]
fn an_escape_spelt_in_json_does_not_reach_the_terminal() {
    assert_eq!(shown(Parser::FindingsJson, r#"[{"message":"a\u001b[2Jb"}]"#), ["a[2Jb"]);
}

/// Two fixtures cut anywhere and joined by arbitrary text.
fn mangled() -> impl Strategy<Value = String> {
    let piece = || {
        (0..CASES.len(), 0..3000usize, 0..3000usize).prop_map(|(case, skip, take)| {
            fixture(CASES[case].0).chars().skip(skip % 2 * skip / 8).take(take).collect::<String>()
        })
    };
    let glue = prop_oneof![
        ".{0,40}",
        "[\\[\\]{}():\"' \t\r\n0-9é━=_.#\\\\\x1b-]{0,40}",
        Just("4294967295".to_owned())
    ];
    (piece(), glue, piece()).prop_map(|(before, glue, after)| format!("{before}{glue}{after}"))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_output_gives_a_sound_report(output in prop_oneof![4 => mangled(), 1 => "(?s).{0,300}"]) {
        let plain = text::plain(&output);
        let run = Run { output: &plain, words: Vec::new(), folder: Folder::new(Path::new(CWD)) };
        let parsers = choose::SIGNS.iter().map(|sign| sign.0).chain([Parser::FindingsJson, Parser::Generic]);
        for report in parsers.map(|parser| parser.read(&run)).chain([opaque(&output)]) {
            prop_assert!(report.tests.is_none_or(|tests| tests.failed <= tests.ran));
        }
        prop_assert!(likely_cause(&output, Path::new(CWD)).is_none_or(|cause| !cause.message.contains('\x1b')));
    }
}
