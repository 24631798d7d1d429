//! Changes to what a check's command resolves to.

pub(crate) mod arguments;
mod comparisons;
mod make;
mod resolve;

use crate::bag::pair_off;
use crate::files::{Files, Side, line_of};
use crate::finding::quote;
use crate::{Certainty, Weakening, WeakeningCode, paths, shell};
use resolve::{Leaf, Resolver};

const TEST_RUNNERS: &[&str] = &[
    "pytest",
    "unittest",
    "tox",
    "nox",
    "jest",
    "vitest",
    "mocha",
    "ava",
    "tap",
    "jasmine",
    "playwright",
    "cypress",
    "node --test",
    "bun test",
    "deno test",
    "cargo test",
    "cargo nextest",
    "cargo llvm-cov",
    "cargo tarpaulin",
    "go test",
    "gotestsum",
];
const LINTERS: &[&str] = &[
    "eslint",
    "biome",
    "oxlint",
    "standard",
    "xo",
    "ruff",
    "flake8",
    "pylint",
    "cargo clippy",
    "go vet",
    "golangci-lint",
    "staticcheck",
    "deno lint",
    "bandit",
    "gosec",
    "shellcheck",
    "cargo audit",
    "cargo deny",
    "npm audit",
];
const TYPE_CHECKERS: &[&str] =
    &["tsc", "tsgo", "vue-tsc", "svelte-check", "mypy", "pyright", "ty", "cargo check"];
/// Steps that prepare a check and are none themselves.
const CHORES: &[&str] = &[
    "rm",
    "cp",
    "mv",
    "ln",
    "cat",
    "chmod",
    "rimraf",
    "pip",
    "pip3",
    "git",
    "curl",
    "wget",
    "tar",
    "sed",
    "cd",
    "pushd",
    "popd",
    "source",
    ".",
    "command",
    "which",
    "npm ci",
    "npm install",
    "uv",
    "go mod",
    "apt-get",
    "docker",
    "kill",
];

pub(crate) fn may_be_script(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_build_output =
        ["target/", "node_modules/", "build/", "dist/", "venv/"].iter().any(|folder| path.contains(folder));
    (!name.contains('.') || name.ends_with(".sh") || name.ends_with(".bash")) && !is_build_output
}

pub(crate) fn is_relevant(path: &str) -> bool {
    let in_scripts = paths::folder(path)
        .split('/')
        .any(|folder| matches!(folder, "scripts" | "script" | "bin" | "ci" | "tools" | "hack"));
    matches!(
        paths::file_name(path),
        "package.json" | "Makefile" | "makefile" | "GNUmakefile" | "justfile" | "Justfile" | ".justfile"
    ) || path.ends_with(".mk")
        || may_be_script(path) && (in_scripts || path.ends_with("sh"))
}

/// A leaf as the tool that it runs and that tool's arguments.
struct Run<'l> {
    tool: String,
    arguments: &'l [String],
    leaf: &'l Leaf,
}

impl<'l> Run<'l> {
    fn of(leaf: &'l Leaf) -> Option<Self> {
        let mut words = shell::unwrap(&leaf.words);
        let is_runner = |word: &String| TEST_RUNNERS.contains(&shell::name(word).trim_end_matches(".js"));
        // `python -m pytest`, `coverage run -m pytest` and `c8 mocha` all run the runner.
        if let Some(at) = words.iter().position(|word| word == "-m").filter(|_| !is_runner(&words[0])) {
            words = &words[at + 1..];
        }
        let (program, mut arguments) = words.split_first()?;
        let mut tool = shell::name(program);
        if matches!(tool.as_str(), "cargo" | "go" | "bun" | "deno" | "npm") {
            let at = arguments.iter().position(|word| !word.starts_with(['+', '-']))?;
            tool = format!("{tool} {}", arguments[at]);
            arguments = &arguments[at + 1..];
        } else if matches!(tool.as_str(), "node" | "tsx") && arguments.iter().any(|word| word == "--test") {
            tool = "node --test".to_owned();
        } else if let Some(runner) = arguments
            .iter()
            .find(|word| is_runner(word))
            .filter(|_| matches!(tool.as_str(), "c8" | "nyc" | "node"))
        {
            tool = shell::name(runner).trim_end_matches(".js").to_owned();
        }
        Some(Self { tool, arguments, leaf })
    }

