//! Named measurements, each held to the best value that finished work has had.

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::process::{self, End, Finished, Launch};

use super::{Bar, Better, Rule, RuleKind};
use crate::{
    Error, ErrorCode, Finding, FindingCode, Progress, Project, Result, Time,
    approval::Standing,
    evidence::Runnable,
    journal::{Recorded, Subject, Writer},
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "MeasureReading")]
pub struct Reading {
    pub rule: String,
    pub name: String,
    pub value: f64,
    /// The best so far, this one included.
    pub best: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum MeasurementEvent {
    #[serde(rename = "measurement.taken")]
    Taken {
        #[serde(flatten)]
        reading: Reading,
        packet: String,
    },
}

/// A reading of a finished packet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    id: String,
    time: Time,
    reading: Reading,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct MeasureView {
    pub rule: Rule,
    pub best: f64,
    /// The oldest first.
    pub recent: Vec<f64>,
}

/// Enough to take in what a merge of several branches brings.
const RECENT: u32 = 30;

impl Subject for Measurement {
    const PREFIX: &'static str = "m";
    const NOUN: &'static str = "measurement";
    type Event = MeasurementEvent;

    fn fold(id: &str, history: Vec<Recorded<MeasurementEvent>>) -> Option<Self> {
        let Recorded { time, event: MeasurementEvent::Taken { reading, .. }, .. } =
            history.into_iter().next()?;
        Some(Self { id: id.into(), time, reading })
    }

    fn tags(&self) -> Vec<String> {
        vec![self.reading.rule.clone()]
    }
}

impl Told for Measurement {
    fn tell(event: MeasurementEvent, _: &Telling) -> Result<Option<Sentence>> {
        let MeasurementEvent::Taken { reading: Reading { name, value, best, .. }, packet } = event;
        let text = format!("Measured {name}: {value} (the best is {best})");
        Ok(Some(Sentence::new(Voice::Machine, Tone::Plain, text).in_packet(Some(packet))))
    }
}

impl Bar {
    fn better_of(&self, one: f64, other: f64) -> f64 {
        if self.better == Better::Lower { one.min(other) } else { one.max(other) }
    }

    fn admits(&self, value: f64, best: f64) -> bool {
        let behind = if self.better == Better::Lower { value - best } else { best - value };
        behind <= best.abs() * (self.tolerance / 100.0 + 1e-12)
    }
}

impl Project {
    pub fn measures(&self) -> Result<Vec<MeasureView>> {
        self.measures_in_force(&self.standing()?)
    }

    fn measures_in_force(&self, standing: &Standing) -> Result<Vec<MeasureView>> {
        let mut views = Vec::new();
        for rule in self.rules_in_force(standing, RuleKind::Measure)? {
            let Some(bar) = rule.bar else { continue };
            let taken: Vec<Measurement> = self.journal.tagged(&rule.id, RECENT)?;
            let best = taken.iter().fold(bar.start, |best, it| bar.better_of(best, it.reading.best));
            views.push(MeasureView {
                rule,
                best,
                recent: taken.iter().rev().map(|it| it.reading.value).collect(),
            });
        }
        Ok(views)
    }

    /// Takes every measurement, and adds a finding for each that is worse or could not be taken.
    pub(crate) fn measure(&self, standing: &Standing, findings: &mut Vec<Finding>) -> Result<Vec<Reading>> {
        let mut readings = Vec::new();
        for MeasureView { rule: Rule { id, text: name, run, bar, .. }, best, .. } in
            self.measures_in_force(standing)?
        {
            let (Some(run), Some(bar)) = (run, bar) else { continue };
            match self.take_reading(&run) {
                Ok(value) if bar.admits(value, best) => {
                    readings.push(Reading { rule: id, name, value, best: bar.better_of(best, value) })
                }
                Ok(value) => findings.push(
                    Finding::new(
                        FindingCode::MeasureWorse,
                        &name,
                        format!("{name} is {value}, and was {best}."),
                    )
                    .with_hint(format!(
                        "Win it back, or ask the person to accept it: `sprag measure reset {}`.",
                        sprag_gates::quote(&name)
                    )),
                ),
                Err(Error { code: ErrorCode::NoReading, message, hint }) => {
                    findings.push(Finding::new(FindingCode::MeasureWorse, name, message).with_hint(hint))
                }
                Err(error) => findings.push(Finding::of_tool(&run, error)?),
            }
        }
        Ok(readings)
    }

