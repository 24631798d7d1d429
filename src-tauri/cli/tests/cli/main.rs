//! Tests of the real `sprag` binary, a module per topic. They link as one program because linking is slow.

mod agent_hooks;
mod agent_install;
#[cfg(unix)]
mod drive;
mod frame;
#[cfg(unix)]
mod gates;
mod history;
mod memory;
mod planning;
mod project;
mod reference;
mod rules;
mod spine;
mod transfer;
#[cfg(unix)]
mod tutorial;
mod weakening;

#[test]
fn no_test_file_is_forgotten() {
    let listed = include_str!("main.rs");
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_module = path.extension().is_some_and(|ending| ending == "rs") || path.join("mod.rs").exists();
        assert!(
            !is_module || name == "main" || listed.contains(&format!("mod {name};")),
            "add `mod {name};`"
        );
    }
}