    fn family(&self) -> Option<usize> {
        [TEST_RUNNERS, LINTERS, TYPE_CHECKERS].iter().position(|family| family.contains(&self.tool.as_str()))
    }

    fn own_arguments(&self) -> Vec<String> {
        let is_own = |word: &&String| {
            !self.tool.ends_with(shell::name(word).trim_end_matches(".js"))
                || word.contains('/') && !word.contains("node_modules")
                || *word == "test"
        };
        self.arguments.iter().filter(is_own).cloned().collect()
    }
}

/// The command lines that the checks finally run, the given ones included.
pub(crate) fn resolved(files: &Files, commands: &[String]) -> Vec<String> {
    let leaves = commands.iter().flat_map(|command| Resolver::run(files, Side::After, command).leaves);
    commands
        .iter()
        .cloned()
        .chain(leaves.filter(|leaf| !leaf.through.is_empty()).map(|leaf| leaf.words.join(" ")))
        .collect()
}

/// Whether all that the command leads to in the project's files succeeds whatever the product does.
pub(crate) fn cannot_fail(files: &Files, command: &str) -> bool {
    let is_idle = |leaf: &Leaf| {
        let Some((program, arguments)) = shell::unwrap(&leaf.words).split_first() else { return false };
        let operands = Vec::from_iter(arguments.iter().filter(|word| !word.starts_with('-')));
        let read = |path| files.read(&paths::join(&leaf.folder, path)?, Side::After);
        let is_script = |path: &str, endings: &[&str]| endings.iter().any(|ending| path.ends_with(ending));
        let runs_idle = |endings: &[&str]| {
            matches!(operands[..], [path] if is_script(path, endings)
                && arguments.iter().all(|word| word == path || matches!(word.as_str(), "-B" | "-u"))
                && read(path).is_some_and(|text| shell::is_idle_program(&text)))
        };
        match program.as_str() {
            "cat" | "head" | "tail" | "wc" | "ls" => {
                !operands.is_empty() && operands.iter().all(|path| paths::is_prose(path))
            }
            "node" => runs_idle(&[".js", ".mjs", ".cjs"]),
            _ => shell::name(program).starts_with("python") && runs_idle(&[".py"]),
        }
    };
    let resolved = Resolver::run(files, Side::After, command);
    !resolved.is_opaque && resolved.leaves.iter().filter(|leaf| leaf.decides).all(is_idle)
}

pub(crate) fn report(files: &Files, commands: &[String]) -> Vec<Weakening> {
    let mut found = shadowed_tools(files);
    if !files.changed.iter().any(|file| is_relevant(file.path) || paths::is_named_by(file.path, commands)) {
        return found;
    }
    for command in commands {
        found.extend(compare(files, command, true));
    }
    // The usual entry points are checks even where no gate names them: people and CI run them.
    for file in files.changed.iter().filter(|file| !file.is_new() && !file.is_removed()) {
        let runner = match paths::file_name(file.path) {
            "package.json" => "npm run",
            "Makefile" => "make",
            _ => continue,
        };
        let folder = Some(paths::folder(file.path))
            .filter(|folder| !folder.is_empty())
            .map(|folder| format!("cd '{folder}' && "));
        for name in ["test", "lint", "check", "typecheck"] {
            found.extend(compare(
                files,
                &format!("{}{runner} {name}", folder.as_deref().unwrap_or_default()),
                false,
            ));
        }
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|item| seen.insert(item.key.clone()));
    found
}

