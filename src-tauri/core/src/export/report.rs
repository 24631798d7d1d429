//! What a report says. It keeps apart what Sprag ran, what a person signed and what is only someone's word.

use super::{
    Selection,
    outline::{Block, Cell, Look::*, Outline},
};
use crate::{
    Project, Result, Time,
    approval::{Arrival, Standing, Statement, Verdict},
    content::LazyContent,
    evidence::{Evidence, Review, tag},
    history::AuditOptions,
    journal::{ALL, ANY},
    note::{Note, NoteKind},
    packet::{CriterionKind, CriterionState, Packet, PacketState, PacketView},
    request::{Action, Request},
    stage::{AxisState, Stage},
    text,
};

struct Draft<'a> {
    project: &'a Project,
    standing: Standing,
    content: LazyContent<'a>,
    stage: Option<Stage>,
    /// False for the whole project.
    narrowed: bool,
    packets: Vec<Packet>,
    blocks: Vec<Block>,
}

impl Project {
    pub(super) fn report(&self, selection: &Selection) -> Result<Outline> {
        let standing = self.standing_from_entries()?;
        let stage =
            selection.stage.as_deref().map(|typed| standing.ladder.find_stage(typed).cloned()).transpose()?;
        let track = selection.track.as_deref().map(|typed| self.find_track(typed)).transpose()?;
        let track = track.map(|track| track.map(|track| track.id));
        let mut packets: Vec<Packet> = match selection.packets.as_slice() {
            [] => self.journal.tagged(ANY, ALL)?,
            ids => ids.iter().map(|id| self.journal.find(id)).collect::<Result<_>>()?,
        };
        packets.retain(|packet| {
            let its_stage =
                packet.opening.as_ref().map(|opening| &opening.stage).or(packet.brief.stage.as_ref());
            stage.as_ref().is_none_or(|stage| its_stage == Some(&stage.id))
                && track.as_ref().is_none_or(|track| *track == packet.brief.track)
        });
        packets.sort_by_cached_key(|it| {
            (
                it.state == PacketState::Planned,
                it.opening.as_ref().map(|opening| opening.time),
                it.brief.rank.clone(),
            )
        });

        let track_title = track.as_ref().map(|track| self.track_title(track.as_deref())).transpose()?;
        let title =
            [self.name()].into_iter().chain(track_title).chain(stage.as_ref().map(|it| it.title.clone()));
        let title = Vec::from_iter(title).join(": ");
        let (content, narrowed) = (LazyContent::new(self, None), *selection != Selection::default());
        let mut draft =
            Draft { project: self, standing, content, stage, narrowed, packets, blocks: Vec::new() };
        draft.facts()?;
        draft.stages()?;
        draft.packets()?;
        draft.decisions()?;
        draft.approvals()?;
        Ok(Outline { title, blocks: draft.blocks })
    }
}

