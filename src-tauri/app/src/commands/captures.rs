use std::path::PathBuf;

use sprag_core::Result;
use sprag_core::capture::Capture;

use crate::shell::State;

const SHOWN: u32 = 60;

/// Those of the packets, or with none named, all.
#[tauri::command]
#[specta::specta]
pub async fn captures(shell: State<'_>, root: PathBuf, packets: Option<Vec<String>>) -> Result<Vec<Capture>> {
    shell.project(root, move |project| project.captures(packets.as_deref(), SHOWN)).await
}

#[tauri::command]
#[specta::specta]
pub async fn captured_bytes(shell: State<'_>, root: PathBuf, id: String) -> Result<Vec<u8>> {
    shell.project(root, move |project| project.captured_bytes(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn capture_file(shell: State<'_>, root: PathBuf, file: PathBuf) -> Result<Capture> {
    shell.project(root, move |project| project.capture_file(&file, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn send_file(shell: State<'_>, root: PathBuf, file: PathBuf, to: PathBuf) -> Result<Capture> {
    shell.project(root, move |project| project.send_file(&file, &to, None)).await
}