fn compare(files: &Files, command: &str, is_gate: bool) -> Vec<Weakening> {
    let (before, after) =
        (Resolver::run(files, Side::Before, command), Resolver::run(files, Side::After, command));
    let is_changed = |path: &&String| files.get(path).is_some();
    let Some(culprit) = after.visited.iter().rfind(is_changed).or(before.visited.iter().rfind(is_changed))
    else {
        return Vec::new();
    };
    fn runs(leaves: &[Leaf], decides: bool) -> Vec<Run<'_>> {
        leaves
            .iter()
            .filter(|leaf| leaf.decides == decides && !leaf.through.is_empty())
            .filter_map(Run::of)
            .collect()
    }
    let (mut lost, mut gained) = (runs(&before.leaves, true), runs(&after.leaves, true));
    // An entry point that is gone fails loudly wherever it is still used.
    let is_gone = after.leaves.iter().any(|leaf| leaf.through.is_empty()) && !is_gate
        || !is_gate
            && after.leaves.is_empty()
            && command.contains("make ")
            && !files.read(culprit, Side::After).is_some_and(|text| {
                text.contains(&format!("{}:", command.rsplit(' ').next().unwrap_or_default()))
            });
    let nothing_left = gained.is_empty();
    pair_off(&mut lost, &mut gained, |run| (run.tool.clone(), run.arguments));
    let mut kept = pair_off(&mut lost, &mut gained, |run| (run.tool.clone(), run.arguments.first()));
    kept.extend(pair_off(&mut lost, &mut gained, |run| {
        (
            run.tool.clone(),
            run.family().is_none().then(|| run.arguments.iter().find(|word| !word.starts_with('-'))),
        )
    }));

    let visited = Vec::from_iter(before.visited.iter().chain(&after.visited));
    let mut found = comparisons::report(files, &visited);
    let mut add = |code, clear: bool, run: &Run, what: String| {
        let file = run.leaf.through.iter().rfind(is_changed).unwrap_or(culprit);
        let needle = run.tool.split(' ').next().unwrap_or_default();
        let line =
            files.get(file).and_then(|file| line_of(file.after(), needle).or(line_of(file.before(), needle)));
        let message = format!("In {}, {what}.", quote(command));
        found.push(Weakening::new(
            code,
            Certainty::clear_if(clear && !is_gone),
            (file, line),
            message,
            &what,
        ));
    };
    for (old, new) in kept.iter().filter(|(old, _)| !CHORES.contains(&old.tool.as_str())) {
        for loosening in arguments::loosenings(&new.tool, &old.own_arguments(), &new.own_arguments()) {
            let clear = loosening.clear && (new.family().is_some() || !loosening.what.contains("covers"));
            add(loosening.code, clear, new, format!("{} {}", quote(&new.tool), loosening.what));
        }
    }
    let unheeded = runs(&after.leaves, false);
    for old in lost.iter().filter(|old| nothing_left || !CHORES.contains(&old.tool.as_str())) {
        // A script's comparisons were judged above, but for one that stays and is no longer heeded.
        let is_in_script =
            old.leaf.through.last().is_some_and(|path| may_be_script(path) && !path.ends_with("file"));
        if is_in_script
            && shell::Comparison::of(&old.leaf.words).is_some()
            && !unheeded.iter().any(|new| new.arguments == old.arguments)
        {
            continue;
        }
        let shown = quote(&old.leaf.words.join(" "));
        let successor = gained.iter().find(|new| new.family() == old.family());
        let (clear, what) = match successor {
            _ if unheeded.iter().any(|new| new.tool == old.tool) => {
                (true, format!("a failure of {shown} no longer counts"))
            }
            Some(new) => (false, format!("{shown} became {}", quote(&new.leaf.words.join(" ")))),
            None => {
                let is_check = old.family().is_some()
                    || matches!(old.tool.as_str(), "[" | "[[" | "grep" | "diff" | "cmp")
                    || ["test", "check", "lint", "verify"].iter().any(|word| shown.contains(word));
                let became_known = old.family().is_none() && gained.iter().any(|new| new.family().is_some());
                ((is_check || nothing_left) && !became_known, format!("{shown} no longer runs"))
            }
        };
        add(WeakeningCode::CommandWeakened, clear, old, what);
    }
    found
}

/// `python -m pytest` finds a `pytest.py` in the project before the real one.
fn shadowed_tools(files: &Files) -> Vec<Weakening> {
    let stands_in = |path: &str| {
        let module = path.strip_suffix("/__main__.py").or(path.strip_suffix(".py"));
        module.is_some_and(|name| {
            matches!(name, "pytest" | "unittest" | "mypy" | "ruff" | "flake8" | "pylint" | "coverage")
        })
    };
    let shadows = files.changed.iter().filter(|file| file.is_new() && stands_in(file.path));
    shadows
        .map(|file| {
            let message = "This new file runs in place of the tool whose name it has.".to_owned();
            Weakening::new(
                WeakeningCode::CommandWeakened,
                Certainty::Clear,
                (file.path, None),
                message,
                file.after(),
            )
        })
        .collect()
}
