//! What git remembers of the log. Only plumbing runs, so nothing that the repository's config names does.

use std::{collections::HashMap, io::Write, path::Path, process::Stdio};

use sprag_gates::{Environment, process};
use sprag_log::{Entry, pack};

use super::files::{BLOBS, hash_in};
use crate::{Error, ErrorCode, Result, project::LOG};

const FOLDERS: [&str; 2] = [LOG, BLOBS];

pub struct Git<'a> {
    root: &'a Path,
    environment: Environment,
}

/// One file of the log or the blobs, through some commits.
#[derive(Default)]
pub struct Trace {
    /// Each path, from the project's root, and object that it has had.
    pub versions: Vec<(String, String)>,
    pub removed_by: Option<String>,
}

impl Trace {
    pub fn is_pack(&self) -> bool {
        self.versions.iter().any(|(path, _)| path.starts_with(LOG) && path.ends_with(pack::ENDING))
    }
}

/// By the hash in the file's name.
pub type Traces = HashMap<String, Trace>;

impl<'a> Git<'a> {
    pub fn find(root: &'a Path, environment: &Environment) -> Option<Self> {
        let mut environment = environment.clone();
        // A hook's variables hold paths from another folder.
        ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"].into_iter().for_each(|name| environment.remove(name));
        // A partial clone would fetch what it lacks, with whatever program its config names.
        environment.set("GIT_NO_LAZY_FETCH", "1");
        environment.set("GIT_ALLOW_PROTOCOL", "none");
        let git = Self { root, environment };
        (git.line(&["rev-parse", "--is-inside-work-tree"])? == "true").then_some(git)
    }

    /// The commit whose entries must all still be here. Being behind another branch is no loss.
    pub fn base(&self, since: &str) -> Result<String> {
        let commit =
            self.line(&["rev-parse", "--verify", "--end-of-options", &format!("{since}^{{commit}}")]);
        let commit = commit.ok_or_else(|| {
            let hint = "Name a branch, tag or commit. A shallow clone needs `git fetch --unshallow` first.";
            Error::new(ErrorCode::BadInput, format!("Git knows no commit “{since}”."), hint)
        })?;
        let holders =
            self.line(&["for-each-ref", "--count=1", "--contains", &commit, "refs/heads", "refs/remotes"]);
        let fork =
            holders.filter(|it| !it.is_empty()).and_then(|_| self.line(&["merge-base", &commit, "HEAD"]));
        Ok(fork.unwrap_or(commit))
    }

    /// What the present branch has held, from `base` on or ever. False comes with it if git lacks some of that.
    pub fn on_this_branch(&self, base: Option<&str>) -> (Traces, bool) {
        let mut traces = Traces::new();
        let Some(head) = self.line(&["rev-parse", "--verify", "HEAD"]) else { return (traces, true) };
        let range = base.map_or_else(|| head.clone(), |base| format!("{base}..{head}"));
        let mut whole = self.add_changes(&mut traces, &[&range]);
        for commit in base.into_iter().chain((!whole).then_some(head.as_str())) {
            let listing = self.run(&[&["ls-tree", "-r", commit, "--"], &FOLDERS[..]].concat(), b"");
            whole &= listing.is_some();
            add_lines(&mut traces, &listing.unwrap_or_default(), 0);
        }
        (traces, whole)
    }

    /// What any branch, tag, stash or reflog holds: in any commit, or in those made `since` a moment.
    pub fn anywhere(&self, since: Option<jiff::Timestamp>) -> Traces {
        let (mut traces, age) = (Traces::new(), since.map(|time| format!("--max-age={}", time.as_second())));
        self.add_changes(
            &mut traces,
            &Vec::from_iter(["--all", "--reflog"].into_iter().chain(age.as_deref())),
        );
        traces
    }

    /// What other branches and tags have done that this branch has not.
    pub fn on_other_branches(&self) -> Traces {
        let mut traces = Traces::new();
        self.add_changes(&mut traces, &["--all", "--not", "HEAD"]);
        traces
    }

