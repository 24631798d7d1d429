//! Proving a packet whatever its agent did, and again once other work has been merged beneath it.

use crate::{
    Finding, FindingCode, Project, Result, Time,
    content::LazyContent,
    journal::Writer,
    packet::{CompleteOptions, Packet, PacketEvent, PacketState, Refusal},
};

/// More packets than land while one is being worked on.
const MAX_NEIGHBOURS: u32 = 200;

impl Finding {
    pub fn conflict(file: &str, message: String, hint: &str) -> Self {
        Self { file: Some(file.into()), ..Self::new(FindingCode::Conflict, file, message).with_hint(hint) }
    }
}

impl Project {
    /// `complete`, also for a packet that its agent has closed: that stands only if it holds on the files
    /// as the agent left them. No findings means done.
    pub fn prove_packet(&self, id: &str) -> Result<Vec<Finding>> {
        let packet: Packet = self.journal.reread(id)?;
        if let Some((_, accepted)) = packet.acceptance.as_ref().filter(|_| packet.state == PacketState::Done)
        {
            let why = if accepted.content.digest != self.digest()? {
                "Files changed after it was closed."
            } else if self.rehearse_packet(&packet)?.is_empty() {
                return Ok(Vec::new());
            } else {
                "Its checks did not pass a second time."
            };
            let mut writer = self.writer()?;
            self.open_again(&mut writer, &packet, why)?;
            writer.commit()?;
        }
        self.remember_own(id)?;
        let next = packet.acceptance.and_then(|(_, accepted)| accepted.next);
        Ok(self.complete(CompleteOptions { next, ..CompleteOptions::default() })?.findings)
    }

    /// Runs the stage's stale proofs as `advance` does, but asks for no further stage.
    pub fn prove_stage(&self) -> Result<Vec<Finding>> {
        let (standing, content) = (self.standing_from_entries()?, LazyContent::new(self, None));
        let rows = self.readiness(&standing.ladder, standing.current(), &content)?;
        let proofs = self.stage_proofs(&standing, &rows)?;
        let mut trial = self.try_stage(&standing, &proofs, content.force()?, false)?;
        let mut writer = self.writer()?;
        let (findings, _) = self.record_trial(&mut writer, &mut trial)?;
        writer.commit().map(|()| findings)
    }

    /// Takes the present files as what the packet started from, so that others' work is not held against it.
    pub fn rebase_packet(&self, id: &str) -> Result<()> {
        let baseline = self.capture(&self.scan()?)?;
        let mut writer = self.writer()?;
        let why = "Other work landed meanwhile, so it is proven again on the merged files.";
        self.open_again(&mut writer, &self.journal.find(id)?, why)?;
        writer.add::<Packet>(id, PacketEvent::Rebased { baseline })?;
        writer.commit()
    }

    /// Records findings that only the merge could show.
    pub fn refuse_packet(&self, id: &str, findings: &[Finding]) -> Result<()> {
        let clean = |it: &Finding| Finding { message: self.privacy.clean(&it.message), ..it.clone() };
        let (digest, findings) = (self.digest()?, findings.iter().map(clean).collect());
        let mut writer = self.writer()?;
        self.open_again(&mut writer, &self.journal.find(id)?, "It cannot land as it is.")?;
        let refusal = Refusal { digest, findings, gates: Vec::new(), wrote: Vec::new() };
        writer.add::<Packet>(id, PacketEvent::Refused(refusal))?;
        writer.commit()
    }

    /// Runs the checks of the other packets that were finished after `since`, and names those that fail here.
    pub fn broken_neighbours(&self, id: &str, since: Time) -> Result<Vec<Finding>> {
        let mut others: Vec<Packet> = self.journal.tagged(Packet::ACCEPTED, MAX_NEIGHBOURS)?;
        others.retain(|it| it.id != id && it.acceptance.as_ref().is_some_and(|(time, _)| *time >= since));
        let checks = others.iter().flat_map(|other| {
            other
                .brief
                .criteria
                .iter()
                .filter_map(|it| it.command())
                .map(move |run| (run.key(), (other, run)))
        });
        let checks = indexmap::IndexMap::<_, _>::from_iter(checks);
        let content = LazyContent::new(self, None);
        let mut findings = Vec::new();
        for (other, runnable) in checks.into_values() {
            match self.execute(&runnable, content.get()?) {
                Ok(run) if run.passed() => {}
                Ok(run) => {
                    let role = format!("A check that {} has just proven,", other.id);
                    let finding = Finding::of_run(FindingCode::Regression, &role, &run);
                    findings.push(finding.with_hint("Make both packets' checks pass."));
                }
                Err(error) => findings.push(Finding::of_tool(&runnable, error)?),
            }
        }
        Ok(findings)
    }

    /// A closed packet gets its own baseline back, so that its scope and its changes count as before.
    fn open_again(&self, writer: &mut Writer, packet: &Packet, why: &str) -> Result<()> {
        let Some(opening) = packet.opening.clone().filter(|_| packet.state == PacketState::Done) else {
            return Ok(());
        };
        writer.add::<Packet>(&packet.id, PacketEvent::Reopened { reason: why.into() })?;
        writer.add::<Packet>(
            &packet.id,
            PacketEvent::Opened { stage: opening.stage, baseline: opening.baseline },
        )
    }
}
