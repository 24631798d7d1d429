//! Cost-ordered, cached checks and the content digest that they rest on.

mod cancel;
mod command;
pub mod config;
mod environment;
mod error;
pub mod parsers;
pub mod process;

pub use cancel::{Cancel, Listener};
pub use command::{Command, quote};
pub use environment::Environment;
pub use error::{Error, Result};
pub mod tree;
