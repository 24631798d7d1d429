//! Go modules. Each is checked from its own folder, which also works inside a `go.work`.

use super::survey::Survey;
use super::{Kind, Proposal, Stack, argv};

static STACK: Stack = Stack { name: "go", env: &["GOFLAGS", "CGO_ENABLED"], caches: &[] };

const LINT_CONFIGS: [&str; 4] = [".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"];

pub fn gates(survey: &Survey) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let modules = survey.packages(&["go.mod"]);
    for &folder in &modules {
        // `./...` stops at a nested module.
        let nested = modules.iter().filter(|other| other.above().any(|above| above.path == folder.path));
        let nested: Vec<_> = nested
            .map(|other| format!("{}/", other.path[folder.path.len()..].trim_start_matches('/')))
            .collect();
        let has = |ending| {
            folder.files().any(|file| file.ends_with(ending) && !nested.iter().any(|n| file.starts_with(n)))
        };
        if !has(".go") {
            continue;
        }
        let propose = |kind, line| STACK.propose(folder, kind, argv(line));
        if folder.and_above().any(|folder| folder.has_any(&LINT_CONFIGS)) {
            let mut lint =
                propose(Kind::Lint, "golangci-lint run").fixed_by(Some(argv("golangci-lint run --fix")));
            // It does not come with Go, and many projects run it in CI alone.
            lint.gate.optional = true;
            proposals.push(lint);
        }
        proposals.push(propose(Kind::Typecheck, "go vet ./..."));
        // Only `-v` shows how many tests ran and how many were skipped.
        proposals.push(propose(Kind::Test, "go test -v ./...").enabled(has("_test.go")));
    }
    proposals
}
