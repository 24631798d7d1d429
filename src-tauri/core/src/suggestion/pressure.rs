//! Pressure: how often the same thing has come up in recent history.

use std::collections::{BTreeMap, BTreeSet};

use sprag_gates::{Command, GateStatus, config::Gate, pipeline::PastRun};

use super::{Answer, Proposal, Signal, Suggestion};
use crate::{
    FindingCode, Project, Result, Time,
    claim::Claim,
    evidence::{Evidence, Runnable},
    journal::{ALL, ANY, Subject, decode},
    note::{Note, NoteKind, tag, terms},
    packet::{Packet, PacketEvent, PacketState},
    privacy, text,
};

/// Once is chance and twice may be. A person's correction should not need saying a third time.
const THRESHOLD: usize = 3;
const CORRECTIONS: usize = 2;
/// Packets that must pass without a use for something before it is offered for retirement.
const TRIAL_PACKETS: u32 = 20;
const RUNS_READ: u32 = 1000;
const NOTES_READ: u32 = 300;
const EVENTS_READ: usize = 3000;
const SIGNALS_SHOWN: usize = 10;
const RULE_BYTES: usize = 600;

/// Signals of one kind that say the same, the newest first.
pub(super) struct Pressure {
    pub about: String,
    pub proposal: Proposal,
    signals: Vec<Signal>,
    /// What the signals are, in the plural.
    noun: &'static str,
    threshold: usize,
}

impl Pressure {
    fn id(&self) -> String {
        format!("{}{}", Answer::PREFIX, &sprag_log::hash(&self.about)[..12])
    }

    fn is_answered_by(&self, answer: &Answer) -> bool {
        match &self.proposal {
            Proposal::Gate { gate } => answer.proposal.gates().iter().any(|it| line_of(it) == line_of(gate)),
            _ if answer.id == self.id() => true,
            // Those that Sprag words itself differ by little more than a name.
            _ if self.noun == REFUSALS => false,
            mine => {
                let about = topics(&answer.about);
                std::mem::discriminant(mine) == std::mem::discriminant(&answer.proposal)
                    && self.signals.iter().any(|signal| alike(&topics(&signal.text), &about))
            }
        }
    }

    fn suggestion(&self) -> Suggestion {
        Suggestion {
            id: self.id(),
            title: format!("Add {}", self.proposal.describe()),
            proposal: self.proposal.clone(),
            retires: false,
            why: format!("{} {}.", self.signals.len(), self.noun),
            evidence: self.signals.iter().take(SIGNALS_SHOWN).cloned().collect(),
        }
    }
}

const REFUSALS: &str = "packets were refused for this";

impl Project {
    /// What has enough pressure behind it and no answer yet, then what no longer earns its place.
    pub fn suggestions(&self) -> Result<Vec<Suggestion>> {
        Ok(self.open_suggestions()?.into_iter().map(|(suggestion, _)| suggestion).collect())
    }

    /// Each with what it is about.
    pub(super) fn open_suggestions(&self) -> Result<Vec<(Suggestion, String)>> {
        let answers: Vec<Answer> = self.journal.tagged(ANY, ALL)?;
        // A config that cannot be read has its own message elsewhere, and must not hide the handoff.
        let gates = self.gate_config().map(|config| config.gates.clone()).unwrap_or_default();
        let refusals = self.refusals()?;
        let mut all = self.repeated_commands(&gates)?;
        all.extend(self.repeated_notes()?);
        all.extend(repeated_refusals(&refusals));

        let is_open = |it: &&Pressure| {
            it.signals.len() >= it.threshold && !answers.iter().any(|answer| it.is_answered_by(answer))
        };
        let open = Vec::from_iter(all.iter().filter(is_open));
        let set = gate_set(&open).filter(|set| answers.iter().all(|answer| answer.id != set.id()));
        let mut found = Vec::from_iter(set.iter().chain(open).map(|it| (it.suggestion(), it.about.clone())));

        let mut finished = self.journal.tagged::<Packet>(Packet::ACCEPTED, TRIAL_PACKETS)?;
        let Some(since) = finished.drain(..).nth(TRIAL_PACKETS as usize - 1).map(|it| it.changed) else {
            return Ok(found);
        };
        let rules = self.standing()?.rulebook.rules;
        for answer in answers.iter().filter(|answer| answer.on_trial && answer.time < since) {
            let made = Vec::from_iter(
                gates.iter().filter(|gate| answer.proposal.gates().iter().any(|it| it.name == gate.name)),
            );
            let is_there =
                !made.is_empty() || rules.iter().any(|rule| rule.source.as_ref() == Some(&answer.id));
            let is_idle = if made.is_empty() {
                !all.iter().any(|it| {
                    it.is_answered_by(answer) && it.signals.iter().any(|signal| signal.time >= since)
                })
            } else {
                !self.has_failed_since(&made, &refusals, since)?
            };
            if is_there && is_idle {
                found.push((retirement(answer), answer.about.clone()));
            }
        }
        Ok(found)
    }

