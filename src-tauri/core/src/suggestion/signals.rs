//! What builds pressure: commands, notes and refusals in recent history.

use std::collections::{BTreeMap, BTreeSet};

use sprag_gates::config::Gate;

use super::{
    Proposal, Signal,
    pressure::{CORRECTIONS, Pressure, REFUSALS, SIGNALS_SHOWN, THRESHOLD, line_of},
    wording::{RULE_BYTES, alike, slug, topics, unused_name},
};
use crate::{
    FindingCode, Project, Result, Time,
    claim::Claim,
    evidence::{Evidence, Runnable},
    journal::{ANY, decode},
    note::{Note, NoteKind, tag},
    packet::{Packet, PacketEvent, PacketState},
    privacy, text,
};

const RUNS_READ: u32 = 1000;
const NOTES_READ: u32 = 300;
const EVENTS_READ: usize = 3000;

impl Project {
    /// Commands that passed in several packets, and that no gate runs.
    pub(super) fn repeated_commands(&self, gates: &[Gate]) -> Result<Vec<Pressure>> {
        let mut by_line = indexmap::IndexMap::<String, Vec<Evidence>>::new();
        for evidence in
            self.journal.tagged::<Evidence>(ANY, RUNS_READ)?.into_iter().filter(|it| it.run.passed())
        {
            let runs = by_line.entry(evidence.run.runnable.shell_line()).or_default();
            if evidence.run.packet.is_some()
                && runs.iter().all(|known| known.run.packet != evidence.run.packet)
            {
                runs.push(evidence);
            }
        }
        let mut names = BTreeSet::from_iter(gates.iter().map(|gate| gate.name.clone()));
        let mut found = Vec::new();
        for (line, runs) in by_line.into_iter().filter(|(_, runs)| runs.len() >= THRESHOLD) {
            let Runnable { command, cwd, timeout } = runs[0].run.runnable.clone();
            let is_portable =
                privacy::readable(&command) == command && !line.contains(sprag_log::secret::MASK);
            if !is_portable
                || Claim::in_command(&command).is_some()
                || gates.iter().any(|it| line_of(it) == line)
            {
                continue;
            }
            let name = unused_name(&command, &mut names);
            let cost = f64::from(runs[0].run.duration_ms / 1000).clamp(10.0, 100.0);
            let signal = |it: Evidence| Signal {
                text: format!("`{line}` passed in {}", it.run.packet.unwrap_or_default()),
                id: it.id,
                time: it.time,
            };
            found.push(Pressure {
                proposal: Proposal::Gate { gate: Gate { cwd, timeout, ..Gate::new(name, cost, command) } },
                signals: runs.into_iter().map(signal).collect(),
                about: line,
                noun: "packets ran it by hand",
                threshold: THRESHOLD,
            });
        }
        Ok(found)
    }

    pub(super) fn repeated_notes(&self) -> Result<Vec<Pressure>> {
        let notes = |kind| -> Result<Vec<Signal>> {
            let notes = self
                .journal
                .tagged::<Note>(&tag::kind(kind), NOTES_READ)?
                .into_iter()
                .filter(|it| !it.promoted);
            Ok(notes.map(|note| Signal { id: note.id, time: note.time, text: note.body.text }).collect())
        };
        let mut failures = notes(NoteKind::AntiPattern)?;
        let packets = self.journal.tagged::<Packet>(Packet::WORKED_ON, NOTES_READ)?.into_iter();
        failures.extend(
            packets
                .filter(|it| matches!(it.state, PacketState::Blocked | PacketState::Dropped))
                .filter_map(|it| Some(Signal { text: it.reason?, id: it.id, time: it.changed })),
        );
        let said = |signals: &[Signal]| text::clip(&signals[0].text, RULE_BYTES);
        let rule = |signals: &[Signal]| Proposal::Rule { text: said(signals) };
        let friction =
            |signals: &[Signal]| Proposal::Rule { text: format!("Allow for this: {}", said(signals)) };
        let stop =
            |signals: &[Signal]| Proposal::Stop { text: format!("this comes up again: {}", said(signals)) };
        let skill = |signals: &[Signal]| Proposal::Skill {
            name: slug(&signals[signals.len() - 1].text),
            steps: indexmap::IndexSet::<_>::from_iter(signals.iter().map(|it| text::clip(&it.text, 2000)))
                .into_iter()
                .take(SIGNALS_SHOWN)
                .collect(),
        };
        let found = [
            clusters(notes(NoteKind::Correction)?, "corrections say this", CORRECTIONS, rule),
            clusters(notes(NoteKind::Constraint)?, "constraints say this", THRESHOLD, rule),
            clusters(notes(NoteKind::Decision)?, "decisions say this", THRESHOLD, rule),
            clusters(notes(NoteKind::Friction)?, "notes of friction say this", THRESHOLD, friction),
            clusters(failures, "failures say this", THRESHOLD, stop),
            clusters(notes(NoteKind::Pattern)?, "patterns say this", THRESHOLD, skill),
        ];
        Ok(found.into_iter().flatten().collect())
    }

