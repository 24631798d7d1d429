//! Judges command lines without running them.

mod comparisons;
mod flow;
mod inline;
mod lex;
mod parse;
mod program;
mod steps;

pub(crate) use comparisons::{Comparison, comparisons};
use flow::{Flow, Options};
pub(crate) use inline::is_idle_program;
pub(crate) use program::{name, unwrap};
pub use steps::{ShellStep, shell_steps};

/// How deep `sh -c` may nest before a command is taken to be able to fail.
const MAX_SHELL_DEPTH: usize = 8;
/// Longer scripts are compared line by line, without their control flow.
const MAX_COMMANDS: usize = 1_000;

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

/// Where a script's failure can come from.
#[derive(PartialEq, Eq)]
pub(crate) enum Failure {
    Never,
    /// Only from one of its [`invocations`] that decides.
    FromInvocation,
    Unknown,
}

pub(crate) fn failure(text: &str, flags: &[String]) -> Failure {
    let mut options = Options::default();
    options.apply(flags);
    let Some(script) = parse::parse(text).filter(|script| script.commands.len() <= MAX_COMMANDS) else {
        return Failure::Unknown;
    };
    // What is sourced or evaluated may exit, and so may `${NAME:?}`.
    let runs_more = |words: &Vec<String>| matches!(words[0].as_str(), "." | "source" | "eval" | "trap");
    if script.commands.iter().any(runs_more) || text.contains(":?") {
        return Failure::Unknown;
    }
    let is_plain = |words: &Vec<String>| {
        matches!(program::effect(words, 0), program::Effect::Succeeds | program::Effect::Depends)
            && program::inner_script(unwrap(words)).is_none()
    };
    if !Flow::new(&script, options, 0).can_fail() {
        Failure::Never
    } else if script.commands.iter().all(is_plain) && !text.contains("! ") {
        Failure::FromInvocation
    } else {
        Failure::Unknown
    }
}

/// A command of a script whose result depends on the project.
pub(crate) struct Invocation {
    pub words: Vec<String>,
    /// Its failure can make the script fail.
    pub decides: bool,
}

/// `flags` are the shell's own, such as `-e`. Changes of folder are listed too.
pub(crate) fn invocations(script: &str, flags: &[String]) -> Vec<Invocation> {
    let mut options = Options::default();
    options.apply(flags);
    invocations_within(script, options, 0)
}

fn invocations_within(text: &str, options: Options, depth: usize) -> Vec<Invocation> {
    let script =
        parse::parse(text).filter(|script| depth <= MAX_SHELL_DEPTH && script.commands.len() <= MAX_COMMANDS);
    let Some(mut script) = script else {
        return text.lines().map(|line| Invocation { words: words(line), decides: true }).collect();
    };
    comparisons::inline_outputs(&mut script);
    let flow = Flow::new(&script, options, depth);
    let mut found = Vec::new();
    let mut variables: Vec<(&str, &str)> = Vec::new();
    for (index, written) in script.commands.iter().enumerate() {
        if let [only] = &written[..]
            && let Some(variable) = only.split_once('=').filter(|(_, value)| !value.contains('$'))
        {
            variables.push(variable);
        }
        let expand = |word: &String| match variables.iter().rfind(|(name, _)| {
            word.strip_prefix('$').is_some_and(|rest| rest.trim_matches(['{', '}']) == *name)
        }) {
            Some((_, value)) => words(value),
            None => vec![word.clone()],
        };
        let Some(decides) = flow.decides(index) else { continue };
        match program::inner_script(unwrap(written)) {
            Some((inner, options)) => {
                let inner = invocations_within(&inner, options, depth + 1).into_iter();
                found.extend(inner.map(|inner| Invocation { decides: decides && inner.decides, ..inner }));
            }
            None => found.push(Invocation { words: written.iter().flat_map(expand).collect(), decides }),
        }
    }
    found
}

/// The words of a command line, without their quotes.
pub(crate) fn words(line: &str) -> Vec<String> {
    let word = |token| if let lex::Token::Word(word) = token { Some(word) } else { None };
    lex::tokens(line).into_iter().filter_map(word).collect()
}
