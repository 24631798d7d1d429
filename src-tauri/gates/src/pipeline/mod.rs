//! Runs gates from cheap to costly, reusing every pass that still holds.

mod cache;
mod changed;
mod execute;
mod freshness;
mod history;
mod job;
mod lock;
mod named;
mod options;
mod scripts;
mod state;
#[cfg(all(test, unix))]
mod tests;

use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use crate::config::Gate;
use crate::process::Stream;
use crate::tree::Tree;
use crate::{Cancel, Environment, GateResult, GateStatus, Result, Verdict};
use cache::Cache;
use changed::Expander;
pub use freshness::is_current;
pub use history::PastRun;
use job::Job;
use lock::Lock;
pub use options::Options;
pub use state::State;

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Progress {
    /// A gate's command has started. It starts a second time if its files change meanwhile.
    Started {
        gate: String,
    },
    Output {
        gate: String,
        stream: Stream,
        text: String,
    },
    /// A gate has ended, was cached or was skipped. The verdict has the last word on its result.
    Finished {
        result: Box<GateResult>,
    },
    /// A gate's fix command has ended.
    Fixed {
        result: Box<GateResult>,
    },
}

/// Gates of equal cost report from their own threads.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

struct Context<'a> {
    root: &'a Path,
    options: &'a Options,
    environment: &'a Environment,
    cancel: &'a Cancel,
    progress: OnProgress<'a>,
}

/// Runs the gates that `options` select and writes the verdict. If anything ran, `tree` is left as
/// a new look at the files.
pub fn run(
    gates: &[Gate],
    options: &Options,
    tree: &mut Tree,
    environment: &Environment,
    cancel: &Cancel,
    progress: OnProgress<'_>,
) -> Result<Verdict> {
    let root = tree.root().to_owned();
    let context = Context { root: &root, options, environment, cancel, progress };
    let _lock = context.begin(gates, tree)?;
    context.judge(gates, tree)
}

/// Like [`run`], after the selected gates' fix commands, whose failures decide nothing.
pub fn fix(
    gates: &[Gate],
    options: &Options,
    tree: &mut Tree,
    environment: &Environment,
    cancel: &Cancel,
    progress: OnProgress<'_>,
) -> Result<Verdict> {
    let root = tree.root().to_owned();
    let context = Context { root: &root, options, environment, cancel, progress };
    let _lock = context.begin(gates, tree)?;
    for gate in gates.iter().filter(|gate| options.selects(gate) && !cancel.is_cancelled()) {
        let Some(fixer) = &gate.fix else { continue };
        let result = match Expander::new(&context, tree)?.expand(gate, fixer)?.batches {
            Ok(batches) if batches.is_empty() => continue,
            Ok(batches) => execute::execute(&context, gate, fixer, &batches),
            Err(problem) => GateResult::unrun(&gate.name, GateStatus::Error, problem),
        };
        progress(Progress::Fixed { result: Box::new(result) });
        *tree = tree.reopen();
    }
    context.judge(gates, tree)
}

