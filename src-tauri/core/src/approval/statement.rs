//! The text that an approver signs.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Time, request::Action};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "RequestVerdict", rename_all = "kebab-case")]
pub enum Verdict {
    Approved,
    Rejected,
}

/// `project` and `parents` tie it to one place in one log, so it cannot be replayed elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    pub project: String,
    pub parents: Vec<String>,
    pub request: String,
    pub verdict: Verdict,
    pub why: Option<String>,
    pub action: Action,
    pub digest: Option<String>,
    /// The request's entries, and those of the proofs that were run again before signing.
    pub rests_on: Vec<String>,
    pub time: Time,
}
