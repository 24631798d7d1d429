//! Git hooks that run the gates, added to whatever hooks a repository already has.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::config::{HYPERFIXER_FILE, SPRAG_FILE};
use crate::tree::{Tree, TreeError, TreeOptions, write_atomically};
use crate::{Environment, Error, Result, git, quote};

/// A commit runs the gates up to this cost.
pub const COMMIT_COST: f64 = 50.0;

const HOOKS: [&str; 2] = ["pre-commit", "pre-push"];
/// The rest of a hook that Sprag created.
const SHEBANG: &str = "#!/bin/sh\n";
const CHAIN: &str = "if [ -x \"$0.before-sprag\" ]; then exec \"$0.before-sprag\" \"$@\"; fi\n";
/// A hook that cannot take added lines waits under this suffix, and is called from Sprag's.
const CHAINED: &str = "before-sprag";
/// hyperfixer's hook would run the same gates again, so it is only kept.
const REPLACED: &str = "hyperfixer";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct HookChange {
    pub path: String,
    pub action: HookAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub enum HookAction {
    Create,
    /// Sprag's lines go into, or out of, a hook that stays.
    Edit,
    /// The hook that was there is renamed, and runs after Sprag's.
    Chain,
    /// hyperfixer's hook is renamed, and no longer runs.
    Replace,
    Remove,
    /// The hook from before Sprag's gets its name back.
    Restore,
    Unchanged,
}

/// Makes commits run the gates up to cost 50, and pushes all of them. `sprag` is the program to call.
pub fn install(
    root: &Path,
    environment: &Environment,
    sprag: &Path,
    dry_run: bool,
) -> Result<Vec<HookChange>> {
    let place = Place::find(root, environment)?;
    let mut steps = Vec::new();
    for name in HOOKS {
        let path = place.folder.join(name);
        let lines = place.lines(name, sprag, environment);
        let fresh = format!("{SHEBANG}{lines}");
        let (action, text) = match Hook::read(&path)? {
            Hook::Absent => (HookAction::Create, fresh),
            Hook::Shell(text) if text.contains("# installed by hyperfixer") => (HookAction::Replace, fresh),
            Hook::Shell(text) => {
                let (before, after) = place.around_lines(&text).unwrap_or_else(|| split_shebang(&text));
                let edited = [before, &lines, after].concat();
                (
                    if edited == text && is_executable(&path) {
                        HookAction::Unchanged
                    } else {
                        HookAction::Edit
                    },
                    edited,
                )
            }
            Hook::Other => (HookAction::Chain, fresh + CHAIN),
        };
        let aside = match action {
            HookAction::Chain => Some(path.with_added_extension(CHAINED)),
            HookAction::Replace => Some(path.with_added_extension(REPLACED)),
            _ => None,
        };
        if let Some(taken) = aside.as_ref().filter(|aside| aside.symlink_metadata().is_ok()) {
            return Err(Error::HookConflict { path, problem: format!("{} is in the way", taken.display()) });
        }
        steps.push((path, action, text, aside));
    }
    let mut changes = Vec::new();
    for (path, action, text, aside) in steps {
        if !dry_run && action != HookAction::Unchanged {
            let moved = aside.map_or(Ok(()), |aside| fs::rename(&path, aside));
            moved.and_then(|()| write_script(&path, &text)).map_err(Error::io(&path))?;
        }
        changes.push(HookChange { path: path.display().to_string(), action });
    }
    Ok(changes)
}

/// Leaves the hooks as they were before [`install`], with any edits made to them since.
pub fn uninstall(root: &Path, environment: &Environment, dry_run: bool) -> Result<Vec<HookChange>> {
    let place = Place::find(root, environment)?;
    let mut changes = Vec::new();
    for name in HOOKS {
        let path = place.folder.join(name);
        let text = place.installed(name).unwrap_or_default();
        let rest = place.around_lines(&text).map(|(before, after)| [before, after].concat());
        let mut asides = [CHAINED, REPLACED].into_iter().map(|suffix| path.with_added_extension(suffix));
        let aside = asides.find(|aside| aside.symlink_metadata().is_ok());
        let only_ours =
            rest.as_deref().is_some_and(|rest| matches!(rest.strip_prefix(SHEBANG), Some("" | CHAIN)));
        let (action, done) = match (rest, aside) {
            (None, _) => (HookAction::Unchanged, None),
            (_, Some(aside)) if only_ours => {
                (HookAction::Restore, (!dry_run).then(|| fs::rename(aside, &path)))
            }
            _ if only_ours => (HookAction::Remove, (!dry_run).then(|| fs::remove_file(&path))),
            (Some(rest), _) => (HookAction::Edit, (!dry_run).then(|| write_script(&path, &rest))),
        };
        done.transpose().map_err(Error::io(&path))?;
        changes.push(HookChange { path: path.display().to_string(), action });
    }
    Ok(changes)
}

/// Hooks that hold Sprag's lines and would not run them, each with the reason.
pub(crate) fn broken(root: &Path, environment: &Environment) -> Vec<String> {
    let Ok(place) = Place::find(root, environment) else { return Vec::new() };
    let broken = |name| {
        let text = place.installed(name)?;
        let path = place.folder.join(name);
        let program = text.lines().find_map(|line| line.strip_prefix("  sprag="))?.trim_matches('\'');
        let finds = |program| environment.find_program(program, root).is_some();
        if !is_executable(&path) {
            Some(format!("{} is not executable, so git skips it", path.display()))
        } else if !finds(program) && !finds("sprag") {
            Some(format!("{} calls {program}, which is gone", path.display()))
        } else {
            None
        }
    };
    HOOKS.into_iter().filter_map(broken).collect()
}

struct Place {
    folder: PathBuf,
    /// The project's folder from the top of the repository, where hooks start.
    project: String,
    /// Whether `core.hooksPath` points where other repositories may look too.
    shared: bool,
}

impl Place {
    fn find(root: &Path, environment: &Environment) -> Result<Self> {
        Tree::open(root, &TreeOptions::default()).git_dirs().ok_or(TreeError::NoRepository)?;
        let path = |query| git::path(root, environment, query);
        let folder = path(&["--git-path", "hooks"])?;
        let shared = ![path(&["--show-toplevel"])?, path(&["--git-common-dir"])?]
            .iter()
            .any(|own| folder.starts_with(own));
        let project = format!("./{}", git::ask(root, environment, &["rev-parse", "--show-prefix"])?);
        Ok(Self { folder, project, shared })
    }

    fn installed(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(name)).ok().filter(|text| self.around_lines(text).is_some())
    }

    /// Each project of a repository has its own lines.
    fn markers(&self) -> [String; 2] {
        let project = self.project.escape_debug();
        [
            format!("# >>> sprag {project} (`sprag uninstall git` removes this)\n"),
            format!("# <<< sprag {project}\n"),
        ]
    }

    fn around_lines<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let [start, end] = self.markers();
        let (before, rest) = text.split_once(&start)?;
        Some((before, rest.split_once(&end)?.1))
    }

    fn lines(&self, hook: &str, sprag: &Path, environment: &Environment) -> String {
        let [start, end] = self.markers();
        let project = quote(&self.project);
        let sprag = sprag.to_string_lossy();
        let sprag = quote(&if cfg!(windows) { sprag.replace('\\', "/") } else { sprag.into_owned() });
        // A git GUI starts hooks with a bare PATH, except on Windows.
        let path = environment.get("PATH").filter(|_| cfg!(unix));
        let path = path.map(|path| format!("  export PATH=\"$PATH\":{}\n", quote(&path.to_string_lossy())));
        let applies = match self.shared {
            true => format!("[ -f {project}{SPRAG_FILE} ] || [ -f {project}{HYPERFIXER_FILE} ]"),
            false => format!("[ -d {project} ]"),
        };
        let path = path.unwrap_or_default();
        let setup =
            format!("  {applies} || exit 0\n{path}  sprag={sprag}\n  [ -x \"$sprag\" ] || sprag=sprag\n");
        let check = format!("\"$sprag\" -C {project} check --hook");
        let body = if hook == "pre-commit" {
            format!("(\n{setup}  {check} --staged --changed --max-cost {COMMIT_COST}\n) || exit 1\n")
        } else {
            // Git lists the pushed refs on stdin, which the rest of the hook may want too.
            format!(
                r#"sprag_refs=$(cat)
(
{setup}  [ -n "$sprag_refs" ] || exec {check}
  printf '%s\n' "$sprag_refs" | while read -r _ commit ref _; do
    case $commit in *[!0]*) ;; *) continue ;; esac
    case $ref in refs/heads/* | refs/for/*) echo "$commit" ;; esac
  done | sort -u | while read -r commit; do
    {check} --commit "$commit" || exit 1
  done
) || exit 1
[ -z "$sprag_refs" ] || exec <<SPRAG_REFS
$sprag_refs
SPRAG_REFS
"#
            )
        };
        start + &body + &end
    }
}

enum Hook {
    Absent,
    Shell(String),
    /// Another language, a link to a file that is not ours to edit, or a hook that is switched off.
    Other,
}

impl Hook {
    fn read(path: &Path) -> Result<Self> {
        let metadata = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::Absent),
            found => found.map_err(Error::io(path))?,
        };
        let text = metadata.is_file().then(|| fs::read_to_string(path).ok()).flatten();
        let is_shell = |text: &String| {
            let shebang = split_shebang(text).0;
            let mut words = shebang.split(['/', ' ', '\n']);
            let is_ours = text.contains("\n# >>> sprag ");
            shebang.ends_with('\n')
                && words.any(|word| matches!(word, "sh" | "bash" | "dash" | "ksh" | "zsh"))
                && (is_ours || is_executable(path))
        };
        Ok(text.filter(is_shell).map_or(Self::Other, Self::Shell))
    }
}

fn split_shebang(text: &str) -> (&str, &str) {
    let end = text.starts_with("#!").then(|| text.find('\n')).flatten();
    text.split_at(end.map_or(0, |end| end + 1))
}

fn is_executable(path: &Path) -> bool {
    cfg!(windows) || Environment::default().find_program(&path.to_string_lossy(), Path::new("")).is_some()
}

fn write_script(path: &Path, text: &str) -> io::Result<()> {
    let earlier = path.metadata().ok().filter(|_| is_executable(path)).map(|metadata| metadata.permissions());
    write_atomically(path, text.as_bytes())?;
    #[cfg(unix)]
    let earlier = earlier.or_else(|| Some(std::os::unix::fs::PermissionsExt::from_mode(0o755)));
    earlier.map_or(Ok(()), |permissions| fs::set_permissions(path, permissions))
}