    /// A packet keeps only its last refusal, so these come from the events.
    pub(super) fn refusals(&self) -> Result<Vec<Refused>> {
        let (mut found, mut read) = (Vec::new(), 0);
        self.journal.walk_back(None, |link| {
            let (id, time) = (link.event.subject.clone(), Time(link.time));
            if link.event.kind == "packet.refused"
                && let Some(PacketEvent::Refused(refusal)) = decode(link.event)
            {
                found.extend(refusal.findings.into_iter().map(|it| Refused {
                    code: it.code,
                    about: it.about,
                    signal: Signal { id: id.clone(), time, text: it.message },
                }));
            }
            read += 1;
            Ok(read < EVENTS_READ)
        })?;
        Ok(found)
    }
}

pub(super) struct Refused {
    pub code: FindingCode,
    pub about: String,
    pub signal: Signal,
}

pub(super) fn repeated_refusals(refusals: &[Refused]) -> impl Iterator<Item = Pressure> {
    let reviewer =
        |role: &str, looks_for: &str| Proposal::Reviewer { role: role.into(), looks_for: looks_for.into() };
    let mut found = BTreeMap::<String, Pressure>::new();
    for Refused { code, about, signal } in refusals {
        let proposal = match code {
            FindingCode::GateFailed => {
                Proposal::Stop { text: format!("the gate {about} still fails after two fixes") }
            }
            FindingCode::Weakened => {
                reviewer("test integrity", "tests or checks that were removed, skipped or loosened")
            }
            FindingCode::OutOfScope => reviewer("scope", "changes that the packet did not ask for"),
            FindingCode::Rejected => {
                reviewer("the person's standards", "the faults for which the person refused earlier work")
            }
            _ => continue,
        };
        let about = proposal.describe();
        let blank = Pressure {
            about: about.clone(),
            proposal,
            signals: Vec::new(),
            noun: REFUSALS,
            threshold: THRESHOLD,
        };
        let signals = &mut found.entry(about).or_insert(blank).signals;
        if signals.iter().all(|known| known.id != signal.id) {
            signals.push(signal.clone());
        }
    }
    found.into_values()
}

fn clusters(
    mut signals: Vec<Signal>,
    noun: &'static str,
    threshold: usize,
    propose: impl Fn(&[Signal]) -> Proposal,
) -> Vec<Pressure> {
    signals.sort_by_key(|signal| signal.time);
    let mut groups: Vec<(BTreeSet<String>, Vec<Signal>)> = Vec::new();
    for signal in signals {
        let words = topics(&signal.text);
        match groups.iter_mut().find(|(first, _)| alike(first, &words)) {
            Some((_, group)) => group.insert(0, signal),
            None => groups.push((words, vec![signal])),
        }
    }
    let pressure = |(_, signals): (_, Vec<Signal>)| Pressure {
        about: text::clip(&signals[signals.len() - 1].text, RULE_BYTES),
        proposal: propose(&signals),
        signals,
        noun,
        threshold,
    };
    groups.into_iter().map(pressure).collect()
}