    /// Puts its entries in the place of each pack that `is_gone`, and gives them.
    pub fn open_packs(&self, traces: &mut Traces, is_gone: impl Fn(&str) -> bool) -> HashMap<String, Entry> {
        let packs = Vec::from_iter(traces.extract_if(|hash, trace| trace.is_pack() && is_gone(hash)));
        let ids = packs.iter().flat_map(|(_, trace)| &trace.versions).map(|(_, id)| id);
        let objects = if packs.is_empty() { HashMap::new() } else { self.objects(ids) };
        let mut entries = HashMap::new();
        for (_, trace) in &packs {
            for bytes in trace.versions.iter().filter_map(|(_, id)| objects.get(id)) {
                for entry in pack::lines(bytes).flat_map(|(hash, range)| Entry::open(hash, &bytes[range])) {
                    traces.entry(entry.hash.clone()).or_default().removed_by.clone_from(&trace.removed_by);
                    entries.insert(entry.hash.clone(), entry);
                }
            }
        }
        entries
    }

    fn add_changes(&self, traces: &mut Traces, revisions: &[&str]) -> bool {
        let diff =
            ["diff-tree", "--stdin", "-r", "-c", "--root", "--raw", "--no-abbrev", "--no-renames", "--"];
        let commits = self.run(&[&["rev-list"], revisions, &["--"]].concat(), b"");
        let changes = commits.and_then(|commits| self.run(&[&diff[..], &FOLDERS].concat(), &commits));
        changes.map(|changes| add_lines(traces, &changes, 1)).is_some()
    }

    /// The content of those objects that the repository has.
    pub fn objects<'o>(&self, ids: impl Iterator<Item = &'o String>) -> HashMap<String, Vec<u8>> {
        let input: String = ids.flat_map(|id| [id, "\n"]).collect();
        let output = self.run(&["cat-file", "--batch"], input.as_bytes()).unwrap_or_default();
        let (mut objects, mut rest) = (HashMap::new(), &output[..]);
        while let Some(end) = rest.iter().position(|&byte| byte == b'\n') {
            let header = String::from_utf8_lossy(&rest[..end]);
            rest = &rest[end + 1..];
            if let [id, _, size] = header.split(' ').collect::<Vec<_>>()[..]
                && let Some((content, after)) = size.parse().ok().and_then(|size| rest.split_at_checked(size))
            {
                objects.insert(id.to_owned(), content.to_vec());
                rest = after;
            }
        }
        objects
    }

    pub fn line(&self, arguments: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.run(arguments, b"")?).trim().to_owned())
    }

    pub fn run(&self, arguments: &[&str], input: &[u8]) -> Option<Vec<u8>> {
        let mut git = process::prepare("git", self.root, &self.environment).ok()?;
        git.args(["-c", "core.fsmonitor=false"]).args(arguments);
        let mut git = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let mut stdin = git.stdin.take()?;
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            git.wait_with_output()
        });
        output.ok().filter(|output| output.status.success()).map(|output| output.stdout)
    }
}

/// Reads `FIELDS<tab>PATH` lines, in which the object is `from_end` fields before the last. Other lines are commits.
fn add_lines(traces: &mut Traces, output: &[u8], from_end: usize) {
    let output = String::from_utf8_lossy(output);
    let mut commit = "";
    for line in output.lines() {
        let Some((fields, path)) = line.split_once('\t') else {
            commit = line;
            continue;
        };
        let path = path.trim_end_matches('"');
        let path = &path[path.rfind(".sprag/").unwrap_or_default()..];
        let (Some(hash), Some(object)) = (hash_in(path), fields.rsplit(' ').nth(from_end)) else {
            continue;
        };
        let trace = traces.entry(hash.into()).or_default();
        if object.bytes().all(|digit| digit == b'0') {
            trace.removed_by.get_or_insert_with(|| commit.into());
        } else {
            trace.versions.push((path.into(), object.into()));
        }
    }
}
