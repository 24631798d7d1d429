//! Whether a verdict is still about the project as it is.

use super::changed::{self, Expansion};
use super::job::Job;
use super::{Context, Options, cache};
use crate::config::Gate;
use crate::tree::Tree;
use crate::{Cancel, Environment, GateStatus, Result, Verdict};

/// A verdict without a fingerprint cannot be shown to be current, and so is not.
pub fn is_current(
    verdict: &Verdict,
    gates: &[Gate],
    options: &Options,
    tree: &Tree,
    environment: &Environment,
) -> Result<bool> {
    let context =
        Context { root: tree.root(), options, environment, cancel: &Cancel::new(), progress: &drop };
    let mut jobs = Vec::new();
    for result in &verdict.gates {
        let Some(gate) = gates.iter().find(|gate| gate.name == result.gate) else { return Ok(false) };
        let mut job = Job::new(&context, gate, Expansion::default())?;
        job.result = Some(result.clone());
        jobs.push(job);
    }
    let now = fingerprint(gates, &jobs, tree, |job| job.current_content_hash(&context, tree));
    Ok(now.is_some() && now == verdict.inputs_fingerprint)
}

/// Covers the config and what each gate read. Where that is not known, it covers every file.
pub(super) fn fingerprint<'g>(
    gates: &[Gate],
    jobs: &[Job<'g>],
    tree: &Tree,
    content_hash: impl Fn(&Job<'g>) -> Option<String>,
) -> Option<String> {
    let mut parts = vec![serde_json::to_string(gates).ok()?];
    for job in jobs.iter().filter(|job| job.status() != Some(GateStatus::Skip)) {
        let reads_any_file =
            job.gate.inputs.is_empty() || job.gate.command.as_ref().is_some_and(changed::is_wanted_by);
        parts.push(if reads_any_file { tree.digest().ok()?.to_owned() } else { content_hash(job)? });
    }
    Some(cache::hash(parts))
}
