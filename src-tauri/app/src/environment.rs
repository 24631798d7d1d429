//! The environment for the project's commands, which should be what the person's terminal gives them.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use tauri::{AppHandle, Manager};
use tauri_plugin_shell::ShellExt;

pub type Variables = BTreeMap<OsString, OsString>;

const PATIENCE: Duration = Duration::from_secs(5);
/// A shell's start-up files may print anything, so the answer is fenced.
const FENCE: &str = "--sprag-path--";

pub async fn for_children(app: &AppHandle) -> Variables {
    let mut variables: Variables = env::vars_os().collect();
    if let Some(mount) = variables.remove(OsStr::new("APPDIR")) {
        variables = outside(variables, Path::new(&mount));
    }
    if let Some(login) = login_path(app, &variables).await {
        let inherited = variables.get(OsStr::new("PATH")).cloned().unwrap_or_default();
        variables.insert("PATH".into(), merged(&login, &inherited));
    }
    variables
}

/// An app started from the desktop lacks the PATH that shell profiles build, and so `cargo` or `npm`.
/// Windows keeps it in the registry, where every program gets it.
async fn login_path(app: &AppHandle, variables: &Variables) -> Option<String> {
    let shell = variables.get(OsStr::new("SHELL")).filter(|_| cfg!(unix))?;
    if std::fs::File::open("/dev/tty").is_ok() {
        // Started from a terminal: the PATH is right, and an interactive shell would take the terminal over.
        return None;
    }
    let question = app
        .shell()
        .command(shell)
        .args(["-i", "-l", "-c", &format!("echo {FENCE}; printenv PATH; echo {FENCE}")])
        .env_clear()
        .envs(variables)
        .current_dir(app.path().home_dir().ok()?)
        .kill_on_drop(true);
    let answer = tokio::time::timeout(PATIENCE, question.output()).await.ok()?.ok()?;
    Some(String::from_utf8_lossy(&answer.stdout).split(FENCE).nth(1)?.trim().to_owned())
}

/// What only the app's own PATH has goes first, since a launcher added it on purpose.
/// The system's folders, which both have, keep the login shell's order.
fn merged(login: &str, inherited: &OsStr) -> OsString {
    let known: Vec<_> = env::split_paths(login).collect();
    let extra: Vec<_> = env::split_paths(inherited).filter(|folder| !known.contains(folder)).collect();
    let folders = extra.iter().chain(&known).filter(|folder| !folder.as_os_str().is_empty());
    env::join_paths(folders).unwrap_or_else(|_| login.into())
}

/// An AppImage points many variables into its own mount, which breaks children such as Python.
fn outside(variables: Variables, mount: &Path) -> Variables {
    let clean = |(name, value): (OsString, OsString)| {
        if !env::split_paths(&value).any(|entry| entry.starts_with(mount)) {
            return Some((name, value));
        }
        let kept =
            env::split_paths(&value).filter(|entry| !entry.starts_with(mount) && entry != Path::new(""));
        Some((name, env::join_paths(kept).ok().filter(|rest| !rest.is_empty())?))
    };
    variables.into_iter().filter_map(clean).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_launchers_own_folders_stay_first() {
        let path = merged("/home/a/.cargo/bin:/usr/bin", OsStr::new("/venv/bin:/usr/bin"));
        assert_eq!(path, "/venv/bin:/home/a/.cargo/bin:/usr/bin");
    }

    #[test]
    fn an_appimages_entries_are_dropped() {
        let variables = |pairs: &[(&str, &str)]| pairs.iter().map(|(k, v)| (k.into(), v.into())).collect();
        let given = [("PATH", "/mnt/app/bin:/usr/bin"), ("PYTHONHOME", "/mnt/app/usr:"), ("URL", "a://b::c")];
        let expected: Variables = variables(&[("PATH", "/usr/bin"), ("URL", "a://b::c")]);
        assert_eq!(outside(variables(&given), Path::new("/mnt/app")), expected);
    }
}
