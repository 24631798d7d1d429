use std::path::PathBuf;

use sprag_core::Result;
use sprag_core::catalog::{NewTool, Tool, ToolView};
use sprag_core::program::{MemberChange, MemberState, NewMember, Portfolio, Pulled, RollUp, Subscription};

use crate::jobs::Reporter;
use crate::shell::{State, open};

#[tauri::command]
#[specta::specta]
pub async fn portfolio(shell: State<'_>, root: PathBuf) -> Result<Portfolio> {
    shell.project(root, |project| project.portfolio()).await
}

#[tauri::command]
#[specta::specta]
pub async fn spawn_member(shell: State<'_>, root: PathBuf, member: NewMember) -> Result<MemberChange> {
    shell.signing(root, move |project, signer| project.spawn(&member, Some(signer))).await
}

#[tauri::command]
#[specta::specta]
pub async fn move_member(
    shell: State<'_>,
    root: PathBuf,
    id: String,
    state: MemberState,
    reason: String,
) -> Result<MemberChange> {
    shell
        .signing_if_unlocked(root, move |project, signer| {
            project.move_member(&id, state, Some(&reason), signer)
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn roll_up(shell: State<'_>, root: PathBuf, summary: String) -> Result<RollUp> {
    shell.project(root, move |project| project.roll_up(Some(&summary))).await
}

#[tauri::command]
#[specta::specta]
pub async fn subscriptions(shell: State<'_>, root: PathBuf) -> Result<Vec<Subscription>> {
    shell.project(root, |project| project.subscriptions()).await
}

#[tauri::command]
#[specta::specta]
pub async fn subscribe(shell: State<'_>, root: PathBuf, folder: PathBuf, topic: String) -> Result<Pulled> {
    shell.project(root, move |project| project.subscribe(Some(&topic), &folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn unsubscribe(shell: State<'_>, root: PathBuf, id: String) -> Result<()> {
    shell.project(root, move |project| project.unsubscribe(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn pull_shared(shell: State<'_>, root: PathBuf) -> Result<Pulled> {
    shell.project(root, |project| project.pull_shared()).await
}

/// Of this project, or of the one in that folder.
#[tauri::command]
#[specta::specta]
pub async fn tools(shell: State<'_>, root: PathBuf, from: Option<PathBuf>) -> Result<Vec<ToolView>> {
    shell.project(root, move |project| project.tools(from.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn pin_tool(shell: State<'_>, root: PathBuf, tool: NewTool, reporter: Reporter) -> Result<Tool> {
    shell.job(reporter, move |host| open(&root, host)?.pin_tool(&tool)).await
}

#[tauri::command]
#[specta::specta]
pub async fn take_tool(
    shell: State<'_>,
    root: PathBuf,
    name: String,
    from: PathBuf,
    reporter: Reporter,
) -> Result<Tool> {
    shell.job(reporter, move |host| open(&root, host)?.take_tool(&name, &from)).await
}

#[tauri::command]
#[specta::specta]
pub async fn check_tool(shell: State<'_>, root: PathBuf, name: String, reporter: Reporter) -> Result<Tool> {
    shell.job(reporter, move |host| open(&root, host)?.check_tool(&name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_tool(shell: State<'_>, root: PathBuf, name: String) -> Result<Tool> {
    shell.project(root, move |project| project.remove_tool(&name)).await
}
