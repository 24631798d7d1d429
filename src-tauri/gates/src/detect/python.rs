//! Python projects: pytest or unittest, ruff and mypy, in the environment that the project keeps.

use std::collections::BTreeSet;

use toml_edit::{DocumentMut, Item};

use super::survey::{Folder, Survey, join, name, parent};
use super::{Kind, Proposal, Stack, argv};
use crate::{Command, quote};

static STACK: Stack = Stack {
    name: "python",
    env: &["VIRTUAL_ENV", "PYTHONPATH", "PYTEST_ADDOPTS"],
    caches: &[".venv", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox"],
};

const MANIFESTS: [&str; 4] = ["pyproject.toml", "setup.py", "setup.cfg", "Pipfile"];
const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

pub fn gates(survey: &Survey) -> Vec<Proposal> {
    let mut folders = survey.packages(&[MANIFESTS.as_slice(), &["requirements.txt"]].concat());
    // A package below another is reached by the tools of the one above.
    folders.retain(|folder| !folder.above().any(|above| above.has_any(&MANIFESTS)));
    let root = survey.root();
    let in_package = |file: &str| folders.iter().any(|folder| file.starts_with(&join(folder.path, "")));
    let configured = root.has_any(&["pytest.ini", "ruff.toml", ".ruff.toml", "mypy.ini"]);
    if !in_package("") && (configured || test_files(root).iter().any(|file| !in_package(file))) {
        folders = vec![root];
    }
    folders.into_iter().flat_map(|folder| Project::read(folder).gates()).collect()
}

fn test_files<'a>(folder: Folder<'a>) -> Vec<&'a str> {
    let named =
        |file: &&str| name(file).starts_with("test") && file.ends_with(".py") || file.ends_with("_test.py");
    let foreign =
        |file: &str| file.split('/').any(|name| matches!(name, "fixtures" | "testdata" | "vendor" | "build"));
    folder
        .files()
        .filter(named)
        .filter(|file| !foreign(file) && folder.read(file).contains("def test"))
        .collect()
}

struct Project<'a> {
    folder: Folder<'a>,
    pyproject: DocumentMut,
    /// The text of every file that lists dependencies or settings.
    settings: String,
}

impl<'a> Project<'a> {
    fn read(folder: Folder<'a>) -> Self {
        let requirements =
            folder.files().filter(|file| file.contains("requirements") && file.ends_with(".txt"));
        let files = MANIFESTS
            .into_iter()
            .chain(["tox.ini"])
            .chain(requirements.filter(|file| file.matches('/').count() < 2));
        let settings = files.map(|file| folder.read(file) + "\n").collect();
        Self { folder, pyproject: folder.toml("pyproject.toml"), settings }
    }

    fn mentions(&self, tool: &str) -> bool {
        let lines = self.settings.lines().filter_map(|line| line.split('#').next());
        lines
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-'))
            .any(|word| word == tool)
    }

    fn setting(&self, path: &[&str]) -> Option<&Item> {
        path.iter().try_fold(self.pyproject.as_item(), |item, key| item.get(key))
    }

    /// The command that enters the environment which the project's package manager keeps for `tool`.
    fn manager(&self, tool: &str) -> Option<String> {
        let uses = |lock, section| self.folder.has(lock) || self.setting(&["tool", section]).is_some();
        if uses("uv.lock", "uv") {
            let members = self.setting(&["tool", "uv", "workspace"]).map_or("", |_| "--all-packages");
            let extras = self.setting(&["project", "optional-dependencies"]).and_then(Item::as_table_like);
            let extra =
                extras.and_then(|extras| extras.iter().find(|(_, list)| list.to_string().contains(tool)));
            let extra = extra.map(|(name, _)| format!("--extra {name}")).unwrap_or_default();
            Some(format!("uv run {members} {extra}"))
        } else if uses("poetry.lock", "poetry") {
            Some("poetry run".into())
        } else if self.folder.has("pdm.lock") {
            Some("pdm run".into())
        } else {
            self.folder.has("Pipfile").then(|| "pipenv run".into())
        }
    }

    fn venv_python(&self) -> Option<String> {
        let pythons = [".venv", "venv", "env"].into_iter().map(|venv| format!("{venv}/{VENV_PYTHON}"));
        pythons.into_iter().find(|python| self.folder.has(python))
    }

    /// `python -m` puts the project's folder on the import path, which a tool's own script does not.
    fn python(&self, tool: &str) -> String {
        let managed = self.manager(tool).map(|manager| format!("{manager} python"));
        managed.or_else(|| self.venv_python()).unwrap_or_else(|| SYSTEM_PYTHON.into())
    }

    /// A linter, which is often installed outside the project's environment.
    fn program(&self, tool: &str) -> String {
        let in_venv = self
            .venv_python()
            .map(|python| python.replace("python", tool))
            .filter(|path| self.folder.has(path));
        let managed = self.manager(tool).map(|manager| format!("{manager} {tool}"));
        managed.or(in_venv).unwrap_or_else(|| tool.into())
    }

