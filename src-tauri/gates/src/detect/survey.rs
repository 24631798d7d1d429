//! One look at the project's files, shared by all detectors.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use toml_edit::DocumentMut;

const MAX_FILES: usize = 200_000;
const MAX_FILE_BYTES: u64 = 1024 * 1024;
/// How many folders down a package may lie.
const MAX_PACKAGE_DEPTH: usize = 3;

/// Folders whose packages are samples or somebody else's.
const NOT_PACKAGES: [&str; 14] = [
    "__fixtures__",
    "benches",
    "example",
    "examples",
    "fixtures",
    "fuzz",
    "samples",
    "template",
    "templates",
    "test",
    "testdata",
    "tests",
    "third_party",
    "vendor",
];

/// Where a project says which checks it runs.
const HABIT_FILES: [&str; 8] = [
    ".gitlab-ci.yml",
    ".pre-commit-config.yaml",
    ".circleci/config.yml",
    "Makefile",
    "justfile",
    "Justfile",
    "tox.ini",
    "noxfile.py",
];

pub struct Survey {
    root: PathBuf,
    /// Files that are neither ignored nor hidden, sorted, with `/` between names.
    files: Vec<String>,
    /// Folders of downloads and build output, ignored or not.
    pub caches: Vec<String>,
    /// The text of the project's CI and task files.
    habits: String,
}

impl Survey {
    pub fn of(root: &Path) -> Self {
        let relative = |path: &Path| {
            let names = path.strip_prefix(root).ok()?.iter().map(|name| name.to_str());
            Some(names.collect::<Option<Vec<_>>>()?.join("/"))
        };
        let mut walk = WalkBuilder::new(root);
        walk.parents(false).git_global(false).require_git(false).filter_entry(|entry| {
            !(entry.file_type().is_some_and(|kind| kind.is_dir()) && is_cache(entry.path()))
        });
        let (mut files, mut caches) = (Vec::new(), Vec::new());
        for entry in walk.build().flatten().take(MAX_FILES) {
            if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
                files.extend(relative(entry.path()));
            } else if entry.depth() <= MAX_PACKAGE_DEPTH {
                // The walk itself passes over these, as they are mostly ignored or hidden.
                let children = entry.path().read_dir().into_iter().flatten().flatten();
                let folders = children.filter(|child| child.file_type().is_ok_and(|kind| !kind.is_file()));
                let found = folders.map(|child| child.path()).filter(|path| is_cache(path));
                caches.extend(found.filter_map(|path| relative(&path)));
            }
        }
        files.sort();

        let workflows = root.join(".github/workflows").read_dir().into_iter().flatten().flatten();
        let sources = workflows.map(|entry| entry.path()).chain(HABIT_FILES.map(|name| root.join(name)));
        let habits = sources.map(|path| read(&path) + "\n").collect();
        Self { root: root.to_owned(), files, caches, habits }
    }

    pub fn root(&self) -> Folder<'_> {
        Folder { survey: self, path: "" }
    }

    /// The folders that hold one of `manifests`, each after the folders above it.
    pub fn packages(&self, manifests: &[&str]) -> Vec<Folder<'_>> {
        let mut paths: Vec<_> = (self.files.iter().filter(|file| manifests.contains(&name(file))))
            .map(|file| parent(file))
            .filter(|path| path.split('/').count() <= MAX_PACKAGE_DEPTH)
            .filter(|path| !path.split('/').any(|name| NOT_PACKAGES.contains(&name)))
            .collect();
        paths.sort_unstable();
        paths.dedup();
        paths.into_iter().map(|path| Folder { survey: self, path }).collect()
    }

    /// The lines of CI and task files that mention `words`, comments apart.
    pub fn habits<'a>(&'a self, words: &'a str) -> impl Iterator<Item = &'a str> {
        self.habits.lines().filter(move |line| line.contains(words) && !line.trim_start().starts_with('#'))
    }

    pub fn uses(&self, words: &str) -> bool {
        self.habits(words).next().is_some()
    }
}

#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub survey: &'a Survey,
    /// From the project's root, which is `""`.
    pub path: &'a str,
}

impl<'a> Folder<'a> {
    fn locate(self, file: &str) -> PathBuf {
        self.survey.root.join(self.path).join(file)
    }

    pub fn has(self, file: &str) -> bool {
        self.locate(file).exists()
    }

    pub fn has_any(self, files: &[&str]) -> bool {
        files.iter().any(|file| self.has(file))
    }

    /// Empty when the file cannot be read.
    pub fn read(self, file: &str) -> String {
        read(&self.locate(file))
    }

    /// Empty when the file is missing or broken: the tool itself says that better, once its gate runs.
    pub fn toml(self, file: &str) -> DocumentMut {
        self.read(file).parse().unwrap_or_default()
    }

    /// Every file below this folder, by its path from here.
    pub fn files(self) -> impl Iterator<Item = &'a str> {
        let prefix = join(self.path, "");
        let first = self.survey.files.partition_point(|file| *file < prefix);
        self.survey.files[first..].iter().map_while(move |file| file.strip_prefix(&prefix))
    }

    /// This folder, then each one above it up to the project's root.
    pub fn and_above(self) -> impl Iterator<Item = Self> {
        let up =
            |folder: &Self| (!folder.path.is_empty()).then(|| Self { path: parent(folder.path), ..*folder });
        std::iter::successors(Some(self), up)
    }

    pub fn above(self) -> impl Iterator<Item = Self> {
        self.and_above().skip(1)
    }
}

fn is_cache(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| folder.join(mark).exists())
}

fn read(path: &Path) -> String {
    let mut bytes = Vec::new();
    // Opening a named pipe would wait for ever.
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}
