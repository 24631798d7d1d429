//! The checks that decide "done": running the gates, and keeping them from quietly getting weaker.

mod counts;
mod evasion;
mod gates;
mod pinned;
mod report;
mod waiver;

pub use gates::{GateRun, GateSummary};
pub use pinned::{Checks, PinnedField, PinnedGate};
pub(crate) use report::Report;
pub use report::Weakened;
