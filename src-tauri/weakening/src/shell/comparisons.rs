//! The places where a script compares what a program gave with what it should give.

use super::parse::{self, Script, Step};
use super::program::is_assignment;

pub(crate) struct Comparison {
    pub subject: String,
    pub expected: String,
    /// Equality or its opposite, and not a bound, a pattern or mere presence.
    pub is_exact: bool,
    pub is_negated: bool,
    pub shown: String,
}

fn is_condition(words: &[String]) -> bool {
    words.first().is_some_and(|program| matches!(program.as_str(), "[" | "[[" | "test"))
}

/// Puts `$(program)` into the conditions that read it from a variable.
pub(super) fn inline_outputs(script: &mut Script) {
    let mut outputs: Vec<(String, String)> = Vec::new();
    for words in &mut script.commands {
        if let Some((name, value)) =
            words.last().filter(|it| is_assignment(it)).and_then(|it| it.split_once('='))
        {
            outputs.retain(|(known, _)| known != name);
            outputs.extend(value.starts_with("$(").then(|| (name.to_owned(), value.to_owned())));
        } else if is_condition(words) {
            for word in words {
                let name = word.strip_prefix('$').map(|rest| rest.trim_matches(['{', '}']));
                if let Some((_, value)) = outputs.iter().find(|(known, _)| Some(known.as_str()) == name) {
                    word.clone_from(value);
                }
            }
        }
    }
}

impl Comparison {
    pub fn of(words: &[String]) -> Option<Self> {
        let operands = words.get(1..).filter(|_| is_condition(words))?.iter().map(String::as_str);
        let operands: Vec<&str> = operands.filter(|word| !matches!(*word, "]" | "]]" | "!")).collect();
        let is_output = |word: &&str| {
            word.contains("$(")
                && !["$(uname", "$(id ", "$(whoami", "$(command ", "$(which "]
                    .iter()
                    .any(|it| word.contains(it))
        };
        let subject = operands.iter().copied().find(is_output)?;
        let (operator, expected) = match operands[..] {
            [left, operator, right] => (operator, if left == subject { right } else { left }),
            _ => ("", ""),
        };
        let is_pattern = words[0] == "[[" && expected.contains('*');
        Some(Self {
            subject: subject.to_owned(),
            expected: expected.to_owned(),
            is_exact: matches!(operator, "=" | "==" | "-eq" | "!=" | "-ne") && !is_pattern,
            is_negated: matches!(operator, "!=" | "-ne"),
            shown: words.join(" "),
        })
    }
}

/// A call of one of the script's own functions that compares counts too, with its last argument as the answer.
pub(crate) fn comparisons(text: &str) -> Vec<Comparison> {
    let Some(mut script) = parse::parse(text).filter(|script| script.commands.len() <= super::MAX_COMMANDS)
    else {
        return Vec::new();
    };
    inline_outputs(&mut script);
    let compares = |name: &String| {
        script
            .functions
            .iter()
            .any(|(own, body)| own == name && any_command(body, &|at| is_condition(&script.commands[at])))
    };
    let read = |words: &Vec<String>| match &words[..] {
        [name, given @ .., expected] if !given.is_empty() && compares(name) => Some(Comparison {
            subject: given.join(" "),
            expected: expected.clone(),
            is_exact: true,
            is_negated: false,
            shown: words.join(" "),
        }),
        _ => Comparison::of(words),
    };
    script.commands.iter().filter_map(read).collect()
}

fn any_command(step: &Step, test: &dyn Fn(usize) -> bool) -> bool {
    let within = |step| any_command(step, test);
    match step {
        Step::Command(index) => test(*index),
        Step::Subshell(body) | Step::Background(body) | Step::Not(body) => within(body),
        Step::Pipeline(steps) | Step::Sequence(steps) | Step::Choice(steps) => steps.iter().any(within),
        Step::Chain(first, rest) => within(first) || rest.iter().any(|(_, next)| within(next)),
        Step::If(parts) => parts.iter().any(within),
    }
}
