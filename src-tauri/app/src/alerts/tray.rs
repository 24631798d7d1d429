//! The tray icon, and whether there is a tray to leave the app in.

use tauri::menu::{MenuBuilder, MenuItem};
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager, Window};

use super::{Item, badge, headline};
use crate::shell::Shell;

const TRAY: &str = "sprag";
const ITEMS_SHOWN: usize = 12;

pub(super) fn create(app: &AppHandle) -> tauri::Result<()> {
    TrayIconBuilder::with_id(TRAY).build(app)?;
    show(app, &[])
}

pub(super) fn show(app: &AppHandle, items: &[Item]) -> tauri::Result<()> {
    let Some(tray) = app.tray_by_id(TRAY) else { return Ok(()) };
    let heading = MenuItem::with_id(app, "inbox", headline(items.len()), true, None::<&str>)?;
    let mut menu = MenuBuilder::new(app).item(&heading).separator();
    for item in items.iter().take(ITEMS_SHOWN) {
        // A single & would mark a shortcut.
        let label =
            format!("{}: {}", item.project, item.label()).replace('&', "&&").replace(char::is_control, " ");
        menu = menu.text(&item.action, label);
    }
    tray.set_menu(Some(menu.separator().text("show", "Open Sprag").text("quit", "Quit").build()?))?;
    tray.set_icon(app.default_window_icon().map(|icon| badge::with_count(icon, items.len())))?;
    tray.set_tooltip(Some(format!("Sprag: {}", headline(items.len()))))
}

/// Hides the window if the tray offers a way back, and says whether it did.
pub fn retreat(window: &Window) -> bool {
    window.state::<Shell>().preferences().alerts.stay_in_tray && is_there() && window.hide().is_ok()
}

/// A panel can quit while the window is hidden.
pub(super) fn rescue_window(app: &AppHandle) {
    let is_hidden =
        app.get_webview_window("main").is_some_and(|window| window.is_visible().is_ok_and(|it| !it));
    if is_hidden && !is_there() {
        crate::show_window(app);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn is_there() -> bool {
    true
}

/// An icon is accepted whether or not anything shows it, so this asks for either kind of host.
#[cfg(target_os = "linux")]
pub fn is_there() -> bool {
    use x11rb::protocol::xproto::ConnectionExt;

    let on_the_bus = || {
        let bus = zbus::blocking::Connection::session().ok()?;
        let watcher = "org.kde.StatusNotifierWatcher".try_into().ok()?;
        zbus::blocking::fdo::DBusProxy::new(&bus).ok()?.name_has_owner(watcher).ok()
    };
    let embedded = || {
        let (display, screen) = x11rb::connect(None).ok()?;
        let name = format!("_NET_SYSTEM_TRAY_S{screen}");
        let selection = display.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom;
        Some(display.get_selection_owner(selection).ok()?.reply().ok()?.owner != x11rb::NONE)
    };
    on_the_bus() == Some(true) || (std::env::var_os("WAYLAND_DISPLAY").is_none() && embedded() == Some(true))
}
