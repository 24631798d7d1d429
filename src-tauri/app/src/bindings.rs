//! Writes the TypeScript for the commands, the events and their types.

use std::{error::Error, fs, path::Path};

use specta_typescript::Typescript;
use tauri::Wry;
use tauri_specta::Builder;

pub fn write(commands: &Builder<Wry>, file: &Path) -> Result<(), Box<dyn Error>> {
    commands.export(Typescript::default(), file)?;
    Ok(fs::write(file, as_written(&fs::read_to_string(file)?))?)
}

/// specta gives most types twice, as Rust writes them and as it would read them, and then their
/// union. Rust reads all that it writes, so the page needs only the first.
fn as_written(typescript: &str) -> String {
    let is_spare = |block: &str| {
        let declaration = block.lines().find_map(|line| line.strip_prefix("export type ")?.split_once(" = "));
        declaration.is_some_and(|(name, body)| {
            name.ends_with("_Deserialize") || body.starts_with(&format!("{name}_Serialize | "))
        })
    };
    let kept: Vec<&str> = typescript.split("\n\n").filter(|block| !is_spare(block)).collect();
    kept.join("\n\n").replace("_Serialize", "").replace("_Deserialize", "")
}
