//! JavaScript and TypeScript packages under npm, pnpm, Yarn, Bun and Deno.

use serde_json::Value;

use super::survey::{Folder, Survey, name};
use super::{Kind, Proposal, Stack, argv};
use crate::Command;

static STACK: Stack = Stack { name: "js", env: &["NODE_ENV", "NODE_OPTIONS"], caches: &["node_modules"] };

const DENO_CONFIGS: [&str; 2] = ["deno.json", "deno.jsonc"];
/// Scripts that do each job, the likeliest first.
const SCRIPTS: [(Kind, &[&str]); 4] = [
    (Kind::Format, &["format:check", "fmt:check", "check:format", "format-check", "prettier:check"]),
    (Kind::Lint, &["lint", "lint:check", "lint:ci"]),
    (Kind::Typecheck, &["typecheck", "type-check", "check-types", "check:types", "tsc", "check"]),
    (Kind::Test, &["test", "test:ci", "test:run", "test:unit"]),
];
/// How many scripts in a row may call one another before the search for flags stops.
const MAX_SCRIPT_DEPTH: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Manager {
    Npm,
    Pnpm,
    Yarn,
    Bun,
    Deno,
}

impl Manager {
    fn of(folder: Folder) -> Self {
        let chosen = |folder: Folder| {
            let declared = manifest(folder, "package.json")["packageManager"].as_str().map(str::to_owned);
            let by_name =
                [("npm@", Self::Npm), ("pnpm@", Self::Pnpm), ("yarn@", Self::Yarn), ("bun@", Self::Bun)];
            let by_file = [
                ("pnpm-lock.yaml", Self::Pnpm),
                ("pnpm-workspace.yaml", Self::Pnpm),
                ("yarn.lock", Self::Yarn),
                ("bun.lock", Self::Bun),
                ("bun.lockb", Self::Bun),
                ("bunfig.toml", Self::Bun),
                ("package-lock.json", Self::Npm),
            ];
            let named =
                by_name.into_iter().find(|(name, _)| declared.as_ref().is_some_and(|d| d.starts_with(name)));
            let manager = named.or_else(|| by_file.into_iter().find(|(file, _)| folder.has(file)));
            manager.map(|(_, manager)| manager).or(folder.has_any(&DENO_CONFIGS).then_some(Self::Deno))
        };
        if !folder.has("package.json") {
            return Self::Deno;
        }
        folder.and_above().find_map(chosen).unwrap_or(Self::Npm)
    }

    fn script(self, name: &str, flag: &str) -> Command {
        let separator = if self == Self::Npm && !flag.is_empty() { "--" } else { "" };
        let run = match self {
            Self::Npm if name == "test" => "npm",
            Self::Npm => "npm run",
            Self::Pnpm => "pnpm run",
            Self::Yarn => "yarn run",
            Self::Bun => "bun run",
            Self::Deno => "deno task",
        };
        argv(&format!("{run} {name} {separator} {flag}"))
    }

    /// Runs an installed tool, and never downloads a package that happens to have its name.
    fn tool(self, line: &str) -> Command {
        let run = match self {
            Self::Npm | Self::Deno => "npx --no-install",
            Self::Pnpm => "pnpm exec",
            Self::Yarn => "yarn run",
            Self::Bun => "bun run",
        };
        argv(&format!("{run} {line}"))
    }
}

pub fn gates(survey: &Survey) -> Vec<Proposal> {
    let mut proposals: Vec<Proposal> = Vec::new();
    for folder in survey.packages(&["package.json", "deno.json", "deno.jsonc"]) {
        let package = Package::read(folder);
        if package.manifest.is_null() && folder.has("package.json") {
            // The package manager will name the fault in the file, where no gate at all would hide it.
            proposals.push(STACK.propose(folder, Kind::Test, package.manager.script("test", "")));
            continue;
        }
        let workspaces: Vec<_> =
            folder.above().filter(|above| Package::read(*above).is_workspace()).collect();
        for (kind, scripts) in SCRIPTS {
            let at_root = |proposal: &Proposal| {
                let cwd = proposal.gate.cwd.as_deref().unwrap_or_default();
                proposal.kind == kind && workspaces.iter().any(|workspace| workspace.path == cwd)
            };
            // A workspace's own script or tool is taken to cover its members.
            if !proposals.iter().any(at_root) {
                let found =
                    scripts.iter().find_map(|name| package.script(kind, name)).or_else(|| package.tool(kind));
                proposals
                    .extend(found.map(|(command, fix)| STACK.propose(folder, kind, command).fixed_by(fix)));
            }
        }
    }
    proposals
}

