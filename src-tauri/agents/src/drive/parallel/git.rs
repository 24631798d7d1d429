//! A checkout's files as git trees, read and changed without touching its index or its branch.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use sprag_core::{Error, ErrorCode, Result};
use sprag_gates::{
    Cancel, Command, Environment,
    process::{self, End, Finished, Launch},
};
use tempfile::TempDir;

/// For the commits that only hold work in progress, and for a repository that knows no author.
const OWN_IDENTITY: [&str; 4] = ["-c", "user.name=Sprag", "-c", "user.email=sprag@localhost"];

#[derive(Default)]
pub struct Checkout {
    /// The repository's top folder. Paths start here.
    pub top: PathBuf,
    /// The way from there to the project: empty, or ending in a slash.
    pub prefix: String,
    index: PathBuf,
    environment: Environment,
    /// Asked once, since every other job waits while one commits.
    log_is_shared: OnceLock<bool>,
    knows_author: OnceLock<bool>,
}

/// The working files at one moment, committed or not, less `.sprag/`.
pub struct Files {
    pub tree: String,
    index: TempDir,
}

impl Checkout {
    pub fn at(root: &Path, environment: &Environment) -> Result<Self> {
        let mut environment = environment.clone();
        environment.set("GIT_OPTIONAL_LOCKS", "0");
        let near = Self { top: root.into(), environment, ..Self::default() };
        let query = [
            "rev-parse",
            "--path-format=absolute",
            "--show-toplevel",
            "--show-prefix",
            "--git-path",
            "index",
        ];
        let answer = near.ask(&query)?;
        let mut lines = answer.lines();
        let mut line = || lines.next().unwrap_or_default();
        Ok(Self { top: line().into(), prefix: line().into(), index: line().into(), ..near })
    }

    pub fn with_prefix(self, prefix: &str) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    pub fn ask(&self, arguments: &[&str]) -> Result<String> {
        answer(arguments, self.run(arguments, &self.environment, ""))
    }

    /// Never cancelled: git is quick, and to cut it off could leave files half changed.
    fn run(&self, arguments: &[&str], environment: &Environment, input: &str) -> Finished {
        let (command, cancel) = (Command::argv(["git"].iter().chain(arguments).copied()), Cancel::new());
        let launch = Launch::new(&command, &self.top, environment, &cancel);
        process::run(Launch { stdin: Some(input.as_bytes()).filter(|it| !it.is_empty()), ..launch })
    }

    fn ask_with(&self, index: &TempDir, arguments: &[&str]) -> Result<String> {
        let mut environment = self.environment.clone();
        environment.set("GIT_INDEX_FILE", index.path().join("index"));
        answer(arguments, self.run(arguments, &environment, ""))
    }

    pub fn head(&self) -> Result<String> {
        self.ask(&["rev-parse", "--verify", "HEAD"])
    }

    pub fn files(&self) -> Result<Files> {
        let copy = || {
            let folder = TempDir::with_prefix("sprag-")?;
            let copy = folder.path().join("index");
            // Git goes by the index's own time to know which file times it can trust.
            let time = self.index.metadata()?.modified()?;
            fs::copy(&self.index, &copy)?;
            fs::File::options().write(true).open(copy)?.set_modified(time).map(|()| folder)
        };
        let index = copy().map_err(|cause| Error::disk(&self.index, cause))?;
        self.ask_with(&index, &["add", "--all"])?;
        self.ask_with(&index, &["rm", "-rqf", "--cached", "--ignore-unmatch", "--", &self.own_folder()])?;
        Ok(Files { tree: self.ask_with(&index, &["write-tree"])?, index })
    }

    fn own_folder(&self) -> String {
        format!(":(literal){}.sprag", self.prefix)
    }

    /// Changes nothing if a file that it would change has been edited since `files` were read.
    pub fn change(&self, files: &mut Files, tree: &str) -> Result<()> {
        if files.tree != tree {
            self.ask_with(&files.index, &["read-tree", "-m", "-u", &files.tree, tree])?;
            files.tree = tree.into();
        }
        Ok(())
    }