    fn gates(&self) -> Vec<Proposal> {
        let (folder, survey) = (self.folder, self.folder.survey);
        let propose = |kind, line: String| STACK.propose(folder, kind, argv(&line));
        let mut proposals = Vec::new();
        if self.mentions("ruff") || folder.has_any(&["ruff.toml", ".ruff.toml"]) {
            let ruff = self.program("ruff");
            let fix = |line: &str| Some(argv(&format!("{ruff} {line}")));
            if self.setting(&["tool", "ruff", "format"]).is_some()
                || survey.uses("ruff format")
                || survey.uses("ruff-format")
            {
                proposals.push(
                    propose(Kind::Format, format!("{ruff} format --check .")).fixed_by(fix("format .")),
                );
            }
            // A project may set `fix = true`, and a gate must not edit what it judges.
            proposals
                .push(propose(Kind::Lint, format!("{ruff} check --no-fix .")).fixed_by(fix("check --fix .")));
        }
        if self.mentions("mypy") || folder.has_any(&["mypy.ini", ".mypy.ini"]) {
            proposals
                .push(propose(Kind::Typecheck, format!("{} {}", self.program("mypy"), self.mypy_targets())));
        }
        let tests = test_files(folder);
        if self.uses_pytest(&tests) {
            let src = self.needs_src_on_path()
                && !(self.settings.clone() + &folder.read("pytest.ini")).contains("pythonpath");
            let line =
                format!("{} -m pytest {}", self.python("pytest"), if src { "-o pythonpath=src" } else { "" });
            proposals.push(
                propose(Kind::Test, line).enabled(!tests.is_empty() || folder.has_any(&["tests", "test"])),
            );
        } else if folder.has("manage.py") && !tests.is_empty() {
            proposals.push(propose(Kind::Test, format!("{} manage.py test", self.python("django"))));
        } else {
            proposals.extend(self.unittest(&tests).map(|command| STACK.propose(folder, Kind::Test, command)));
        }
        proposals
    }

    fn mypy_targets(&self) -> String {
        let ini = self.folder.read("mypy.ini") + &self.folder.read(".mypy.ini");
        let listed = |key| {
            self.setting(&["tool", "mypy", key]).is_some() || ini.lines().any(|line| line.starts_with(key))
        };
        if ["files", "packages", "modules"].into_iter().any(listed) {
            return String::new();
        }
        if self.has_src_layout() {
            return "src".into();
        }
        // A list of packages would miss the next one that is added.
        ".".into()
    }

    fn has_src_layout(&self) -> bool {
        !self.folder.has("src/__init__.py")
            && self.folder.files().any(|file| file.starts_with("src/") && file.ends_with(".py"))
    }

    /// With no manager to install it, the code in `src/` is either not found or shadowed by an older copy.
    fn needs_src_on_path(&self) -> bool {
        self.has_src_layout() && self.manager("pytest").is_none()
    }

    fn uses_pytest(&self, tests: &[&str]) -> bool {
        // unittest passes over plain test functions and classes without a word.
        let is_plain = |line: &str| {
            line.starts_with("def test_") && !line.starts_with("def test_suite(")
                || line.starts_with("class Test") && !line.contains('(')
        };
        let needs_it = |file: &&str| {
            self.folder.read(file).lines().any(|line| line.starts_with("import pytest") || is_plain(line))
        };
        self.mentions("pytest")
            || self.folder.has_any(&["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"])
            || tests.iter().any(needs_it)
    }

    /// Discovery enters packages only, so each plain folder of tests needs a run of its own.
    fn unittest(&self, tests: &[&'a str]) -> impl Iterator<Item = Command> {
        let run = |file: &&'a str| {
            let mut start = parent(file);
            while !start.is_empty() && self.folder.has(&join(start, "__init__.py")) {
                start = parent(start);
            }
            (start, name(file).starts_with("test"))
        };
        let runs: BTreeSet<_> = tests.iter().map(run).collect();
        runs.into_iter().map(|(start, usual_names)| {
            let line = format!("{} -m unittest discover", self.python("unittest"));
            let mut words: Vec<_> = line.split_whitespace().collect();
            words.extend(["-s", start].into_iter().filter(|_| !start.is_empty()));
            words.extend(["-p", "*_test.py"].into_iter().filter(|_| !usual_names));
            if start == "src" || !self.needs_src_on_path() {
                Command::argv(words)
            } else if cfg!(windows) {
                let words: Vec<_> =
                    words.iter().map(|word| format!("\"{}\"", word.replace('/', "\\"))).collect();
                Command::Shell(format!("set PYTHONPATH=src&& {}", words.join(" ")))
            } else {
                Command::Shell(format!(
                    "PYTHONPATH=src {}",
                    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
                ))
            }
        })
    }
}
