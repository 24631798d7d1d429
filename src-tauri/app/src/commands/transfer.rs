//! Import and export.

use std::path::PathBuf;

use sprag_core::export::{Choice, Format, Selection};
use sprag_core::import::{ImportOptions, Report, Source};
use sprag_core::{Project, Result};
use tauri::WebviewWindow;
use tauri_plugin_dialog::DialogExt;

use crate::shell::{State, blocking};

#[tauri::command]
#[specta::specta]
pub async fn preview_import(shell: State<'_>, source: PathBuf, unverified: bool) -> Result<Vec<Report>> {
    let host = shell.host().await;
    blocking(move || {
        Project::preview_import(Source::Path(source), &host, ImportOptions { from: None, unverified })
    })
    .await
}

/// A project that this creates gets the person's key at once, as with `set_up`.
#[tauri::command]
#[specta::specta]
pub async fn import_into(
    shell: State<'_>,
    folder: PathBuf,
    source: PathBuf,
    unverified: bool,
) -> Result<Vec<Report>> {
    let (host, keyring) = (shell.host().await, shell.keyring());
    let (root, reports) = blocking(move || {
        let options = ImportOptions { from: None, unverified };
        let (project, import) = Project::import(&folder, Source::Path(source), host, options)?;
        keyring.public_key()?.filter(|_| import.created).map(|key| project.enrol(&key)).transpose()?;
        Ok((project.root().to_owned(), import.sources))
    })
    .await?;
    shell.list(&root)?;
    Ok(reports)
}

/// The person names the file in the system's own dialog, so the page cannot choose where to write.
#[tauri::command]
#[specta::specta]
pub async fn save_export(
    window: WebviewWindow,
    shell: State<'_>,
    root: PathBuf,
    format: Format,
    selection: Selection,
) -> Result<Option<PathBuf>> {
    let export = move |project: &Project| Ok((project.name(), project.export(format, &selection)?));
    let (name, text) = shell.project(root, export).await?;
    let dialog = window.dialog().file().set_parent(&window).set_title("Export");
    let dialog = dialog.set_file_name(format!("{name}.{}", format.extension()));
    blocking(move || {
        let path = dialog.blocking_save_file().and_then(|picked| picked.into_path().ok());
        path.iter().try_for_each(|path| sprag_core::replace_file(path, text.as_bytes()))?;
        Ok(path)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn export_text(
    shell: State<'_>,
    root: PathBuf,
    format: Format,
    selection: Selection,
) -> Result<String> {
    shell.project(root, move |project| project.export(format, &selection)).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_choices(shell: State<'_>, root: PathBuf) -> Result<Vec<Choice>> {
    shell.project(root, |project| project.export_choices()).await
}
