use std::path::PathBuf;

use sprag_core::Result;
use sprag_core::claim::TriedClaim;
use sprag_core::evidence::Evidence;
use sprag_core::note::{Hypothesis, HypothesisState, Ledger, LedgerQuery, NewNote, NoteDetail};
use sprag_core::suggestion::{Answered, Suggestion};

use crate::jobs::Reporter;
use crate::shell::{State, open};

const HYPOTHESES: u32 = 200;
const RUNS: u32 = 50;

#[tauri::command]
#[specta::specta]
pub async fn ledger(shell: State<'_>, root: PathBuf, query: LedgerQuery) -> Result<Ledger> {
    shell.project(root, move |project| project.ledger(&query)).await
}

#[tauri::command]
#[specta::specta]
pub async fn note_detail(shell: State<'_>, root: PathBuf, id: String) -> Result<NoteDetail> {
    shell.project(root, move |project| project.note_detail(&id)).await
}

/// A job, since its claim may run a command.
#[tauri::command]
#[specta::specta]
pub async fn add_note(shell: State<'_>, root: PathBuf, note: NewNote, reporter: Reporter) -> Result<()> {
    shell.job(reporter, move |host| open(&root, host)?.add_note(note).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn withdraw_note(shell: State<'_>, root: PathBuf, id: String, reason: String) -> Result<()> {
    shell.project(root, move |project| project.withdraw_note(&id, Some(&reason)).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn promote_note(shell: State<'_>, root: PathBuf, id: String) -> Result<()> {
    shell.project(root, move |project| project.promote_note(&id).map(drop)).await
}

/// Lets the open packet rest on the note.
#[tauri::command]
#[specta::specta]
pub async fn cite_note(shell: State<'_>, root: PathBuf, id: String) -> Result<()> {
    shell.project(root, move |project| project.cite(None, &[id]).map(drop)).await
}

/// Frees the open packet of a note that was withdrawn.
#[tauri::command]
#[specta::specta]
pub async fn drop_citation(shell: State<'_>, root: PathBuf, id: String) -> Result<()> {
    shell.project(root, move |project| project.drop_citations(None, &[id]).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn hypotheses(shell: State<'_>, root: PathBuf) -> Result<Vec<Hypothesis>> {
    shell.project(root, |project| project.hypotheses(HYPOTHESES)).await
}

#[tauri::command]
#[specta::specta]
pub async fn recent_runs(shell: State<'_>, root: PathBuf) -> Result<Vec<(String, Evidence)>> {
    let named = |evidence: Evidence| (evidence.run.runnable.shell_line(), evidence);
    shell
        .project(root, move |project| Ok(project.recent_evidence(RUNS)?.into_iter().map(named).collect()))
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn judge_hypothesis(
    shell: State<'_>,
    root: PathBuf,
    id: String,
    state: HypothesisState,
    evidence: Option<String>,
    reason: String,
) -> Result<()> {
    shell
        .project(root, move |project| {
            project.judge_hypothesis(&id, state, evidence.as_deref(), Some(&reason)).map(drop)
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn try_claims(
    shell: State<'_>,
    root: PathBuf,
    run_commands: bool,
    reporter: Reporter,
) -> Result<Vec<TriedClaim>> {
    shell.job(reporter, move |host| open(&root, host)?.try_claims(run_commands)).await
}

#[tauri::command]
#[specta::specta]
pub async fn suggestions(shell: State<'_>, root: PathBuf) -> Result<Vec<Suggestion>> {
    shell.project(root, |project| project.suggestions()).await
}

/// With the key locked, retiring a rule becomes a request.
#[tauri::command]
#[specta::specta]
pub async fn accept_suggestion(shell: State<'_>, root: PathBuf, id: String) -> Result<Answered> {
    let signer = shell.signer().ok();
    shell.project(root, move |project| project.accept_suggestion(&id, signer.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn dismiss_suggestion(shell: State<'_>, root: PathBuf, id: String) -> Result<()> {
    shell.project(root, move |project| project.dismiss_suggestion(&id).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn handoff(shell: State<'_>, root: PathBuf) -> Result<String> {
    shell.project(root, |project| Ok(project.handoff()?.text)).await
}
