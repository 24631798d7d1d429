//! All that one tool's files hold, in Sprag's words. Ids are the tool's own.

use std::{collections::HashSet, fs, path::Path};

use sprag_gates::config::{Config, Gate, SPRAG_FILE};

use super::{Counts, Report, SAMPLES, Tool};
use crate::{
    Result, Time,
    claim::Claim,
    error::At,
    note::{HypothesisState, NoteKind},
    packet::{PacketState, Risk},
    plan_file::PLAN,
    privacy::Privacy,
    rules::{NewRule, Policy},
    text::{self, MAX_TEXT_BYTES},
};

const MAX_NAME_BYTES: usize = 500;
const MAX_CRITERIA: usize = 100;
const MAX_CRITERION_BYTES: usize = 2000;
const MAX_LINKS: usize = 50;
/// In one line of what could not be mapped.
const MAX_NAMED: usize = 100;

#[derive(Default)]
pub(super) struct Line {
    pub id: String,
    pub title: String,
    pub goal: String,
    pub archived: bool,
}

#[derive(Default)]
pub(super) struct Task {
    pub id: String,
    /// An index into the haul's tracks.
    pub track: Option<usize>,
    pub title: String,
    pub detail: String,
    /// In prose, so a person has to confirm them.
    pub criteria: Vec<String>,
    /// None for planned.
    pub state: Option<PacketState>,
    pub reason: String,
    pub after: Vec<String>,
    pub parent: Option<String>,
    /// The lowest goes first.
    pub priority: i64,
    pub phase: String,
    pub stage: Option<String>,
    pub risk: Risk,
    pub tools: Vec<String>,
    pub read_only: bool,
    pub cites: Vec<String>,
}

impl Task {
    /// Adds a paragraph to its detail, unless there is nothing to say.
    pub fn tell(&mut self, label: &str, text: &str) {
        if !text.trim().is_empty() {
            let label = if label.is_empty() { String::new() } else { format!("{label}: ") };
            self.detail += &format!("{label}{}\n\n", text.trim());
        }
    }

    pub fn set(&mut self, state: PacketState, reason: impl Into<String>) {
        (self.state, self.reason) = (Some(state), reason.into());
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.state, Some(PacketState::Done | PacketState::Dropped))
    }
}

#[derive(Default)]
pub(super) struct Lesson {
    pub id: String,
    pub kind: NoteKind,
    pub text: String,
    pub tags: Vec<String>,
    pub time: Option<Time>,
    pub state: Option<HypothesisState>,
    pub task: Option<String>,
    pub cites: Vec<String>,
    pub claim: Option<Claim>,
    /// Its successor, if it has one, and the reason.
    pub superseded: Option<(Option<String>, String)>,
}

#[derive(Default)]
pub(super) struct Wait {
    pub id: String,
    pub text: String,
    /// Empty for the person.
    pub owner: String,
    pub opened: Option<Time>,
    pub due: Option<Time>,
    pub every_days: Option<i64>,
    /// Its resolution, once it is closed.
    pub closed: Option<String>,
}

#[derive(Default)]
pub(super) struct Happening {
    pub id: String,
    pub time: Option<Time>,
    pub text: String,
    pub detail: String,
    pub task: Option<String>,
    pub claim: Option<Claim>,
}

pub(super) struct Haul {
    pub tool: Tool,
    pub plan: Option<String>,
    /// The stage that the tool had reached.
    pub stage: Option<String>,
    pub config: Option<Config>,
    pub tracks: Vec<Line>,
    pub active: Option<usize>,
    pub tasks: Vec<Task>,
    pub notes: Vec<Lesson>,
    pub loops: Vec<Wait>,
    /// Each an id and a text.
    pub ideas: Vec<(String, String)>,
    /// Each with its track.
    pub rules: Vec<(Option<usize>, NewRule)>,
    pub policy: Option<Policy>,
    pub records: Vec<Happening>,
    pub unmapped: Vec<String>,
    pub masked: u32,
    /// Whether its gates went into a new `sprag.toml`.
    pub wrote_config: bool,
}

