//! A criterion: something that a packet must show, and how.

use serde::{Deserialize, Serialize};
use sprag_gates::Command;

use crate::{
    Error, ErrorCode, Project, Result,
    claim::Claim,
    content::Content,
    evidence::{Run, Runnable, can_fail},
    stage::Ladder,
    text,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "kebab-case")]
pub enum Means {
    Command {
        run: Runnable,
    },
    Claim {
        claim: Claim,
    },
    /// Any passing command that is tagged with the axis.
    Axis {
        axis: String,
    },
    /// A person's signature.
    Person {
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    #[serde(flatten)]
    pub means: Means,
    /// Whether it failed before the work began; none until it is tried. One that passed proves nothing new.
    pub red: Option<bool>,
}

impl From<Means> for Criterion {
    fn from(means: Means) -> Self {
        let red = (!matches!(means, Means::Command { .. } | Means::Claim { .. })).then_some(true);
        Self { means, red }
    }
}

impl Criterion {
    /// What Sprag runs to try it.
    pub fn command(&self) -> Option<Runnable> {
        match &self.means {
            Means::Command { run } => Some(run.clone()),
            Means::Claim { claim } => Some(claim.runnable()),
            _ => None,
        }
    }

    pub(crate) fn describe(&self, ladder: &Ladder) -> String {
        match &self.means {
            Means::Command { run } => run.shell_line(),
            Means::Claim { claim } => claim.describe(),
            Means::Axis { axis } => {
                ladder.axis(axis).map_or_else(|| axis.clone(), |it| format!("{}: {}", it.title, it.aim))
            }
            Means::Person { text } => text.clone(),
        }
    }
}

impl Project {
    /// A shell line as a criterion.
    pub(crate) fn check_criterion(&self, line: &str) -> Result<Criterion> {
        let command = Command::Shell(text::required("check", line)?);
        self.privacy.refuse_secret(line)?;
        if !can_fail(&command) {
            let message = format!("`{command}` cannot fail, so it would prove nothing.");
            return Err(Error::new(
                ErrorCode::CannotFail,
                message,
                "Give a command that fails until the work is done.",
            ));
        }
        Ok(Means::Command { run: self.runnable(&command)? }.into())
    }

    /// Red before green: runs the criteria's commands and notes which fail. Gives the runs, and the content after them.
    pub(super) fn try_criteria(
        &self,
        criteria: &mut [Criterion],
        content: Content,
    ) -> Result<(Vec<Run>, Content)> {
        if criteria.iter().all(|criterion| criterion.command().is_none()) {
            return Ok((Vec::new(), content));
        }
        let settled = self.on_still_content(content, |content| {
            let mut runs = Vec::new();
            for criterion in criteria.iter_mut() {
                let Some(runnable) = criterion.command() else { continue };
                let run = match self.execute(&runnable, content) {
                    Ok(run) => Some(run),
                    // The work may be to write the very script, or to end the hang.
                    Err(Error { code: ErrorCode::NotStarted | ErrorCode::TimedOut, .. }) => None,
                    Err(error) => return Err(error),
                };
                criterion.red = Some(!run.as_ref().is_some_and(Run::passed));
                runs.extend(run);
            }
            Ok(runs)
        })?;
        Ok((
            settled.value.into_iter().map(|run| Run { wrote: settled.wrote.clone(), ..run }).collect(),
            settled.content,
        ))
    }
}
