use std::{env, fs, path::PathBuf};

const COMMAND_LIST: &str = "src-tauri/app/src/commands/mod.rs";

/// Tauri lets every window call an app's commands until a permission names them. This writes that
/// permission from the one list of commands, so that a new command is registered in one place.
fn main() {
    println!("cargo:rerun-if-changed={COMMAND_LIST}");
    let source = fs::read_to_string(COMMAND_LIST).expect("the command list is readable");
    let list = source.split_once("collect_commands![").and_then(|(_, rest)| rest.split_once(']'));
    let paths = list.expect("the command list calls collect_commands!").0.split(',');
    let names: Vec<&str> = paths.filter_map(|path| Some(path.trim().rsplit_once("::")?.1)).collect();

    let file = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("commands.toml");
    let permission = format!("[[permission]]\nidentifier = \"sprag-commands\"\ncommands.allow = {names:?}\n");
    fs::write(&file, permission).expect("OUT_DIR is writable");

    let pattern = file.display().to_string().leak();
    let manifest = tauri_build::AppManifest::new().permissions_path_pattern(pattern);
    tauri_build::try_build(tauri_build::Attributes::new().app_manifest(manifest))
        .expect("tauri.conf.json is valid");
}
