use std::path::PathBuf;

use sprag_core::{PublicKey, Result, request::RequestView};

use crate::shell::State;

/// Gives the request that an approver must accept, unless the key is the first.
#[tauri::command]
#[specta::specta]
pub async fn enrol(shell: State<'_>, root: PathBuf, key: String) -> Result<Option<RequestView>> {
    shell.project(root, move |project| project.enrol(&PublicKey::parse(&key)?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn pin_approver(shell: State<'_>, key: String, pinned: bool) -> Result<()> {
    shell.keyring().set_pinned(&PublicKey::parse(&key)?, pinned)?;
    shell.look_again();
    Ok(())
}

#[tauri::command]
#[specta::specta]
pub async fn remove_approver(shell: State<'_>, root: PathBuf, key: String) -> Result<()> {
    shell
        .signing(root, move |project, signer| project.remove_approver(&PublicKey::parse(&key)?, signer))
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn reset_key(shell: State<'_>, root: PathBuf) -> Result<()> {
    shell.signing(root, |project, signer| project.reset_key(signer)).await
}
