//! Putting paths in place of `{changed}`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Context;
use crate::config::Gate;
use crate::tree::Tree;
use crate::{Command, Result};

const TOKEN: &str = "{changed}";
/// Bytes of paths in one command. npm's `.cmd` shims go through a shell that takes 8,191 in all.
const BATCH_BYTES: usize = if cfg!(windows) { 6000 } else { 96 * 1024 };

pub fn is_wanted_by(command: &Command) -> bool {
    match command {
        Command::Argv(words) => words.iter().any(|word| word == TOKEN),
        Command::Shell(line) => line.contains(TOKEN),
    }
}

pub struct Expansion {
    /// The command, once for each batch of paths and not at all without any; or why a path cannot be passed.
    pub batches: Result<Vec<Command>, String>,
    /// The paths that `inputs` may not cover, from the gate's folder.
    pub paths: Vec<PathBuf>,
}

impl Default for Expansion {
    fn default() -> Self {
        Self { batches: Ok(Vec::new()), paths: Vec::new() }
    }
}

pub struct Expander<'a> {
    context: &'a Context<'a>,
    tree: &'a Tree,
    changed: Option<Vec<PathBuf>>,
}

impl<'a> Expander<'a> {
    pub fn new(context: &'a Context<'a>, tree: &'a Tree) -> Result<Self> {
        let changed = context.options.changed.then(|| tree.changed_paths()).transpose()?;
        Ok(Self { context, tree, changed })
    }

    pub fn expand(&self, gate: &Gate, command: &Command) -> Result<Expansion> {
        if !is_wanted_by(command) {
            return Ok(Expansion { batches: Ok(vec![command.clone()]), paths: Vec::new() });
        }
        let Context { root, options, .. } = *self.context;
        let mut paths = self.changed.clone().map_or_else(|| self.tree.paths(), Ok)?;
        if self.changed.is_none() && !gate.inputs.is_empty() {
            let inputs = self.tree.fingerprint(&options.inputs(&gate.inputs)?)?;
            let inputs: HashSet<PathBuf> = inputs.paths().into_iter().collect();
            paths.retain(|path| inputs.contains(path));
        }
        let (folder, own) = (gate.folder(root), options.state.own_paths());
        let paths = paths
            .iter()
            .map(|path| root.join(path))
            .filter(|path| !own.iter().any(|own| path.starts_with(own)));
        let mut paths: Vec<PathBuf> =
            paths.filter_map(|path| Some(path.strip_prefix(&folder).ok()?.into())).collect();
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let batches = batches(command, &paths);
        Ok(Expansion { batches, paths: if self.changed.is_some() { paths } else { Vec::new() } })
    }
}

fn batches(command: &Command, paths: &[PathBuf]) -> Result<Vec<Command>, String> {
    let mut batches: Vec<Vec<String>> = Vec::new();
    let mut room = 0;
    for path in paths {
        let argument = argument(path).ok_or_else(|| format!("cannot pass the name {path:?} to a command"))?;
        let size = argument.len() + 3;
        if size > room {
            batches.push(Vec::new());
            room = BATCH_BYTES;
        }
        room = room.saturating_sub(size);
        if let Some(batch) = batches.last_mut() {
            batch.push(argument);
        }
    }
    Ok(batches.into_iter().map(|batch| fill(command, batch)).collect())
}

fn argument(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|text| !(cfg!(windows) && text.contains('%')))?;
    // Tools read these as a flag, or as a file of flags.
    Some(if text.starts_with(['-', '+', '@']) { format!("./{text}") } else { text.to_owned() })
}

fn fill(command: &Command, paths: Vec<String>) -> Command {
    match command {
        Command::Argv(words) => {
            let replace = |word| if word == TOKEN { paths.as_slice() } else { std::slice::from_ref(word) };
            Command::argv(words.iter().flat_map(replace))
        }
        Command::Shell(line) => {
            let line = line.replace("\"{changed}\"", TOKEN).replace("'{changed}'", TOKEN);
            if cfg!(windows) {
                return Command::Shell(line.replace(TOKEN, &format!("\"{}\"", paths.join("\" \""))));
            }
            // As parameters, names are never read as shell code.
            let start = ["/bin/sh", "-c", &line.replace(TOKEN, "\"$@\""), "sh"].map(String::from);
            Command::argv(start.into_iter().chain(paths))
        }
    }
}
