//! Judges command lines without running them.

mod flow;
mod inline;
mod lex;
mod parse;
mod program;

use flow::{Flow, Options};

/// How deep `sh -c` may nest before a command is taken to be able to fail.
const MAX_SHELL_DEPTH: usize = 8;

/// Whether a command given as argv succeeds whatever the project holds, and so proves nothing.
pub fn cannot_fail_argv(argv: &[String]) -> bool {
    matches!(program::effect(argv, 0), program::Effect::Succeeds | program::Effect::KeepsStatus)
}

/// Whether a shell command line succeeds whatever the project holds, and so proves nothing.
pub fn cannot_fail_shell(script: &str) -> bool {
    !can_fail(script, Options::default(), 0)
}

fn can_fail(script: &str, options: Options, depth: usize) -> bool {
    depth > MAX_SHELL_DEPTH
        || parse::parse(script).is_none_or(|script| Flow::new(&script, options, depth).can_fail())
}
