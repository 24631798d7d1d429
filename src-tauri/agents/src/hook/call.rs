//! What a tool call would do, as far as its words show.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;
use sprag_weakening::{ShellStep, shell_steps};

const SHELLS: &[&str] = &["Bash", "PowerShell", "Shell", "run_shell_command", "shell", "exec_command"];
const EDITORS: &[&str] =
    &["Write", "Edit", "MultiEdit", "NotebookEdit", "StrReplace", "Delete", "write_file", "replace"];
const PATH_FIELDS: &[&str] = &["file_path", "path", "notebook_path"];

/// The commands with which an agent makes the open packet its own.
const TAKING: &[&str] = &["run", "resume", "verify", "complete"];

#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    Write(PathBuf),
    /// Never out of scope, since that is how a stray file is taken back.
    Remove(PathBuf),
    /// In this folder.
    Commit(PathBuf),
    Push(PathBuf),
    Take,
    /// A shell line, which a rule may be about.
    Run(String),
    /// A tool that reaches beyond the project's files and shell, with each name that a packet may list it by.
    Reach(Vec<String>),
}

pub fn effects(tool: &str, input: &Value, cwd: &Path) -> Vec<Effect> {
    let text = |name: &str| input[name].as_str();
    if SHELLS.contains(&tool) {
        let folder = ["dir_path", "workdir", "working_directory", "cwd"].into_iter().find_map(text);
        let line = text("command").or(text("cmd")).unwrap_or_default();
        let effects = of_script(line, cwd.join(folder.unwrap_or_default()));
        [Effect::Run(line.into())].into_iter().chain(effects).collect()
    } else if tool == "apply_patch" {
        of_patch(text("command").or(text("input")).unwrap_or_default(), cwd)
    } else if EDITORS.contains(&tool) {
        let effect = if tool == "Delete" { Effect::Remove } else { Effect::Write };
        PATH_FIELDS.iter().filter_map(|name| text(name)).map(|path| effect(resolve(cwd, path))).collect()
    } else if let Some(name) = own_tool(tool) {
        Vec::from_iter(TAKING.contains(&name).then_some(Effect::Take))
    } else {
        Vec::from_iter(kind_of(tool).map(|kind| Effect::Reach(vec![kind.into(), tool.into()])))
    }
}

pub fn only_asks(script: &str) -> bool {
    let asks =
        |step: &ShellStep| step.program == "sprag" && step.arguments.first().is_some_and(|it| it == "may");
    shell_steps(script).iter().all(asks)
}

/// `web`, `subagent`, or the name of its MCP server.
fn kind_of(tool: &str) -> Option<&str> {
    match tool {
        "WebFetch" | "WebSearch" | "web_fetch" | "web_search" | "google_web_search" => Some("web"),
        "Task" | "Agent" | "spawn_agent" | "invoke_agent" => Some("subagent"),
        _ => match tool.strip_prefix("mcp__") {
            Some(rest) => rest.split("__").next(),
            None => tool.strip_prefix("mcp_")?.split('_').next(),
        },
    }
}

/// The name of one of Sprag's MCP tools, less the agent's prefix.
fn own_tool(tool: &str) -> Option<&str> {
    Some(tool.strip_prefix("mcp")?.trim_start_matches('_').strip_prefix("sprag_")?.trim_start_matches('_'))
}

fn of_patch(patch: &str, cwd: &Path) -> Vec<Effect> {
    let effect = |line: &str| {
        let (verb, path) = line.trim().strip_prefix("*** ")?.split_once(": ")?;
        match verb {
            "Add File" | "Update File" | "Move to" => Some(Effect::Write(resolve(cwd, path))),
            "Delete File" => Some(Effect::Remove(resolve(cwd, path))),
            _ => None,
        }
    };
    patch.lines().filter_map(effect).collect()
}

