use std::path::PathBuf;

use sprag_core::Result;
use sprag_core::timeline::{RawEntry, Timeline, TimelineQuery};

use crate::shell::State;

#[tauri::command]
#[specta::specta]
pub async fn timeline(shell: State<'_>, root: PathBuf, query: TimelineQuery) -> Result<Timeline> {
    shell.project(root, move |project| project.timeline(&query)).await
}

#[tauri::command]
#[specta::specta]
pub async fn raw_entry(shell: State<'_>, root: PathBuf, hash: String) -> Result<RawEntry> {
    shell.project(root, move |project| project.raw_entry(&hash)).await
}
