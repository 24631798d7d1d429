//! The `sprag` command that comes with the app, and putting it on the person's PATH.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::{fs, io};

use sprag_core::{Error, Host, Result};

/// Beside the app's own program. In an AppImage this path lasts only while the app runs.
pub fn bundled() -> PathBuf {
    env::current_exe().unwrap_or_default().with_file_name(format!("sprag{EXE_SUFFIX}"))
}

/// A copy in Sprag's folder for this user, which stays put when the app is moved, mounted or replaced.
pub fn copy_in(data: &Path) -> PathBuf {
    data.join("bin").join(format!("sprag{EXE_SUFFIX}"))
}

/// Makes that copy, or brings it up to this version of the app.
pub fn refresh_copy(data: &Path) -> Result<PathBuf> {
    let (original, copy) = (bundled(), copy_in(data));
    let bytes = fs::read(&original).map_err(|cause| Error::disk(&original, cause))?;
    let replace = || -> io::Result<()> {
        fs::create_dir_all(data.join("bin"))?;
        let fresh = copy.with_extension("new");
        fs::copy(&original, &fresh)?;
        if cfg!(windows) && copy.exists() {
            // A program that is running can be renamed, but not replaced.
            fs::rename(&copy, copy.with_extension("old"))?;
        }
        fs::rename(fresh, &copy)
    };
    if !fs::read(&copy).is_ok_and(|present| present == bytes) {
        replace().map_err(|cause| Error::disk(&copy, cause))?;
    }
    Ok(copy)
}

/// Links the command into `~/.local/bin`, and has the login shell look there if it does not yet.
#[cfg(unix)]
pub fn put_on_path(command: &Path, host: &Host) -> Result<()> {
    use std::io::Write;

    const POSIX: &str = r#"export PATH="$HOME/.local/bin:$PATH""#;
    let home = host.home.as_deref().ok_or_else(|| Error::disk(Path::new("~"), "there is no home folder"))?;
    let folder = home.join(".local/bin");
    let link = folder.join("sprag");
    if !fs::read_link(&link).is_ok_and(|target| target == command) {
        // This fails rather than replace a command that something else installed.
        let linked = fs::create_dir_all(&folder).and_then(|()| std::os::unix::fs::symlink(command, &link));
        linked.map_err(|cause| Error::disk(&link, cause))?;
    }
    if env::split_paths(host.environment.get("PATH").unwrap_or_default()).any(|known| known == folder) {
        return Ok(());
    }

    let shell = Path::new(host.environment.get("SHELL").unwrap_or_default());
    let (profile, line) = match shell.file_name().and_then(|name| name.to_str()) {
        Some("fish") => (".config/fish/conf.d/sprag.fish", "fish_add_path --global ~/.local/bin"),
        Some("zsh") => (".zshrc", POSIX),
        Some("bash") if cfg!(target_os = "linux") => (".bashrc", POSIX),
        Some("bash") if home.join(".bash_profile").exists() => (".bash_profile", POSIX),
        _ => (".profile", POSIX),
    };
    let profile = home.join(profile);
    let append = || -> io::Result<()> {
        fs::create_dir_all(profile.parent().unwrap_or(home))?;
        write!(fs::File::options().create(true).append(true).open(&profile)?, "\n# Added by Sprag\n{line}\n")
    };
    if fs::read_to_string(&profile).is_ok_and(|text| text.lines().any(|known| known == line)) {
        return Ok(());
    }
    append().map_err(|cause| Error::disk(&profile, cause))
}

/// Adds the command's folder to the PATH in the person's part of the registry.
#[cfg(windows)]
pub fn put_on_path(command: &Path, _host: &Host) -> Result<()> {
    use std::os::windows::process::CommandExt;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    const SCRIPT: &str = concat!(
        "$ErrorActionPreference = 'Stop'\n",
        include_str!("../../../packaging/add-to-path.ps1"),
        "Add-ToPath $env:SPRAG_FOLDER"
    );
    let folder = command.parent().unwrap_or(command);
    let ran = std::process::Command::new("powershell")
        .args(["-NoProfile", "-NonInteractive", "-Command", SCRIPT])
        .env("SPRAG_FOLDER", folder)
        .creation_flags(CREATE_NO_WINDOW)
        .output()
        .map_err(|cause| Error::disk(Path::new("powershell"), cause))?;
    if ran.status.success() { Ok(()) } else { Err(Error::disk(folder, String::from_utf8_lossy(&ran.stderr))) }
}
