//! Whether the history is whole, and how it is made whole again.

mod absent;
mod audit;
mod authority;
mod compact;
mod doctor;
mod files;
mod git;
mod problem;
mod redact;
mod repair;
mod vanished;
mod witness;

pub use audit::{Audit, AuditOptions};
pub use compact::Compacted;
pub use doctor::Checkup;
pub use problem::{Problem, ProblemCode, Remedy};
pub use redact::Redacted;
pub(crate) use redact::Redaction;
pub use repair::{Migrated, Repair};
