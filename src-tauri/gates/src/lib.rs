//! Cost-ordered, cached checks and the content digest that they rest on.

mod cancel;
mod command;
pub mod config;
mod environment;
mod error;
pub mod parsers;
pub mod pipeline;
pub mod process;
mod verdict;

pub use cancel::{Cancel, Listener};
pub use command::{Command, quote};
pub use environment::Environment;
pub use error::{Error, Result};
pub use verdict::{Conclusion, GateResult, GateStatus, Verdict, locate};
pub mod tree;
