//! The committed TypeScript bindings must be what the Rust types generate today.

use std::{fs, process::Command};

#[test]
fn bindings_are_fresh() {
    let scratch = tempfile::tempdir().unwrap();
    let fresh = scratch.path().join("bindings.ts");
    let app = Command::new(env!("CARGO_BIN_EXE_sprag-desktop")).arg("--write-bindings").arg(&fresh).status();
    assert!(app.unwrap().success());

    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/lib/backend/bindings.ts");
    let same = fs::read_to_string(committed).unwrap().lines().eq(fs::read_to_string(fresh).unwrap().lines());
    assert!(same, "ui/src/lib/backend/bindings.ts is stale: run `npm run bindings`");
}
