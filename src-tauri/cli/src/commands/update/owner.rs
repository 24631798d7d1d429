//! Tells from where a program lies what installed it. Replacing it would falsify that tool's records.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use crate::surroundings;

pub struct Owner {
    pub name: &'static str,
    pub advice: &'static str,
}

/// A folder's name, the tool that keeps its programs below it, and how that updates them.
const BY_FOLDER: &[(&str, &str, &str)] = &[
    ("node_modules", "an npm package", "Install the package's latest version with npm, pnpm, yarn or Bun."),
    ("Cellar", "Homebrew", "Run `brew upgrade sprag`."),
    ("scoop", "Scoop", "Run `scoop update sprag`."),
    ("WinGet", "WinGet", "Run `winget upgrade sprag`."),
];
const SYSTEM_FOLDERS: &[&str] = &["/usr/bin", "/nix/store", "/snap"];

/// `program` has no link in it.
pub fn of(program: &Path) -> Option<Owner> {
    let folder = program.parent()?;
    let apps_copy = surroundings::data().and_then(|data| data.join("bin").canonicalize().ok());
    let cargos_records = fs::read_to_string(folder.with_file_name(".crates.toml")).unwrap_or_default();
    let (name, advice) = if folder.join(format!("sprag-desktop{EXE_SUFFIX}")).exists()
        || apps_copy.is_some_and(|copy| copy == folder)
    {
        ("the Sprag app", "Update the app, under Updates in its Settings.")
    } else if cargos_records.contains("\"sprag-cli ") {
        ("Cargo", "Run the `cargo install` command again that installed it.")
    } else if SYSTEM_FOLDERS.iter().any(|system| program.starts_with(system)) {
        ("the system's package manager", "Update it with that.")
    } else {
        let (_, name, advice) =
            BY_FOLDER.iter().find(|(known, ..)| folder.iter().any(|part| part == *known))?;
        (*name, *advice)
    };
    Some(Owner { name, advice })
}
