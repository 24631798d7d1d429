//! Tells when a project's files changed: its log, or any source that a proof could rest on.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use ignore::{IncrementalIgnore, WalkBuilder};
use notify::{Config, Event, EventKindMask, PathOp, RecommendedWatcher, Watcher};

/// One command writes several files: wait this long for the rest, then report once.
const SETTLE: Duration = Duration::from_millis(40);
/// How often to look for a folder that has gone, or to report on one that cannot be watched.
const RETRY: Duration = Duration::from_secs(2);
/// inotify needs a watch per folder and rations them, so ignored folders must get none. Elsewhere
/// the roots are rationed, and one covers the whole tree.
const WATCH_EACH_FOLDER: bool = cfg!(target_os = "linux");

const WORKTREES: &str = ".git/worktrees";

enum Message {
    Changed(notify::Result<Event>),
    Stop,
}

/// Watches until it is dropped.
pub struct ProjectWatcher(Sender<Message>);

impl ProjectWatcher {
    /// Calls `changed` once the watch is in place, since files may have moved before then, and
    /// after each burst of changes.
    pub fn start(root: PathBuf, changed: impl Fn() + Send + 'static) -> Self {
        let (sender, messages) = mpsc::channel();
        let events = sender.clone();
        thread::spawn(move || {
            let mut tree = Tree::new(root, events);
            tree.refresh();
            changed();
            while let Some(relevant) = tree.next_burst(&messages) {
                if relevant {
                    changed();
                }
            }
        });
        Self(sender)
    }
}

impl Drop for ProjectWatcher {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Stop);
    }
}

struct Tree {
    root: PathBuf,
    watcher: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    ignores: IncrementalIgnore,
    /// False when the system refused a watch: then the only safe answer is "maybe changed".
    complete: bool,
}

impl Tree {
    fn new(root: PathBuf, events: Sender<Message>) -> Self {
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let forward = move |event| drop(events.send(Message::Changed(event)));
        let watcher = RecommendedWatcher::new(forward, config).ok();
        Self { ignores: ignores(&root), root, watcher, folders: HashSet::new(), complete: false }
    }

