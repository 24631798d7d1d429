//! The scripts that a command starts without naming their files: through `cd`, a module name, a
//! package script or a Makefile.

use std::fs;
use std::path::{Path, PathBuf};

use super::named::{MAX_SCRIPT_BYTES, is_package_runner};

const MAX_DEPTH: usize = 4;
const MAX_SCRIPTS: usize = 64;
/// A script here is made by the gate itself, from its inputs.
const BUILD_FOLDERS: &[&str] = &["build", "dist", "node_modules", "out", "target"];

pub fn started_by(line: &str, folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    follow(line, folder, MAX_DEPTH, &mut found);
    found
}

fn follow(text: &str, start: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    let Some(depth) = depth.checked_sub(1) else { return };
    let mut folder = start.to_owned();
    for step in text.split(['\n', ';', '&', '|']) {
        let words = step.split(|c: char| c.is_whitespace() || "\"'()@".contains(c));
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        for (at, program) in words.iter().enumerate() {
            let arguments = &words[at + 1..];
            let operand = arguments.iter().find(|word| !word.starts_with('-') && **word != "run");
            let names = match (*program, arguments.contains(&"-m"), operand) {
                ("cd", _, Some(inner)) => {
                    folder.push(inner);
                    continue;
                }
                ("make", ..) => vec!["Makefile".into()],
                (runner, _, Some(name)) if is_package_runner(runner) => {
                    follow(&package_script(&folder, name), &folder, depth, found);
                    continue;
                }
                (python, true, Some(module)) if python.starts_with("python") => {
                    let module = module.replace('.', "/");
                    vec![format!("{module}.py"), format!("{module}/__main__.py")]
                }
                ("node", _, Some(script)) => vec![(*script).into(), format!("{script}.js")],
                ("sh" | "bash" | "tsx" | "python" | "python3", _, Some(script)) => vec![(*script).into()],
                (script, ..) if at == 0 && script.starts_with("./") => vec![script.into()],
                _ => continue,
            };
            for name in names.iter().filter(|name| !name.split('/').any(|part| BUILD_FOLDERS.contains(&part)))
            {
                let file = folder.join(name);
                if found.len() < MAX_SCRIPTS && !found.contains(&file) && file.is_file() {
                    let is_shell = name == "Makefile" || name.ends_with(".sh");
                    let inner = if is_shell { small_text(&file) } else { String::new() };
                    found.push(file);
                    follow(&inner, &folder, depth, found);
                }
            }
        }
    }
}

fn package_script(folder: &Path, name: &str) -> String {
    let manifest: serde_json::Value =
        serde_json::from_str(&small_text(&folder.join("package.json"))).unwrap_or_default();
    let script = |hook| manifest["scripts"][format!("{hook}{name}")].as_str().unwrap_or_default();
    ["pre", "", "post"].map(script).join("\n")
}

fn small_text(file: &Path) -> String {
    let is_small = file.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_SCRIPT_BYTES);
    is_small.then(|| fs::read_to_string(file).ok()).flatten().unwrap_or_default()
}
