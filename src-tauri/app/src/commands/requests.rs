use std::path::PathBuf;

use sprag_core::{Result, approval::Approval, request::RequestReview};

use crate::jobs::Reporter;
use crate::shell::{State, open_to_sign};

#[tauri::command]
#[specta::specta]
pub async fn review(shell: State<'_>, root: PathBuf, id: String) -> Result<RequestReview> {
    shell.project(root, move |project| project.review(&id)).await
}

/// `revision` is that of the review which the person has read.
#[tauri::command]
#[specta::specta]
pub async fn approve(
    shell: State<'_>,
    root: PathBuf,
    id: String,
    revision: String,
    reporter: Reporter,
) -> Result<Approval> {
    let signer = shell.signer()?;
    shell
        .job(reporter, move |host| open_to_sign(&root, host, &signer)?.approve(&id, &signer, Some(&revision)))
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn reject(shell: State<'_>, root: PathBuf, id: String, why: String) -> Result<Approval> {
    shell.signing(root, move |project, signer| project.reject(&id, &why, signer)).await
}