    /// Asks to hold a measurement to its present value from now on.
    pub fn reset_measure(&self, name: &str, signer: Option<&sprag_log::Signer>) -> Result<super::Changed> {
        let known = self.measures()?.into_iter().map(|it| it.rule).find(|it| it.text == name.trim());
        let Some(old @ Rule { run: Some(run), bar: Some(bar), .. }) = &known else {
            let message = format!("There is no measurement {name}.");
            return Err(Error::new(ErrorCode::NotFound, message, "`sprag measure list` shows them."));
        };
        let bar = Some(Bar { start: self.take_reading(run)?, ..*bar });
        let rule = Rule { id: Rule::new_id(), bar, ..old.clone() };
        let action =
            crate::request::Action::ChangeRules { add: vec![rule.clone()], remove: vec![old.clone()] };
        Ok(super::Changed { rule: Some(rule), request: self.sign_or_ask(action, signer)? })
    }

    pub(super) fn take_reading(&self, run: &Runnable) -> Result<f64> {
        let finished = self.consult(run, None)?;
        let line = finished.stdout().lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let line = anstream::adapter::strip_str(line).to_string();
        let fault = match numbers(&line).as_slice() {
            _ if !finished.succeeded() => format!("failed: {}", self.masked_tail(finished.tail(300))),
            [number] => return Ok(*number),
            [] => "printed no number on its last line".into(),
            _ => format!(
                "printed several numbers on its last line: {}",
                text::clip(&self.privacy.clean(&line), 200)
            ),
        };
        let hint =
            "A measurement's command exits 0, and its last line holds one number, such as 1250 or 81.5%.";
        Err(Error::new(ErrorCode::NoReading, format!("`{}` {fault}", run.shell_line()), hint))
    }

    /// Runs a rule's command for what it prints.
    pub(super) fn consult(&self, run: &Runnable, stdin: Option<&[u8]>) -> Result<Finished> {
        let (command, shown) = (self.privacy.local(&run.command), run.shell_line());
        let cwd = self.root.join(run.cwd.as_deref().unwrap_or_default());
        self.host.report(Progress::Started { command: shown.clone() });
        let launch = Launch::new(&command, &cwd, &self.host.environment, &self.host.cancel);
        let finished = process::run(Launch { stdin, ..launch });
        self.host.report(Progress::Finished { command: shown.clone(), passed: finished.succeeded() });
        let (code, fault) = match &finished.end {
            End::Exited(_) | End::Signalled(_) => return Ok(finished),
            End::Cancelled => return Err(Error::cancelled()),
            End::TimedOut => (ErrorCode::TimedOut, "did not end in time".into()),
            End::NotStarted(why) => {
                (ErrorCode::NotStarted, format!("could not start: {}", self.privacy.clean(why)))
            }
        };
        Err(Error::new(
            code,
            format!("`{shown}` {fault}"),
            "Mend or install the tool. The code is not to blame.",
        ))
    }
}

impl Writer<'_> {
    pub(crate) fn record_readings(&mut self, readings: Vec<Reading>, packet: &str) -> Result<()> {
        readings.into_iter().try_for_each(|reading| {
            self.start::<Measurement>(MeasurementEvent::Taken { reading, packet: packet.into() }).map(drop)
        })
    }
}

/// The words that are a number, with or without a unit after it. `1,5` gives two, since it could be either.
fn numbers(line: &str) -> Vec<f64> {
    let mut found = Vec::new();
    for word in line.split(|it: char| it.is_whitespace() || matches!(it, ':' | '=' | '(' | ')')) {
        let word = word.trim_end_matches(|it: char| it.is_alphabetic() || matches!(it, '%' | '.' | ','));
        let whole = word.split('.').next().unwrap_or_default();
        let grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
        let word = if grouped { word.replace(',', "") } else { word.into() };
        found.extend(word.split(',').filter_map(|it| it.parse::<f64>().ok()).filter(|it| it.is_finite()));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_among_words_and_units() {
        assert_eq!(numbers("coverage: 81.5% of statements"), [81.5]);
        assert_eq!(numbers("1,204,880 dist/app2.js"), [1_204_880.0]);
        assert_eq!(numbers("p95=-1.5e2ms"), [-150.0]);
        assert_eq!(numbers("81,5"), [81.0, 5.0]);
        assert!(numbers("nan inf none").is_empty());
    }
}
