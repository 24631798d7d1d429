use std::path::PathBuf;

use serde::Serialize;
use specta::Type;
use sprag_core::Result;
use sprag_core::rules::{Convened, Directive, MeasureView, NewRule, Policy, PolicyView, RuleView};

use crate::jobs::Reporter;
use crate::shell::{State, open, open_to_sign};

#[derive(Serialize, Type)]
pub struct Rulebook {
    rules: Vec<RuleView>,
    measures: Vec<MeasureView>,
    policy: PolicyView,
    directives: Vec<Directive>,
}

#[tauri::command]
#[specta::specta]
pub async fn rulebook(shell: State<'_>, root: PathBuf) -> Result<Rulebook> {
    shell
        .project(root, |project| {
            Ok(Rulebook {
                rules: project.rules()?,
                measures: project.measures()?,
                policy: project.policy_view()?,
                directives: project.directives()?,
            })
        })
        .await
}

/// A job, since a measurement is taken at once.
#[tauri::command]
#[specta::specta]
pub async fn add_rule(shell: State<'_>, root: PathBuf, rule: NewRule, reporter: Reporter) -> Result<()> {
    let signer = shell.signer()?;
    shell
        .job(reporter, move |host| {
            open_to_sign(&root, host, &signer)?.add_rule(rule, Some(&signer)).map(drop)
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_rule(shell: State<'_>, root: PathBuf, id: String) -> Result<()> {
    shell.signing(root, move |project, signer| project.remove_rule(&id, Some(signer)).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn reset_measure(shell: State<'_>, root: PathBuf, name: String, reporter: Reporter) -> Result<()> {
    let signer = shell.signer()?;
    let reset = move |host| open_to_sign(&root, host, &signer)?.reset_measure(&name, Some(&signer)).map(drop);
    shell.job(reporter, reset).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_policy(shell: State<'_>, root: PathBuf, policy: Policy) -> Result<()> {
    shell.signing(root, move |project, signer| project.set_policy(policy, Some(signer)).map(drop)).await
}

#[tauri::command]
#[specta::specta]
pub async fn send_directive(shell: State<'_>, root: PathBuf, text: String) -> Result<Directive> {
    shell.signing(root, move |project, signer| project.direct(&text, signer)).await
}

#[tauri::command]
#[specta::specta]
pub async fn convene_council(shell: State<'_>, root: PathBuf, reporter: Reporter) -> Result<Convened> {
    shell.job(reporter, move |host| open(&root, host)?.convene()).await
}
