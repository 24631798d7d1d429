//! `sprag.toml`, where an unknown key is an error.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_spanned::Spanned;

use super::{Config, Gate, Source, yes};
use crate::Result;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    gate: Vec<Spanned<Gate>>,
    #[serde(default = "yes")]
    fail_fast: bool,
    // The rest of Sprag reads these.
    #[serde(default, rename = "measure")]
    _measure: IgnoredAny,
    #[serde(default, rename = "reviewer")]
    _reviewer: IgnoredAny,
    #[serde(default, rename = "rule")]
    _rule: IgnoredAny,
    #[serde(default, rename = "tool")]
    _tool: IgnoredAny,
    #[serde(default, rename = "policy")]
    _policy: IgnoredAny,
    #[serde(default, rename = "drive")]
    _drive: IgnoredAny,
}

pub fn parse(source: Source<'_>) -> Result<Config> {
    let file: File = toml_edit::de::from_str(source.text).map_err(|error| {
        source.error(error.span().map(|span| source.line_at(span.start)), error.message().trim())
    })?;
    let mut gates = Vec::new();
    for gate in file.gate {
        let start = gate.span().start;
        let gate = gate.into_inner();
        let missing = gate.command.is_none().then(|| format!("gate `{}` has no command", gate.name));
        if let Some(problem) = gate.problem(&gates).or(missing) {
            return Err(source.error(Some(source.line_at(start)), problem));
        }
        gates.push(gate);
    }
    Ok(Config { gates, fail_fast: file.fail_fast, out_dir: None, wants_default_gates: false })
}
