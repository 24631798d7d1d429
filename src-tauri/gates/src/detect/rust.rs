//! Cargo packages and workspaces.

use super::survey::{Folder, Survey};
use super::{Kind, Proposal, Stack, argv};

pub static STACK: Stack = Stack { name: "rust", env: &["RUSTFLAGS", "RUSTUP_TOOLCHAIN"], caches: &[] };

pub fn gates(survey: &Survey) -> Vec<Proposal> {
    let is_workspace = |folder: Folder| folder.toml("Cargo.toml").contains_key("workspace");
    let packages = survey.packages(&["Cargo.toml"]).into_iter();
    packages
        .filter(|folder| is_workspace(*folder) || !folder.above().any(is_workspace))
        .flat_map(package)
        .collect()
}

fn package(folder: Folder) -> Vec<Proposal> {
    let manifest = folder.toml("Cargo.toml");
    let workspace = manifest.get("workspace");
    // `default-members` is the project's own choice of what a bare command covers.
    let all = workspace.is_some_and(|workspace| workspace.get("default-members").is_none());
    let scope = if all { "--workspace" } else { "" };
    let propose = |kind, line: &str| STACK.propose(folder, kind, argv(line));
    let mut proposals = Vec::new();

    if folder.has_any(&["rustfmt.toml", ".rustfmt.toml"]) || folder.survey.uses("cargo fmt") {
        proposals
            .push(propose(Kind::Format, "cargo fmt --all --check").fixed_by(Some(argv("cargo fmt --all"))));
    }

    let lints = [manifest.get("lints"), workspace.and_then(|workspace| workspace.get("lints"))];
    let configured = lints.into_iter().flatten().any(|lints| lints.get("clippy").is_some());
    if configured || folder.has_any(&["clippy.toml", ".clippy.toml"]) || folder.survey.uses("cargo clippy") {
        let as_in_ci = |flags: &[&str], ours| {
            let used =
                folder.survey.habits("cargo clippy").any(|line| flags.iter().any(|flag| line.contains(flag)));
            if used { ours } else { "" }
        };
        let targets = as_in_ci(&["--all-targets"], "--all-targets");
        let strict = as_in_ci(&["-D warnings", "-Dwarnings", "--deny warnings"], "-- -D warnings");
        proposals.push(propose(Kind::Lint, &format!("cargo clippy {scope} {targets} {strict}")));
    } else {
        proposals.push(propose(Kind::Typecheck, &format!("cargo check {scope}")));
    }

    proposals.push(propose(Kind::Test, &format!("cargo test {scope}")).enabled(has_tests(folder)));
    proposals
}

fn has_tests(folder: Folder) -> bool {
    folder.files().filter(|file| file.ends_with(".rs")).any(|file| {
        let marks = ["test]", "cfg(test)", "/// ```", "//! ```"];
        file.split('/').any(|name| name == "tests") || {
            let source = folder.read(file);
            marks.iter().any(|mark| source.contains(mark))
        }
    })
}