impl Haul {
    pub fn new(tool: Tool) -> Self {
        Self {
            tool,
            plan: None,
            stage: None,
            config: None,
            tracks: Vec::new(),
            active: None,
            tasks: Vec::new(),
            notes: Vec::new(),
            loops: Vec::new(),
            ideas: Vec::new(),
            rules: Vec::new(),
            policy: None,
            records: Vec::new(),
            unmapped: Vec::new(),
            masked: 0,
            wrote_config: false,
        }
    }

    /// One line for many things that share a fate.
    pub fn leave(&mut self, fate: &str, names: &[String]) {
        let (named, rest) = names.split_at(names.len().min(MAX_NAMED));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        self.unmapped.extend((!names.is_empty()).then(|| format!("{fate}: {}{more}.", named.join(", "))));
    }

    /// Masks secrets, cuts what is too long and makes ids unique, so that writing cannot fail half-way.
    pub fn make_fit(&mut self, privacy: &Privacy) {
        let mut fitter =
            Fitter { privacy, masked: 0, cut: Vec::new(), twins: Vec::new(), seen: HashSet::new() };
        for line in &mut self.tracks {
            fitter.item("track", &mut line.id, &mut line.title, [&mut line.goal]);
        }
        for task in &mut self.tasks {
            if task.title.len() > MAX_NAME_BYTES {
                task.detail = format!("{}\n\n{}", task.title, task.detail);
            }
            if task.criteria.len() > MAX_CRITERIA {
                let rest = task.criteria.split_off(MAX_CRITERIA - 1);
                task.criteria.push(rest.join("; "));
            }
            for criterion in &mut task.criteria {
                fitter.text(&task.id, criterion, MAX_CRITERION_BYTES);
            }
            task.criteria.retain(|criterion| !criterion.is_empty());
            task.tools.truncate(MAX_LINKS);
            task.cites.truncate(MAX_LINKS);
            let names = [&mut task.title, &mut task.phase].into_iter().chain(&mut task.tools);
            names.chain(&mut task.after).chain(&mut task.parent).for_each(|name| fitter.name(name));
            fitter.item("task", &mut task.id, &mut task.title, [&mut task.detail, &mut task.reason]);
        }
        for note in &mut self.notes {
            note.tags.truncate(MAX_LINKS);
            note.cites.truncate(MAX_LINKS);
            note.tags.iter_mut().for_each(|tag| fitter.name(tag));
            note.claim = note.claim.take().and_then(|claim| fitter.claim(claim));
            fitter.item("note", &mut note.id, &mut note.text, note.superseded.as_mut().map(|it| &mut it.1));
        }
        for wait in &mut self.loops {
            fitter.item(
                "loop",
                &mut wait.id,
                &mut wait.text,
                [&mut wait.owner].into_iter().chain(&mut wait.closed),
            );
        }
        for (id, text) in &mut self.ideas {
            fitter.item("idea", id, text, None);
        }
        for (_, rule) in &mut self.rules {
            [&mut rule.text].into_iter().chain(&mut rule.detail).for_each(|text| fitter.name(text));
        }
        for record in &mut self.records {
            record.claim = record.claim.take().and_then(|claim| fitter.claim(claim));
            fitter.item("record", &mut record.id, &mut record.text, [&mut record.detail]);
        }
        self.plan = self.plan.as_deref().map(|plan| privacy.clean(plan));
        self.leave("Too long, so the end was left out", &fitter.cut);
        fitter.twins.dedup();
        self.leave("The id was taken, so the later one got a suffix", &fitter.twins);
        self.unmapped.iter_mut().for_each(|line| *line = privacy.clean(line));
        self.masked = fitter.masked;
    }

    /// Writes the plan and the gates, where the project has none. No file is ever replaced.
    pub fn write_files(&mut self, root: &Path) -> Result<()> {
        let write = |name: &str, text: &str| {
            let path = root.join(name);
            let absent = path.symlink_metadata().is_err();
            absent.then(|| fs::write(&path, text).at(&path)).transpose().map(|_| absent)
        };
        self.plan.as_deref().map(|plan| write(PLAN, plan)).transpose()?;
        let Some(config) = &self.config else { return Ok(()) };
        self.wrote_config = write(SPRAG_FILE, &super::hyperfixer::as_toml(config))?;
        let known = Config::load(root, None)?.map(|config| config.gates).unwrap_or_default();
        let is_new = |gate: &&Gate| known.iter().all(|it| it.command != gate.command);
        let left = Vec::from_iter(config.gates.iter().filter(is_new).map(|gate| gate.name.clone()));
        self.leave("sprag.toml exists and was kept, so these gates are yours to add", &left);
        Ok(())
    }

