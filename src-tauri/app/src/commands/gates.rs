use std::path::PathBuf;

use serde::Serialize;
use specta::Type;
use sprag_core::{Progress, Result};
use sprag_gates::{Checker, LastVerdict, Verdict, pipeline::PastRun};

use crate::jobs::Reporter;
use crate::shell::{State, blocking};

/// As many as a plot can tell apart.
const PLOTTED_RUNS: usize = 60;

#[derive(Serialize, Type)]
pub struct Pipeline {
    /// In the order in which they run.
    gates: Vec<PipelineGate>,
    /// Guessed from the project's files, for want of any in its config.
    detected: bool,
    last: Option<LastVerdict>,
}

#[derive(Serialize, Type)]
pub struct PipelineGate {
    name: String,
    command: Option<String>,
    cost: String,
    inputs: Vec<String>,
    enabled: bool,
    /// Oldest first.
    history: Vec<PastRun>,
}

#[tauri::command]
#[specta::specta]
pub async fn pipeline(shell: State<'_>, root: PathBuf) -> Result<Pipeline> {
    let environment = shell.host().await.environment;
    blocking(move || {
        let checker = Checker::open(&root, None, None, environment)?;
        let last = match checker.last_verdict() {
            Err(sprag_gates::Error::NoVerdict(_)) => None,
            last => Some(last?),
        };
        let history = checker.options.state.history();
        let mut gates = checker.gates;
        gates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let gates = gates.into_iter().map(|gate| {
            let runs: Vec<&PastRun> = history.iter().filter(|run| run.gate == gate.name).collect();
            PipelineGate {
                history: runs[runs.len().saturating_sub(PLOTTED_RUNS)..].iter().copied().cloned().collect(),
                command: gate.command.map(|command| command.to_string()),
                cost: gate.cost.to_string(),
                name: gate.name,
                inputs: gate.inputs,
                enabled: gate.enabled,
            }
        });
        Ok(Pipeline { gates: gates.collect(), detected: checker.detected, last })
    })
    .await
}

/// Runs every enabled gate, or `only` one.
#[tauri::command]
#[specta::specta]
pub async fn run_gates(
    shell: State<'_>,
    root: PathBuf,
    only: Option<String>,
    use_cache: bool,
    reporter: Reporter,
) -> Result<Verdict> {
    let run = move |host: sprag_core::Host| {
        let mut checker = Checker::open(&root, None, None, host.environment.clone())?;
        checker.options.only = only.map(|name| vec![name]);
        checker.options.use_cache = use_cache;
        checker.options.live_output = true;
        checker.options.wait_for_lock = true;
        Ok(checker.check(&host.cancel, &|event| (host.progress)(Progress::Gate { event }))?)
    };
    shell.job(reporter, run).await
}
