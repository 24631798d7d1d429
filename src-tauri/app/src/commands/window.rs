//! Commands about the app itself.

use std::path::PathBuf;

use sprag_core::Result;
use tauri::{AppHandle, WebviewWindow};
use tauri_plugin_dialog::DialogExt;

use crate::preferences::Theme;
use crate::shell::{State, blocking};

#[tauri::command]
#[specta::specta]
pub async fn set_theme(app: AppHandle, shell: State<'_>, theme: Theme) -> Result<()> {
    shell.prefer(|preferences| preferences.theme = theme)?;
    app.set_theme(theme.native());
    Ok(())
}

/// `job` is the id of the channel that the job reports on.
#[tauri::command]
#[specta::specta]
pub fn cancel_job(shell: State<'_>, job: u32) {
    shell.jobs.cancel(job);
}

#[tauri::command]
#[specta::specta]
pub async fn pick_folder(window: WebviewWindow) -> Result<Option<PathBuf>> {
    let dialog = window.dialog().file().set_parent(&window).set_title("Open a project's folder");
    blocking(|| Ok(dialog.blocking_pick_folder().and_then(|picked| picked.into_path().ok()))).await
}

#[tauri::command]
#[specta::specta]
pub async fn pick_file(window: WebviewWindow, title: String) -> Result<Option<PathBuf>> {
    let dialog = window.dialog().file().set_parent(&window).set_title(title);
    blocking(|| Ok(dialog.blocking_pick_file().and_then(|picked| picked.into_path().ok()))).await
}
