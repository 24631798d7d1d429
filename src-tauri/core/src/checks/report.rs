//! What got weaker since the last content that was accepted.

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::{
    Checker,
    tree::{Accuracy, Baseline, Content as Side},
};
use sprag_weakening::{Certainty, FileChange, Input};

use super::{Checks, GateRun, counts};
use crate::{
    Project, Result,
    approval::Standing,
    content::Content,
    evidence::{Run, Runnable},
    packet::Packet,
    text,
};

/// The most items that a request or a packet keeps. A waiver covers only what it lists.
const MAX_ITEMS: usize = 500;

/// One way in which the checks got weaker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Weakened {
    pub code: String,
    /// A clear item needs a waiver. The others are only shown.
    pub clear: bool,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    /// What a waiver names it by.
    pub key: String,
}

impl Weakened {
    pub(crate) fn clear(code: &str, message: String) -> Self {
        Self { code: code.into(), clear: true, file: None, line: None, key: message.clone(), message }
    }
}

pub(crate) struct Report {
    /// Clear, and not waived.
    pub blocking: Vec<Weakened>,
    /// Doubtful, or waived.
    pub noted: Vec<Weakened>,
    /// The checks that a waiver would put in force, where they ask less than the pinned ones.
    pub checks: Option<Checks>,
    pub since: Option<Baseline>,
}

/// What weakening is measured from. Only finishing a packet moves it, so dropping one launders nothing.
pub(crate) struct Floor {
    pub content: Baseline,
    gates: Vec<GateRun>,
}

impl Project {
    pub(crate) fn floor(&self, standing: &Standing) -> Result<Option<Floor>> {
        let Some(last) = self.journal.latest::<Packet>(Packet::ACCEPTED)? else {
            return Ok(standing.first_pinned.clone().map(|content| Floor { content, gates: Vec::new() }));
        };
        let accepted = self.journal.reread::<Packet>(&last.id)?.acceptance;
        Ok(accepted.map(|(_, accepted)| Floor { content: accepted.content, gates: accepted.gates }))
    }

    pub(crate) fn weakening(
        &self,
        standing: &Standing,
        config: &Checker,
        content: &Content,
        packet: Option<&Packet>,
        gates: &[GateRun],
        runs: &[Run],
    ) -> Result<Report> {
        let present = self.present_checks(config, &self.plan(&standing.ladder)?);
        let mut items = standing.checks.weakened_by(&present);
        let checks = (!items.is_empty()).then_some(present);

        let mut since = None;
        if let Some(floor) = self.floor(standing)? {
            let opening = packet.and_then(|packet| packet.opening.as_ref());
            let opened_on = opening.map(|opening| &opening.baseline);
            let baseline = self.comparable(floor.content, opened_on, content, &mut items)?;
            items.extend(self.weakened_files(&baseline, content, commands(standing, config, packet))?);
            items.extend(counts::of_gates(config, &floor.gates, gates, opening.map(|it| it.time)));
            since = Some(baseline);
        }
        if let Some(packet) = packet {
            items.extend(self.counts_of_criteria(packet, runs, &content.digest)?);
        }

        items.extend(self.dropped_criteria(packet)?);
        items.extend(self.overlooked_files(content)?);

        let salt = since.as_ref().map_or("", |since| &since.digest);
        for item in &mut items {
            // A waiver for one removal must not cover the same removal a year later.
            item.key = sprag_log::hash(format!("{salt}\0{}", item.key))[..24].into();
            item.message = self.privacy.clean(&item.message);
            item.file = item.file.as_deref().map(|file| self.privacy.clean(file));
        }
        let (mut blocking, mut noted): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| item.clear && !standing.waived.contains(&item.key));
        blocking.truncate(MAX_ITEMS);
        noted.truncate(MAX_ITEMS);
        Ok(Report { blocking, noted, checks, since })
    }

    /// The accepted content, or else the packet's own baseline where only that can be read.
    fn comparable(
        &self,
        accepted: Baseline,
        opened_on: Option<&Baseline>,
        content: &Content,
        items: &mut Vec<Weakened>,
    ) -> Result<Baseline> {
        let Some(opened_on) = opened_on else { return Ok(accepted) };
        if opened_on.digest == accepted.digest {
            return Ok(opened_on.clone());
        }
        if !accepted.is_out_of_reach(&content.tree, &self.baselines)? {
            return Ok(accepted);
        }
        // Squash merges and shallow clones leave commits behind, through nobody's fault.
        let message = "The commit of the last finished packet is not in this clone, so changes from before \
                       this packet opened were judged by the gates' test counts alone.";
        items.push(Weakened { clear: false, ..Weakened::clear("cannot-compare", message.into()) });
        Ok(opened_on.clone())
    }

    fn weakened_files(
        &self,
        since: &Baseline,
        content: &Content,
        commands: Vec<String>,
    ) -> Result<Vec<Weakened>> {
        let comparison = self.compare(since, content)?;
        let (mut changes, mut lost) = (Vec::new(), Vec::new());
        let bytes = |side| match side {
            Side::Bytes(bytes) | Side::FromCommit(bytes) => Some(bytes),
            Side::Absent | Side::TooLarge | Side::Lost => None,
        };
        for path in comparison.changes.paths() {
            let mut change = FileChange { path: path.into(), before: None, after: None };
            if sprag_weakening::is_relevant(path, &commands) {
                let before = comparison.old(path)?;
                let was_uncommitted = since.differing.as_ref().is_some_and(|it| it.contains_key(path));
                let is_lost =
                    before == Side::Lost || (matches!(before, Side::FromCommit(_)) && was_uncommitted);
                lost.extend(is_lost.then_some(path));
                (change.before, change.after) = (bytes(before), bytes(comparison.current(path)?));
            }
            changes.push(change);
        }
        let read = |path: &str| bytes(comparison.current(path).ok()?);
        let found = if changes.is_empty() {
            Vec::new()
        } else {
            sprag_weakening::report(&Input { changes, commands, read: &read })
        };
        let mut items = Vec::from_iter(found.into_iter().map(|it| Weakened {
            code: it.code.as_str().into(),
            clear: it.certainty == Certainty::Clear,
            file: it.file,
            line: it.line,
            message: it.message,
            key: it.key,
        }));
        if comparison.accuracy == Accuracy::Unknown {
            let message =
                "The files as they were last accepted are no longer here, so Sprag cannot tell what changed.";
            items.push(Weakened::clear("cannot-compare", message.into()));
        } else if !lost.is_empty() {
            let message =
                format!("The earlier version of {} is no longer here to compare with.", text::some_of(&lost));
            let clear = lost
                .iter()
                .any(|path| ["test", "spec"].iter().any(|word| path.to_lowercase().contains(word)));
            items.push(Weakened { clear, ..Weakened::clear("cannot-compare", message) });
        }
        Ok(items)
    }
}

fn commands(standing: &Standing, config: &Checker, packet: Option<&Packet>) -> Vec<String> {
    let gates = config.gates.iter().filter(|gate| gate.enabled).filter_map(|gate| {
        Some(Runnable { command: gate.command.clone()?, cwd: gate.cwd.clone(), timeout: None }.shell_line())
    });
    let criteria = packet.into_iter().flat_map(|packet| &packet.brief.criteria).filter_map(|it| it.command());
    let of_rules = standing.rulebook.rules.iter().filter_map(|rule| Some(rule.run.as_ref()?.shell_line()));
    gates.chain(criteria.map(|run| run.shell_line())).chain(of_rules).collect()
}
