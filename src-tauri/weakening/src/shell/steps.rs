//! Every command that a script may run, whatever its control flow.

use super::lex::{Token, tokens_and_outputs};
use super::{MAX_SHELL_DEPTH, name, program, unwrap};

const KEYWORDS: &[&str] = &["!", "{", "do", "elif", "else", "if", "then", "until", "while"];

/// One command, less wrappers such as `env` and `sh -c`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ShellStep {
    /// Without its folder, in lower case.
    pub program: String,
    pub arguments: Vec<String>,
    /// The files that its output is redirected to.
    pub outputs: Vec<String>,
}

pub fn shell_steps(script: &str) -> Vec<ShellStep> {
    steps_within(script, 0)
}

fn steps_within(script: &str, depth: usize) -> Vec<ShellStep> {
    let (tokens, outputs) = tokens_and_outputs(script);
    let mut outputs = outputs.into_iter().peekable();
    let (mut steps, mut words) = (Vec::new(), Vec::new());
    for (place, token) in tokens.into_iter().chain([Token::Operator("\n")]).enumerate() {
        if let Token::Word(word) = token {
            if !words.is_empty() || !KEYWORDS.contains(&word.as_str()) {
                words.push(word);
            }
            continue;
        }
        let targets = std::iter::from_fn(|| outputs.next_if(|(before, _)| *before <= place));
        // `2>&1` and `>&-` name no file.
        let files = targets.map(|(_, file)| file).filter(|file| file.parse::<u8>().is_err()).collect();
        let command = unwrap(&words);
        let step = ShellStep {
            program: command.first().map(|word| name(word)).unwrap_or_default(),
            arguments: command.iter().skip(1).cloned().collect(),
            outputs: files,
        };
        steps.extend((step != ShellStep::default()).then_some(step));
        if let Some((inner, _)) = program::inner_script(command).filter(|_| depth < MAX_SHELL_DEPTH) {
            steps.extend(steps_within(&inner, depth + 1));
        }
        // Only git counts inside `$(...)`: the rest is as often the text of a commit message.
        for inner in words.iter().filter(|_| depth < MAX_SHELL_DEPTH).filter_map(|word| word.split_once("$("))
        {
            steps.extend(steps_within(inner.1, depth + 1).into_iter().filter(|step| step.program == "git"));
        }
        words.clear();
    }
    steps
}
