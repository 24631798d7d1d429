use std::path::PathBuf;

use sprag_core::history::{Audit, AuditOptions, Checkup, Compacted, Redacted, Repair};
use sprag_core::{Project, Result};
use sprag_gates::Checker;

use crate::shell::{self, State};

#[tauri::command]
#[specta::specta]
pub async fn audit(shell: State<'_>, root: PathBuf) -> Result<Audit> {
    shell.project(root, |project| project.audit(&AuditOptions::default())).await
}

#[tauri::command]
#[specta::specta]
pub async fn checkup(shell: State<'_>, root: PathBuf) -> Result<Checkup> {
    let check = |project: &Project| {
        let checker = Checker::open(project.root(), None, None, project.host().environment.clone());
        let mut checkup = project.checkup()?;
        checkup.problems.extend(checker.map_or_else(|error| vec![error.into()], |it| it.problems()));
        Ok(checkup)
    };
    shell.project(root, check).await
}

#[tauri::command]
#[specta::specta]
pub async fn repair(shell: State<'_>, root: PathBuf) -> Result<Repair> {
    let host = shell.host().await;
    shell::blocking(move || {
        Project::prepare_repair(&root, &host)?;
        shell::open(&root, host)?.repair()
    })
    .await
}

/// Signs only for the problems that the person was shown.
#[tauri::command]
#[specta::specta]
pub async fn write_off(shell: State<'_>, root: PathBuf, hashes: Vec<String>) -> Result<Repair> {
    shell.signing(root, move |project, signer| project.write_off(Some(&hashes), signer)).await
}

#[tauri::command]
#[specta::specta]
pub async fn redact(shell: State<'_>, root: PathBuf, secret: String) -> Result<Redacted> {
    shell.signing(root, move |project, signer| project.redact(&secret, signer)).await
}

#[tauri::command]
#[specta::specta]
pub async fn compact(shell: State<'_>, root: PathBuf) -> Result<Compacted> {
    shell.project(root, Project::compact).await
}
