use std::path::PathBuf;

use sprag_core::init::InitOptions;
use sprag_core::request::RequestView;
use sprag_core::template::{self, AnsweredQuestion, Answers, StartOptions, TemplateView};
use sprag_core::track::{NewTrack, TrackChange, TrackView};
use sprag_core::{Project, Result};
use tauri::{AppHandle, Manager};

use crate::shell::{State, blocking};

#[tauri::command]
#[specta::specta]
pub async fn tracks(shell: State<'_>, root: PathBuf) -> Result<Vec<TrackView>> {
    shell.project(root, |project| project.tracks()).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_track(shell: State<'_>, root: PathBuf, title: String) -> Result<TrackView> {
    shell.project(root, move |project| project.add_track(NewTrack { title, ..NewTrack::default() })).await
}

#[tauri::command]
#[specta::specta]
pub async fn switch_track(shell: State<'_>, root: PathBuf, to: String, why: String) -> Result<TrackChange> {
    shell.signing(root, move |project, signer| project.switch_track(&to, Some(&why), Some(signer))).await
}

#[tauri::command]
#[specta::specta]
pub async fn archive_track(
    shell: State<'_>,
    root: PathBuf,
    id: String,
    summary: String,
) -> Result<TrackChange> {
    shell.project(root, move |project| project.archive_track(Some(&id), Some(&summary))).await
}

#[tauri::command]
#[specta::specta]
pub async fn templates(shell: State<'_>) -> Result<Vec<TemplateView>> {
    let host = shell.host().await;
    blocking(move || Ok(template::list(&host))).await
}

/// Where a new project's folder goes unless the person chooses.
#[tauri::command]
#[specta::specta]
pub fn documents_folder(app: AppHandle) -> Option<PathBuf> {
    app.path().document_dir().or_else(|_| app.path().home_dir()).ok()
}

/// Makes `folder` a project, or with `named`, a new folder of that name within it.
#[tauri::command]
#[specta::specta]
pub async fn start_project(
    shell: State<'_>,
    folder: PathBuf,
    named: Option<String>,
    start: StartOptions,
) -> Result<PathBuf> {
    let (host, keyring) = (shell.host().await, shell.keyring());
    let root = blocking(move || {
        let options = InitOptions { approver: keyring.public_key()?, template: Some(start) };
        let project = match named {
            Some(name) => Project::init_new(&folder, &name, host, options)?,
            None => Project::init(&folder, host, options)?.0,
        };
        Ok(project.root().to_owned())
    })
    .await?;
    shell.list(&root)?;
    Ok(root)
}

#[tauri::command]
#[specta::specta]
pub async fn start_template(
    shell: State<'_>,
    root: PathBuf,
    start: StartOptions,
) -> Result<Option<RequestView>> {
    shell
        .signing_if_unlocked(root, move |project, signer| Ok(project.start_template(&start, signer)?.request))
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn track_questions(
    shell: State<'_>,
    root: PathBuf,
    track: String,
) -> Result<Vec<AnsweredQuestion>> {
    shell.project(root, move |project| project.questions(Some(&track))).await
}

#[tauri::command]
#[specta::specta]
pub async fn answer_questions(
    shell: State<'_>,
    root: PathBuf,
    track: String,
    answers: Answers,
) -> Result<Option<RequestView>> {
    shell
        .signing_if_unlocked(root, move |project, signer| {
            Ok(project.answer(Some(&track), &answers, signer)?.request)
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn save_template(shell: State<'_>, root: PathBuf, track: String, name: String) -> Result<PathBuf> {
    shell.project(root, move |project| project.save_template(&name, Some(&track))).await
}