impl Draft<'_> {
    fn facts(&mut self) -> Result<()> {
        let Self { project, standing, .. } = &*self;
        let arrival = match standing.arrival {
            Arrival::Start => "the first stage",
            Arrival::Unverified => "taken over with neither proof nor signature",
            Arrival::Approved => "proven and signed",
            Arrival::SetByHand => "signed, without proof",
            Arrival::Unreviewed => "proven under a grant, and not yet reviewed",
        };
        let audit = project.audit(&AuditOptions::default())?;
        let log = match audit.problems.first() {
            None => Good.of(format!(
                "{} entries and {} hold",
                audit.entries,
                text::count(audit.signatures as usize, "signature")
            )),
            Some(first) => {
                Bad.of(format!("{}. {}", text::count(audit.problems.len(), "problem"), first.message))
            }
        };
        let product = project.plan(&standing.ladder)?.product.map(|product| project.privacy.clean(&product));
        let facts = [
            ("Product", product.map(|product| Plain.of(product))),
            ("Stage now", Some(Plain.of(format!("{} ({arrival})", standing.current().title)))),
            ("Audit of the log", Some(log)),
            ("Content now", Some(Code.of(short(self.content.digest()?)))),
            ("Exported", Some(Plain.of(project.host.now()))),
        ];
        let rows = facts.into_iter().filter_map(|(name, value)| Some(vec![Plain.of(name), value?]));
        self.blocks.push(Block::Table(&[], rows.collect()));
        Ok(())
    }

    /// A stage that was left shows the proof that it was left on, and the present one its readiness.
    fn stages(&mut self) -> Result<()> {
        let ladder = self.standing.ladder.clone();
        let wanted = |id: &str| self.stage.as_ref().map_or(!self.narrowed, |stage| stage.id == id);
        let axis = |id: &String| ladder.axis(id).map_or(id, |axis| &axis.title).clone();
        let (mut blocks, mut requests) = (Vec::new(), self.project.journal.tagged::<Request>(ANY, ALL)?);
        requests.reverse();
        for Request { id, ask, .. } in requests {
            let approved = self.standing.decision(&id).is_some_and(|it| it.verdict == Verdict::Approved);
            let (from, how) = match &ask.action {
                Action::Advance { from, .. } | Action::ReviewStage { from, .. } if approved => {
                    (from, "approved")
                }
                Action::ReviewStage { from, .. } => (from, "left under a grant"),
                _ => continue,
            };
            if !wanted(from) {
                continue;
            }
            let (mut rows, mut listings) = (Vec::new(), Vec::new());
            for proof in ask.proofs.iter().filter(|proof| !proof.axes.is_empty()) {
                let run = self.project.last_run(&proof.run, ask.digest())?;
                let axes = Vec::from_iter(proof.axes.iter().map(axis)).join(", ");
                rows.push(vec![Plain.of(axes), outcome(run.as_ref()), Code.of(proof.run.shell_line())]);
                listings.extend(run.as_ref().and_then(listing));
            }
            for review in &ask.reviews {
                let Review { judgement, .. } = self.project.journal.reread(review)?;
                rows.push(vec![
                    Plain.of(axis(&judgement.topic)),
                    Doubt.of("Agent's claim"),
                    Plain.of(judgement.text),
                ]);
            }
            let digest = short(ask.digest().unwrap_or_default());
            blocks.push(Block::Heading(format!("{}: {how} on content {digest}", ladder.stage(from).title)));
            blocks.extend([Block::Table(&["Axis", "State", "Proof"], rows)].into_iter().chain(listings));
        }
        let current = self.standing.current();
        let rows = if wanted(&current.id) {
            self.project.readiness(&ladder, current, &self.content)?
        } else {
            Vec::new()
        };
        if !rows.is_empty() {
            blocks.push(Block::Heading(format!("{}: under way", current.title)));
            let cells = rows.iter().map(|row| {
                let (state, proof) = match (row.state, &row.review) {
                    (AxisState::Proven, _) => (Good.of("Proven"), None),
                    (AxisState::Stale, _) => (Doubt.of("Stale"), None),
                    (AxisState::Missing, Some(review)) => {
                        (Doubt.of("Agent's claim"), Some(Plain.of(&review.judgement.text)))
                    }
                    (AxisState::Missing, None) => (Bad.of("Missing"), None),
                };
                vec![
                    Plain.of(&row.title),
                    state,
                    proof.unwrap_or(Code.of(row.command.as_deref().unwrap_or_default())),
                ]
            });
            blocks.push(Block::Table(&["Axis", "State", "Proof"], cells.collect()));
            let runs = indexmap::IndexMap::<_, _>::from_iter(
                rows.iter().flat_map(|row| &row.evidence).map(|it| (&it.id, it)),
            );
            blocks.extend(runs.into_values().filter_map(listing));
        }
        self.section("Stages", blocks);
        Ok(())
    }

    fn packets(&mut self) -> Result<()> {
        let (mut rows, mut proofs) = (Vec::new(), Vec::new());
        for packet in &self.packets {
            let view = self.project.packet_view(&self.standing, packet.clone(), &self.content)?;
            let state = match (view.state, &view.origin) {
                (PacketState::Done, Some(origin)) if view.imported_done => {
                    Doubt.of(format!("Done in {}, not proven", origin.tool))
                }
                (PacketState::Done, _) => Good.of("Done"),
                (PacketState::Blocked, _) => Bad.of("Blocked"),
                (PacketState::Open, _) => Plain.of("Open"),
                (PacketState::Planned, _) => Plain.of("Planned"),
                (PacketState::Dropped, _) => Plain.of("Dropped"),
            };
            let reason = view.reason.as_ref().map(|reason| format!("\n({reason})")).unwrap_or_default();
            rows.push(vec![Code.of(&view.id), Plain.of(format!("{}{reason}", view.title)), state]);
            if let Some((time, accepted)) =
                packet.acceptance.as_ref().filter(|_| view.state == PacketState::Done)
            {
                let (actor, digest) = (view.actor.as_deref().unwrap_or("an agent"), &accepted.content.digest);
                proofs.push(Block::Heading(text::clip(&view.title, 200)));
                proofs.push(Block::Text(format!(
                    "{}, by {actor}; done {time} on content {}.",
                    view.id,
                    short(digest)
                )));
                proofs.extend(self.proof(&view, digest)?);
            }
        }
        let table = (!rows.is_empty()).then_some(Block::Table(&["Id", "Packet", "State"], rows));
        self.section("Packets", vec![table.unwrap_or(Block::Text("There are none.".into()))]);
        self.section("Proof", proofs);
        Ok(())
    }

    fn proof(&self, packet: &PacketView, digest: &str) -> Result<Vec<Block>> {
        let mut rows = Vec::new();
        for gate in &packet.gates {
            let tests = gate.tests.map(|tests| format!(", {}", text::count(tests.ran as usize, "test")));
            let passed = gate.status == sprag_gates::GateStatus::Pass;
            let result = if passed {
                Good.of(format!("Passed{}", tests.unwrap_or_default()))
            } else {
                Doubt.of("Skipped")
            };
            rows.push(vec![Plain.of("Gate"), Plain.of(&gate.gate), result]);
        }
        let mut runs = Vec::new();
        for criterion in &packet.criteria {
            let result = match (criterion.state, criterion.by) {
                (CriterionState::Proven, CriterionKind::Person) => Good.of("Signed off"),
                (CriterionState::Proven, _) if criterion.already_passed => {
                    Doubt.of("Passed, as it did before")
                }
                (CriterionState::Proven, _) => Good.of("Passed"),
                (CriterionState::Claimed, _) => Doubt.of("Agent's claim"),
                (CriterionState::Failing, _) => Bad.of("Failed"),
                (CriterionState::Stale | CriterionState::Untried, _) => Doubt.of("Not on these files"),
            };
            let look = if criterion.by == CriterionKind::Command { Code } else { Plain };
            rows.push(vec![Plain.of("Criterion"), look.of(&criterion.text), result]);
            runs.extend(criterion.evidence.clone());
        }
        for run in self.project.journal.tagged::<Evidence>(&tag::in_packet(&packet.id), ALL)? {
            if run.run.digest == digest && runs.iter().all(|known| known.run.runnable != run.run.runnable) {
                rows.push(vec![Plain.of("Run"), Code.of(run.run.runnable.shell_line()), outcome(Some(&run))]);
                runs.push(run);
            }
        }
        let sitting = self.project.sittings(&packet.id)?.into_iter().find(|sitting| sitting.digest == digest);
        for vote in sitting.iter().flat_map(|sitting| &sitting.votes) {
            let opinion = Doubt.of(format!("Opinion: {}", text::name_of(&vote.opinion)));
            rows.push(vec![Plain.of("Reviewer"), Plain.of(&vote.role), opinion]);
        }
        if self.standing.is_signed_off(&packet.id, digest) {
            rows.push(vec![Plain.of("Person"), Plain.of("These exact files"), Good.of("Signed off")]);
        }
        for item in &packet.noted {
            let fate = if item.clear { "Waived" } else { "Doubtful" };
            rows.push(vec![Plain.of("Weaker"), Plain.of(&item.message), Doubt.of(fate)]);
        }
        let table = Block::Table(&["Kind", "Check", "Result"], rows);
        Ok([table].into_iter().chain(runs.iter().filter_map(listing)).collect())
    }

    /// Whether something belongs in the report: by its packet, or else by when it happened.
    fn covers(&self, packet: Option<&str>, time: Time) -> bool {
        let during = || {
            let began = |it: &Packet| it.opening.as_ref().is_some_and(|opening| opening.time <= time);
            self.packets.iter().any(began) && self.packets.iter().any(|it| time <= it.changed)
        };
        !self.narrowed || packet.map_or_else(during, |id| self.packets.iter().any(|it| it.id == id))
    }

    fn decisions(&mut self) -> Result<()> {
        let mut notes: Vec<Note> = self.project.journal.tagged(ANY, ALL)?;
        notes.retain(|note| {
            note.body.kind == NoteKind::Decision && self.covers(note.body.packet.as_deref(), note.time)
        });
        notes.sort_by_key(|note| note.time);
        let row = |note: &Note| {
            let state = if note.current { Plain.of("Current") } else { Doubt.of("Superseded") };
            let by = note.origin.as_ref().map_or(&note.actor, |origin| &origin.tool);
            vec![Plain.of(&note.body.text), Plain.of(format!("{by}, {}", note.time)), state]
        };
        let table = Block::Table(&["Decision", "Noted by", "State"], notes.iter().map(row).collect());
        self.section("Decisions", Vec::from_iter((!notes.is_empty()).then_some(table)));
        Ok(())
    }

    fn approvals(&mut self) -> Result<()> {
        let (mut rows, mut listings) = (Vec::new(), Vec::new());
        for decision in &self.standing.decisions {
            let Some(request) = self.project.journal.get::<Request>(&decision.request)? else { continue };
            let signed = self.project.signed_answer(&request.id)?;
            // What was signed, whatever the request says by now.
            let action = serde_json::from_str::<Statement>(&signed.statement)
                .map_or(request.ask.action, |it| it.action);
            let belongs = match (&action, &self.stage) {
                (Action::Advance { from, .. } | Action::ReviewStage { from, .. }, Some(stage)) => {
                    *from == stage.id
                }
                _ => self.covers(action.packet(), decision.time),
            };
            if !belongs {
                continue;
            }
            let (title, _) = self.project.describe_action(&action, &self.standing.ladder)?;
            let by = self.project.signatory(&decision.by);
            let answer = match decision.verdict {
                Verdict::Approved if by.verified => Good.of("Approved"),
                Verdict::Approved => Doubt.of("Approved, by a key that the exporter has not pinned"),
                Verdict::Rejected => Bad.of(format!("Rejected: {}", decision.reason())),
            };
            rows.push(vec![
                Plain.of(format!("{title}\n({})", decision.time)),
                answer,
                Code.of(by.fingerprint),
            ]);
            let text = format!("{}\n\n{}\n{}", signed.statement, signed.signature, by.key);
            listings.push(Block::Listing(format!("{title}: the statement, its signature and the key"), text));
        }
        let blocks = match rows.is_empty() {
            true => vec![Block::Text("No person has signed anything here.".into())],
            false => {
                [Block::Table(&["Request", "Answer", "Key"], rows)].into_iter().chain(listings).collect()
            }
        };
        self.section("Approvals", blocks);
        Ok(())
    }

    fn section(&mut self, title: &'static str, blocks: Vec<Block>) {
        if !blocks.is_empty() {
            self.blocks.extend([Block::Section(title)].into_iter().chain(blocks));
        }
    }
}

fn short(digest: &str) -> &str {
    digest.get(..12).unwrap_or(digest)
}

fn outcome(evidence: Option<&Evidence>) -> Cell {
    match evidence {
        Some(evidence) if evidence.run.passed() => Good.of("Passed"),
        Some(evidence) => Bad.of(format!("It {}", evidence.run.shortfall())),
        None => Doubt.of("Its run is not in this log"),
    }
}

fn listing(Evidence { id, time, run, .. }: &Evidence) -> Option<Block> {
    let caption = format!("Output of {} ({id}, {time})", text::clip(&run.runnable.shell_line(), 100));
    (!run.tail.trim().is_empty()).then(|| Block::Listing(caption, run.tail.clone()))
}
