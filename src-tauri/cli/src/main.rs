//! The `sprag` command. It holds no rules: it parses, calls a library and shows the answer.

mod arguments;
mod commands;
mod context;
mod error;
mod input;
mod key;
mod named;
mod output;
mod page;
mod show;
mod surroundings;

use std::ffi::OsString;
use std::process::ExitCode;

use crate::arguments::Invocation;
use crate::context::Context;
use crate::error::{Exit, Result, exit_code};
use crate::output::Output;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    exit_code(match arguments::parse(&words) {
        Ok(invocation) => {
            let output = Output::new(invocation.json);
            run(invocation, output).unwrap_or_else(|error| output.fail(&error))
        }
        Err(problem) => Output::new(arguments::asks_for_json(&words)).usage(&problem),
    })
}

fn run(mut invocation: Invocation, output: Output) -> Result<Exit> {
    let context = Context::new(invocation.directory.as_deref(), output)?;
    (invocation.command.run)(&mut invocation.matches, &context)
}
