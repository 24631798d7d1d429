//! Required tools. A packet opens only for an agent that has them all.

use std::{collections::BTreeMap, fs};

use crate::{
    Error, ErrorCode, Project, Result, Time,
    error::At,
    loops::{DEFAULT_WAIT, Loop, LoopEvent},
    packet::{Brief, Packet, PacketEvent},
    text,
};

/// What each agent has said that it can use. It is about this machine, so it is not in the log.
const DECLARED: &str = "capabilities.json";
/// Names with commas between them, for whoever starts the agent.
const VARIABLE: &str = "SPRAG_CAPABILITIES";

type Declared = BTreeMap<String, Vec<String>>;

fn key(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '_'], "-")
}

impl Project {
    /// What the caller has beside the programs on its PATH.
    pub fn capabilities(&self) -> Vec<String> {
        let given = self.host.environment.get(VARIABLE).unwrap_or_default().to_string_lossy();
        let mut names = self.declared().remove(&self.host.actor).unwrap_or_default();
        names.extend(given.split(',').map(key).filter(|name| !name.is_empty()));
        names.sort();
        names.dedup();
        names
    }

    /// Says that the caller has these tools, or that it no longer does.
    pub fn declare(&self, names: &[String], has: bool) -> Result<()> {
        let names: Vec<String> =
            names.iter().map(|it| text::required("name", &key(it))).collect::<Result<_>>()?;
        let _writer = self.writer()?;
        let mut declared = self.declared();
        let own = declared.entry(self.host.actor.clone()).or_default();
        own.retain(|name| !names.contains(name));
        own.extend(names.into_iter().filter(|_| has));
        let path = self.local().join(DECLARED);
        let json = serde_json::to_vec(&declared).expect("names are plain data");
        sprag_gates::tree::write_atomically(&path, &json).at(&path)
    }

    fn declared(&self) -> Declared {
        let bytes = fs::read(self.local().join(DECLARED)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// A planned packet with a gap is blocked, so that the person sees it and `run` moves on to another.
    pub(crate) fn require_tools(&self, known: Option<&Packet>, asked: &Brief) -> Result<()> {
        let needed = known.iter().flat_map(|packet| &packet.brief.tools).chain(&asked.tools);
        let has = |tool: &str| {
            self.host.environment.find_program(tool, &self.root).is_some()
                || self.capabilities().contains(&key(tool))
                || self.has_tool(tool)
        };
        let missing = Vec::from_iter(needed.filter(|tool| !has(tool)).map(String::as_str));
        if missing.is_empty() {
            return Ok(());
        }
        let name = known.map_or("The packet", |packet| &packet.id);
        let reason = format!("{name} needs {}, which {} lacks.", missing.join(", "), self.host.actor);
        let declare = Vec::from_iter(missing.iter().map(|tool| sprag_gates::quote(tool))).join(" ");
        let mut hint =
            format!("Install it. If it is no program and you do have it: `sprag capability add {declare}`.");
        if let Some(Packet { id, waits_on, .. }) = known {
            hint += &format!(" Then `sprag resume {id}`. `sprag run` takes other work meanwhile.");
            let mut writer = self.writer()?;
            if !waits_on.as_deref().map_or(Ok(false), |id| self.is_loop_open(id))? {
                let due = Time(self.host.now().0 + DEFAULT_WAIT);
                let opened = LoopEvent::Opened { text: reason.clone(), due, packet: Some(id.clone()) };
                let waits_on = writer.start::<Loop>(opened)?;
                writer.add::<Packet>(id, PacketEvent::Blocked { reason: reason.clone(), waits_on })?;
            }
            writer.commit()?;
        }
        Err(Error::new(ErrorCode::CapabilityGap, reason, hint))
    }
}
