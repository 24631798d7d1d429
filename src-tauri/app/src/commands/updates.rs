//! The app's only use of the network.

use std::time::Duration;

use serde::Serialize;
use specta::Type;
use sprag_core::update::UpdateProblem;
use sprag_core::{Error, ErrorCode, Result};
use tauri::AppHandle;
use tauri::ipc::Channel;
use tauri::utils::{config::BundleType, platform::bundle_type};
use tauri_plugin_updater::{Update, UpdaterExt};

use crate::shell::{State, blocking};

/// How long the server may be silent.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Installation {
    version: String,
    /// Why this copy cannot update itself, if it cannot.
    obstacle: Option<Error>,
    /// Whether to look for updates unasked.
    checks_quietly: bool,
    /// Installing goes through the system's package manager, which asks for a password.
    needs_password: bool,
}

#[derive(Serialize, Type)]
pub struct NewRelease {
    version: String,
    notes: String,
}

#[tauri::command]
#[specta::specta]
pub fn installation(app: AppHandle, shell: State<'_>) -> Installation {
    Installation {
        version: app.package_info().version.to_string(),
        obstacle: can_update(&app).err(),
        checks_quietly: !shell.preferences().no_update_checks,
        needs_password: matches!(bundle_type(), Some(BundleType::Deb | BundleType::Rpm)),
    }
}

#[tauri::command]
#[specta::specta]
pub async fn set_update_checks(shell: State<'_>, wanted: bool) -> Result<()> {
    shell.prefer(|preferences| preferences.no_update_checks = !wanted)
}

/// None when this is the newest version.
#[tauri::command]
#[specta::specta]
pub async fn check_for_update(app: AppHandle) -> Result<Option<NewRelease>> {
    Ok(newer(&app)
        .await?
        .map(|update| NewRelease { version: update.version, notes: update.body.unwrap_or_default() }))
}

/// Installs the `version` whose notes the person has seen, and restarts. `percent` follows the download.
#[tauri::command]
#[specta::specta]
pub async fn install_update(
    app: AppHandle,
    shell: State<'_>,
    version: String,
    percent: Channel<u32>,
) -> Result<()> {
    drop(shell.jobs.hold_off()?);
    let update = newer(&app).await?.filter(|update| update.version == version).ok_or_else(|| {
        Error::new(
            ErrorCode::UpdateFailed,
            format!("Version {version} is no longer the newest."),
            "Check again.",
        )
    })?;

    let (mut received, mut shown) = (0, 0);
    let report = |chunk: usize, total: Option<u64>| {
        received += chunk as u64;
        let now = (received * 100).checked_div(total.unwrap_or(0)).unwrap_or(0).min(100) as u32;
        if std::mem::replace(&mut shown, now) != now {
            let _ = percent.send(now);
        }
    };
    let bytes =
        update.download(report, || {}).await.map_err(|cause| explain(cause, UpdateProblem::CutShort))?;

    // A run may have started during the download.
    let no_runs = shell.jobs.hold_off()?;
    blocking(move || update.install(bytes).map_err(|cause| explain(cause, UpdateProblem::NotInstalled)))
        .await?;
    std::mem::forget(no_runs);
    app.request_restart();
    Ok(())
}

fn can_update(app: &AppHandle) -> Result<()> {
    if matches!(app.updater(), Err(tauri_plugin_updater::Error::EmptyEndpoints)) {
        return Err(UpdateProblem::NotSetUp.into());
    }
    // The updater would take a bare program for an AppImage, or its folder for a macOS bundle.
    let in_a_bundle =
        std::env::current_exe().is_ok_and(|program| program.ends_with("Contents/MacOS/sprag-desktop"));
    let packaged = match bundle_type() {
        Some(BundleType::App) => in_a_bundle,
        kind => kind.is_some(),
    };
    packaged.then_some(()).ok_or_else(|| {
        let message = "This copy was not installed from a package, so it does not update itself.";
        Error::new(ErrorCode::UpdatesNotSetUp, message, "Get a newer version the way you got this one.")
    })
}

async fn newer(app: &AppHandle) -> Result<Option<Update>> {
    can_update(app)?;
    let builder = app.updater_builder().configure_client(|client| client.read_timeout(PATIENCE));
    let check = async { builder.timeout(PATIENCE).build()?.check().await };
    check.await.map_err(|cause| explain(cause, UpdateProblem::Unreachable))
}

/// `otherwise` is what a failure means at this step, unless it says more itself.
fn explain(cause: tauri_plugin_updater::Error, otherwise: fn(String) -> UpdateProblem) -> Error {
    use tauri_plugin_updater::Error::*;
    let problem = match &cause {
        Minisign(minisign_verify::Error::UnexpectedKeyId) => UpdateProblem::WrongKey,
        Minisign(_) | Base64(_) | SignatureUtf8(_) => UpdateProblem::Changed,
        SignedVersionMismatch { .. } | MissingSignedVersion => UpdateProblem::Mislabelled,
        TargetNotFound(_) | TargetsNotFound(_) => UpdateProblem::NoBuild,
        Serialization(_) => UpdateProblem::BadManifest(cause.to_string()),
        _ => {
            // The outer messages only say that a request failed.
            let causes = std::iter::successors(Some(&cause as &dyn std::error::Error), |it| it.source());
            otherwise(causes.last().map(ToString::to_string).unwrap_or_default())
        }
    };
    problem.into()
}
