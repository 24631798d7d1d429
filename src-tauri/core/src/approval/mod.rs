//! What only a person can do, and the project-wide state that follows from their signatures.

mod approvers;
mod decide;
mod keyring;
mod standing;
mod statement;

pub use approvers::{ApproverView, Signatory};
pub use decide::Approval;
pub use keyring::Keyring;
pub use standing::{Arrival, Flaw, Grant};
pub(crate) use standing::{Decision, Standing, StandingEvent};
pub(crate) use statement::Statement;
pub use statement::Verdict;
