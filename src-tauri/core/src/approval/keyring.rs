//! The person's own key and the keys that they trust, kept outside every project.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use sprag_log::{KeyError, PublicKey, Signer};

use crate::{Error, ErrorCode, Result, error::At, project::read_up_to};

const KEY: &str = "signing-key";
const PINNED: &str = "pinned-approvers";
const UNPROTECTED: &str = "unprotected-keys";
const MIN_PASSPHRASE_CHARS: usize = 8;
const MAX_KEY_BYTES: usize = 64 * 1024;

/// Any program of the user can read this folder, so the key in it is never without a passphrase.
#[derive(Clone, Debug)]
pub struct Keyring {
    folder: PathBuf,
}

impl From<KeyError> for Error {
    fn from(cause: KeyError) -> Self {
        let (code, hint) = match cause {
            KeyError::Locked => (
                ErrorCode::KeyLocked,
                "Use it on a terminal, where Sprag can ask for the passphrase, or in the app.",
            ),
            KeyError::WrongPassphrase => (ErrorCode::WrongPassphrase, "Try again."),
            KeyError::NotPublic => {
                (ErrorCode::BadKey, "Name the .pub file that `ssh-keygen -t ed25519` writes.")
            }
            KeyError::NotPrivate | KeyError::Unsupported(_) => {
                (ErrorCode::BadKey, "Name the private file that `ssh-keygen -t ed25519` writes.")
            }
        };
        Self::new(code, format!("The key cannot be used: {cause}."), hint)
    }
}

impl Keyring {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into() }
    }

    pub fn read_public(file: &Path) -> Result<PublicKey> {
        let text = key_text(file)?;
        Ok(PublicKey::parse(&text).or_else(|error| PublicKey::of_private(&text).map_err(|_| error))?)
    }

    pub fn read_private(file: &Path, passphrase: Option<&str>) -> Result<Signer> {
        Ok(Signer::open(&key_text(file)?, passphrase)?)
    }

    pub fn key_file(&self) -> PathBuf {
        self.folder.join(KEY)
    }

    /// None until a key has been made.
    pub fn public_key(&self) -> Result<Option<PublicKey>> {
        self.key_file().exists().then(|| Self::read_public(&self.key_file())).transpose()
    }

    pub fn create(&self, passphrase: &str) -> Result<Signer> {
        self.keep(Signer::generate()?, passphrase)
    }

    /// Keeps a copy of an SSH key. The passphrase opens it if it has one, and locks the copy.
    pub fn import(&self, file: &Path, passphrase: &str) -> Result<Signer> {
        self.keep(Self::read_private(file, Some(passphrase))?, passphrase)
    }

    pub fn unlock(&self, passphrase: &str) -> Result<Signer> {
        // A key that opens with no passphrase was put there by something other than Sprag.
        if Self::read_private(&self.key_file(), None).is_ok() {
            let message = "The signing key has been replaced by one without a passphrase.";
            return Err(Error::new(
                ErrorCode::BadKey,
                message,
                "Do not trust it. Make a new key in Settings.",
            ));
        }
        Self::read_private(&self.key_file(), Some(passphrase))
    }

    /// An earlier key is set aside, not deleted: its passphrase may yet be remembered.
    fn keep(&self, signer: Signer, passphrase: &str) -> Result<Signer> {
        if passphrase.chars().count() < MIN_PASSPHRASE_CHARS {
            let message = format!("The passphrase needs at least {MIN_PASSPHRASE_CHARS} characters.");
            return Err(Error::new(
                ErrorCode::BadInput,
                message,
                "It is all that keeps an agent from signing as you.",
            ));
        }
        let (path, text) = (self.key_file(), signer.locked(passphrase)?);
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            if path.exists() {
                fs::rename(&path, path.with_extension(format!("replaced-{}", sprag_log::random_hex::<4>())))?;
            }
            file.persist(&path)?;
            Ok(())
        };
        write().at(&path)?;
        self.set_pinned(signer.public_key(), true)?;
        Ok(signer)
    }

    /// Notes that a key file opened without a passphrase, for `doctor` to point out.
    pub fn note_unprotected(&self, file: &Path) {
        let list = self.folder.join(UNPROTECTED);
        let old = fs::read_to_string(&list).unwrap_or_default();
        let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
        if !old.lines().any(|line| file == Path::new(line)) {
            let _ =
                sprag_gates::tree::write_atomically(&list, format!("{old}{}\n", file.display()).as_bytes());
        }
    }

    /// The private keys that open without a passphrase, among those noted and those in `~/.ssh`.
    pub(crate) fn unprotected(data: Option<&Path>, home: Option<&Path>) -> BTreeMap<PathBuf, PublicKey> {
        let noted = data.and_then(|data| fs::read_to_string(data.join(UNPROTECTED)).ok()).unwrap_or_default();
        let usual =
            home.and_then(|home| fs::read_dir(home.join(".ssh")).ok()).into_iter().flatten().flatten();
        let files = noted.lines().map(PathBuf::from).chain(usual.map(|item| item.path()));
        let key_of = |file: &Path| Some(Self::read_private(file, None).ok()?.public_key().clone());
        files.filter(|file| file.is_file()).filter_map(|file| key_of(&file).map(|key| (file, key))).collect()
    }

    pub fn is_pinned(&self, key: &PublicKey) -> bool {
        self.pinned().lines().any(|line| line == key.as_str())
    }

    pub fn set_pinned(&self, key: &PublicKey, pinned: bool) -> Result<()> {
        let (path, old) = (self.folder.join(PINNED), self.pinned());
        let lines = old.lines().filter(|line| *line != key.as_str()).chain(pinned.then_some(key.as_str()));
        let text: String = lines.flat_map(|line| [line, "\n"]).collect();
        sprag_gates::tree::write_atomically(&path, text.as_bytes()).at(&path)
    }

    fn pinned(&self) -> String {
        fs::read_to_string(self.folder.join(PINNED)).unwrap_or_default()
    }
}

fn key_text(file: &Path) -> Result<String> {
    let missing = || {
        Error::new(
            ErrorCode::BadKey,
            format!("There is no key file at {}.", file.display()),
            "Check the path.",
        )
    };
    Ok(String::from_utf8_lossy(&read_up_to(file, MAX_KEY_BYTES)?.ok_or_else(missing)?).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kept_key_is_of_no_use_without_its_passphrase() {
        let folder = tempfile::tempdir().unwrap();
        let keyring = Keyring::new(folder.path());
        assert_eq!(keyring.create("short").err().unwrap().code, ErrorCode::BadInput);
        assert_eq!(keyring.public_key().unwrap(), None);

        let key = keyring.create("correct horse").unwrap().public_key().clone();
        assert!(keyring.is_pinned(&key));
        assert_eq!(
            Keyring::read_private(&keyring.key_file(), None).err().unwrap().code,
            ErrorCode::KeyLocked
        );
        assert_eq!(keyring.unlock("wrong").err().unwrap().code, ErrorCode::WrongPassphrase);
        assert_eq!(keyring.unlock("correct horse").unwrap().public_key(), &key);
    }
}
