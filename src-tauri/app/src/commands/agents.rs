use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_agents::Agent;
use sprag_agents::drive::board::{self, News, Order};
use sprag_agents::drive::{Choices, Profile, Settings};
use sprag_agents::install::{self, Change, Connection};
use sprag_core::drive::{PacketUsage, Stop};
use sprag_core::{Error, ErrorCode, Host, Result, Time};
use tauri::AppHandle;
use tauri_plugin_shell::ShellExt;

use crate::command_line;
use crate::jobs::Reporter;
use crate::shell::{State, blocking};

/// How often a running drive's files are looked at, and how many looks one question may take.
const GLANCE: Duration = Duration::from_millis(100);
const GLANCES: u32 = 100;

#[derive(Serialize, Type)]
pub struct Driving {
    running: bool,
    last: Option<LastDrive>,
}

#[derive(Serialize, Type)]
pub struct LastDrive {
    time: Time,
    /// None while it runs, or if it was cut off.
    stop: Option<Stop>,
    packets: Vec<PacketUsage>,
}

/// What there is to choose from at the start of a drive.
#[derive(Serialize, Type)]
pub struct DriveOffer {
    agents: Vec<Connection>,
    profiles: Vec<String>,
    defaults: Choices,
}

#[tauri::command]
#[specta::specta]
pub async fn agent_connections(shell: State<'_>, root: PathBuf) -> Result<Vec<Connection>> {
    shell.project(root, |it| Ok(install::connections(it.root(), &it.host().environment))).await
}

#[tauri::command]
#[specta::specta]
pub async fn connect_agent(
    shell: State<'_>,
    root: PathBuf,
    agent: Agent,
    connect: bool,
) -> Result<Vec<Change>> {
    let data = shell.data.clone();
    let change = move |project: &sprag_core::Project| {
        let (root, environment) = (project.root(), &project.host().environment);
        if !connect {
            return install::uninstall(root, agent, false);
        }
        // The app's own folder may be a mount that is gone by the time that a hook runs.
        let on_path = environment.find_program("sprag", root);
        let lasting = on_path.map_or_else(|| command_line::refresh_copy(&data), Ok)?;
        install::install(root, agent, &install::program_name(&lasting, environment, root), false)
    };
    shell.project(root, change).await
}

#[tauri::command]
#[specta::specta]
pub async fn driving(shell: State<'_>, root: PathBuf) -> Result<Driving> {
    let look = |project: &sprag_core::Project| {
        let running = board::is_running(project.root());
        let Some(drive) = project.last_drive()? else { return Ok(Driving { running, last: None }) };
        let packets = project.usage_by_packet(&drive.id)?;
        Ok(Driving { running, last: Some(LastDrive { time: drive.changed, stop: drive.stop, packets }) })
    };
    shell.project(root, look).await
}

/// Answers once there is something newer than the version `seen`. A drive's output comes too fast
/// to count as a change of the project, which has every screen look again.
#[tauri::command]
#[specta::specta]
pub async fn drive_news(root: PathBuf, seen: Option<String>) -> Result<News> {
    blocking(move || {
        for _ in seen.iter().flat_map(|_| 0..GLANCES) {
            std::thread::sleep(GLANCE);
            if seen != Some(board::version(&root)) {
                break;
            }
        }
        Ok(board::news(&root))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn drive_offer(shell: State<'_>, root: PathBuf) -> Result<DriveOffer> {
    let offer = |project: &sprag_core::Project| {
        let settings = Settings::read(project.root())?;
        Ok(DriveOffer {
            agents: install::connections(project.root(), &project.host().environment),
            profiles: settings.profiles.iter().map(Profile::name).collect(),
            defaults: settings.as_choices(),
        })
    };
    shell.project(root, offer).await
}

/// Runs `sprag drive` to its end. As a job it holds back updates, and ends with the app.
#[tauri::command]
#[specta::specta]
pub async fn drive(
    app: AppHandle,
    shell: State<'_>,
    root: PathBuf,
    choices: Choices,
    reporter: Reporter,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Answer {
        error: Option<Failure>,
    }
    #[derive(Deserialize)]
    struct Failure {
        message: String,
        hint: String,
    }
    let work = move |host: Host| {
        let command =
            app.shell().command(command_line::bundled()).args(["--json", "drive"]).args(choices.flags());
        let command = command.current_dir(&root).env_clear().envs(host.environment.iter());
        let _listener = host.cancel.listen(move || drop(board::order(&root, Order::Stop)));
        let broke = |cause: String| {
            Error::new(
                ErrorCode::NotStarted,
                format!("`sprag drive` failed. {cause}"),
                "Start it again to go on.",
            )
        };
        let output =
            tauri::async_runtime::block_on(command.output()).map_err(|cause| broke(cause.to_string()))?;
        let Answer { error } = serde_json::from_slice(&output.stdout)
            .map_err(|_| broke(String::from_utf8_lossy(&output.stderr).into()))?;
        error.map_or(Ok(()), |it| Err(Error::new(ErrorCode::Usage, it.message, it.hint)))
    };
    shell.job(reporter, work).await
}

#[tauri::command]
#[specta::specta]
pub async fn order_drive(root: PathBuf, order: Order) -> Result<bool> {
    board::order(&root, order)
}
