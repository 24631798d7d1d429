//! `pnpm -r` and turbo mix the output of several packages, and start each line with its task's name.

use std::collections::HashMap;

/// What one task printed, without the prefix.
#[derive(Default)]
pub struct Task<'a> {
    /// The package's folder, where the output gives it away.
    pub folder: Option<&'a str>,
    pub output: String,
    /// False for the lines that belong to no task.
    pub announced: bool,
}

/// The tasks in `output`, and last the lines of none. Empty when no task is announced.
pub fn tasks(output: &str) -> Vec<Task<'_>> {
    let likely = output.contains(": cache ") || output.contains("$ ");
    if !likely || !output.lines().any(|line| announcement(line).is_some()) {
        return Vec::new();
    }
    let (mut tasks, mut positions, mut rest) = (Vec::new(), HashMap::new(), Task::default());
    for line in output.lines() {
        if let Some((prefix, folder)) = announcement(line) {
            positions.entry(prefix).or_insert_with(|| {
                tasks.push(Task { folder, output: String::new(), announced: true });
                tasks.len() - 1
            });
            continue;
        }
        let (prefix, text) = line.split_once(": ").unwrap_or((line.trim_end_matches(':'), ""));
        match positions.get(prefix) {
            Some(&position) => {
                let task = &mut tasks[position];
                task.folder = task.folder.or_else(|| script_folder(text));
                task.output.extend([text, "\n"]);
            }
            None => rest.output.extend([line, "\n"]),
        }
    }
    // A shell's prompt can look like an announcement, but no line follows it up.
    tasks.retain(|task| !task.output.is_empty());
    if !tasks.is_empty() {
        tasks.push(rest);
    }
    tasks
}

/// pnpm's `packages/web test$ vitest run` or turbo's `web:test: cache miss, executing 1a2b`.
fn announcement(line: &str) -> Option<(&str, Option<&str>)> {
    let (first, rest) = line.split_once(' ')?;
    if ["cache miss", "cache hit", "cache bypass"].iter().any(|words| rest.starts_with(words)) {
        return Some((first.strip_suffix(':')?, None));
    }
    let script = rest.split_once(' ')?.0.strip_suffix('$')?;
    (!first.is_empty() && !script.is_empty()).then(|| (&line[..first.len() + 1 + script.len()], Some(first)))
}

/// pnpm's `> web@1.0.0 test /shop/packages/web`.
fn script_folder(line: &str) -> Option<&str> {
    let (package, rest) = line.strip_prefix("> ")?.split_once(' ')?;
    Some(rest.split_once(' ')?.1)
        .filter(|folder| package.contains('@') && std::path::Path::new(folder).has_root())
}
