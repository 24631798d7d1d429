//! The native menu. Each of Sprag's own items is an action of the window, which carries it out.

use serde::Serialize;
use specta::Type;
use tauri::menu::{AboutMetadata, Menu, MenuBuilder, MenuEvent, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Wry};
use tauri_specta::Event;

/// The person chose the menu item that stands for this action of the command palette.
#[derive(Clone, Serialize, Type, Event)]
pub struct MenuChosen(String);

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let item = |id, text, keys| MenuItem::with_id(app, id, text, true, Some(keys));
    let settings = item("settings", "Settings…", "CmdOrCtrl+,")?;
    let about = Some(AboutMetadata {
        name: Some("Sprag".into()),
        version: Some(app.package_info().version.to_string()),
        comments: Some(app.package_info().description.into()),
        license: Some("MIT".into()),
        ..Default::default()
    });
    let file = SubmenuBuilder::new(app, "File")
        .item(&item("open-folder", "Open Folder…", "CmdOrCtrl+O")?)
        .text("open-demo", "Open the Demo Project")
        .separator();
    let edit = SubmenuBuilder::new(app, "Edit").undo().redo().separator().cut().copy().paste().select_all();
    let go = SubmenuBuilder::new(app, "Go")
        .item(&item("palette", "Command Palette…", "CmdOrCtrl+K")?)
        .item(&item("inbox", "Inbox", "CmdOrCtrl+0")?)
        .item(&item("back", "Back", "CmdOrCtrl+[")?)
        .build()?;

    let menu = if cfg!(target_os = "macos") {
        let sprag = SubmenuBuilder::new(app, "Sprag").about(about).separator().item(&settings).separator();
        let sprag = sprag.services().separator().hide().hide_others().show_all().separator().quit();
        let window = SubmenuBuilder::new(app, "Window").minimize().maximize().fullscreen();
        MenuBuilder::new(app).items(&[
            &sprag.build()?,
            &file.close_window().build()?,
            &edit.build()?,
            &go,
            &window.build()?,
        ])
    } else {
        let file = file.item(&settings).separator().item(&item("quit", "Quit", "Ctrl+Q")?);
        let help = SubmenuBuilder::new(app, "Help").about(about);
        MenuBuilder::new(app).items(&[&file.build()?, &edit.build()?, &go, &help.build()?])
    };
    menu.build()
}

pub fn chosen(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        "quit" => app.exit(0),
        action => perform(app, action),
    }
}

/// The tray and notifications call for actions too, while the window may be hidden.
pub fn perform(app: &AppHandle, action: &str) {
    crate::show_window(app);
    let _ = MenuChosen(action.to_owned()).emit(app);
}
