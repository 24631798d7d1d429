//! Settings of test runners, linters, type checkers and coverage tools.

mod flatten;
mod rules;

use std::collections::{BTreeMap, HashSet};

use crate::files::{File, Files, Side, line_of};
use crate::finding::quote;
use crate::{Certainty, Weakening, paths};

/// The start of a file's name, and whose settings it holds. With no tool, its first keys say.
const FILES: &[(&str, &str)] = &[
    ("pyproject.toml", ""),
    ("setup.cfg", ""),
    ("tox.ini", ""),
    ("package.json", ""),
    ("Cargo.toml", ""),
    ("pytest.ini", ""),
    (".pytest.ini", ""),
    ("pytest.toml", ""),
    (".flake8", ""),
    ("mypy.ini", ""),
    (".mypy.ini", ""),
    (".coveragerc", "coverage"),
    ("ruff.toml", "ruff"),
    (".ruff.toml", "ruff"),
    (".pylintrc", "pylint"),
    ("pylintrc", "pylint"),
    ("pyrightconfig.json", "pyright"),
    ("tsconfig.", "tsc"),
    ("jsconfig.json", "tsc"),
    (".eslintrc", "eslint"),
    ("eslint.config.", "eslint"),
    (".oxlintrc", "oxlint"),
    ("biome.json", "biome"),
    ("jest.config.", "jest"),
    ("vitest.config.", "vitest"),
    ("vite.config.", "vitest"),
    (".mocharc", "mocha"),
    (".nycrc", "nyc"),
    (".c8rc", "c8"),
    ("playwright.config.", "playwright"),
    ("ava.config.", "ava"),
    (".npmrc", "npm"),
    ("clippy.toml", "clippy"),
    (".clippy.toml", "clippy"),
    ("nextest.toml", "nextest"),
    ("tarpaulin.toml", "tarpaulin"),
    ("deny.toml", "deny"),
    (".golangci.", "golangci"),
    (".testcoverage.", "testcoverage"),
    ("codecov.y", "codecov"),
    (".codecov.y", "codecov"),
    (".pre-commit-config.", "precommit"),
];
const TOOLS_IN_SHARED_FILES: &[&str] = &[
    "pytest", "coverage", "ruff", "mypy", "flake8", "pylint", "pyright", "bandit", "tox", "jest", "eslint",
    "mocha", "nyc", "c8", "ava",
];
/// Tools that run without settings, so that a first settings file can already take something away.
const RUN_UNCONFIGURED: &[&str] = &["pytest", "jest", "vitest", "mocha", "ava", "cargo", "npm", "nextest"];

fn owner(path: &str) -> Option<&'static str> {
    let name = paths::file_name(path);
    match paths::folder(path) {
        _ if paths::is_foreign(path) => None,
        ".github/workflows" => Some("workflow"),
        folder if folder.ends_with(".cargo") && name == "config.toml" => Some("cargo"),
        _ => FILES.iter().find(|(start, _)| name.starts_with(start)).map(|(_, tool)| *tool),
    }
}

pub(crate) fn is_config(path: &str) -> bool {
    owner(path).is_some()
}

/// Where a setting belongs: the same whichever file of its folder holds it, so that moving it changes nothing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Address<'a> {
    folder: &'a str,
    tool: String,
    keys: Vec<String>,
}

#[derive(Default)]
struct Setting<'a> {
    before: Vec<String>,
    after: Vec<String>,
    /// The file that holds it, and its keys as written there.
    origin: Option<(&'a File<'a>, Vec<String>)>,
}

fn address<'a>(path: &'a str, owner: &str, written: &[String]) -> Option<Address<'a>> {
    let plain = |key: &String| key.replace(['-', '_'], "").to_ascii_lowercase();
    let mut keys: Vec<String> = written
        .iter()
        .map(plain)
        .filter(|key| !matches!(key.as_str(), "tool" | "inioptions" | "lint"))
        .collect();
    let first = keys.first()?.clone();
    let tool = match paths::file_name(path) {
        "Cargo.toml" => {
            keys.retain(|key| key != "workspace" || first != "workspace");
            let matters =
                matches!(keys.first()?.as_str(), "lints" | "lib" | "test" | "members" | "defaultmembers")
                    || keys.last()? == "autotests";
            matters.then_some("cargo")?
        }
        name if name.starts_with("vite.") && first != "test" => return None,
        _ if !owner.is_empty() => owner,
        _ if first == "testenv" => "tox",
        _ => {
            let tool = TOOLS_IN_SHARED_FILES.iter().find(|tool| first.starts_with(**tool))?;
            // `[mypy-app.*]` keeps the module that it is about.
            if first == *tool || first == "eslintconfig" {
                keys.remove(0);
            }
            tool
        }
    };
    if tool == "vitest" && first == "test" {
        keys.remove(0);
    }
    // A folder may hold several of these, each for its own purpose.
    let folder = if matches!(tool, "tsc" | "workflow") { path } else { paths::folder(path) };
    Some(Address { folder, tool: tool.to_owned(), keys })
}

