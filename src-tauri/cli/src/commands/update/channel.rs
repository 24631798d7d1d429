//! The releases that this build updates from. They are the app's: one manifest and one key.

use std::collections::HashMap;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use minisign_verify::{PublicKey, Signature};
use semver::Version;
use serde::Deserialize;
use sprag_core::update::UpdateProblem;
use ureq::tls::{RootCerts, TlsConfig};

use crate::surroundings;

const APP_CONFIG: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tauri.conf.json"));
const MAX_MANIFEST_BYTES: u64 = 1 << 20;
const MAX_PROGRAM_BYTES: u64 = 256 << 20;
const ANSWER_PATIENCE: Duration = Duration::from_secs(30);
const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(15 * 60);

#[derive(Deserialize)]
pub struct Channel {
    endpoints: Vec<String>,
    pubkey: String,
}

#[derive(Deserialize)]
pub struct Release {
    pub version: Version,
    pub notes: Option<String>,
    platforms: HashMap<String, Download>,
}

#[derive(Deserialize)]
struct Download {
    url: String,
    signature: String,
}

impl Channel {
    pub fn of_this_build() -> Result<Self, UpdateProblem> {
        // Tests bring their own key and server. A release build cannot be pointed elsewhere.
        let tested = surroundings::variable("SPRAG_TEST_CONFIG").filter(|_| cfg!(debug_assertions));
        let config: serde_json::Value =
            serde_json::from_str(tested.as_deref().unwrap_or(APP_CONFIG)).unwrap_or_default();
        let channel = Self::deserialize(&config["plugins"]["updater"]).ok();
        channel.filter(|it| !it.endpoints.is_empty() && !it.pubkey.is_empty()).ok_or(UpdateProblem::NotSetUp)
    }

    pub fn newest(&self) -> Result<Release, UpdateProblem> {
        let mut body = get(&self.endpoints[0], ANSWER_PATIENCE)?;
        let manifest = body.with_config().limit(MAX_MANIFEST_BYTES).read_to_vec();
        let manifest = manifest.map_err(|cause| UpdateProblem::BadManifest(cause.to_string()))?;
        serde_json::from_slice(&manifest).map_err(|cause| UpdateProblem::BadManifest(cause.to_string()))
    }

    /// Gives this platform's program only once its signature holds. `report` hears how much has come.
    pub fn download(&self, release: &Release, report: impl Fn(usize)) -> Result<Vec<u8>, UpdateProblem> {
        let platform = format!("{}-{ARCH}", if OS == "macos" { "darwin" } else { OS });
        let download = release.platforms.get(&format!("{platform}-cli")).ok_or(UpdateProblem::NoBuild)?;
        let mut body =
            get(&download.url, DOWNLOAD_PATIENCE)?.into_with_config().limit(MAX_PROGRAM_BYTES).reader();
        let mut bytes = Vec::new();
        let cut_short = |cause: std::io::Error| UpdateProblem::CutShort(cause.to_string());
        while body.by_ref().take(1 << 20).read_to_end(&mut bytes).map_err(cut_short)? > 0 {
            report(bytes.len());
        }

        let key = decoded(&self.pubkey, PublicKey::decode).ok_or(UpdateProblem::NotSetUp)?;
        let signature = decoded(&download.signature, Signature::decode).ok_or(UpdateProblem::Changed)?;
        key.verify(&bytes, &signature, false).map_err(|cause| match cause {
            minisign_verify::Error::UnexpectedKeyId => UpdateProblem::WrongKey,
            _ => UpdateProblem::Changed,
        })?;
        // The manifest is unsigned, so it could offer an old release, or an installer, as the new program.
        let claims = [format!("version:{}", release.version), format!("file:sprag-{platform}{EXE_SUFFIX}")];
        let is_signed = |claim: &String| signature.trusted_comment().split('\t').any(|field| field == claim);
        claims.iter().all(is_signed).then_some(bytes).ok_or(UpdateProblem::Mislabelled)
    }
}

/// Tauri wraps minisign's texts in Base64.
fn decoded<T>(wrapped: &str, decode: fn(&str) -> Result<T, minisign_verify::Error>) -> Option<T> {
    decode(str::from_utf8(&BASE64_STANDARD.decode(wrapped).ok()?).ok()?).ok()
}

fn get(url: &str, patience: Duration) -> Result<ureq::Body, UpdateProblem> {
    #[allow(deprecated, reason = "the app's updater uses ring too, and releases are public and signed")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder()
        .https_only(!cfg!(debug_assertions))
        .tls_config(tls.build())
        .timeout_connect(Some(ANSWER_PATIENCE))
        .timeout_global(Some(patience));
    let response = config.build().new_agent().get(url).call();
    Ok(response.map_err(|cause| UpdateProblem::Unreachable(cause.to_string()))?.into_body())
}
