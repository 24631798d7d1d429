use std::path::PathBuf;

use serde::Serialize;
use specta::Type;
use sprag_core::approval::ApproverView;
use sprag_core::init::{InitOptions, InitPreview};
use sprag_core::{Error, Project, Result, Time, request::Inbox, status::Status};

use crate::shell::{State, blocking};
use crate::{jobs::Reporter, workspace::Workspace};

#[derive(Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct OpenedFolder {
    folder: PathBuf,
    is_project: bool,
}

/// What the sidebar, the Inbox and Now show of one project.
#[derive(Serialize, Type)]
pub struct Overview {
    inbox: Inbox,
    approvers: Vec<ApproverView>,
    /// None when `problem` says why. A plan that cannot be read must not hide what waits.
    status: Option<Status>,
    problem: Option<Error>,
}

#[tauri::command]
#[specta::specta]
pub async fn workspace(shell: State<'_>) -> Result<Workspace> {
    Ok(shell.workspace())
}

/// The folders that command lines have named since the last call.
#[tauri::command]
#[specta::specta]
pub fn take_folders(shell: State<'_>) -> Vec<PathBuf> {
    shell.take_folders()
}

/// Lists the project that the path lies in, if it lies in one. A file stands for its folder.
#[tauri::command]
#[specta::specta]
pub async fn open_folder(shell: State<'_>, path: PathBuf) -> Result<OpenedFolder> {
    let mut folder = dunce::canonicalize(&path).map_err(|cause| Error::disk(&path, cause))?;
    if !folder.is_dir() {
        folder.pop();
    }
    let Some(root) = Project::find_root(&folder) else {
        return Ok(OpenedFolder { folder, is_project: false });
    };
    shell.list(root)?;
    Ok(OpenedFolder { folder: root.into(), is_project: true })
}

/// Takes a project off the list. Its files stay as they are.
#[tauri::command]
#[specta::specta]
pub async fn forget_project(shell: State<'_>, root: PathBuf) -> Result<()> {
    shell.prefer(|preferences| {
        preferences.projects.retain(|listed| *listed != root);
        preferences.last_looked.remove(&root);
    })
}

#[tauri::command]
#[specta::specta]
pub async fn preview_set_up(folder: PathBuf) -> Result<InitPreview> {
    blocking(move || Project::preview_init(&folder)).await
}

/// Enrols the person's key at once if they have one, so that no agent can be first.
#[tauri::command]
#[specta::specta]
pub async fn set_up(shell: State<'_>, folder: PathBuf) -> Result<PathBuf> {
    let (host, keyring) = (shell.host().await, shell.keyring());
    let root = blocking(move || {
        let (project, _) = Project::init(&folder, host, InitOptions::default())?;
        keyring.public_key()?.map(|key| project.enrol(&key)).transpose()?;
        Ok(project.root().to_owned())
    })
    .await?;
    shell.list(&root)?;
    Ok(root)
}

/// Gives the demo that is on the list, or builds a new one.
#[tauri::command]
#[specta::specta]
pub async fn build_demo(shell: State<'_>, reporter: Reporter) -> Result<PathBuf> {
    let demos = shell.data.join("demos");
    let is_demo = |root: &PathBuf| dunce::canonicalize(&demos).is_ok_and(|demos| root.starts_with(demos));
    match shell.preferences().projects.into_iter().find(|root| is_demo(root) && Project::exists(root)) {
        Some(root) => Ok(root),
        None => shell.job(reporter, move |host| Project::demo(&demos, host)).await,
    }
}

#[tauri::command]
#[specta::specta]
pub async fn overview(shell: State<'_>, root: PathBuf) -> Result<Overview> {
    let look = |project: &Project| {
        let (inbox, approvers, status) = (project.inbox()?, project.approvers()?, project.status());
        Ok(Overview { inbox, approvers, problem: status.as_ref().err().cloned(), status: status.ok() })
    };
    shell.project(root, look).await
}

/// The person has seen what happened up to this moment.
#[tauri::command]
#[specta::specta]
pub async fn mark_looked(shell: State<'_>, root: PathBuf, time: Time) -> Result<()> {
    shell.prefer(|preferences| {
        preferences.last_looked.insert(root, time);
    })
}