    /// Waits for a burst of events and says whether it mattered; `None` once told to stop.
    fn next_burst(&mut self, messages: &Receiver<Message>) -> Option<bool> {
        let mut until = Instant::now() + RETRY;
        let (mut relevant, mut reshaped) = (false, false);
        loop {
            match messages.recv_timeout(until.saturating_duration_since(Instant::now())) {
                Ok(Message::Changed(event)) => {
                    let (matters, reshapes) = self.judge(event);
                    if matters && !relevant {
                        until = Instant::now() + SETTLE;
                    }
                    relevant |= matters;
                    reshaped |= reshapes;
                    if Instant::now() >= until {
                        break;
                    }
                }
                Err(RecvTimeoutError::Timeout) => break,
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
        // Moving a folder above the root sends no event.
        let came_or_went = self.root.is_dir() == self.folders.is_empty();
        if reshaped || came_or_went {
            self.refresh();
        }
        Some(relevant || came_or_went || !self.complete)
    }

    /// Whether an event touches the project, and whether it may change which folders to watch.
    fn judge(&mut self, event: notify::Result<Event>) -> (bool, bool) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else { return (true, true) };
        let (mut matters, mut reshapes) = (false, false);
        for path in &event.paths {
            let Ok(relative) = path.strip_prefix(&self.root) else { continue };
            let is_folder = self.folders.contains(path) || path.is_dir();
            if path == &self.root || self.belongs(relative, is_folder) {
                matters = true;
                reshapes |= is_folder || path.file_name() == Some(OsStr::new(".gitignore"));
            }
        }
        (matters, reshapes)
    }

    fn belongs(&mut self, relative: &Path, is_folder: bool) -> bool {
        match relative.strip_prefix(".sprag") {
            // The log counts even in a project that keeps it out of git. Of the local files, which the
            // app's own reading writes, only the gates' verdict, a drive's start and the folders on the way do.
            Ok(inside) => {
                let told = ["local/gates/verdict.json", "local/drive/begun"];
                let mailbox = Path::new("mailbox");
                let is_mail = inside == mailbox || (inside.parent() == Some(mailbox) && !is_folder);
                is_mail
                    || inside.starts_with("log")
                    || told.iter().any(|file| Path::new(file).starts_with(inside))
            }
            // Git's list of worktrees, but nothing inside their records.
            Err(_) if relative.starts_with(".git") => {
                is_folder
                    && (Path::new(WORKTREES).starts_with(relative)
                        || relative.parent() == Some(Path::new(WORKTREES)))
            }
            Err(_) => {
                !relative.iter().any(|part| part == ".git")
                    && !self.ignores.matched(relative, is_folder).is_ignore()
            }
        }
    }

    fn refresh(&mut self) {
        self.ignores = ignores(&self.root);
        let mut folders = HashSet::new();
        let mut unread = Vec::from_iter(Some(self.root.clone()).filter(|root| root.is_dir()));
        while let Some(folder) = unread.pop() {
            if WATCH_EACH_FOLDER {
                for entry in folder.read_dir().into_iter().flatten().flatten() {
                    let path = entry.path();
                    let relative = path.strip_prefix(&self.root).unwrap_or(&path);
                    if entry.file_type().is_ok_and(|kind| kind.is_dir()) && self.belongs(relative, true) {
                        unread.push(path);
                    }
                }
            }
            folders.insert(folder);
        }
        self.complete = self.watch(&folders);
        self.folders = folders;
    }

    /// Watches every folder anew: one that was deleted and made again has lost its watch.
    fn watch(&mut self, folders: &HashSet<PathBuf>) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        for gone in self.folders.difference(folders) {
            let _ = watcher.unwatch(gone);
        }
        let watch = if WATCH_EACH_FOLDER { PathOp::watch_non_recursive } else { PathOp::watch_recursive };
        watcher.update_paths(folders.iter().map(watch).collect()).is_ok()
    }
}

fn ignores(root: &Path) -> IncrementalIgnore {
    let matchers = WalkBuilder::new(root).hidden(false).ignore(false).require_git(false).build_matchers();
    matchers.into_iter().next().expect("there is one matcher for each root")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn project() -> (tempfile::TempDir, Tree, Receiver<Message>) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for inside in ["src", "build/deep", ".git", ".sprag/log/day", ".sprag/local"] {
            fs::create_dir_all(root.join(inside)).unwrap();
        }
        fs::write(root.join(".gitignore"), "build/\n*.tmp\n.sprag/\n").unwrap();
        let (sender, messages) = mpsc::channel();
        let mut tree = Tree::new(root, sender);
        tree.refresh();
        (folder, tree, messages)
    }

    #[test]
    fn only_sources_and_the_log_matter() {
        let (_folder, mut tree, _) = project();
        for (path, expected) in [
            ("src/main.rs", true),
            (".env.example", true),
            (".sprag/log/day/entry.json", true),
            (".sprag/local/index.sqlite", false),
            (".sprag/local/gates/verdict.json", true),
            (".sprag/local/gates/unit.log", false),
            (".git/index", false),
            ("build/deep/out.o", false),
            ("src/draft.tmp", false),
        ] {
            let event = Event::default().add_path(tree.root.join(path));
            assert_eq!(tree.judge(Ok(event)).0, expected, "{path}");
        }
        assert!(!tree.folders.iter().any(|folder| folder.starts_with(tree.root.join("build"))));
    }

    #[test]
    fn follows_a_folder_that_was_deleted_and_made_again() {
        let (_folder, mut tree, messages) = project();
        let source = tree.root.join("src");
        fs::remove_dir(&source).unwrap();
        fs::create_dir(&source).unwrap();
        assert_eq!(tree.next_burst(&messages), Some(true));
        while tree.next_burst(&messages) == Some(true) {}

        fs::write(source.join("new.rs"), "").unwrap();
        assert_eq!(tree.next_burst(&messages), Some(true));
    }
}
