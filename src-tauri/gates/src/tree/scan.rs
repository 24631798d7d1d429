//! The walk behind the digest. A folder's files come first, in name order, then its subfolders.

use std::sync::Arc;

use gix::bstr::ByteSlice;

use super::error::Result;
use super::folder::{Entry, Folder, Kind};
use super::git::Repo;
use super::manifest::{Chunk, EXECUTABLE, FILE, LINK, Manifest};
use super::scope::Scope;
use super::{PLAN, Tree, sha256};

#[derive(Default)]
pub(super) struct Scan {
    pub manifest: Manifest,
    /// The topmost files and folders that do not count.
    pub ignored: Vec<Vec<u8>>,
    /// Repositories below the root, outer ones first.
    pub nested: Vec<Arc<Repo>>,
    /// The plan as the digest sees it, when there is a filter for it.
    pub plan: Option<Vec<u8>>,
}

/// Git's and Sprag's own state.
pub(super) fn is_private(folder: &[u8], name: &[u8]) -> bool {
    name == b".git" || (folder.is_empty() && name == b".sprag")
}

pub(super) fn walk(tree: &Tree, path: &[u8], scope: Scope) -> Result<Scan> {
    let mut scan = Scan::default();
    let folder = tree.disk.list(path)?;
    let Some(scope) = scope.enter(&tree.disk, &folder, &tree.options.git_env) else { return Ok(scan) };
    scan.nested.extend(scope.repo.iter().filter(|repo| !path.is_empty() && repo.mount == path).cloned());

    let (mut files, mut subfolders, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
    for entry in folder.entries.iter().filter(|entry| !is_private(path, &entry.name)) {
        if entry.kind != Kind::Folder && scope.counts(&entry.name, &mut scratch)? {
            files.push(entry);
        } else if entry.kind == Kind::Folder
            && let Some(inner) = scope.descend(&entry.name)?
        {
            subfolders.push(([path, &entry.name, b"/"].concat(), inner));
        } else {
            scan.ignored.push(folder.path_of(entry));
        }
    }

    tree.disk.prepare(&folder, &files)?;
    let mut chunk = Chunk::for_files(path, files.len());
    for file in files {
        let hash = match tree.options.plan_filter {
            Some(filter)
                if path.is_empty()
                    && file.name == PLAN
                    && file.kind == Kind::File
                    && let Ok(plan) = tree.disk.read(PLAN, Kind::File) =>
            {
                sha256(scan.plan.insert(filter(&plan)))
            }
            _ => tree.disk.hash(&folder, file)?,
        };
        chunk.push(path, &file.name, mode(&scope, &folder, file)?, &hash, file.stamp.write_mark());
    }
    scan.manifest.chunks.push(chunk.into());

    for inner in tree.disk.map(&subfolders, |(path, scope)| walk(tree, path, scope.clone()))? {
        scan.manifest.chunks.extend(inner.manifest.chunks);
        scan.ignored.extend(inner.ignored);
        scan.nested.extend(inner.nested);
    }
    Ok(scan)
}

/// Where the file system cannot hold executable bits or links, git's index remembers them.
fn mode(scope: &Scope, folder: &Folder, file: &Entry) -> Result<u16> {
    if file.kind == Kind::Link {
        return Ok(LINK);
    }
    let on_disk = if file.stamp.permissions & 0o100 == 0 { FILE } else { EXECUTABLE };
    let Some(repo) = scope.repo.as_ref().filter(|repo| !repo.keeps_modes || !repo.keeps_links) else {
        return Ok(on_disk);
    };
    Ok(match repo.staged(&folder.path_of(file))?.map(|entry| entry.mode.bits() as u16) {
        Some(LINK) if !repo.keeps_links => LINK,
        _ if repo.keeps_modes => on_disk,
        Some(EXECUTABLE) => EXECUTABLE,
        _ => FILE,
    })
}

/// Whether `path`, which need not exist, lies in the project and is left out of the digest.
pub(super) fn ignores(tree: &Tree, path: &[u8]) -> Result<bool> {
    if path.starts_with(b"../") || path.to_path_lossy().has_root() {
        return Ok(false);
    }
    let (mut scope, mut start) = (tree.scope()?.clone(), 0);
    loop {
        let folder = tree.disk.list(&path[..start])?;
        let Some(here) = scope.enter(&tree.disk, &folder, &tree.options.git_env) else { return Ok(true) };
        let Some(length) = path[start..].iter().position(|&byte| byte == b'/') else {
            return Ok(!here.counts(&path[start..], &mut Vec::new())?);
        };
        let Some(inner) = here.descend(&path[start..start + length])? else { return Ok(true) };
        (scope, start) = (inner, start + length + 1);
    }
}
