//! The projects in the sidebar: those that the person added, each followed by its git worktrees.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use specta::Type;
use sprag_core::{Project, Time};

use crate::preferences::{Preferences, Theme};

#[derive(Serialize, Type)]
pub struct Workspace {
    pub checkouts: Vec<Checkout>,
    pub theme: Theme,
}

#[derive(Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Checkout {
    pub root: PathBuf,
    pub name: String,
    /// Listed because it is a worktree of the project above it.
    pub worktree: bool,
    pub last_looked: Option<Time>,
}

impl Workspace {
    pub fn of(preferences: &Preferences) -> Self {
        let checkout = |root: PathBuf, worktree| Checkout {
            name: root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned(),
            last_looked: preferences.last_looked.get(&root).copied(),
            root,
            worktree,
        };
        let mut checkouts: Vec<Checkout> = Vec::new();
        for root in &preferences.projects {
            checkouts.push(checkout(root.clone(), false));
            for other in worktrees(root) {
                if !preferences.projects.contains(&other) && checkouts.iter().all(|it| it.root != other) {
                    checkouts.push(checkout(other, true));
                }
            }
        }
        Self { checkouts, theme: preferences.theme }
    }
}

/// Read from git's own records, because running git would obey the folder's config.
fn worktrees(root: &Path) -> Vec<PathBuf> {
    let Some(top) = root.ancestors().find(|folder| folder.join(".git").exists()) else { return Vec::new() };
    let inside = root.strip_prefix(top).unwrap_or(root);
    let located = |record: PathBuf| {
        let link = Some(record.join("gitdir")).filter(|link| link.is_file())?;
        let dot_git = record.join(fs::read_to_string(link).ok()?.trim_end());
        dunce::canonicalize(dot_git.parent()?.join(inside)).ok()
    };
    let records = fs::read_dir(top.join(".git/worktrees")).into_iter().flatten().flatten();
    let mut found: Vec<PathBuf> = records
        .filter_map(|record| located(record.path()))
        .filter(|folder| Project::exists(folder))
        .collect();
    found.sort();
    found
}
