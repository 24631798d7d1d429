//! Checks that pass, but run fewer tests than they did.

use std::cell::LazyCell;

use sprag_gates::{Checker, GateStatus, parsers::TestCounts, pipeline::PastRun};

use super::{GateRun, Weakened};
use crate::{
    Project, Result, Time,
    evidence::{Evidence, Run, tag},
    journal::ALL,
    packet::Packet,
    text,
};

/// A gate that no finished packet has a count for is held to this checkout's own record of it.
pub(super) fn of_gates(
    config: &Checker,
    accepted: &[GateRun],
    now: &[GateRun],
    opened: Option<Time>,
) -> Vec<Weakened> {
    let history = LazyCell::new(|| config.options.state.history());
    let shrunk = |run: &GateRun| {
        let before = match accepted.iter().find(|it| it.gate == run.gate) {
            Some(accepted) => accepted.tests,
            None => count_at(opened?, &run.gate, &history),
        };
        shrinkage(&format!("The gate {}", run.gate), before?, run.tests)
    };
    now.iter().filter(|run| run.status == GateStatus::Pass).filter_map(shrunk).collect()
}

/// The gate's last count before that moment, or else its first one after.
fn count_at(moment: Time, gate: &str, history: &[PastRun]) -> Option<TestCounts> {
    let counted = Vec::from_iter(history.iter().filter(|run| run.gate == gate && run.tests.is_some()));
    let earlier = counted.iter().rfind(|run| run.at.parse().is_ok_and(|at| Time(at) <= moment));
    earlier.or(counted.first())?.tests
}

impl Project {
    /// Holds each criterion to its first count in the packet. `fresh` are runs that are not yet recorded.
    pub(super) fn counts_of_criteria(
        &self,
        packet: &Packet,
        fresh: &[Run],
        digest: &str,
    ) -> Result<Vec<Weakened>> {
        let recorded: Vec<Evidence> = self.journal.tagged(&tag::in_packet(&packet.id), ALL)?;
        let commands = packet.brief.criteria.iter().filter_map(|criterion| criterion.command());
        let shrunk = commands.filter_map(|command| {
            let newest_first = fresh.iter().chain(recorded.iter().map(|evidence| &evidence.run));
            let runs = Vec::from_iter(newest_first.filter(|run| run.runnable == command));
            let now = runs.first().filter(|run| run.digest == digest && run.passed())?;
            let first = runs.iter().rev().find_map(|run| run.tests)?;
            shrinkage(&format!("The check `{}`", command.shell_line()), first, now.tests)
        });
        Ok(shrunk.collect())
    }
}

fn shrinkage(check: &str, before: TestCounts, now: Option<TestCounts>) -> Option<Weakened> {
    match now {
        Some(now) if now.ran < before.ran => {
            let tests = text::count(now.ran as usize, "test");
            let message = format!("{check} ran {tests}, where it ran {} before.", before.ran);
            Some(Weakened::clear("fewer-tests", message))
        }
        None if before.ran > 0 => {
            Some(Weakened::clear("test-summary-gone", format!("{check} no longer reports any tests.")))
        }
        _ => None,
    }
}
