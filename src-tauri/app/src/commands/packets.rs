use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_core::backlog::{Idea, Promotion};
use sprag_core::packet::{Board, PacketDetail, PacketDraft, Record, Risk};
use sprag_core::request::RequestView;
use sprag_core::{Error, Result};

use crate::shell::State;

/// A packet's terms as the form holds them, with claims in their one-line form.
#[derive(Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct PacketForm {
    title: String,
    detail: String,
    checks: Vec<String>,
    claims: Vec<String>,
    confirm: Vec<String>,
    after: Vec<String>,
    phase: String,
    stage: String,
    risk: Risk,
    scope: Vec<String>,
    read_only: bool,
    tools: Vec<String>,
    seals: Vec<String>,
    records: Vec<Record>,
}

impl From<PacketDraft> for PacketForm {
    fn from(PacketDraft { title, options, .. }: PacketDraft) -> Self {
        Self {
            title,
            detail: options.detail.unwrap_or_default(),
            checks: options.checks,
            claims: options.claims.iter().map(|claim| claim.line()).collect(),
            confirm: options.confirm,
            after: options.after,
            phase: options.phase.unwrap_or_default(),
            stage: options.stage.unwrap_or_default(),
            risk: options.risk,
            scope: options.scope,
            read_only: options.read_only,
            tools: options.tools,
            seals: options.seals,
            records: options.records,
        }
    }
}

impl PacketForm {
    fn over(self, mut draft: PacketDraft) -> Result<PacketDraft> {
        let options = &mut draft.options;
        options.claims = self.claims.iter().map(|line| line.parse()).collect::<Result<_>>()?;
        (options.detail, options.phase) = (Some(self.detail), Some(self.phase));
        options.stage = Some(self.stage).filter(|stage| !stage.is_empty());
        (options.checks, options.confirm, options.after) = (self.checks, self.confirm, self.after);
        (options.risk, options.scope, options.read_only) = (self.risk, self.scope, self.read_only);
        (options.tools, options.seals, options.records) = (self.tools, self.seals, self.records);
        Ok(PacketDraft { title: self.title, ..draft })
    }
}

#[tauri::command]
#[specta::specta]
pub async fn board(shell: State<'_>, root: PathBuf, track: Option<String>) -> Result<Board> {
    shell.project(root, move |project| project.board(track.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn packet_detail(shell: State<'_>, root: PathBuf, id: String) -> Result<PacketDetail> {
    shell.project(root, move |project| project.packet_detail(&id)).await
}

/// An empty one without an id.
#[tauri::command]
#[specta::specta]
pub async fn packet_form(shell: State<'_>, root: PathBuf, id: Option<String>) -> Result<PacketForm> {
    let Some(id) = id else { return Ok(PacketDraft::default().into()) };
    shell.project(root, move |project| project.packet_draft(&id).map(Into::into)).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_packet(shell: State<'_>, root: PathBuf, track: String, form: PacketForm) -> Result<()> {
    let draft = form.over(PacketDraft::default())?;
    shell.project(root, move |project| project.add_packets(Some(&track), vec![draft]).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn plan_from_file(shell: State<'_>, root: PathBuf, track: String, file: PathBuf) -> Result<u32> {
    shell
        .project(root, move |project| {
            let bytes = std::fs::read(&file).map_err(|cause| Error::disk(&file, cause))?;
            let drafts = PacketDraft::parse_all(&file.display().to_string(), &bytes)?;
            Ok(project.add_packets(Some(&track), drafts)?.added)
        })
        .await
}

/// Gives the request, if the edit needs a signature and the key is locked.
#[tauri::command]
#[specta::specta]
pub async fn edit_packet(
    shell: State<'_>,
    root: PathBuf,
    id: String,
    form: PacketForm,
) -> Result<Option<RequestView>> {
    shell
        .signing_if_unlocked(root, move |project, signer| {
            let edited = form.over(project.packet_draft(&id)?)?;
            Ok(project.edit_packet(&id, |draft| *draft = edited, signer)?.request)
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn move_packet(shell: State<'_>, root: PathBuf, id: String, before: Option<String>) -> Result<()> {
    shell.project(root, move |project| project.move_packet(&id, before.as_deref()).map(drop)).await
}

/// Gives the request, as `edit_packet` does.
#[tauri::command]
#[specta::specta]
pub async fn drop_packet(
    shell: State<'_>,
    root: PathBuf,
    id: String,
    reason: String,
) -> Result<Option<RequestView>> {
    shell
        .signing_if_unlocked(root, move |project, signer| {
            Ok(project.drop_packet(Some(&id), &reason, signer)?.request)
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn reopen_packet(shell: State<'_>, root: PathBuf, id: String, reason: String) -> Result<()> {
    shell.project(root, move |project| project.reopen_packet(&id, &reason).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn backlog(shell: State<'_>, root: PathBuf) -> Result<Vec<Idea>> {
    shell.project(root, |project| project.backlog(false)).await
}

#[tauri::command]
#[specta::specta]
pub async fn keep_idea(shell: State<'_>, root: PathBuf, text: String) -> Result<Idea> {
    shell.project(root, move |project| project.later(&text)).await
}

#[tauri::command]
#[specta::specta]
pub async fn promote_idea(shell: State<'_>, root: PathBuf, id: String, to: Promotion) -> Result<Idea> {
    shell.project(root, move |project| project.promote_idea(&id, to)).await
}

#[tauri::command]
#[specta::specta]
pub async fn drop_idea(shell: State<'_>, root: PathBuf, id: String) -> Result<Idea> {
    shell.project(root, move |project| project.drop_idea(&id, None)).await
}
