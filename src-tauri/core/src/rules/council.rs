//! The council: reviewer commands that judge a packet's work, each on its own.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Convergence, Rule, RuleKind};
use crate::{
    Ending, Error, ErrorCode, Finding, FindingCode, Project, Result, Time,
    approval::Standing,
    content::Content,
    finding::ending_of,
    journal::{ALL, Recorded, Subject},
    packet::Packet,
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Opinion {
    Pass,
    Fail,
    /// The work only pretends to have been done.
    Simulated,
    /// It goes against the person's standards.
    Breach,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Vote {
    pub role: String,
    pub command: String,
    pub opinion: Opinion,
    /// The end of what it printed, masked.
    pub reasons: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "CouncilOutcome", rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    /// It did not converge.
    Split,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum SittingEvent {
    #[serde(rename = "council.sat")]
    Sat { packet: String, digest: String, convergence: Convergence, votes: Vec<Vote> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Sitting {
    pub id: String,
    pub time: Time,
    pub packet: String,
    pub digest: String,
    pub votes: Vec<Vote>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Convened {
    /// None when a reviewer could not be heard.
    pub sitting: Option<Sitting>,
    pub findings: Vec<Finding>,
}

impl Convened {
    pub fn ending(&self) -> Ending {
        ending_of(&self.findings)
    }
}

fn converge(votes: &[Vote], convergence: Convergence) -> Outcome {
    let passes = votes.iter().filter(|vote| vote.opinion == Opinion::Pass).count();
    let fails = votes.len() - passes;
    match passes.cmp(&fails) {
        _ if convergence == Convergence::Unanimous && passes > 0 && fails > 0 => Outcome::Split,
        Ordering::Greater => Outcome::Passed,
        Ordering::Less => Outcome::Failed,
        Ordering::Equal => Outcome::Split,
    }
}

impl Subject for Sitting {
    const PREFIX: &'static str = "w";
    const NOUN: &'static str = "sitting of the council";
    type Event = SittingEvent;

    fn fold(id: &str, history: Vec<Recorded<SittingEvent>>) -> Option<Self> {
        let Recorded { time, event: SittingEvent::Sat { packet, digest, convergence, votes }, .. } =
            history.into_iter().next()?;
        Some(Self { id: id.into(), time, packet, digest, outcome: converge(&votes, convergence), votes })
    }

    fn tags(&self) -> Vec<String> {
        vec![self.packet.clone()]
    }
}

impl Told for Sitting {
    fn tell(event: SittingEvent, _: &Telling) -> Result<Option<Sentence>> {
        let SittingEvent::Sat { packet, convergence, votes, .. } = event;
        let (tone, verb) = match converge(&votes, convergence) {
            Outcome::Passed => (Tone::Good, "passed the work"),
            Outcome::Failed => (Tone::Bad, "refused the work"),
            Outcome::Split => (Tone::Bad, "was split"),
        };
        let votes =
            Vec::from_iter(votes.iter().map(|it| format!("{}: {}", it.role, text::name_of(&it.opinion))));
        let text = format!("The council {verb} ({})", votes.join(", "));
        Ok(Some(Sentence::new(Voice::Claim, tone, text).in_packet(Some(packet))))
    }
}

impl Sitting {
    pub(super) fn objections(&self) -> impl Iterator<Item = Finding> {
        self.votes.iter().filter(|vote| vote.opinion != Opinion::Pass).map(
            |Vote { role, opinion, reasons, .. }| {
                let message = format!("The reviewer for {role} says: {}.", text::name_of(opinion));
                Finding::new(FindingCode::CouncilRefused, role, message).with_output(reasons)
            },
        )
    }
}

impl Project {
    /// Hears the council on the open packet, whatever its risk. `complete` then heeds what it said.
    pub fn convene(&self) -> Result<Convened> {
        let (standing, packet) = (self.standing_from_entries()?, self.require_packet()?);
        if self.seats(&standing)?.is_empty() {
            let hint = "Add one: `sprag rule add --kind reviewer ROLE --command CMD`.";
            return Err(Error::new(ErrorCode::NotFound, "No reviewer has a command.", hint));
        }
        let mut findings = Vec::new();
        let sitting = self.sit(&standing, &packet, &self.scan()?, &mut findings)?;
        findings
            .extend(sitting.iter().filter(|it| it.outcome != Outcome::Passed).flat_map(Sitting::objections));
        Ok(Convened { sitting, findings })
    }

    /// The newest first.
    pub(crate) fn sittings(&self, packet: &str) -> Result<Vec<Sitting>> {
        let listed = self.journal.tagged::<Sitting>(packet, ALL)?;
        listed.iter().map(|sitting| self.journal.reread(&sitting.id)).collect()
    }

    fn seats(&self, standing: &Standing) -> Result<Vec<Rule>> {
        let mut reviewers = self.rules_in_force(standing, RuleKind::Reviewer)?;
        reviewers.retain(|reviewer| reviewer.run.is_some());
        Ok(reviewers)
    }

    /// A reviewer votes once on the same files, so asking again until it says yes gets nowhere.
    pub(super) fn sit(
        &self,
        standing: &Standing,
        packet: &Packet,
        content: &Content,
        findings: &mut Vec<Finding>,
    ) -> Result<Option<Sitting>> {
        let seats = self.seats(standing)?;
        if seats.is_empty() {
            return Ok(None);
        }
        let convergence = standing.rulebook.policy().convergence;
        let earlier = self.sittings(&packet.id)?.into_iter().find(|it| it.digest == content.digest);
        let dossier = self.dossier(standing, packet, content)?;
        let mut votes = Vec::new();
        for seat in &seats {
            let Some(run) = &seat.run else { continue };
            let (role, command) = (seat.text.clone(), run.shell_line());
            let mut cast = earlier.iter().flat_map(|it| &it.votes);
            if let Some(vote) = cast.find(|it| (&it.role, &it.command) == (&role, &command)) {
                votes.push(vote.clone());
                continue;
            }
            let finished = match self.consult(run, Some(dossier.addressed_to(seat).as_bytes())) {
                Ok(finished) => finished,
                Err(error) => {
                    findings.push(Finding::of_tool(run, error)?);
                    continue;
                }
            };
            let reasons = self.masked_tail(finished.tail(16 * 1024));
            match opinion_in(finished.stdout()) {
                Some(opinion) if opinion != Opinion::Pass || finished.succeeded() => {
                    votes.push(Vote { role, command, opinion, reasons })
                }
                _ => findings.push(
                    Finding::new(FindingCode::ToolError, command, format!("The reviewer for {role} gave no verdict."))
                        .with_hint("It must exit 0 and end with a line such as `verdict: pass`. The code is not to blame.")
                        .with_output(&reasons),
                ),
            }
        }
        let outcome = converge(&votes, convergence);
        if let Some(same) = earlier.filter(|it| it.votes == votes && it.outcome == outcome) {
            return Ok(Some(same).filter(|_| votes.len() == seats.len()));
        }
        if self.scan()?.digest != content.digest {
            let hint = "Wait until nothing is editing them. A reviewer must change no file.";
            findings.push(
                Finding::new(FindingCode::FilesChanged, "files", "Files changed while the council sat.")
                    .with_hint(hint),
            );
            return Ok(None);
        }
        if votes.is_empty() {
            return Ok(None);
        }
        let complete = votes.len() == seats.len();
        let mut writer = self.writer()?;
        let (packet, digest) = (packet.id.clone(), content.digest.clone());
        let id = writer.start::<Sitting>(SittingEvent::Sat { packet, digest, convergence, votes })?;
        writer.commit()?;
        Ok(self.journal.get(&id)?.filter(|_| complete))
    }
}

/// Only the last line counts, since a reviewer may quote the work, and the work may hold any words.
fn opinion_in(output: &str) -> Option<Opinion> {
    let line = output.lines().rfind(|line| !line.trim().is_empty())?;
    let line = anstream::adapter::strip_str(line).to_string().to_lowercase();
    match Vec::from_iter(line.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()))[..] {
        ["verdict", "pass"] => Some(Opinion::Pass),
        ["verdict", "fail"] => Some(Opinion::Fail),
        ["verdict", "simulated"] => Some(Opinion::Simulated),
        ["verdict", "breach"] => Some(Opinion::Breach),
        _ => None,
    }
}
