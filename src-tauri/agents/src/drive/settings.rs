//! `[drive]` in `sprag.toml`, and what the person chose for this run.

use std::{path::Path, time::Duration};

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_core::{Error, ErrorCode, Result, packet::Risk, read_up_to};
use sprag_gates::{
    Command, Environment,
    config::{SPRAG_FILE, Timeout},
};

use crate::Agent;

const MAX_JOBS: u32 = 32;
const MAX_FILE_BYTES: usize = 4 * 1024 * 1024;

/// These outrank the settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Type)]
#[serde(rename = "DriveChoices", rename_all = "camelCase")]
pub struct Choices {
    /// An agent's or a profile's name.
    pub agent: Option<String>,
    pub command: Option<String>,
    pub max_packets: Option<u32>,
    pub max_time: Option<Timeout>,
    pub max_cost: Option<f64>,
    pub agent_timeout: Option<Timeout>,
    pub jobs: Option<u32>,
    /// Turns the agent's own permission checks off. No file can choose this, since agents write files.
    pub unrestricted: bool,
}

impl Choices {
    /// As `sprag drive` takes them.
    pub fn flags(&self) -> Vec<String> {
        fn flag(name: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
            value.map(|value| format!("--{name}={value}"))
        }
        let flags = [
            flag("agent", self.agent.as_ref()),
            flag("command", self.command.as_ref()),
            flag("max-packets", self.max_packets),
            flag("max-time", self.max_time),
            flag("max-cost", self.max_cost),
            flag("agent-timeout", self.agent_timeout),
            flag("jobs", self.jobs),
            self.unrestricted.then(|| "--unrestricted".into()),
        ];
        flags.into_iter().flatten().collect()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub max_packets: u32,
    pub max_time: Timeout,
    /// In US dollars.
    pub max_cost: f64,
    pub agent_timeout: Timeout,
    /// Failed sittings on one packet, for each profile.
    pub attempts: u32,
    pub jobs: u32,
    /// Prepares a new worktree.
    pub setup: Option<Command>,
    /// Ignored files and folders that a new worktree needs.
    pub copy: Vec<String>,
    /// From the cheapest to the most capable.
    #[serde(rename = "profile")]
    pub profiles: Vec<Profile>,
    #[serde(skip)]
    pub unrestricted: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_packets: 20,
            max_time: Timeout(Duration::from_hours(8)),
            max_cost: 25.0,
            agent_timeout: Timeout(Duration::from_mins(45)),
            attempts: 3,
            jobs: 1,
            setup: None,
            copy: Vec::new(),
            profiles: Vec::new(),
            unrestricted: false,
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub name: Option<String>,
    pub agent: Option<Agent>,
    pub command: Option<Command>,
    pub model: Option<String>,
    /// The highest that it is trusted with.
    pub risk: Option<Risk>,
    /// The model's context window, in tokens.
    pub context: Option<u64>,
    pub price: Option<Price>,
}

/// US dollars for a million tokens, for an agent that reports no cost.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub cached: Option<f64>,
    pub output: f64,
}

impl Profile {
    pub fn name(&self) -> String {
        let agent = self.agent.map_or("command", Agent::name);
        let plain = || self.model.as_ref().map_or_else(|| agent.into(), |model| format!("{agent} {model}"));
        self.name.clone().unwrap_or_else(plain)
    }

    fn problem(&self) -> Option<&'static str> {
        if self.agent.is_some() == self.command.as_ref().is_some_and(|command| !command.is_empty()) {
            Some("needs either `agent` or `command`")
        } else if self.model.as_ref().is_some_and(|model| model.starts_with('-') || self.agent.is_none()) {
            Some("needs an `agent` and a model's name for `model`")
        } else {
            None
        }
    }
}