impl Context<'_> {
    fn begin(&self, gates: &[Gate], tree: &mut Tree) -> Result<Lock> {
        self.options.refuse_unknown_names(gates)?;
        let lock = Lock::take(&self.options.state, self.options.wait_for_lock, self.cancel)?;
        if lock.waited {
            *tree = tree.reopen();
        }
        Ok(lock)
    }

    fn judge(&self, gates: &[Gate], tree: &mut Tree) -> Result<Verdict> {
        let started = Instant::now();
        let state = &self.options.state;
        let mut jobs = self.plan(gates, tree)?;
        let mut cache = Cache::load(state);
        while self.round(&mut jobs, tree, &mut cache) {
            let written: Vec<String> = jobs.iter().flat_map(|job| job.written.iter().cloned()).collect();
            jobs.iter_mut().for_each(|job| job.confirm(self, tree, &written));
        }
        for job in jobs.iter_mut().filter(|job| job.result.is_none()) {
            let (status, note) = match self.cancel.is_cancelled() {
                true => (GateStatus::Error, "interrupted"),
                false => (GateStatus::Skip, "earlier gate failed"),
            };
            let result = job.result.insert(GateResult::unrun(&job.gate.name, status, note));
            (self.progress)(Progress::Finished { result: Box::new(result.clone()) });
        }

        let inputs_fingerprint = freshness::fingerprint(gates, &jobs, tree, Job::content_hash);
        let runs: Vec<PastRun> = jobs.iter().flat_map(|job| job.runs.iter().cloned()).collect();
        let left_out =
            gates.iter().filter(|gate| gate.enabled && jobs.iter().all(|job| job.gate.name != gate.name));
        let left_out = left_out.map(|gate| gate.name.clone()).collect();
        let results = jobs.into_iter().filter_map(|job| job.result).collect();
        let verdict = Verdict::new(results, left_out, execute::milliseconds(started.elapsed()));
        let verdict = Verdict { inputs_fingerprint, ..verdict };
        state.save_verdict(&verdict)?;
        // A gap in the plot is no reason to withhold the verdict.
        let _ = state.add_to_history(&runs);
        Ok(verdict)
    }

    fn plan<'g>(&self, gates: &'g [Gate], tree: &Tree) -> Result<Vec<Job<'g>>> {
        let expander = Expander::new(self, tree)?;
        let mut jobs = Vec::new();
        for gate in gates.iter().filter(|gate| self.options.selects(gate)) {
            let expansion =
                gate.command.as_ref().map(|command| expander.expand(gate, command)).transpose()?;
            let has_no_files =
                expansion.as_ref().is_some_and(|it| it.batches.as_ref().is_ok_and(Vec::is_empty));
            if !has_no_files {
                jobs.push(Job::new(self, gate, expansion.unwrap_or_default())?);
            }
        }
        jobs.sort_by(|a, b| a.gate.cost.total_cmp(&b.gate.cost));
        Ok(jobs)
    }

    /// Goes once through the gates that have no result. Says whether any command ran.
    fn round(&self, jobs: &mut [Job<'_>], tree: &mut Tree, cache: &mut Cache) -> bool {
        let mut anything_ran = false;
        let mut unreviewed: Vec<&mut Job<'_>> = Vec::new();
        let mut groups = jobs.chunk_by_mut(|a, b| a.gate.cost == b.gate.cost).peekable();
        while let Some(group) = groups.next() {
            if self.cancel.is_cancelled() {
                break;
            }
            let (mut due, group_size) = (Vec::new(), group.len());
            for job in group.iter_mut().filter(|job| job.result.is_none()) {
                match (job.try_without_running(self, tree, cache), &job.result) {
                    (Some(why), _) => due.push((job, why)),
                    (None, Some(result)) => {
                        (self.progress)(Progress::Finished { result: Box::new(result.clone()) })
                    }
                    (None, None) => {}
                }
            }
            let started = Instant::now();
            if let Some(((last, why), others)) = due.split_last_mut() {
                std::thread::scope(|scope| {
                    for (job, why) in others {
                        scope.spawn(|| job.run(self, why));
                    }
                    last.run(self, why);
                });
                anything_ran = true;
                // Gates that are quicker than a look at the files share the look after the next ones.
                if started.elapsed() < tree.reopen_cost()
                    && due.iter().all(|(job, _)| job.can_wait_for_review(self, tree))
                    && groups
                        .peek_mut()
                        .is_some_and(|next| next.iter_mut().all(|job| job.is_due(self, tree, cache)))
                    && due.len() == group_size
                {
                    unreviewed.extend(group);
                    continue;
                }
            }
            if !due.is_empty() || !unreviewed.is_empty() {
                *tree = tree.reopen();
                unreviewed.drain(..).for_each(|job| job.review_late(self, tree, cache));
                due.into_iter().for_each(|(job, _)| job.review(self, tree, cache));
                cache.save(&self.options.state);
            }
            if self.options.fail_fast
                && group.iter().filter_map(|job| job.result.as_ref()).any(GateResult::blocks)
            {
                break;
            }
        }
        anything_ran
    }
}
