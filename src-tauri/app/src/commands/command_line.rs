use std::path::PathBuf;

use sprag_core::Result;

use crate::command_line::{put_on_path, refresh_copy};
use crate::shell::{State, blocking};

/// The `sprag` that a terminal finds, going by the PATH that the app started with.
#[tauri::command]
#[specta::specta]
pub async fn command_line(shell: State<'_>) -> Result<Option<PathBuf>> {
    Ok(shell.host().await.environment.find_program("sprag", &shell.data))
}

#[tauri::command]
#[specta::specta]
pub async fn install_command_line(shell: State<'_>) -> Result<()> {
    let (host, data) = (shell.host().await, shell.data.clone());
    blocking(move || put_on_path(&refresh_copy(&data)?, &host)).await
}
