//! The app's own state, and the ways in which a command reaches a project without blocking the window.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_core::{Error, ErrorCode, Host, Project, Result, Signer, approval::Keyring};
use sprag_gates::Environment;
use tauri::{AppHandle, Manager};
use tauri_specta::Event;
use tokio::sync::OnceCell;

use crate::{
    environment, jobs::Jobs, preferences::Preferences, watcher::ProjectWatcher, workspace::Workspace,
};

/// The files of the project with this root have changed.
#[derive(Clone, Serialize, Deserialize, Type, Event)]
pub struct ProjectChanged(pub PathBuf);

/// Folders were named on the command line, and wait in `take_folders`.
#[derive(Clone, Serialize, Type, Event)]
pub struct FoldersNamed;

pub struct Shell {
    app: AppHandle,
    /// Sprag's folder for this user, shared with the command line.
    pub data: PathBuf,
    pub jobs: Jobs,
    environment: OnceCell<Environment>,
    preferences: Mutex<Preferences>,
    watchers: Mutex<HashMap<PathBuf, ProjectWatcher>>,
    named_folders: Mutex<Vec<PathBuf>>,
    /// The unlocked key. It lives here and nowhere else, until the app ends or the person locks it.
    signer: Mutex<Option<Arc<Signer>>>,
}

pub type State<'a> = tauri::State<'a, Shell>;

const PREFERENCES: &str = "app.json";

impl Shell {
    pub fn new(app: AppHandle, data: PathBuf) -> Result<Self> {
        let preferences = Preferences::load(&data.join(PREFERENCES))?;
        app.set_theme(preferences.theme.native());
        Ok(Self {
            app,
            data,
            jobs: Jobs::default(),
            environment: OnceCell::new(),
            preferences: Mutex::new(preferences),
            watchers: Mutex::default(),
            named_folders: Mutex::default(),
            signer: Mutex::default(),
        })
    }

    pub fn preferences(&self) -> Preferences {
        lock(&self.preferences).clone()
    }

    /// Saves a change of preferences.
    pub fn prefer(&self, change: impl FnOnce(&mut Preferences)) -> Result<()> {
        let mut current = lock(&self.preferences);
        let mut changed = current.clone();
        change(&mut changed);
        changed.save(&self.data.join(PREFERENCES))?;
        *current = changed;
        Ok(())
    }

    /// Puts a project in the sidebar, unless it is there.
    pub fn list(&self, root: &Path) -> Result<()> {
        if self.workspace().checkouts.iter().any(|checkout| checkout.root == root) {
            return Ok(());
        }
        self.prefer(|preferences| preferences.projects.push(root.into()))
    }

    /// The checkouts as they are now. Each of them is watched from here on, and no other.
    pub fn workspace(&self) -> Workspace {
        let mut watchers = lock(&self.watchers);
        let workspace = Workspace::of(&self.preferences());
        watchers.retain(|root, _| workspace.checkouts.iter().any(|checkout| &checkout.root == root));
        for root in workspace.checkouts.iter().map(|checkout| &checkout.root) {
            let (app, event) = (self.app.clone(), ProjectChanged(root.clone()));
            let start = || ProjectWatcher::start(root.clone(), move || drop(event.emit(&app)));
            watchers.entry(root.clone()).or_insert_with(start);
        }
        workspace
    }

    /// Tells the window that any project may have changed.
    pub fn look_again(&self) {
        let roots: Vec<PathBuf> = lock(&self.watchers).keys().cloned().collect();
        roots.into_iter().for_each(|root| drop(ProjectChanged(root).emit(&self.app)));
    }

    /// Keeps the folders of a command line for the page, which may not have loaded yet.
    pub fn hand_over(&self, cwd: &Path, arguments: impl Iterator<Item = impl AsRef<Path>>) {
        let paths = arguments.filter(|argument| !argument.as_ref().to_string_lossy().starts_with('-'));
        lock(&self.named_folders).extend(paths.map(|path| cwd.join(path)));
        let _ = FoldersNamed.emit(&self.app);
    }

    pub fn take_folders(&self) -> Vec<PathBuf> {
        std::mem::take(&mut lock(&self.named_folders))
    }

    pub fn keyring(&self) -> Keyring {
        Keyring::new(&self.data)
    }

    pub fn signer(&self) -> Result<Arc<Signer>> {
        let locked =
            || Error::new(ErrorCode::KeyLocked, "Your signing key is locked.", "Unlock it in Settings.");
        lock(&self.signer).clone().ok_or_else(locked)
    }

    pub fn hold(&self, signer: Option<Signer>) {
        *lock(&self.signer) = signer.map(Arc::new);
    }

    pub async fn host(&self) -> Host {
        let ask = || async { environment::for_children(&self.app).await.into_iter().collect() };
        let environment = self.environment.get_or_init(ask).await.clone();
        Host {
            home: self.app.path().home_dir().ok(),
            data: Some(self.data.clone()),
            ..Host::new("person", environment)
        }
    }

    /// Opens the project and makes a quick call on it. For a call that runs commands, see [`Self::job`].
    pub async fn project<T: Send + 'static>(
        &self,
        root: PathBuf,
        call: impl FnOnce(&Project) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let host = self.host().await;
        blocking(move || call(&open(&root, host)?)).await
    }

    /// For a call that may need a signature, and files a request if it has none.
    pub async fn signing_if_unlocked<T: Send + 'static>(
        &self,
        root: PathBuf,
        call: impl FnOnce(&Project, Option<&Signer>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self.signer() {
            Ok(_) => self.signing(root, |project, signer| call(project, Some(signer))).await,
            Err(_) => self.project(root, |project| call(project, None)).await,
        }
    }

    /// Like [`Self::project`], with the person's key.
    pub async fn signing<T: Send + 'static>(
        &self,
        root: PathBuf,
        call: impl FnOnce(&Project, &Signer) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (signer, host) = (self.signer()?, self.host().await);
        blocking(move || call(&open_to_sign(&root, host, &signer)?, &signer)).await
    }
}

/// Opens exactly this project. `Project::open` would settle for one in a folder above it.
pub fn open(root: &Path, host: Host) -> Result<Project> {
    if Project::exists(root) {
        return Project::open(root, host);
    }
    // A read that was under way when the folder moved can leave Sprag's own local files in its place.
    let mut entries = root.read_dir().into_iter().flatten().flatten();
    let (message, hint) = if entries.any(|entry| entry.file_name() != ".sprag") {
        (
            "The project's log is gone.",
            "Click the log's state above to repair it, or switch to a branch that has it.",
        )
    } else {
        (
            "The project's folder was moved or deleted.",
            "Show Sprag where it is now, or remove it from the list.",
        )
    };
    Err(Error::new(ErrorCode::NoProject, message, hint))
}

/// A project that has no approver yet gets the person as its first, the first time that they sign.
pub fn open_to_sign(root: &Path, host: Host, signer: &Signer) -> Result<Project> {
    let project = open(root, host)?;
    if project.approvers()?.is_empty() {
        project.enrol(signer.public_key())?;
    }
    Ok(project)
}

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tauri::async_runtime::spawn_blocking(work).await.unwrap_or_else(|crash| {
        Err(Error::new(
            ErrorCode::Usage,
            format!("Sprag failed: {crash}"),
            "This is a fault in Sprag. Please report it.",
        ))
    })
}

/// Every lock here guards plain data that is whole between statements, so a panic leaves it usable.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
