//! What an agent's hooks ask about the open packet. None of it writes to the log.

use sprag_gates::tree::{GitEnv, Tree, TreeOptions};

use super::{Brief, Opening, Packet, Scope};
use crate::{Finding, FindingCode, Project, Result, Time};

/// The open packet's limits, known without a look at the files.
pub struct Bounds {
    pub id: String,
    pub actor: String,
    pub opened: Time,
    /// The content that it began with.
    pub digest: String,
    /// Those that it needs.
    pub tools: Vec<String>,
    scope: Vec<String>,
    read_only: bool,
}

impl Project {
    pub fn bounds(&self) -> Result<Option<Bounds>> {
        let Some(Packet { id, brief, opening: Some(opening), .. }) = self.own_packet()? else {
            return Ok(None);
        };
        let Opening { actor, time, baseline, .. } = opening;
        let Brief { tools, scope, read_only, .. } = brief;
        Ok(Some(Bounds { id, actor, opened: time, digest: baseline.digest, tools, scope, read_only }))
    }

    /// Why `complete` would refuse a change to this file, if it would.
    pub fn out_of_bounds(&self, path: &str) -> Result<Option<String>> {
        let Some(Bounds { id, scope, read_only, .. }) = self.bounds()? else { return Ok(None) };
        if !read_only && Scope::new(&scope)?.allows(path) {
            return Ok(None);
        }
        let git_env = GitEnv::from_vars(|name| self.host.environment.get(name).map(Into::into));
        let tree = Tree::open(&self.root, &TreeOptions { git_env, ..TreeOptions::default() });
        Ok(tree.would_count(path)?.then(|| match read_only {
            true => format!("Packet {id} is read-only, so {path} must stay as it is."),
            false => format!("{path} is outside the scope of packet {id} ({}).", scope.join(", ")),
        }))
    }

    pub fn digest(&self) -> Result<String> {
        Ok(self.scan()?.digest)
    }

    /// The open packet's briefing.
    pub fn briefing(&self) -> Result<Option<String>> {
        let situation = self.situation(None)?;
        match situation.packet {
            Some(_) => situation.write_briefing(&situation.next()?),
            None => Ok(None),
        }
    }

    /// Runs what `complete` runs, and gives its findings, but closes and records nothing.
    pub fn rehearse(&self) -> Result<Vec<Finding>> {
        self.rehearse_packet(&self.require_packet()?)
    }

    pub(crate) fn rehearse_packet(&self, packet: &Packet) -> Result<Vec<Finding>> {
        let judged = self.judge_packet(&self.standing()?, &self.gate_config()?, packet, false)?;
        let weakened = judged.report.blocking.into_iter().map(|item| Finding {
            file: item.file,
            line: item.line,
            ..Finding::new(FindingCode::Weakened, item.code, item.message)
                .with_hint("Undo it, or ask for a waiver with `sprag complete`.")
        });
        Ok(judged.findings.into_iter().chain(weakened).collect())
    }
}
