use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_core::Result;
use sprag_core::loops::{Loop, NewLoop};

use crate::shell::State;

const CLOSED: u32 = 20;

#[derive(Serialize, Type)]
pub struct LoopList {
    open: Vec<Loop>,
    closed: Vec<Loop>,
}

#[derive(Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum LoopChange {
    Close,
    Snooze,
    Assign,
    StartRound,
    EndCycle,
}

#[tauri::command]
#[specta::specta]
pub async fn loops(shell: State<'_>, root: PathBuf) -> Result<LoopList> {
    shell
        .project(root, |project| {
            Ok(LoopList { open: project.loops()?, closed: project.closed_loops(CLOSED)? })
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn open_loop(shell: State<'_>, root: PathBuf, wanted: NewLoop) -> Result<Loop> {
    shell.project(root, move |project| project.open_loop(&wanted)).await
}

/// `text` is the resolution, the date or the owner.
#[tauri::command]
#[specta::specta]
pub async fn change_loop(
    shell: State<'_>,
    root: PathBuf,
    id: String,
    change: LoopChange,
    text: String,
) -> Result<Loop> {
    shell
        .project(root, move |project| match change {
            LoopChange::Close => project.close_loop(&id, Some(&text), None),
            LoopChange::Snooze => project.snooze_loop(&id, &text),
            LoopChange::Assign => project.assign_loop(&id, Some(&text)),
            LoopChange::StartRound => project.start_round(&id),
            LoopChange::EndCycle => project.end_cycle(&id, Some(&text)),
        })
        .await
}
