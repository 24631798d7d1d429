//! `verify`: run one command and record what happened.

use std::time::Duration;

use serde::Serialize;
use specta::Type;
use sprag_gates::{Command, config::Timeout};

use super::{Evidence, Outcome, Run, Runnable};
use crate::{Ending, Error, ErrorCode, Next, Project, Result, stage::TESTS_AXIS, text};

#[derive(Clone, Debug, Default)]
pub struct VerifyOptions {
    pub axis: Option<String>,
    pub name: Option<String>,
    pub timeout: Option<Duration>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Verified {
    pub evidence: Evidence,
    /// What came of it, in a sentence.
    pub summary: String,
    /// Whether it did what it was asked to.
    pub ok: bool,
    pub next: Next,
}

impl Verified {
    pub fn ending(&self) -> Ending {
        if self.ok { Ending::Fine } else { Ending::Refused }
    }
}

impl Project {
    pub fn verify(&self, command: &Command, options: VerifyOptions) -> Result<Verified> {
        self.verify_runnable(self.runnable(command)?, options)
    }

    pub(crate) fn verify_runnable(&self, runnable: Runnable, options: VerifyOptions) -> Result<Verified> {
        let standing = self.standing()?;
        self.plan(&standing.ladder)?;
        let asked = options.axis.map(|axis| standing.ladder.find_axis(&axis)).transpose()?;
        let name = text::optional("name", options.name.as_deref())?;
        name.iter().try_for_each(|name| self.privacy.refuse_secret(name))?;
        let runnable = Runnable { timeout: options.timeout.map(Timeout), ..runnable };
        let repeatable = self.privacy.masked(&runnable.command) == runnable.command;
        if asked.is_some() && !repeatable {
            return Err(Error::new(
                ErrorCode::Secret,
                "The command holds what looks like a secret, so the log could not keep it to run again.",
                "Let the command read the secret from the environment or an ignored file.",
            ));
        }

        let settled = self.on_still_content(self.scan()?, |content| match asked {
            Some(_) => self.execute_for_axis(&runnable, content),
            None => self.execute(&runnable, content),
        })?;
        let ran_tests = repeatable && settled.value.tests.is_some_and(|tests| tests.ran > 0);
        let axis = asked.or_else(|| standing.ladder.axis(TESTS_AXIS).filter(|_| ran_tests));
        let mut writer = self.writer()?;
        let packet = self.own_packet()?.map(|packet| packet.id);
        let run = Run {
            name,
            packet,
            axis: axis.map(|axis| axis.id.clone()),
            wrote: settled.wrote,
            ..settled.value
        };
        let ids = writer.record([run])?;
        writer.commit()?;
        drop(writer);

        let evidence: Evidence = self.journal.find(&ids[0])?;
        let run = &evidence.run;
        let proves = axis.filter(|_| run.passed()).map(|axis| format!(", as proof of {}", axis.title));
        Ok(Verified {
            summary: format!(
                "`{}` {}{}",
                run.runnable.shell_line(),
                run.shortfall(),
                proves.unwrap_or_default()
            ),
            ok: run.passed() || (run.outcome == Outcome::CannotFail && asked.is_none()),
            next: self.situation(Some(&settled.content))?.next()?,
            evidence,
        })
    }
}