    pub fn report(&self) -> Report {
        let found = Counts {
            tracks: self.tracks.len() as u32,
            packets: self.tasks.len() as u32,
            notes: self.notes.len() as u32,
            loops: self.loops.len() as u32,
            ideas: self.ideas.len() as u32,
            rules: self.rules.len() as u32,
            gates: self.config.as_ref().map_or(0, |config| config.gates.len() as u32),
            records: self.records.len() as u32,
        };
        let unsettled = self.tasks.iter().filter(|task| !task.is_settled());
        let sample = unsettled.chain(self.tasks.iter().filter(|task| task.is_settled()));
        Report {
            tool: self.tool,
            title: self.tool.title().into(),
            found,
            summary: found.describe(),
            added: None,
            sample: sample.take(SAMPLES).map(|task| task.title.clone()).collect(),
            masked: self.masked,
            unmapped: self.unmapped.clone(),
        }
    }
}

impl Counts {
    pub fn describe(self) -> String {
        let Self { tracks, packets, notes, loops, ideas, rules, gates, records } = self;
        let kinds = [tracks, packets, notes, loops, ideas, rules, gates, records].into_iter();
        let nouns = ["track", "packet", "note", "loop", "idea", "rule", "gate", "history record"];
        let some = kinds.zip(nouns).filter(|(count, _)| *count > 0);
        let parts = Vec::from_iter(some.map(|(count, noun)| text::count(count as usize, noun)));
        if parts.is_empty() { "nothing".into() } else { parts.join(", ") }
    }
}

struct Fitter<'a> {
    privacy: &'a Privacy,
    masked: u32,
    cut: Vec<String>,
    twins: Vec<String>,
    seen: HashSet<(&'static str, String)>,
}

impl Fitter<'_> {
    fn item<'a>(
        &mut self,
        kind: &'static str,
        id: &mut String,
        main: &mut String,
        others: impl IntoIterator<Item = &'a mut String>,
    ) {
        self.name(id);
        if !self.seen.insert((kind, id.clone())) {
            self.twins.push(id.clone());
            // Its text tells it apart in the same way at every import.
            *id = format!("{id}#{}", &sprag_log::hash(&*main)[..6]);
            if !self.seen.insert((kind, id.clone())) {
                *id += &format!("-{}", self.twins.len());
            }
        }
        self.text(id, main, MAX_TEXT_BYTES);
        others.into_iter().for_each(|text| self.text(id, text, MAX_TEXT_BYTES));
        if main.is_empty() {
            *main = format!("({id} has no text)");
        }
    }

    fn name(&mut self, name: &mut String) {
        self.fit(name, MAX_NAME_BYTES);
    }

    fn text(&mut self, of: &str, text: &mut String, limit: usize) {
        if self.fit(text, limit) {
            self.cut.push(self.privacy.clean(&text::clip(of, MAX_NAME_BYTES)));
        }
    }

    /// Says whether it had to be cut. It is masked first, so that the cut cannot hide what marks a secret.
    fn fit(&mut self, text: &mut String, limit: usize) -> bool {
        let cleaned = self.privacy.clean(text.trim());
        self.masked += u32::from(cleaned != text.trim() && self.privacy.refuse_secret(text).is_err());
        *text = cleaned;
        let too_long = text.len() > limit;
        while text.len() > limit {
            *text = self.privacy.clean(&format!("{}…", &text[..text.floor_char_boundary(limit - 100)]));
        }
        too_long
    }

    fn claim(&mut self, claim: Claim) -> Option<Claim> {
        let harmless = self.privacy.admit(&mut serde_json::to_value(&claim).ok()?).is_ok();
        self.masked += u32::from(!harmless);
        (harmless && claim.describe().len() <= MAX_TEXT_BYTES).then_some(claim)
    }
}

/// A priority's word as a task's number. Any other word is medium.
pub(super) fn priority(word: &str) -> i64 {
    ["critical", "high", "medium", "low"]
        .iter()
        .position(|it| it.eq_ignore_ascii_case(word))
        .map_or(2, |at| at as i64)
}
