//! Lending a temporary checkout the project's installed dependencies, without a way back to the working files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::pipeline::State;
use crate::tree::Tree;
use crate::{Environment, Error, Result};

const SEARCH_PATHS: [&str; 3] = ["PATH", "NODE_PATH", "PYTHONPATH"];

pub struct Checkout<'a> {
    /// The real path of the working files' top folder.
    pub top: &'a Path,
    pub folder: &'a Path,
}

impl Checkout<'_> {
    /// Links in what git ignores, such as `node_modules`, and returns those paths.
    pub fn link_ignored(&self, tree: &Tree, state: &State) -> Result<Vec<PathBuf>> {
        let mut linked = Vec::new();
        for path in tree.ignored_paths()? {
            let (mut original, link) = (tree.root().join(&path), self.folder.join(&path));
            let is_ours = state.own_paths().iter().any(|own| own.starts_with(&original));
            let has_place = link.parent().is_some_and(Path::is_dir) && link.symlink_metadata().is_err();
            // Python would take compiled files for those of the staged source.
            if is_ours || !has_place || path.ends_with("__pycache__") {
                continue;
            }
            // Build tools go by file times, so a shared `target` would later pass off the staged
            // build as the working one. Snapshots get a lasting one of their own.
            if original.join("CACHEDIR.TAG").exists() && !is_python_environment(&original) {
                original = state.local.join("snapshot").join(&path);
                fs::create_dir_all(&original).map_err(Error::io(&original))?;
            }
            let is_packages = path.ends_with("node_modules");
            let made =
                if is_packages { self.link_packages(&original, &link) } else { make_link(&original, &link) };
            made.map_err(Error::io(&link))?;
            linked.push(path);
        }
        Ok(linked)
    }

    /// A workspace's own packages are links in `node_modules`, which must lead to the checkout's.
    fn link_packages(&self, original: &Path, link: &Path) -> io::Result<()> {
        if !self.holds_workspace_package(original) {
            return make_link(original, link);
        }
        fs::create_dir(link)?;
        for entry in entries(original) {
            let link = link.join(entry.file_name().unwrap_or_default());
            match self.workspace_package(&entry) {
                // One that is not part of the snapshot is missing from it.
                Some(package) if !package.exists() => {}
                Some(package) => make_link(&package, &link)?,
                None if is_scope(&entry) => self.link_packages(&entry, &link)?,
                None => make_link(&entry, &link)?,
            }
        }
        Ok(())
    }

    fn holds_workspace_package(&self, folder: &Path) -> bool {
        entries(folder).any(|entry| {
            self.workspace_package(&entry).is_some()
                || is_scope(&entry) && self.holds_workspace_package(&entry)
        })
    }

    fn workspace_package(&self, entry: &Path) -> Option<PathBuf> {
        let package = self.counterpart(Some(entry).filter(|entry| entry.is_symlink())?)?;
        let is_installed = package.strip_prefix(self.folder).ok()?.iter().any(|name| name == "node_modules");
        (!is_installed).then_some(package)
    }

    /// Points search paths, and Python's editable installs, at the checkout.
    pub fn redirect(&self, environment: &mut Environment, linked: &[PathBuf]) {
        let is_linked =
            |path: &PathBuf| linked.iter().any(|linked| path.starts_with(self.folder.join(linked)));
        let moved = |path: &Path| self.counterpart(path).filter(|path| !is_linked(path));
        let active = ["VIRTUAL_ENV", "CONDA_PREFIX"]
            .into_iter()
            .filter_map(|name| environment.get(name).map(PathBuf::from));
        let pythons: Vec<PathBuf> = linked
            .iter()
            .map(|path| self.top.join(path))
            .filter(|path| is_python_environment(path))
            .chain(active)
            .collect();
        if !pythons.is_empty() {
            // uv would point the person's environment at the checkout, which is about to be deleted.
            environment.set("UV_NO_SYNC", "1");
        }
        for name in SEARCH_PATHS {
            let given = environment.get(name).into_iter().flat_map(std::env::split_paths);
            let mut paths: Vec<PathBuf> = given.map(|path| moved(&path).unwrap_or(path)).collect();
            if name == "PYTHONPATH" {
                paths.extend(
                    pythons.iter().flat_map(|python| editable_roots(python)).filter_map(|path| moved(&path)),
                );
            }
            if let Some(joined) = std::env::join_paths(paths).ok().filter(|joined| !joined.is_empty()) {
                environment.set(name, joined);
            }
        }
    }

    /// Where an absolute path among the working files lies in the checkout.
    fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let real = Some(path).filter(|path| path.is_absolute())?.canonicalize().ok()?;
        Some(self.folder.join(real.strip_prefix(self.top).ok()?))
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_scope(entry: &Path) -> bool {
    !entry.is_symlink() && entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
}

fn is_python_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists()
}

/// The folders that editable installs import from: the lines of `.pth` files, and the parents of the
/// packages that setuptools' finders map.
fn editable_roots(environment: &Path) -> Vec<PathBuf> {
    let libraries = entries(&environment.join("lib")).chain([environment.join("Lib")]);
    let mut roots = Vec::new();
    for file in libraries.flat_map(|library| entries(&library.join("site-packages"))) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let text = || fs::read_to_string(&file).unwrap_or_default();
        if name.ends_with(".pth") {
            roots.extend(text().lines().map(PathBuf::from));
        } else if name.starts_with("__editable__") && name.ends_with("_finder.py") {
            let text = text();
            let quoted =
                text.lines().filter(|line| line.starts_with("MAPPING")).flat_map(|line| line.split('\''));
            roots.extend(quoted.filter_map(|package| Path::new(package).parent().map(PathBuf::from)));
        }
    }
    roots
}

#[cfg(unix)]
fn make_link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// Symbolic links need a privilege that most Windows accounts lack.
#[cfg(windows)]
fn make_link(original: &Path, link: &Path) -> io::Result<()> {
    if original.is_dir() { junction::create(original, link) } else { fs::copy(original, link).map(drop) }
}