    fn has_failed_since(&self, gates: &[&Gate], refusals: &[Refused], since: Time) -> Result<bool> {
        let is_one = |name: &str| gates.iter().any(|gate| gate.name == name);
        let refused = refusals.iter().any(|it| it.signal.time >= since && is_one(&it.about));
        // Most failures are mended after `sprag check`, and so never reach the log.
        let failed = |run: &PastRun| {
            run.status == GateStatus::Fail
                && is_one(&run.gate)
                && run.at.parse().is_ok_and(|at| Time(at) >= since)
        };
        Ok(refused || self.gate_config()?.options.state.history().iter().any(failed))
    }

    /// Commands that passed in several packets, and that no gate runs.
    fn repeated_commands(&self, gates: &[Gate]) -> Result<Vec<Pressure>> {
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

    fn repeated_notes(&self) -> Result<Vec<Pressure>> {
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
    fn refusals(&self) -> Result<Vec<Refused>> {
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

struct Refused {
    code: FindingCode,
    about: String,
    signal: Signal,
}

fn repeated_refusals(refusals: &[Refused]) -> impl Iterator<Item = Pressure> {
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

/// Several gates at once, when the project is plainly checked by hand.
fn gate_set(open: &[&Pressure]) -> Option<Pressure> {
    let parts = Vec::from_iter(open.iter().filter(|it| !it.proposal.gates().is_empty()));
    (parts.len() >= THRESHOLD).then(|| Pressure {
        about: Vec::from_iter(BTreeSet::from_iter(parts.iter().map(|it| it.about.as_str()))).join("\n"),
        proposal: Proposal::GateSet {
            gates: parts.iter().flat_map(|it| it.proposal.gates()).cloned().collect(),
        },
        signals: parts.iter().map(|it| it.signals[0].clone()).collect(),
        noun: "commands are run by hand in packet after packet",
        threshold: THRESHOLD,
    })
}

fn retirement(answer: &Answer) -> Suggestion {
    let what = if answer.proposal.gates().is_empty() {
        "Its cause has not come up"
    } else {
        "It has caught nothing"
    };
    Suggestion {
        id: answer.id.clone(),
        title: format!("Retire {}", answer.proposal.describe()),
        proposal: answer.proposal.clone(),
        retires: true,
        why: format!("{what} in the last {TRIAL_PACKETS} packets."),
        evidence: Vec::new(),
    }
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

fn topics(text: &str) -> BTreeSet<String> {
    terms::topics(&text::clip(text, RULE_BYTES)).into_iter().collect()
}

/// At least half of their words, on average, are shared, and that is more than one word.
fn alike(one: &BTreeSet<String>, other: &BTreeSet<String>) -> bool {
    let shared = one.intersection(other).count();
    (shared > 1 || (shared == 1 && one == other)) && 4 * shared >= one.len() + other.len()
}

fn line_of(gate: &Gate) -> String {
    let command = gate.command.clone().unwrap_or(Command::Argv(Vec::new()));
    Runnable { command, cwd: gate.cwd.clone(), timeout: None }.shell_line()
}

/// A name that is safe for a file on every platform.
fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let words =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| (2..16).contains(&word.len()));
    match Vec::from_iter(words.take(4)).as_slice() {
        words @ [_, _, ..] => words.join("-"),
        words => format!("{}-{}", words.first().unwrap_or(&"learned"), &sprag_log::hash(text)[..4]),
    }
}

fn unused_name(command: &Command, taken: &mut BTreeSet<String>) -> String {
    let plain = slug(&command.to_string());
    let names = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}-{number}")));
    names.into_iter().find(|name| taken.insert(name.clone())).unwrap_or(plain)
}