impl Settings {
    /// As the file has them.
    pub fn read(root: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            drive: Settings,
        }
        let bytes = read_up_to(&root.join(SPRAG_FILE), MAX_FILE_BYTES)?.unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let wrong = |line: Option<usize>, problem: &str| {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            let hint = "`sprag help drive` lists the keys of [drive].";
            Error::new(ErrorCode::BadConfig, format!("{SPRAG_FILE}{line}: {}", problem.trim()), hint)
        };
        let File { drive } = toml_edit::de::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start));
            wrong(before.map(|before| before.matches('\n').count() + 1), error.message())
        })?;
        for profile in &drive.profiles {
            if let Some(problem) = profile.problem() {
                return Err(wrong(None, &format!("the profile “{}” {problem}", profile.name())));
            }
        }
        let leaves =
            |path: &&String| Path::new(path).has_root() || path.split(['/', '\\']).any(|it| it == "..");
        match drive.copy.iter().find(leaves) {
            Some(path) => Err(wrong(None, &format!("`copy` names {path}, which is not within the project"))),
            None => Ok(drive),
        }
    }

    pub fn as_choices(&self) -> Choices {
        Choices {
            max_packets: Some(self.max_packets),
            max_time: Some(self.max_time),
            max_cost: Some(self.max_cost),
            jobs: Some(self.jobs),
            ..Choices::default()
        }
    }

    /// With the person's choices, and at least one profile.
    pub fn choose(root: &Path, choices: &Choices, environment: &Environment) -> Result<Self> {
        let file = Self::read(root)?;
        let settings = Self {
            max_packets: choices.max_packets.unwrap_or(file.max_packets),
            max_time: choices.max_time.unwrap_or(file.max_time),
            max_cost: choices.max_cost.unwrap_or(file.max_cost),
            agent_timeout: choices.agent_timeout.unwrap_or(file.agent_timeout),
            jobs: choices.jobs.unwrap_or(file.jobs),
            unrestricted: choices.unrestricted,
            profiles: file.chosen_profiles(root, choices, environment)?,
            ..file
        };
        let usage = |message: String| Err(Error::new(ErrorCode::Usage, message, "See `sprag help drive`."));
        if !(1..=MAX_JOBS).contains(&settings.jobs) {
            return usage(format!("The number of jobs must be from 1 to {MAX_JOBS}."));
        }
        if settings.attempts == 0 || !settings.max_cost.is_finite() || settings.max_cost <= 0.0 {
            return usage("The cost budget and the number of attempts must be above 0.".into());
        }
        let agents = settings.profiles.iter().filter_map(|profile| profile.agent);
        match agents.into_iter().find(|agent| agent.find(environment, root).is_none()) {
            Some(agent) => Err(Error::new(
                ErrorCode::NotStarted,
                format!("{} was not found: there is no `{}` on PATH.", agent.title(), agent.program()),
                "Install it and sign in, or choose another agent.",
            )),
            None => Ok(settings),
        }
    }

    fn chosen_profiles(
        &self,
        root: &Path,
        choices: &Choices,
        environment: &Environment,
    ) -> Result<Vec<Profile>> {
        let only = |agent| vec![Profile { agent: Some(agent), ..Profile::default() }];
        let none = |message: String| {
            let hint = "Choose claude, codex, gemini, cursor or a profile with --agent, or any program with --command.";
            Error::new(ErrorCode::Usage, message, hint)
        };
        match (&choices.command, &choices.agent) {
            (Some(line), _) if line.trim().is_empty() => Err(none("The command is empty.".into())),
            (Some(line), _) => {
                Ok(vec![Profile { command: Some(Command::Shell(line.clone())), ..Profile::default() }])
            }
            (None, Some(name)) => {
                let agent = Agent::named(name);
                let fits = |it: &&Profile| it.name() == *name || (agent.is_some() && it.agent == agent);
                let profiles = Vec::from_iter(self.profiles.iter().filter(fits).cloned());
                let profiles = if profiles.is_empty() { agent.map(only) } else { Some(profiles) };
                profiles.ok_or_else(|| none(format!("There is no agent or profile “{name}”.")))
            }
            (None, None) if self.profiles.is_empty() => {
                let present = Agent::ALL.into_iter().filter(|agent| agent.find(environment, root).is_some());
                let agent = present.min_by_key(|agent| !agent.is_installed(root));
                agent.map(only).ok_or_else(|| none("No coding agent was found on PATH.".into()))
            }
            (None, None) => Ok(self.profiles.clone()),
        }
    }

    /// The profiles to try on a packet, in turn.
    pub fn ladder(&self, risk: Risk) -> Vec<&Profile> {
        self.profiles.iter().filter(|profile| profile.risk.is_none_or(|highest| risk <= highest)).collect()
    }
}
