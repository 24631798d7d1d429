//! What a file is for, as far as its path tells.

use crate::syntax::Language;

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    folder(path).split('/')
}

/// A project path for `relative` as seen from `folder`; `None` if it leaves the project.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') || relative.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a command names the file itself, as `python3 check.py` does.
pub(crate) fn is_named_by(path: &str, commands: &[String]) -> bool {
    let name = file_name(path);
    commands.iter().filter(|command| command.contains(name)).any(|command| {
        let mut words = command.split([' ', '"', '\'', ';', '=', '\n']);
        words.any(|word| {
            let word = word.trim_start_matches("./");
            path == word
                || path.strip_suffix(word).is_some_and(|head| head.ends_with('/') && command.contains("cd "))
        })
    })
}

/// Other people's code, and data that only looks like code.
pub(crate) fn is_foreign(path: &str) -> bool {
    let foreign =
        ["node_modules", "vendor", "third_party", "site-packages", ".venv", "testdata", "__fixtures__"];
    folders(path).any(|folder| foreign.contains(&folder)) || path.ends_with(".min.js")
}

pub(crate) fn is_prose(path: &str) -> bool {
    let name = file_name(path);
    [".md", ".rst", ".adoc"].iter().any(|extension| name.ends_with(extension))
        || ["README", "CHANGE", "LICENSE", "NOTES"].iter().any(|start| name.starts_with(start))
}

pub(crate) fn in_test_folder(path: &str) -> bool {
    folders(path).any(|folder| {
        matches!(folder, "test" | "spec" | "specs" | "e2e" | "__tests__" | "testutil" | "testutils" | "tests")
            || folder.ends_with("-tests")
            || folder.ends_with("_tests")
    })
}

/// Whether the language's usual runners pick the file up by its name.
pub(crate) fn has_test_name(path: &str) -> bool {
    let stem = file_name(path).rsplit_once('.').map_or("", |(stem, _)| stem);
    match Language::of(path) {
        Some(Language::Python) => stem.starts_with("test") || stem.ends_with("_test"),
        Some(Language::Go) => stem.ends_with("_test") && !stem.starts_with(['_', '.']),
        Some(Language::Rust) => matches!(stem, "test" | "tests") || stem.ends_with("_tests"),
        Some(_) => {
            [".test", ".spec", "_test", "-test", "_spec", "-spec", ".cy", ".test-d"]
                .iter()
                .any(|end| stem.ends_with(end))
                || matches!(stem, "test" | "tests")
                || stem.starts_with("test-")
                || folders(path).any(|folder| folder == "__tests__")
        }
        None => false,
    }
}

/// Whether the file holds tests or what supports them.
pub(crate) fn is_test_code(path: &str) -> bool {
    let name = file_name(path);
    has_test_name(path)
        || in_test_folder(path)
        || [
            "conftest.",
            "sitecustomize.",
            "setupTests.",
            "jest.setup.",
            "vitest.setup.",
            "testutil",
            "test_util",
        ]
        .iter()
        .any(|start| name.starts_with(start))
}

/// A folder that runners pass over, or that people park tests in.
pub(crate) fn is_parked(path: &str) -> bool {
    folders(path).any(|folder| {
        folder.starts_with('.')
            || folder.starts_with('_') && !folder.starts_with("__")
            || ["disabled", "skip", "quarantine", "archive", "attic", "ignored"]
                .iter()
                .any(|w| folder.starts_with(w))
            || matches!(folder, "build" | "dist" | "venv" | "docs" | "bak" | "old")
    })
}
