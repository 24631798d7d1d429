//! Sprag's window. It holds no rules: each command calls `Project` and hands the answer to the page.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod alerts;
mod assets;
mod bindings;
mod command_line;
mod commands;
mod environment;
mod jobs;
mod menu;
mod preferences;
mod shell;
mod watcher;
mod workspace;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, ffi::OsString};

use tauri::{AppHandle, Manager, RunEvent, WindowEvent};

use shell::Shell;

/// Starts the app in the tray.
const AT_LOGIN: &str = "--hidden";

fn main() -> Result<(), Box<dyn Error>> {
    let commands = commands::all();
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    if let [flag, file] = arguments.as_slice()
        && flag == "--write-bindings"
    {
        return bindings::write(&commands, Path::new(file));
    }

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, cwd| {
            show_window(app);
            app.state::<Shell>().hand_over(Path::new(&cwd), arguments.iter().skip(1));
        }))
        .plugin(assets::stay_on_own_pages())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_shell::init())
        .plugin(tauri_plugin_updater::Builder::new().build())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_autostart::Builder::new().arg(AT_LOGIN).build())
        .menu(menu::build)
        .on_menu_event(menu::chosen)
        .on_window_event(|window, event| {
            // File events can be lost, and network disks send none.
            if let (WindowEvent::Focused(true), Some(shell)) = (event, window.try_state::<Shell>()) {
                shell.look_again();
            }
            if let WindowEvent::CloseRequested { api, .. } = event
                && alerts::tray::retreat(window)
            {
                api.prevent_close();
            }
        })
        .invoke_handler(commands.invoke_handler())
        .setup(move |app| {
            commands.mount_events(app);
            let data: PathBuf = match env::var_os("SPRAG_DATA_DIR").filter(|folder| !folder.is_empty()) {
                Some(folder) => folder.into(),
                None => app.path().local_data_dir()?.join("sprag"),
            };
            if command_line::copy_in(&data).exists() {
                let data = data.clone();
                std::thread::spawn(move || command_line::refresh_copy(&data));
            }
            let shell = Shell::new(app.handle().clone(), data)?;
            shell.hand_over(&env::current_dir().unwrap_or_default(), arguments.iter());
            app.manage(shell);
            alerts::start(app.handle())?;
            if let Some(main) =
                app.get_webview_window("main").filter(|_| arguments.iter().any(|it| it == AT_LOGIN))
            {
                alerts::tray::retreat(&main.as_ref().window());
            }
            Ok(())
        })
        .build(context()?)?;

    app.run(|app, event| {
        #[cfg(target_os = "macos")]
        if let RunEvent::Reopen { .. } = event {
            show_window(app);
        }
        if let RunEvent::Exit = event {
            app.state::<Shell>().jobs.end_all();
        }
    });
    Ok(())
}

fn context() -> serde_json::Result<tauri::Context> {
    let mut context = assets::context();
    // Tests bring their own update key and server. A release build cannot be pointed elsewhere.
    if let Some(tested) = env::var("SPRAG_TEST_CONFIG").ok().filter(|_| cfg!(debug_assertions)) {
        let mut tested: serde_json::Value = serde_json::from_str(&tested)?;
        context.config_mut().plugins.0.insert("updater".into(), tested["plugins"]["updater"].take());
    }
    Ok(context)
}

fn show_window(app: &AppHandle) {
    if let Some(window) = app.get_webview_window("main") {
        let _ = window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus());
    }
}
