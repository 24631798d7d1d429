use std::path::PathBuf;

use sprag_core::{PlanView, Result};

use crate::shell::State;

#[tauri::command]
#[specta::specta]
pub async fn plan(shell: State<'_>, root: PathBuf) -> Result<PlanView> {
    shell.project(root, |project| project.plan_view()).await
}

/// Signs the edit if the key is unlocked.
#[tauri::command]
#[specta::specta]
pub async fn save_plan(shell: State<'_>, root: PathBuf, text: String, revision: String) -> Result<PlanView> {
    if shell.signer().is_ok() {
        shell.signing(root, move |project, signer| project.save_plan(&text, &revision, Some(signer))).await
    } else {
        shell.project(root, move |project| project.save_plan(&text, &revision, None)).await
    }
}

#[tauri::command]
#[specta::specta]
pub async fn sign_grant(shell: State<'_>, root: PathBuf, up_to: String, until: String) -> Result<()> {
    shell.signing(root, move |project, signer| project.grant(&up_to, &until, signer).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn revoke_grant(shell: State<'_>, root: PathBuf, id: String) -> Result<()> {
    shell.project(root, move |project| project.revoke_grants(&id).map(drop)).await
}