/// `null` when missing or broken. Whole-line comments, which Deno and TypeScript allow, are dropped.
fn manifest(folder: Folder, file: &str) -> Value {
    let text = folder.read(file);
    let lines: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    serde_json::from_str(&lines).unwrap_or_default()
}

struct Package<'a> {
    folder: Folder<'a>,
    manager: Manager,
    manifest: Value,
    deno: Value,
}

/// A check, and the command that mends what it finds.
type Check = (Command, Option<Command>);

impl<'a> Package<'a> {
    fn read(folder: Folder<'a>) -> Self {
        let deno =
            DENO_CONFIGS.iter().map(|file| manifest(folder, file)).find(Value::is_object).unwrap_or_default();
        Self { folder, manager: Manager::of(folder), manifest: manifest(folder, "package.json"), deno }
    }

    fn is_workspace(&self) -> bool {
        !self.manifest["workspaces"].is_null()
            || !self.deno["workspace"].is_null()
            || self.folder.has("pnpm-workspace.yaml")
    }

    fn text_of(&self, script: &str) -> Option<&str> {
        let task = &self.deno["tasks"][script];
        let task = task.as_str().or(task["command"].as_str()).filter(|_| self.manager == Manager::Deno);
        task.or(self.manifest["scripts"][script].as_str())
    }

    /// The words of a script, with those of the scripts that it calls.
    fn words_of(&self, script: &str) -> Vec<&str> {
        let mut words: Vec<_> = self.text_of(script).unwrap_or_default().split_whitespace().collect();
        let mut called = vec![script];
        for _ in 0..MAX_SCRIPT_DEPTH {
            let calls = words.windows(2).filter(|pair| matches!(pair[0], "run" | "task" | "yarn" | "pnpm"));
            for callee in calls.map(|pair| pair[1]).collect::<Vec<_>>() {
                if let Some(text) = self.text_of(callee).filter(|_| !called.contains(&callee)) {
                    called.push(callee);
                    words.extend(text.split_whitespace());
                }
            }
        }
        words
    }

    fn script(&self, kind: Kind, name: &str) -> Option<Check> {
        let text = self.text_of(name)?;
        let words = self.words_of(name);
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        let idle = |step: &str| {
            matches!(step.split_whitespace().next(), None | Some("echo" | "exit" | "true" | ":"))
        };
        // `check` means many things, so it has to name a type checker.
        let vague = name == "check" && !has(&["tsc", "vue-tsc", "svelte-check", "astro", "deno"]);
        if vague || text.split(['&', '|', ';']).all(idle) || has(&["--fix", "--write", "--apply"]) {
            return None;
        }

        let is_watch = |word: &&str| {
            matches!(*word, "--watch" | "--watchAll" | "--watch=true" | "--watchAll=true" | "--ui")
        };
        let watches = words.iter().any(is_watch) || has(&["-w"]) && has(&["tsc", "mocha", "vitest", "ava"]);
        let own: Vec<_> = text.split_whitespace().collect();
        let command = if watches || has(&["nodemon", "watch"]) {
            // The same tool, called once.
            let plain = !text.contains(['&', '|', ';', '"', '\'', '$', '*']) && own.iter().any(is_watch);
            let once = own.iter().filter(|word| !is_watch(word)).copied().collect::<Vec<_>>().join(" ");
            match own.first().filter(|program| plain && !program.contains('='))? {
                &"node" | &"bun" | &"deno" => argv(&once),
                &"vitest" => self.manager.tool(&format!("{once} --run")),
                _ => self.manager.tool(&once),
            }
        } else {
            // These watch unless they are told not to.
            let last = text.rsplit("&&").next().unwrap_or(text).split_whitespace().collect::<Vec<_>>();
            let flag = match last.as_slice() {
                ["vitest", rest @ ..] if !rest.contains(&"run") && !rest.contains(&"--run") => "--run",
                ["react-scripts", "test", ..] => "--watchAll=false",
                ["ng", "test", ..] => "--watch=false",
                _ => "",
            };
            self.manager.script(name, flag)
        };
        let fixers: &[&str] = match kind {
            Kind::Format => &["format", "fmt", "format:write"],
            Kind::Lint => &["lint:fix", "lint-fix", "fix"],
            Kind::Typecheck | Kind::Test => &[],
        };
        let fix = fixers.iter().find(|name| self.text_of(name).is_some());
        Some((command, fix.map(|name| self.manager.script(name, ""))))
    }

