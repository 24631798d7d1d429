//! Which of a stage's axes are proven on the present content.

use serde::Serialize;
use specta::Type;

use super::{Axis, Ladder, Stage};
use crate::{
    Project, Result,
    approval::Standing,
    content::LazyContent,
    evidence::{Evidence, Review, tag},
};

/// How many of an axis's latest passes are looked at for commands that prove it.
const RECENT_PASSES: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum AxisState {
    Proven,
    /// It passed on other content.
    Stale,
    Missing,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Readiness {
    pub axis: String,
    pub title: String,
    pub state: AxisState,
    /// The run that proves it or did so once. For a missing axis, the run that now fails.
    pub evidence: Option<Evidence>,
    /// That run's command, as people write it.
    pub command: Option<String>,
    /// Whether the agent's review may stand in for a command.
    pub judgement: bool,
    /// Such a review. It proves nothing, but lets the person decide.
    pub review: Option<Review>,
    /// There has been a review, of this content or another.
    pub reviewed: bool,
    /// Why it is missing although a command for it passed.
    pub note: Option<String>,
}

impl Readiness {
    /// Nothing is there for `advance` to run again or to put before the person.
    pub fn needs_work(&self) -> bool {
        self.state == AxisState::Missing && self.review.is_none()
    }
}

/// The commands that could prove an axis, the best first; or else the run that says why none does.
struct Candidates {
    usable: Vec<(AxisState, Evidence)>,
    failing: Option<Evidence>,
}

impl Project {
    pub(crate) fn readiness(
        &self,
        ladder: &Ladder,
        stage: &Stage,
        content: &LazyContent,
    ) -> Result<Vec<Readiness>> {
        let axes: Vec<&Axis> = stage.axes.iter().filter_map(|id| ladder.axis(id)).collect();
        let candidates: Vec<Candidates> =
            axes.iter().map(|axis| self.candidates(axis, content)).collect::<Result<_>>()?;
        let keys =
            |it: &Candidates| it.usable.iter().map(|(_, evidence)| evidence.run.runnable.key()).collect();
        let keys: Vec<Vec<String>> = candidates.iter().map(keys).collect();
        let choices = if stage.own_commands {
            one_each(&keys)
        } else {
            keys.iter().map(|keys| keys.first().map(|_| 0)).collect()
        };

        let mut rows = Vec::new();
        for ((axis, mut candidates), choice) in axes.into_iter().zip(candidates).zip(choices) {
            let shared = choice.is_none() && !candidates.usable.is_empty();
            let chosen = choice.map(|choice| candidates.usable.swap_remove(choice));
            let (state, evidence) =
                chosen.map_or((AxisState::Missing, candidates.failing), |(state, it)| (state, Some(it)));
            let reviewed = axis.judgement
                && state == AxisState::Missing
                && self.journal.latest::<Review>(&axis.id)?.is_some();
            rows.push(Readiness {
                axis: axis.id.clone(),
                title: axis.title.clone(),
                state,
                command: evidence.as_ref().map(|evidence| evidence.run.runnable.shell_line()),
                review: if reviewed && evidence.is_none() {
                    self.passing_review(&axis.id, content.digest()?)?
                } else {
                    None
                },
                evidence,
                judgement: axis.judgement,
                reviewed,
                note: shared.then(|| {
                    format!(
                        "Its command already proves another axis, and at {} each needs its own.",
                        stage.title
                    )
                }),
            });
        }
        Ok(rows)
    }

    /// One axis by the present stage's rules, also if that stage does not ask for it.
    pub(crate) fn axis_readiness(
        &self,
        standing: &Standing,
        axis: &str,
        content: &LazyContent,
    ) -> Result<Option<Readiness>> {
        let mut stage = standing.current().clone();
        stage.axes.retain(|other| stage.own_commands && other != axis);
        stage.axes.push(axis.into());
        Ok(self.readiness(&standing.ladder, &stage, content)?.pop().filter(|row| row.axis == axis))
    }

    fn candidates(&self, axis: &Axis, content: &LazyContent) -> Result<Candidates> {
        let mut candidates = Candidates { usable: Vec::new(), failing: None };
        let recent: Vec<Evidence> = self.journal.tagged(&tag::passes_for(&axis.id, None), RECENT_PASSES)?;
        if recent.is_empty() {
            return Ok(candidates);
        }
        let digest = Some(content.digest()?);
        let here: Vec<Evidence> = self.journal.tagged(&tag::passes_for(&axis.id, digest), RECENT_PASSES)?;
        let mut seen = Vec::new();
        for pass in here.into_iter().chain(recent) {
            if seen.contains(&pass.run.runnable) {
                continue;
            }
            seen.push(pass.run.runnable.clone());
            match self.last_run(&pass.run.runnable, digest)? {
                // A newer command that fails now is not outvoted by an older one.
                _ if candidates.failing.is_some() => {}
                Some(latest) if latest.run.passed() => candidates.usable.push((AxisState::Proven, latest)),
                Some(latest) => candidates.failing = Some(latest),
                None => candidates.usable.push((AxisState::Stale, pass)),
            }
        }
        candidates.usable.sort_by_key(|(state, _)| *state);
        Ok(candidates)
    }
}

/// Gives as many axes as possible a command that no other has: for each, an index into its own list.
fn one_each(keys: &[Vec<String>]) -> Vec<Option<usize>> {
    fn place<'a>(
        axis: usize,
        keys: &'a [Vec<String>],
        chosen: &mut [Option<usize>],
        tried: &mut Vec<&'a String>,
    ) -> bool {
        for (choice, key) in keys[axis].iter().enumerate() {
            if tried.contains(&key) {
                continue;
            }
            tried.push(key);
            let holder =
                (0..keys.len()).find(|&other| chosen[other].is_some_and(|at| &keys[other][at] == key));
            if holder.is_none_or(|holder| place(holder, keys, chosen, tried)) {
                chosen[axis] = Some(choice);
                return true;
            }
        }
        false
    }
    let mut chosen = vec![None; keys.len()];
    for axis in 0..keys.len() {
        place(axis, keys, &mut chosen, &mut Vec::new());
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_gives_up_a_shared_command_when_it_has_another() {
        let keys = |lists: &[&str]| {
            lists.iter().map(|list| list.chars().map(String::from).collect()).collect::<Vec<_>>()
        };
        assert_eq!(one_each(&keys(&["ab", "a", ""])), [Some(1), Some(0), None]);
        assert_eq!(one_each(&keys(&["a", "a"])), [Some(0), None]);
    }
}
