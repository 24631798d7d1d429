//! Cost-ordered, cached checks and the content digest that they rest on.

mod cancel;
mod checker;
mod command;
pub mod config;
pub mod detect;
mod doctor;
mod environment;
mod error;
mod git;
pub mod hooks;
pub mod parsers;
pub mod pipeline;
pub mod process;
mod snapshot;
mod verdict;
mod watch;

pub use cancel::{Cancel, Listener};
pub use checker::{Checker, LastVerdict};
pub use command::{Command, quote};
pub use doctor::Problem;
pub use environment::Environment;
pub use error::{Error, Result};
pub use snapshot::Snapshot;
pub use verdict::{Conclusion, GateResult, GateStatus, Verdict, locate};
pub mod tree;
