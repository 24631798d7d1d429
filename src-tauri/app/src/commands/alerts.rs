use serde::Serialize;
use specta::Type;
use sprag_core::{Error, ErrorCode, Result};
use tauri::AppHandle;
use tauri_plugin_autostart::ManagerExt;

use crate::alerts::{self, AlertSettings, Item, tray};
use crate::shell::{State, blocking};

#[derive(Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Alerting {
    settings: AlertSettings,
    starts_at_login: bool,
    has_tray: bool,
}

#[tauri::command]
#[specta::specta]
pub async fn alerting(app: AppHandle, shell: State<'_>) -> Result<Alerting> {
    let settings = shell.preferences().alerts;
    let starts_at_login = app.autolaunch().is_enabled().unwrap_or(false);
    blocking(move || Ok(Alerting { settings, starts_at_login, has_tray: tray::is_there() })).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_alerts(shell: State<'_>, settings: AlertSettings) -> Result<()> {
    shell.prefer(|preferences| preferences.alerts = settings)
}

#[tauri::command]
#[specta::specta]
pub async fn set_start_at_login(app: AppHandle, wanted: bool) -> Result<()> {
    let launcher = app.autolaunch();
    if wanted { launcher.enable() } else { launcher.disable() }.map_err(|cause| {
        let hint = "Add Sprag to the system's start-up programs by hand.";
        Error::new(ErrorCode::Disk, format!("Start at login could not be changed: {cause}"), hint)
    })
}

/// Goes the way of a real alert, quiet hours apart.
#[tauri::command]
#[specta::specta]
pub async fn test_alert(app: AppHandle, shell: State<'_>) -> Result<()> {
    let (settings, host) = (shell.preferences().alerts, shell.host().await);
    let text = "This is a test.".into();
    let item = Item { project: "Sprag".into(), text, ..Item::default() };
    blocking(move || alerts::deliver(&app, &settings, &host, &[item])).await
}
