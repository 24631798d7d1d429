//! One alert: a native notification, and the person's own command.

use std::time::Duration;

use sprag_core::{Error, ErrorCode, Host, Result};
use sprag_gates::Command;
use sprag_gates::process::{self, End, Launch};
use tauri::{AppHandle, Manager};
use tauri_plugin_notification::NotificationExt;

use super::{AlertSettings, Item, headline};

const LINES: usize = 4;
const PATIENCE: Duration = Duration::from_secs(30);

pub fn deliver(app: &AppHandle, settings: &AlertSettings, host: &Host, items: &[Item]) -> Result<()> {
    let (title, body) = wording(items);
    let shown = settings.notify.then(|| app.notification().builder().title(&title).body(inert(&body)).show());
    if !settings.command.trim().is_empty() {
        let mut environment = host.environment.clone();
        // A project's words reach the command as data, never as part of its line.
        environment.set("SPRAG_ALERT_TITLE", title);
        environment.set("SPRAG_ALERT_BODY", body);
        let (command, home) =
            (Command::Shell(settings.command.clone()), app.path().home_dir().unwrap_or_default());
        let json = serde_json::json!({ "items": items }).to_string();
        let launch = Launch::new(&command, &home, &environment, &host.cancel);
        let finished = process::run(Launch { timeout: PATIENCE, stdin: Some(json.as_bytes()), ..launch });
        let why = match &finished.end {
            End::Exited(0) => None,
            End::NotStarted(why) => Some(why.clone()),
            End::TimedOut => Some(format!("it was still running after {PATIENCE:?}")),
            _ => Some(finished.tail(300).trim().to_owned()),
        };
        if let Some(why) = why {
            return Err(Error::new(
                ErrorCode::NotStarted,
                format!("Your command failed. {why}"),
                "Try it in a terminal.",
            ));
        }
    }
    shown.transpose().map(drop).map_err(|cause| {
        let hint = "Allow Sprag's notifications in the system's settings.";
        Error::new(ErrorCode::NotStarted, format!("The notification was not shown: {cause}"), hint)
    })
}

fn wording(items: &[Item]) -> (String, String) {
    let printable = |text: String| text.replace(char::is_control, " ");
    if let [item] = items {
        return (printable(format!("{} needs you", item.project)), printable(item.label()));
    }
    let lines = items.iter().take(LINES).map(|item| printable(format!("{}: {}", item.project, item.label())));
    let more = (items.len() > LINES).then(|| format!("and {} more", items.len() - LINES));
    (headline(items.len()), Vec::from_iter(lines.chain(more)).join("\n"))
}

/// Linux's notification daemons read the body as markup.
fn inert(body: &str) -> String {
    if cfg!(target_os = "linux") { body.replace('&', "&amp;").replace('<', "&lt;") } else { body.into() }
}
