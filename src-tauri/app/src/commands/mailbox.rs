use std::path::PathBuf;

use sprag_core::Result;
use sprag_core::mailbox::HeldLetter;

use crate::jobs::Reporter;
use crate::shell::{State, open};

#[tauri::command]
#[specta::specta]
pub async fn held_letters(shell: State<'_>, root: PathBuf) -> Result<Vec<HeldLetter>> {
    shell.project(root, |project| Ok(project.take_mail(|_| false)?.held)).await
}

/// Only if it still says what the person read.
#[tauri::command]
#[specta::specta]
pub async fn allow_letter(
    shell: State<'_>,
    root: PathBuf,
    letter: HeldLetter,
    reporter: Reporter,
) -> Result<()> {
    shell.job(reporter, move |host| open(&root, host)?.take_mail(|held| *held == letter).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn refuse_letter(shell: State<'_>, root: PathBuf, name: String) -> Result<()> {
    shell.project(root, move |project| project.refuse_letter(&name)).await
}
