//! Finds the changes that make a project's checks weaker.
//!
//! Everything here is a pure function: the caller hands in the files and the commands.

mod bag;
mod code;
mod commands;
mod config;
mod files;
mod finding;
mod ignores;
mod paths;
mod shell;
mod snapshots;
mod suppressions;
mod syntax;
mod tokens;

pub use finding::{Certainty, Weakening, WeakeningCode};
pub use shell::{ShellStep, cannot_fail_argv, cannot_fail_shell, shell_steps};

/// One file that differs from the baseline. A moved file is one removal and one addition.
///
/// A changed file that is not [relevant](is_relevant) is listed with neither `before` nor `after`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    /// Relative to the project, with forward slashes.
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// What [`report`] judges.
pub struct Input<'a> {
    pub changes: Vec<FileChange>,
    /// The gates' and criteria's command lines, as shell text. One that runs in a subfolder reads `cd DIR && ...`.
    pub commands: Vec<String>,
    /// The present bytes of an unchanged project file.
    pub read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

/// Whether [`report`] would look at this file's bytes.
pub fn is_relevant(path: &str, commands: &[String]) -> bool {
    syntax::Language::of(path).is_some() && !paths::is_foreign(path)
        || config::is_config(path)
        || commands::is_relevant(path)
        || snapshots::is_snapshot(path)
        || ignores::is_ignore_file(path)
        || commands::may_be_script(path) && paths::is_named_by(path, commands)
}

/// Whether a command line proves nothing once it is followed through the project's scripts, Makefile and package
/// scripts. `read` gives a project file's bytes, and is asked only for the files that the command leads to.
pub fn cannot_fail_in_project(command: &str, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> bool {
    let input = Input { changes: Vec::new(), commands: Vec::new(), read };
    commands::cannot_fail(&files::Files::new(&input), command)
}

/// Every weakening in a change, clear ones first.
pub fn report(input: &Input) -> Vec<Weakening> {
    let files = files::Files::new(input);
    let resolved = commands::resolved(&files, &input.commands);
    let mut found = code::report(&files, &resolved);
    found.extend(suppressions::report(&files));
    found.extend(commands::report(&files, &input.commands));
    found.extend(config::report(&files, &resolved));
    found.extend(snapshots::report(&files));
    found.extend(ignores::report(&files));
    found.sort_by(|a, b| (a.certainty, &a.file, a.line, a.code).cmp(&(b.certainty, &b.file, b.line, b.code)));
    // One line with several claims is one item.
    found.dedup_by(|next, kept| {
        let is_same = (&next.file, next.line, &next.message) == (&kept.file, kept.line, &kept.message);
        if is_same {
            kept.absorb(next);
        }
        is_same
    });
    // A waiver for one of two alike items must not cover the other.
    let mut counts = std::collections::HashMap::new();
    for item in &mut found {
        let count = counts.entry(item.key.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            item.key = format!("{}-{count}", item.key);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_command_is_followed_through_the_project() {
        let files = [
            (
                "package.json",
                r#"{"scripts": {"idle": "echo ok", "audit": "echo ok", "real": "node real.js"}}"#,
            ),
            ("Makefile", "idle:\n\t@echo ok\nreal: idle\n\tpytest\nbuilt: out.bin\n\t@echo ok\n"),
            ("idle.py", "# Looks fine.\nprint(\"ok\")\n"),
            ("real.py", "import shop\nprint(\"ok\")\n"),
            ("idle.js", "console.log('ok');\n"),
            ("real.js", "import './shop.js';\n"),
            ("muted.sh", "pytest || true\n"),
            ("exits.sh", "if grep -q secret shop.py; then exit 1; fi\necho ok\n"),
            ("sources.sh", ". ./exits.sh\necho ok\n"),
            ("sub/idle.sh", "echo ok\n"),
        ];
        let read =
            |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, text)| Vec::from(*text));
        let idle = [
            "npm run idle",
            "make idle",
            "python3 idle.py",
            "node idle.js",
            "sh muted.sh",
            "cd sub && sh idle.sh",
            "cat plan.md",
        ];
        let real = [
            "npm run real",
            "npm audit",
            "make real",
            "make built",
            "make absent",
            "python3 real.py",
            "sh exits.sh",
            "sh sources.sh",
            "sh absent.sh",
            "! sh muted.sh",
            "cat out.bin",
            "cat plan.md | grep -q Stage",
            "cargo test",
        ];
        let judged = idle.iter().chain(&real).filter(|command| super::cannot_fail_in_project(command, &read));
        assert_eq!(Vec::from_iter(judged.copied()), idle);
    }
}
