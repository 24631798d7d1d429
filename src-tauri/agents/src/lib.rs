//! Coding agents: their settings, their hooks, and driving them while the person is away.

mod agent;
pub mod drive;
pub mod hook;
pub mod install;
mod words;

pub use agent::Agent;

/// A file name that stands for any text.
fn short_hash(text: impl AsRef<[u8]>) -> String {
    hex::encode(&<sha2::Sha256 as sha2::Digest>::digest(text)[..8])
}
