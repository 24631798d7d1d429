use std::fs;

use tempfile::TempDir;

use super::*;
use crate::config::Config;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const RUST_TEST: &str = "#[test]\nfn sums() {}\n";
const UNITTEST: &str = "import unittest\nclass Cart(unittest.TestCase):\n    def test_sums(self): pass\n";

fn project(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

/// The gates of a project with these files, having checked that their draft reads back.
fn detected(files: &[(&str, &str)]) -> Vec<Gate> {
    let gates = gates(project(files).path());
    assert_eq!(Config::from_toml(&draft(&gates)).unwrap().gates, gates);
    gates
}

fn listed(files: &[(&str, &str)]) -> Vec<String> {
    let line = |gate: &Gate| {
        let state = if gate.enabled { "" } else { " (off)" };
        format!("{}{state}: {}", gate.name, gate.command.as_ref().unwrap()).replace(PYTHON, "python")
    };
    detected(files).iter().map(line).collect()
}

fn with_test_script(script: &str) -> Vec<String> {
    let manifest = serde_json::json!({ "scripts": { "test": script, "dev": "jest --watch" } });
    listed(&[("package.json", &manifest.to_string())])
}

#[test]
fn an_empty_folder_gets_an_example_that_works() {
    assert_eq!(detected(&[("notes.md", "")]), []);
    let text = draft(&[]);
    let example = text[text.find("# [[gate]]").unwrap()..].replace("\n# ", "\n");
    assert_eq!(Config::from_toml(&example[2..]).unwrap().gates[0].name, "test");
}

#[test]
fn a_crate_gets_the_tools_that_it_uses() {
    let manifest = ("Cargo.toml", "[package]\nname = \"cart\"\n");
    assert_eq!(listed(&[manifest, ("src/lib.rs", "")]), ["typecheck: cargo check", "test (off): cargo test"]);
    let ci = "- run: cargo fmt --check\n- run: cargo clippy --all-targets -- -Dwarnings\n";
    assert_eq!(
        listed(&[manifest, ("src/lib.rs", RUST_TEST), (".github/workflows/ci.yml", ci)]),
        [
            "format: cargo fmt --all --check",
            "lint: cargo clippy --all-targets -- -D warnings",
            "test: cargo test"
        ]
    );
}

#[test]
fn a_cargo_workspace_is_checked_once() {
    let files = [
        ("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\n[workspace.lints.clippy]\n"),
        ("crates/cart/Cargo.toml", "[package]"),
        ("crates/cart/src/lib.rs", RUST_TEST),
        ("examples/demo/Cargo.toml", "[workspace]"),
    ];
    assert_eq!(listed(&files), ["lint: cargo clippy --workspace", "test: cargo test --workspace"]);
}

#[test]
fn scripts_run_under_the_packages_own_manager() {
    let manifest = ("package.json", "\u{feff}{\r\n\"scripts\": {\"test\": \"jest\"}}");
    for (lock, command) in [
        ("package-lock.json", "test: npm test"),
        ("pnpm-lock.yaml", "test: pnpm run test"),
        ("yarn.lock", "test: yarn run test"),
        ("bun.lock", "test: bun run test"),
    ] {
        assert_eq!(listed(&[manifest, (lock, "")]), [command]);
    }
}

#[test]
fn a_broken_package_json_is_not_taken_for_one_without_checks() {
    assert_eq!(listed(&[("package.json", r#"{"scripts": {"test": "jest",}}"#)]), ["test: npm test"]);
}

#[test]
fn a_script_that_does_nothing_or_never_ends_is_no_gate() {
    for script in
        ["echo \"Error: no test specified\" && exit 1", "true", "", "npm run dev", "tsc && jest --watch"]
    {
        assert_eq!(with_test_script(script), [""; 0], "{script}");
    }
    assert_eq!(with_test_script("vitest"), ["test: npm test -- --run"]);
    assert_eq!(with_test_script("vitest run"), ["test: npm test"]);
    assert_eq!(with_test_script("react-scripts test"), ["test: npm test -- --watchAll=false"]);
    assert_eq!(with_test_script("jest --watchAll --coverage"), ["test: npx --no-install jest --coverage"]);
    assert_eq!(with_test_script("node --test --watch"), ["test: node --test"]);
}

#[test]
fn a_tool_stands_in_for_a_script_that_is_missing_or_edits_files() {
    let files = [
        ("package.json", r#"{"scripts": {"lint": "eslint --fix ."}}"#),
        ("eslint.config.js", ""),
        ("tsconfig.json", r#"{"files": [], "references": []}"#),
        ("cart.test.js", "import test from 'node:test'"),
    ];
    assert_eq!(
        listed(&files),
        ["lint: npx --no-install eslint .", "typecheck: npx --no-install tsc --build", "test: node --test"]
    );
    assert_eq!(detected(&files)[0].fix, Some(argv("npx --no-install eslint . --fix")));
}

#[test]
fn workspace_members_fill_in_what_the_root_does_not_do() {
    let member = r#"{"scripts": {"lint": "eslint .", "test": "jest"}}"#;
    let files = [
        ("package.json", r#"{"scripts": {"lint": "eslint ."}}"#),
        ("pnpm-workspace.yaml", ""),
        ("packages/api/package.json", member),
        ("packages/web/package.json", member),
        ("node_modules/left/package.json", member),
    ];
    assert_eq!(
        listed(&files),
        ["lint: pnpm run lint", "packages-api-test: pnpm run test", "packages-web-test: pnpm run test"]
    );
    assert_eq!(detected(&files)[1].cwd.as_deref(), Some("packages/api"));
}

#[test]
fn deno_uses_its_tasks_or_its_own_tools() {
    let config = "{\n// tasks\n\"lint\": {}, \"tasks\": {\"test\": \"deno test -A\"}}";
    assert_eq!(
        listed(&[("deno.jsonc", config), ("cart_test.ts", "")]),
        ["lint: deno lint", "typecheck: deno check .", "test: deno task test"]
    );
}

#[test]
fn unittest_starts_where_it_will_find_the_tests() {
    let discover = "test: python -m unittest discover";
    assert_eq!(listed(&[("test_cart.py", UNITTEST)]), [discover]);
    assert_eq!(listed(&[("tests/__init__.py", ""), ("tests/test_cart.py", UNITTEST)]), [discover]);
    assert_eq!(listed(&[("cart_test.py", UNITTEST)]), [format!("{discover} -p '*_test.py'")]);
    assert_eq!(
        listed(&[("tests/test_cart.py", UNITTEST), ("tests/slow/test_stock.py", UNITTEST)]),
        [format!("{discover} -s tests"), "test-2: python -m unittest discover -s tests/slow".into()]
    );
    assert!(listed(&[("src/cart.py", ""), ("tests/test_cart.py", UNITTEST)])[0].contains("PYTHONPATH=src"));
}

#[test]
fn plain_test_functions_call_for_pytest() {
    let test = ("tests/test_cart.py", "from unittest import mock\ndef test_sums(): pass\n");
    assert_eq!(listed(&[test]), ["test: python -m pytest"]);
    assert_eq!(listed(&[test, ("src/cart/__init__.py", "")]), ["test: python -m pytest -o pythonpath=src"]);
}

#[test]
fn python_tools_run_in_the_projects_environment() {
    let pyproject = "[project.optional-dependencies]\ntest = [\"pytest>=8\"]\n[tool.ruff]\n[tool.mypy]\nfiles = \"cart\"\n";
    let files = |marker| [("pyproject.toml", pyproject), ("test_cart.py", UNITTEST), (marker, "")];
    assert_eq!(
        listed(&files("uv.lock")),
        [
            "lint: uv run ruff check --no-fix .",
            "typecheck: uv run mypy",
            "test: uv run --extra test python -m pytest"
        ]
    );
    assert_eq!(listed(&files("poetry.lock"))[2], "test: poetry run python -m pytest");
    let venv = if cfg!(windows) { ".venv/Scripts/python.exe" } else { ".venv/bin/python" };
    assert_eq!(listed(&files(venv))[1..], ["typecheck: mypy".into(), format!("test: {venv} -m pytest")]);
}

#[test]
fn each_go_module_is_checked_from_its_folder() {
    assert_eq!(
        listed(&[("go.mod", ""), ("main.go", ""), ("cart/go.mod", ""), ("cart/cart_test.go", "")]),
        [
            "typecheck: go vet ./...",
            "cart-typecheck: go vet ./...",
            "test (off): go test -v ./...",
            "cart-test: go test -v ./..."
        ]
    );
}

#[test]
fn make_targets_fill_the_gaps() {
    let makefile = ("Makefile", ".PHONY: typecheck\ntypecheck := no\nlint check: build\n\techo test: done\n");
    assert_eq!(listed(&[makefile]), ["lint: make lint", "test: make check"]);
    assert_eq!(
        listed(&[makefile, ("test_cart.py", UNITTEST)]),
        ["lint: make lint", "test: python -m unittest discover"]
    );
}

#[test]
fn a_mixed_project_has_distinct_names_and_leaves_only_caches_out() {
    let gates = detected(&[
        (".gitignore", "dist\nenv\n"),
        ("dist/package.json", r#"{"scripts": {"test": "jest"}}"#),
        ("env/pyvenv.cfg", ""),
        ("package.json", r#"{"scripts": {"test": "jest"}}"#),
        ("go.mod", ""),
        ("cart_test.go", ""),
        ("core [old]/Cargo.toml", "not toml"),
        ("core [old]/src/lib.rs", RUST_TEST),
    ]);
    let names: Vec<_> = gates.iter().map(|gate| gate.name.as_str()).collect();
    assert_eq!(names, ["core--old--typecheck", "typecheck", "core--old--test", "js-test", "go-test"]);
    for gate in gates {
        assert_eq!(gate.inputs, ["**", "!**/node_modules/**", "!core [[]old[]]/target", "!env"]);
    }
}
