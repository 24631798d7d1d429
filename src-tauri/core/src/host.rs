//! All that core needs from the world, handed in by the command line, the app or a test.

use std::{path::PathBuf, sync::Arc};

use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;
use specta::Type;
use sprag_gates::{Cancel, Environment, pipeline};

use crate::Time;

#[derive(Clone)]
pub struct Host {
    /// Who is acting, as the log records it: `person`, or the agent's name. It grants nothing.
    pub actor: String,
    /// The variables that a project's commands get.
    pub environment: Environment,
    /// Kept out of the log.
    pub home: Option<PathBuf>,
    /// Sprag's folder for this user, outside every project.
    pub data: Option<PathBuf>,
    /// A fixed moment and zone in place of the system's.
    pub clock: Option<ZonedDateTime>,
    pub cancel: Cancel,
    /// Whether `progress` also gets what gates print.
    pub live_output: bool,
    pub progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

/// What a slow call is doing.
#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "ProjectProgress", tag = "kind", rename_all = "kebab-case")]
pub enum Progress {
    /// Reading entries into the index.
    Indexing {
        done: u32,
        total: u32,
    },
    /// A proof's command is about to run.
    Started {
        command: String,
    },
    Output {
        text: String,
    },
    Finished {
        command: String,
        passed: bool,
    },
    Gate {
        event: pipeline::Progress,
    },
}

impl Host {
    pub fn new(actor: impl Into<String>, environment: Environment) -> Self {
        Self {
            actor: actor.into(),
            environment,
            home: None,
            data: None,
            clock: None,
            cancel: Cancel::default(),
            live_output: false,
            progress: Arc::new(|_| {}),
        }
    }

    pub fn now(&self) -> Time {
        let now = self.clock.as_ref().map_or_else(Timestamp::now, ZonedDateTime::timestamp);
        Time(now.round(jiff::Unit::Millisecond).unwrap_or(now))
    }

    /// Apart from `now` because finding the system's zone reads files.
    pub fn local_now(&self) -> ZonedDateTime {
        self.clock.clone().unwrap_or_else(ZonedDateTime::now)
    }

    pub(crate) fn report(&self, progress: Progress) {
        (self.progress)(progress);
    }
}
