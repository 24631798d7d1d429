use std::path::PathBuf;

use serde::Serialize;
use specta::Type;
use sprag_core::Result;

use crate::shell::{State, blocking};

#[derive(Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct SigningKey {
    public_key: String,
    fingerprint: String,
    file: PathBuf,
    unlocked: bool,
}

/// None until the person has made one.
#[tauri::command]
#[specta::specta]
pub async fn signing_key(shell: State<'_>) -> Result<Option<SigningKey>> {
    let held = shell.signer().ok().map(|signer| signer.public_key().clone());
    let unlocked = held.is_some();
    let key = if unlocked { held } else { shell.keyring().public_key()? };
    let file = shell.keyring().key_file();
    Ok(key.map(|key| SigningKey {
        public_key: key.as_str().into(),
        fingerprint: key.fingerprint(),
        file,
        unlocked,
    }))
}

/// Makes a new key, or keeps a locked copy of the SSH key in `from`.
#[tauri::command]
#[specta::specta]
pub async fn create_key(shell: State<'_>, passphrase: String, from: Option<PathBuf>) -> Result<()> {
    let keyring = shell.keyring();
    let create = move || match from {
        Some(file) => keyring.import(&file, &passphrase),
        None => keyring.create(&passphrase),
    };
    shell.hold(Some(blocking(create).await?));
    shell.look_again();
    Ok(())
}

#[tauri::command]
#[specta::specta]
pub async fn unlock_key(shell: State<'_>, passphrase: String) -> Result<()> {
    let keyring = shell.keyring();
    shell.hold(Some(blocking(move || keyring.unlock(&passphrase)).await?));
    Ok(())
}

#[tauri::command]
#[specta::specta]
pub fn lock_key(shell: State<'_>) {
    shell.hold(None);
}
