//! What a command depends on besides its `inputs`: programs, scripts and variables.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::Gate;
use crate::{Command, Environment};

/// These change what common tools do, whether or not a gate names them.
const TOOL_VARIABLES: &[&str] = &[
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "CC",
    "CFLAGS",
    "CGO_ENABLED",
    "CI",
    "CXX",
    "CXXFLAGS",
    "GOARCH",
    "GOFLAGS",
    "GOOS",
    "GOTOOLCHAIN",
    "JAVA_HOME",
    "LDFLAGS",
    "MYPYPATH",
    "NODE_ENV",
    "NODE_OPTIONS",
    "NODE_PATH",
    "PYTEST_ADDOPTS",
    "PYTHONOPTIMIZE",
    "PYTHONPATH",
    "PYTHONWARNINGS",
    "RUSTDOCFLAGS",
    "RUSTFLAGS",
    "RUSTUP_TOOLCHAIN",
    "TZ",
    "VIRTUAL_ENV",
];

/// These differ from one call to the next. PATH counts through the programs that it finds.
const RESTLESS_VARIABLES: &[&str] = &["OLDPWD", "PATH", "PWD", "SHLVL", "SPRAG_RUNS"];

const SCRIPT_EXTENSIONS: &[&str] =
    &["bash", "bat", "cjs", "cmd", "js", "mjs", "mts", "php", "pl", "ps1", "py", "rb", "sh", "ts", "zsh"];
pub const MAX_SCRIPT_BYTES: u64 = 256 * 1024;

/// Every path that a word of the command may stand for, whether it exists or not.
pub fn files(command: &Command, folder: &Path, environment: &Environment) -> BTreeSet<PathBuf> {
    let words = command.words();
    let mut files = BTreeSet::from_iter(super::scripts::started_by(&command.to_string(), folder));
    let runs_packages = words.iter().any(|word| is_package_runner(word));
    for word in words.into_iter().filter(|word| word.len() < 256 && !word.contains(['\n', '\0'])) {
        if word.starts_with('-') {
            continue;
        }
        files.insert(folder.join(word));
        files.extend(environment.find_program(word, folder));
        files.extend(recipes(word).iter().map(|name| folder.join(name)));
        if runs_packages {
            files.insert(folder.join("node_modules/.bin").join(word));
        }
        if word == "cargo" {
            files.extend(rust_toolchains(environment));
        }
    }
    // Devices, and whatever lives in /proc, have no content to compare.
    files.retain(|file| !file.starts_with("/dev") && !file.starts_with("/proc"));
    files.into_iter().map(|file| file.components().collect()).collect()
}

pub fn is_package_runner(word: &str) -> bool {
    matches!(word, "npm" | "npx" | "pnpm" | "yarn" | "bun" | "bunx")
}

/// Files that tell a launcher what to start.
fn recipes(program: &str) -> &'static [&'static str] {
    match program {
        _ if is_package_runner(program) => {
            &["package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"]
        }
        "cargo" => &["rust-toolchain", "rust-toolchain.toml", ".cargo/config.toml"],
        "deno" => &["deno.json", "deno.jsonc"],
        "just" => &["justfile", "Justfile"],
        "make" => &["GNUmakefile", "Makefile", "makefile"],
        "uv" | "poetry" => &["pyproject.toml", "uv.lock", "poetry.lock"],
        _ => &[],
    }
}

/// rustup's `cargo` is a stand-in that stays the same when the toolchain is updated or switched.
fn rust_toolchains(environment: &Environment) -> Vec<PathBuf> {
    let user = environment.get("HOME").or_else(|| environment.get("USERPROFILE"));
    let home = environment.get("RUSTUP_HOME").map(PathBuf::from);
    let Some(home) = home.or_else(|| Some(Path::new(user?).join(".rustup"))) else { return Vec::new() };
    let updates = std::fs::read_dir(home.join("update-hashes")).into_iter().flatten().flatten();
    updates.map(|entry| entry.path()).chain([home.join("settings.toml")]).collect()
}

/// Whether the command holds `> file`.
pub fn redirects_to(command: &Command, folder: &Path, file: &Path) -> bool {
    command
        .to_string()
        .split('>')
        .skip(1)
        .any(|rest| Command::Shell(rest.into()).words().first().is_some_and(|word| folder.join(word) == file))
}

/// Whether the file is code to run, rather than something that a run might write.
pub fn is_code(file: &Path, environment: &Environment) -> bool {
    let by_name = file.extension().is_some_and(|found| SCRIPT_EXTENSIONS.iter().any(|known| found == *known));
    by_name || file.to_str().is_some_and(|path| environment.find_program(path, Path::new("")).is_some())
}

/// The variables that count: the gate's own, the common ones, and any word in capitals in the
/// command or in a script that it names.
pub fn variables(
    gate: &Gate,
    command: &Command,
    files: &BTreeSet<PathBuf>,
    environment: &Environment,
) -> BTreeSet<String> {
    let is_small = |file: &&PathBuf| {
        file.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_SCRIPT_BYTES)
    };
    let scripts = files.iter().filter(is_small).filter(|file| is_code(file, environment));
    let texts = scripts.filter_map(|file| std::fs::read_to_string(file).ok()).chain([command.to_string()]);
    let mut names: BTreeSet<String> = TOOL_VARIABLES.iter().map(|name| (*name).to_owned()).collect();
    for text in texts {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let capitals = words.filter(|word| {
            word.starts_with(|c: char| c.is_ascii_uppercase())
                && !word.contains(|c: char| c.is_ascii_lowercase())
        });
        names.extend(capitals.filter(|word| !RESTLESS_VARIABLES.contains(word)).map(str::to_owned));
    }
    names.extend(gate.env.iter().cloned());
    names
}