/// `commands` are those that the checks finally run.
pub(crate) fn report(files: &Files, commands: &[String]) -> Vec<Weakening> {
    let mut settings: BTreeMap<Address, Setting> = BTreeMap::new();
    for (file, owner) in files.changed.iter().filter_map(|file| Some((file, owner(file.path)?))) {
        for side in [Side::Before, Side::After] {
            let flat = file.text(side).map(|text| flatten::flatten(paths::file_name(file.path), text));
            for (keys, value) in flat.unwrap_or_default() {
                let Some(address) = address(file.path, owner, &keys) else { continue };
                // A crate that was deleted or moved takes its place in the workspace along.
                let manifest = || paths::join(address.folder, &format!("{value}/Cargo.toml"));
                if address.keys == ["members"]
                    && manifest().is_some_and(|path| files.get(&path).is_some_and(File::is_removed))
                {
                    continue;
                }
                let setting = settings.entry(address).or_default();
                (if side == Side::Before { &mut setting.before } else { &mut setting.after }).push(value);
                setting.origin = Some((file, keys));
            }
        }
    }
    let configured = |side: Side| -> HashSet<(&str, &str)> {
        let present = settings
            .iter()
            .filter(|(_, s)| !(if side == Side::Before { &s.before } else { &s.after }).is_empty());
        present.map(|(address, _)| (address.folder, address.tool.as_str())).collect()
    };
    let (had, has) = (configured(Side::Before), configured(Side::After));
    let is_migration = has.difference(&had).next().is_some() && had.difference(&has).next().is_some();
    let arrivals: Vec<_> = settings.iter().filter(|(_, setting)| setting.before.is_empty()).collect();
    let departures: Vec<_> = settings.iter().filter(|(_, setting)| setting.after.is_empty()).collect();

    let mut found = Vec::new();
    for (address, setting) in settings.iter().filter(|(_, setting)| setting.before != setting.after) {
        let Some((file, written)) = &setting.origin else { continue };
        let (tool, key) = (address.tool.as_str(), address.keys.last());
        let moved_away = setting.after.is_empty()
            && arrivals.iter().any(|(other, s)| other.keys.last() == key && s.after == setting.before);
        let moved_here = setting.before.is_empty()
            && departures.iter().any(|(other, s)| other.keys.last() == key && s.before == setting.after);
        if moved_away || moved_here {
            continue;
        }
        let is_used = RUN_UNCONFIGURED.contains(&tool)
            || commands.iter().any(|command| command.contains(tool) && tool != "tsc");
        let silences_all = key.is_some_and(|key| key == "ignoreerrors")
            || setting.after.iter().any(|value| value.eq_ignore_ascii_case("all"));
        let is_adoption =
            !had.contains(&(address.folder, tool)) && (is_migration || !is_used && !silences_all);
        let is_replaced = is_migration && !has.contains(&(address.folder, tool));
        // A new version of the format renames and regroups what it holds.
        let version = Address { folder: address.folder, tool: tool.into(), keys: vec!["version".into()] };
        let is_upgraded =
            tool == "golangci" && settings.get(&version).is_some_and(|it| it.before != it.after);
        // A hook or a CI job is no check of the packet, and a removed package takes its settings along.
        let is_aside =
            matches!(tool, "workflow" | "precommit") || file.is_removed() && file.path.contains('/');
        for loosening in rules::judge(tool, &address.keys, &setting.before, &setting.after) {
            if is_adoption && !is_used {
                continue;
            }
            let name = written.last().map_or("", String::as_str);
            let line = line_of(file.after(), name).or(line_of(file.before(), name));
            let message = format!("The setting {} {}.", quote(&written.join(".")), loosening.what);
            let certainty = Certainty::clear_if(
                loosening.clear && !(is_adoption || is_replaced || is_upgraded || is_aside),
            );
            let identity = format!(
                "{:?} {} {:?}",
                address.keys,
                loosening.what,
                setting.after.iter().filter(|value| !setting.before.contains(value)).collect::<Vec<_>>()
            );
            found.push(Weakening::new(loosening.code, certainty, (file.path, line), message, &identity));
        }
    }
    found
}
