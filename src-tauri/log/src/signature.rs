//! SSHSIG signatures, which `ssh-keygen -Y verify` checks without Sprag.

use serde::{Deserialize, Serialize};
use ssh_key::{Algorithm, HashAlg, LineEnding, PrivateKey, SshSig, getrandom::SysRng, rand_core::UnwrapErr};

/// The `-n` of `ssh-keygen -Y verify`. It keeps a signature made for git from passing as an approval.
pub const NAMESPACE: &str = "sprag";

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("it is not an OpenSSH public key")]
    NotPublic,
    #[error("it is not an OpenSSH private key")]
    NotPrivate,
    #[error("it is protected by a passphrase")]
    Locked,
    #[error("the passphrase is wrong")]
    WrongPassphrase,
    #[error("Sprag cannot sign with it ({0})")]
    Unsupported(#[from] ssh_key::Error),
}

/// A public key without its comment, which often holds a name and a host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PublicKey(String);

impl PublicKey {
    /// Finds the key in a line of a `.pub`, `authorized_keys` or `allowed_signers` file.
    pub fn parse(line: &str) -> Result<Self, KeyError> {
        let words: Vec<&str> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
        let key = words.windows(2).find_map(|pair| ssh_key::PublicKey::from_openssh(&pair.join(" ")).ok());
        Self::of(key.ok_or(KeyError::NotPublic)?.key_data())
    }

    /// The public half of a private key file, which is readable without its passphrase.
    pub fn of_private(text: &str) -> Result<Self, KeyError> {
        Self::of(private_key(text)?.public_key().key_data())
    }

    fn of(data: &ssh_key::public::KeyData) -> Result<Self, KeyError> {
        Ok(Self(ssh_key::PublicKey::new(data.clone(), "").to_openssh()?))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As `ssh-keygen -l` prints it.
    pub fn fingerprint(&self) -> String {
        ssh_key::PublicKey::from_openssh(&self.0)
            .map_or_else(|_| "not a key".into(), |key| key.fingerprint(HashAlg::Sha256).to_string())
    }
}

/// An unlocked private key. Its memory is wiped when it is dropped.
pub struct Signer {
    key: PrivateKey,
    public: PublicKey,
}

impl Signer {
    pub fn generate() -> Result<Self, KeyError> {
        Self::new(PrivateKey::random(&mut UnwrapErr(SysRng), Algorithm::Ed25519)?)
    }

    /// Opens the text of an OpenSSH private key file.
    pub fn open(text: &str, passphrase: Option<&str>) -> Result<Self, KeyError> {
        let key = private_key(text)?;
        if !key.is_encrypted() {
            return Self::new(key);
        }
        Self::new(key.decrypt(passphrase.ok_or(KeyError::Locked)?).map_err(|_| KeyError::WrongPassphrase)?)
    }

    fn new(key: PrivateKey) -> Result<Self, KeyError> {
        Ok(Self { public: PublicKey::of(key.public_key().key_data())?, key })
    }

    /// The text of a key file that only the passphrase opens.
    pub fn locked(&self, passphrase: &str) -> Result<String, KeyError> {
        Ok(self.key.encrypt(&mut SysRng, passphrase)?.to_openssh(LineEnding::LF)?.to_string())
    }

    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    pub fn sign(&self, statement: String) -> Result<Signed, KeyError> {
        let signature =
            self.key.sign(NAMESPACE, HashAlg::Sha512, statement.as_bytes())?.to_pem(LineEnding::LF)?;
        Ok(Signed { statement, signature })
    }
}

fn private_key(text: &str) -> Result<PrivateKey, KeyError> {
    PrivateKey::from_openssh(text.trim_start_matches('\u{feff}').trim()).map_err(|_| KeyError::NotPrivate)
}

/// The exact text that was signed, and its armoured signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed {
    pub statement: String,
    pub signature: String,
}

impl Signed {
    /// The key that signed the statement, or none if the signature does not hold.
    pub fn signer(&self) -> Option<PublicKey> {
        let signature = SshSig::from_pem(&self.signature).ok()?;
        let key = ssh_key::PublicKey::from(signature.public_key().clone());
        key.verify(NAMESPACE, self.statement.as_bytes(), &signature).ok()?;
        PublicKey::of(key.key_data()).ok()
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, process::Command};

    use super::*;

    #[test]
    fn a_signature_covers_its_exact_statement() {
        let signer = Signer::generate().unwrap();
        let mut signed = signer.sign("yes".into()).unwrap();
        assert_eq!(signed.signer().as_ref(), Some(signer.public_key()));
        signed.statement.push(' ');
        assert_eq!(signed.signer(), None);
    }

    #[test]
    fn a_locked_key_opens_only_with_its_passphrase() {
        let signer = Signer::generate().unwrap();
        let text = signer.locked("correct horse").unwrap();
        assert!(matches!(Signer::open(&text, None), Err(KeyError::Locked)));
        assert!(matches!(Signer::open(&text, Some("wrong")), Err(KeyError::WrongPassphrase)));
        assert_eq!(Signer::open(&text, Some("correct horse")).unwrap().public_key(), signer.public_key());
        assert_eq!(&PublicKey::of_private(&text).unwrap(), signer.public_key());
    }

    #[test]
    fn keys_made_by_openssh_sign_and_openssh_accepts_the_signature() {
        for kind in [&["-t", "ed25519"][..], &["-t", "ecdsa"], &["-t", "rsa", "-b", "2048"]] {
            let folder = tempfile::tempdir().unwrap();
            let path = |name: &str| folder.path().join(name);
            let keygen = || {
                let mut command = Command::new("ssh-keygen");
                command.current_dir(folder.path());
                command
            };
            assert!(keygen().args(kind).args(["-q", "-N", "", "-f", "key"]).status().unwrap().success());
            let saved_on_windows = fs::read_to_string(path("key")).unwrap().replace('\n', "\r\n");
            let signer = Signer::open(&saved_on_windows, None).unwrap();
            let line = format!("me {}", fs::read_to_string(path("key.pub")).unwrap());
            assert_eq!(&PublicKey::parse(&line).unwrap(), signer.public_key());

            let signed = signer.sign("yes".into()).unwrap();
            assert_eq!(signed.signer().as_ref(), Some(signer.public_key()));
            fs::write(path("allowed"), line).unwrap();
            fs::write(path("signature"), signed.signature).unwrap();
            fs::write(path("statement"), signed.statement).unwrap();
            let verified = keygen()
                .args(["-Y", "verify", "-f", "allowed", "-I", "me", "-n", NAMESPACE, "-s", "signature"])
                .stdin(fs::File::open(path("statement")).unwrap())
                .output()
                .unwrap();
            assert!(verified.status.success(), "{kind:?}: {verified:?}");
        }
    }
}
