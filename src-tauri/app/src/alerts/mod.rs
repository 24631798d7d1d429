//! Keeps watch over every project, window or no window, and tells the person what needs them.

mod badge;
mod deliver;
mod schedule;
pub mod tray;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::Serialize;
use sprag_core::{Host, Project, Result, Time, text};
use tauri::{AppHandle, Manager};
use tauri_plugin_notification::NotificationExt;
use tauri_specta::Event;

pub use self::deliver::deliver;
pub use self::schedule::AlertSettings;
use self::schedule::Told;
use crate::shell::{ProjectChanged, Shell, open};

/// Timers stand still while the computer sleeps, so the clock is read at least this often.
const LONGEST_NAP: Duration = Duration::from_secs(20);
/// Lets what happens together be told together.
const GATHER: Duration = Duration::from_millis(400);
const TOLD: &str = "alerts.json";

/// Something that needs the person.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Item {
    pub project: String,
    pub root: PathBuf,
    pub id: String,
    pub text: String,
    /// Only a loop has one.
    pub due: Option<Time>,
    /// The window's action that opens it.
    #[serde(skip)]
    pub action: String,
}

impl Item {
    fn label(&self) -> String {
        format!("{}{}", if self.due.is_some() { "Overdue: " } else { "" }, text::clip(&self.text, 100))
    }
}

fn headline(count: usize) -> String {
    match count {
        0 => "Nothing needs you".into(),
        1 => "1 thing needs you".into(),
        _ => format!("{count} things need you"),
    }
}

pub fn start(app: &AppHandle) -> tauri::Result<()> {
    tray::create(app)?;
    let handle = app.clone();
    let _ = app.notification().on_action(move |_| crate::menu::perform(&handle, "inbox"));
    let (sender, changes) = mpsc::channel();
    ProjectChanged::listen(app, move |event| drop(sender.send(event.payload.0)));

    let app = app.clone();
    thread::spawn(move || {
        let shell = app.state::<Shell>();
        let host = tauri::async_runtime::block_on(shell.host());
        let mut told = Told::load(shell.data.join(TOLD));
        let (mut changed, mut shown) = (HashSet::new(), None);
        loop {
            let (items, nap) = look(&shell, &host, &changed);
            if shown.as_ref() != Some(&items) && tray::show(&app, &items).is_ok() {
                shown = Some(items.clone());
            }
            tray::rescue_window(&app);
            let settings = shell.preferences().alerts;
            let news = told.news(&items, &settings, &host.local_now());
            if !news.is_empty() {
                // A command that fails has nobody to tell; Settings has a button to try it.
                let _ = deliver(&app, &settings, &host, &news);
            }
            changed = HashSet::from_iter(changes.recv_timeout(nap));
            thread::sleep(GATHER);
            changed.extend(changes.try_iter());
        }
    });
    Ok(())
}

/// What needs the person, requests first, and how long until the next loop falls due.
fn look(shell: &Shell, host: &Host, changed: &HashSet<PathBuf>) -> (Vec<Item>, Duration) {
    let mut items = Vec::new();
    for checkout in shell.workspace().checkouts {
        // The window says what is wrong with a project that cannot be read.
        let Ok(project) = open(&checkout.root, host.clone()) else { continue };
        if changed.contains(&checkout.root) {
            let _ = project.refresh_views();
        }
        items.extend(waiting_in(&project, &checkout.root).unwrap_or_default());
    }
    let now = host.now();
    let ahead = items.iter().filter_map(|item| now.0.duration_until(item.due?.0).try_into().ok());
    let nap = ahead.fold(LONGEST_NAP, Duration::min);
    // Worktrees share their history, and so their loops.
    let mut seen = HashSet::new();
    items.retain(|item| item.due.is_none_or(|due| due < now) && seen.insert(item.id.clone()));
    items.sort_by_key(|item| item.due);
    (items, nap)
}

fn waiting_in(project: &Project, root: &Path) -> Result<Vec<Item>> {
    let item =
        |id, text, due, action| Item { project: project.name(), root: root.into(), id, text, due, action };
    let (place, mut items) = (root.display(), Vec::new());
    for letter in project.take_mail(|_| false).unwrap_or_default().held {
        let text = format!("An agent asks to run commands ({})", letter.name);
        items.push(item(format!("{place}:{}", letter.name), text, None, format!("project:{place}")));
    }
    for request in project.inbox()?.requests {
        let action = format!("review:{place}:{}", request.id);
        items.push(item(request.id, request.title, None, action));
    }
    for open in project.loops()? {
        let action = format!("loop:{place}:{}", open.id);
        items.push(item(open.id, open.text, Some(open.due), action));
    }
    Ok(items)
}