    /// The tool that the package has set up for a job that no script does.
    fn tool(&self, kind: Kind) -> Option<Check> {
        if self.manager == Manager::Deno {
            return self.deno_tool(kind);
        }
        let configured =
            |prefix| self.folder.files().any(|file| file.starts_with(prefix) && !file.contains('/'));
        let depends = |package| {
            ["dependencies", "devDependencies"].iter().any(|key| !self.manifest[key][package].is_null())
        };
        let tool = |line| Some((self.manager.tool(line), None));
        let fixable =
            |line, flag| Some((self.manager.tool(line), Some(self.manager.tool(&format!("{line} {flag}")))));
        let eslintrc = [
            ".eslintrc",
            ".eslintrc.json",
            ".eslintrc.js",
            ".eslintrc.cjs",
            ".eslintrc.yml",
            ".eslintrc.yaml",
        ];
        match kind {
            Kind::Lint if configured("biome.json") => fixable("biome check .", "--write"),
            Kind::Lint if configured("eslint.config.") || self.folder.has_any(&eslintrc) => {
                fixable("eslint .", "--fix")
            }
            Kind::Typecheck if self.folder.has("tsconfig.json") => {
                let compiler = if depends("vue-tsc") { "vue-tsc" } else { "tsc" };
                // Without `--build`, a config made of references checks no file and passes.
                let mode = if self.folder.read("tsconfig.json").contains("\"references\"") {
                    "--build"
                } else {
                    "--noEmit"
                };
                Some((self.manager.tool(&format!("{compiler} {mode}")), None))
            }
            Kind::Test if configured("vitest.config.") => tool("vitest run"),
            Kind::Test if configured("jest.config.") => tool("jest"),
            // Members' tests are left to the members, who may each have a runner of their own.
            Kind::Test if self.is_workspace() && self.manager != Manager::Bun => None,
            Kind::Test => {
                let source = self.folder.read(self.test_files().next()?);
                match () {
                    () if depends("vitest") => tool("vitest run"),
                    () if depends("jest") => tool("jest"),
                    () if self.manager == Manager::Bun || source.contains("bun:test") => {
                        Some((argv("bun test"), None))
                    }
                    () => source.contains("node:test").then(|| (argv("node --test"), None)),
                }
            }
            _ => None,
        }
    }

    fn deno_tool(&self, kind: Kind) -> Option<Check> {
        let used =
            |tool: &str| !self.deno[tool].is_null() || self.folder.survey.uses(&format!("deno {tool}"));
        match kind {
            Kind::Format => used("fmt").then(|| (argv("deno fmt --check"), Some(argv("deno fmt")))),
            Kind::Lint => used("lint").then(|| (argv("deno lint"), Some(argv("deno lint --fix")))),
            Kind::Typecheck => {
                self.folder.files().any(|file| file.ends_with(".ts")).then(|| (argv("deno check ."), None))
            }
            Kind::Test => self.test_files().next().map(|_| (argv("deno test"), None)),
        }
    }

    fn test_files(&self) -> impl Iterator<Item = &'a str> {
        self.folder.files().filter(|file| {
            let (stem, extension) = name(file).rsplit_once('.').unwrap_or_default();
            let named =
                stem == "test" || [".test", "_test", ".spec", "_spec"].iter().any(|end| stem.ends_with(end));
            matches!(extension, "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts")
                && (named || file.starts_with("test/") || file.contains("__tests__/"))
        })
    }
}
