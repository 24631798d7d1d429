//! Faults in a project's set-up that would show only when gates run, or never.

use serde::Serialize;

use crate::config::Gate;
use crate::tree::{Tree, TreeOptions};
use crate::{Checker, Command, Error, hooks};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct Problem {
    pub code: String,
    pub message: String,
    pub hint: String,
}

impl Problem {
    fn new(code: &str, message: String, hint: &str) -> Self {
        Self { code: code.into(), message, hint: hint.into() }
    }
}

/// An error from [`Checker::open`] is a problem too.
impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::new(error.code(), error.to_string(), &error.hint())
    }
}

impl Checker {
    /// Looks at the selected gates and the git hooks. No gate runs, and nothing is written.
    pub fn problems(&self) -> Vec<Problem> {
        let options = TreeOptions { cache_dir: None, ..self.options.tree_options(&self.environment) };
        let tree = Tree::open(&self.root, &options);
        let mut problems = Vec::new();
        for gate in self.gates.iter().filter(|gate| self.options.selects(gate)) {
            problems.extend(self.cannot_start(gate));
            match self.options.inputs(&gate.inputs).and_then(|inputs| Ok(tree.fingerprint(&inputs)?)) {
                Ok(fingerprint) => problems.extend(fingerprint.unmatched().iter().map(|pattern| {
                    let message = format!("`{pattern}` in gate `{}` matches no file", gate.name);
                    Problem::new(
                        "dead-input",
                        message,
                        "Correct or remove it: until then the gate is never cached.",
                    )
                })),
                Err(error) => problems.push(error.into()),
            }
        }
        let hooks = hooks::broken(&self.root, &self.environment).into_iter();
        problems.extend(
            hooks.map(|message| Problem::new("broken-hook", message, "Run `sprag install git` again.")),
        );
        problems
    }

    fn cannot_start(&self, gate: &Gate) -> Option<Problem> {
        let folder = gate.folder(&self.root);
        if !folder.is_dir() {
            let message = format!("gate `{}` runs in {}, which is not a folder", gate.name, folder.display());
            return Some(Problem::new("missing-folder", message, "Correct the gate's cwd."));
        }
        let program = match gate.command.as_ref()? {
            Command::Argv(words) => words.first()?,
            Command::Shell(line) => first_program(line)?,
        };
        (!gate.optional && self.environment.find_program(program, &folder).is_none()).then(|| {
            let message = format!("gate `{}` needs `{program}`, which was not found", gate.name);
            Problem::new("missing-program", message, "Install it, or mark the gate optional.")
        })
    }
}

/// The first word of a shell line, when it plainly names a program.
fn first_program(line: &str) -> Option<&str> {
    const SHELL_WORDS: &[&str] = &[
        ".", "call", "case", "cd", "command", "echo", "eval", "exec", "exit", "export", "for", "if", "read",
        "set", "source", "time", "trap", "type", "ulimit", "umask", "unset", "until", "while",
    ];
    let is_plain = |word: &&str| word.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    line.split_whitespace().next().filter(is_plain).filter(|word| !SHELL_WORDS.contains(word))
}