    /// A commit that no branch has.
    pub fn loose_commit(&self, tree: &str, parent: &str, message: &str) -> Result<String> {
        self.ask(&[&OWN_IDENTITY[..], &["commit-tree", tree, "-p", parent, "-m", message]].concat())
    }

    /// The merged tree, and the files in it that conflict. Those that cannot hold both sides hold ours.
    pub fn merge(&self, ours: &str, theirs: &str) -> Result<(String, Vec<String>)> {
        let arguments = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
        let merged = self.run(&arguments, &self.environment, "");
        let has_conflicts = merged.end == End::Exited(1) && merged.stdout().contains('\0');
        let listing = if has_conflicts { merged.stdout().into() } else { answer(&arguments, merged)? };
        let mut parts = listing.split_terminator('\0').map(String::from);
        Ok((parts.next().unwrap_or_default(), parts.collect()))
    }

    pub fn changed(&self, from: &str, to: &str) -> Result<BTreeSet<String>> {
        let listing = self.ask(&["diff-tree", "-r", "--name-only", "--no-renames", "-z", from, to])?;
        Ok(listing.split_terminator('\0').map(Into::into).collect())
    }

    /// What is changed, staged, untracked or ignored. A folder that is ignored as a whole ends in a slash.
    pub fn uncommitted(&self) -> Result<BTreeSet<String>> {
        Ok(self.status()?.split_terminator('\0').filter_map(|line| line.get(3..)).map(Into::into).collect())
    }

    pub fn ignored(&self) -> Result<Vec<String>> {
        let status = self.status()?;
        let paths = status.split_terminator('\0').filter_map(|line| line.strip_prefix("!! "));
        Ok(paths.map(|path| path.trim_end_matches('/').into()).collect())
    }

    fn status(&self) -> Result<String> {
        self.ask(&["status", "--porcelain", "-z", "-uall", "--ignored=matching", "--no-renames"])
    }

    /// Commits these paths and the log as the person would, hooks included. What else is staged stays staged.
    pub fn commit(&self, paths: &BTreeSet<String>, message: &str) -> Result<()> {
        const LISTED: [&str; 2] = ["--pathspec-from-file=-", "--pathspec-file-nul"];
        let own = format!("{}.sprag", self.prefix);
        let is_shared = *self
            .log_is_shared
            .get_or_init(|| self.ask(&["check-ignore", "--quiet", "--no-index", "--", &own]).is_err());
        let paths = paths.iter().chain(is_shared.then_some(&own));
        let list: String = paths.map(|path| format!(":(literal){path}\0")).collect();
        if list.is_empty() {
            return Ok(());
        }
        let knows_author = self.knows_author.get_or_init(|| self.ask(&["var", "GIT_AUTHOR_IDENT"]).is_ok());
        let identity = if *knows_author { &[][..] } else { &OWN_IDENTITY };
        let add = [&["add", "--all"], &LISTED[..]].concat();
        let commit =
            [identity, &["-c", "maintenance.auto=false", "commit", "-q", "--only", "-m", message], &LISTED]
                .concat();
        answer(&["add"], self.run(&add, &self.environment, &list))?;
        answer(&["commit"], self.run(&commit, &self.environment, &list)).map(drop)
    }
}

fn answer(arguments: &[&str], ran: Finished) -> Result<String> {
    let why = match &ran.end {
        End::Exited(0) if !ran.cut => return Ok(ran.stdout().trim_end_matches(['\r', '\n']).into()),
        End::Exited(0) => "it lists more than 4 MiB of files",
        End::NotStarted(why) => why,
        _ => ran.tail(600).trim(),
    };
    let verb = arguments.iter().find(|word| !OWN_IDENTITY.contains(word)).unwrap_or(&"");
    let hint = "Several jobs need git 2.38 or later, and a repository with a commit.";
    Err(Error::new(ErrorCode::Disk, format!("`git {verb}` failed: {why}"), hint))
}