fn of_script(script: &str, start: PathBuf) -> Vec<Effect> {
    let mut effects = Vec::new();
    // Unknown after a `cd` to wherever a variable points.
    let mut cwd = Some(start.clone());
    for ShellStep { program, arguments, outputs } in shell_steps(script) {
        let here = cwd.clone();
        let place = |word: &str| {
            let is_literal = !word.is_empty() && !word.contains(['$', '\n']) && !word.starts_with('~');
            let base = if Path::new(word).is_absolute() { Some(&start) } else { here.as_ref() };
            Some(resolve(base.filter(|_| is_literal)?, word))
        };
        let operands =
            Vec::from_iter(arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-')));
        let places = |words: &[&str]| Vec::from_iter(words.iter().filter_map(|word| place(word)));
        let (mut written, mut removed) =
            (Vec::from_iter(outputs.iter().filter_map(|word| place(word))), Vec::new());
        match (program.as_str(), &operands[..]) {
            ("cd" | "pushd", words) => cwd = words.first().and_then(|word| place(word)),
            ("tee", files) => {
                written.extend(places(files).into_iter().filter(|path| !is_input(path, script)))
            }
            ("rm" | "unlink" | "shred" | "truncate", files) => removed = places(files),
            ("touch", [file]) => written.extend(place(file)),
            ("sed" | "perl", [_, files @ ..]) if arguments.iter().any(|word| edits_in_place(word)) => {
                written.extend(places(files).into_iter().filter(|path| path.is_file()));
            }
            ("cp" | "mv", [sources @ .., target]) if !arguments.iter().any(|word| word == "-t") => {
                let into = |source: &PathBuf| match place(target)? {
                    folder if folder.is_dir() => Some(folder.join(source.file_name()?)),
                    file => Some(file),
                };
                let sources = places(sources);
                written.extend(sources.iter().filter(|source| !source.is_dir()).filter_map(into));
                removed = if program == "mv" { sources } else { removed };
            }
            ("apply_patch", patches) => {
                effects.extend(
                    patches.iter().flat_map(|patch| of_patch(patch, here.as_ref().unwrap_or(&start))),
                );
            }
            ("git", _) => effects.extend(of_git(&arguments, here.clone().unwrap_or_else(|| start.clone()))),
            ("sprag", words) if words.iter().take(2).any(|word| TAKING.contains(word)) => {
                effects.push(Effect::Take)
            }
            _ => {}
        }
        effects.extend(written.into_iter().map(Effect::Write).chain(removed.into_iter().map(Effect::Remove)));
    }
    effects
}

/// A script's steps list what is redirected into a command among its arguments.
fn is_input(path: &Path, script: &str) -> bool {
    let sources = script.split('<').skip(1).filter_map(|rest| rest.split_whitespace().next());
    sources.into_iter().any(|source| path.ends_with(source.trim_matches(['"', '\'', ';'])))
}

fn edits_in_place(word: &str) -> bool {
    ["-i", "--in-place", "-pi", "-Ei"].iter().any(|flag| word.starts_with(flag))
}

fn of_git(arguments: &[String], mut folder: PathBuf) -> Option<Effect> {
    let mut words = arguments.iter().map(String::as_str);
    loop {
        match words.next()? {
            "-C" => {
                folder = words
                    .next()
                    .filter(|to| !to.contains('$'))
                    .map_or(folder.clone(), |to| resolve(&folder, to))
            }
            "-c" | "--git-dir" | "--work-tree" | "--namespace" => drop(words.next()),
            "commit" => return Some(Effect::Commit(folder)),
            "push" => return Some(Effect::Push(folder)),
            word if word.starts_with('-') => {}
            _ => return None,
        }
    }
}

/// Where a write to `path` would land, through links and `..`, whether or not the file exists.
fn resolve(cwd: &Path, path: &str) -> PathBuf {
    let whole = cwd.join(path);
    let existing = whole.ancestors().find_map(|part| Some((dunce::canonicalize(part).ok()?, part)));
    let Some((mut real, part)) = existing else { return whole };
    for component in whole.components().skip(part.components().count()) {
        match component {
            Component::ParentDir => drop(real.pop()),
            name => real.push(name),
        }
    }
    real
}

#[cfg(all(test, unix))]
mod tests {
    use super::{Effect::*, *};

    #[test]
    fn a_script_shows_its_plain_writes_and_its_commits() {
        let at = |path: &str| Path::new("/none").join(path);
        for (script, expected) in [
            ("echo hi > a.txt 2>&1", vec![Write(at("a.txt"))]),
            ("cd src && cat <<EOF >>../b\ngit push > x\nEOF", vec![Write(at("b"))]),
            ("make | tee -a log < input", vec![Write(at("log"))]),
            ("mv a b; rm -rf c", vec![Write(at("b")), Remove(at("a")), Remove(at("c"))]),
            ("cd $TMP; echo > a; echo > /none/b; echo > $OUT", vec![Write(at("b"))]),
            ("if true; then A=1 /usr/bin/git -c a=b -C sub commit -n; fi", vec![Commit(at("sub"))]),
            ("bash -lc 'git add -A && git push --no-verify'", vec![Push(at(""))]),
            ("echo 'git commit > x'; git log --grep commit; sprag status", vec![]),
            ("sprag -C . run", vec![Take]),
        ] {
            assert_eq!(of_script(script, at("")), expected, "{script}");
        }
    }
}
