//! HyperWorker: one chained log for all projects of a workspace. Each project becomes a track.

mod chain;
mod files;
mod notes;

use std::collections::HashMap;

use jiff::SignedDuration;
use serde_json::Value;

use super::{
    folder::Folder,
    haul::{Happening, Haul, Line, Task, Wait},
    json::Loose,
};
use crate::{Error, ErrorCode, Result, Time, claim::Claim, packet::PacketState::*};

/// Any agent that can work on a packet has these.
const GIVEN_TOOLS: [&str; 7] = ["file-read", "file-write", "file-edit", "read", "write", "edit", "shell"];
const DEFAULT_WAIT_DAYS: i64 = 7;

pub(super) fn read(folder: &Folder, name: &str, log: &str, unverified: bool, haul: &mut Haul) -> Result<()> {
    let (events, fault) = chain::verify(log);
    if let Some(fault) = fault {
        let message = format!("The chain in {name} is broken: {fault}.");
        if !unverified {
            let hint = "Nothing was imported. Restore the file, or take it as it is with `sprag import --unverified`.";
            return Err(Error::new(ErrorCode::BrokenChain, message, hint));
        }
        haul.records.push(Happening { id: "chain".into(), text: message.clone(), ..Happening::default() });
        haul.unmapped.push(message);
    }
    let mut replay = Replay { haul, places: HashMap::new(), strays: Vec::new() };
    events.iter().for_each(|event| replay.apply(&Event::new(event)));
    let Replay { strays, .. } = replay;
    haul.leave(
        "These events are about something that the log never created, and are kept as history",
        &strays,
    );
    if let Some(handoff) = events.iter().rfind(|event| event["kind"] == "session.handoff") {
        hand_over(&handoff["payload"], haul);
    }
    files::read(folder, haul)
}

/// The latest handoff's advice goes to the task that the next agent will be briefed on.
fn hand_over(handoff: &Value, haul: &mut Haul) {
    let unfinished = haul.tasks.iter_mut().filter(|task| task.track == haul.active && !task.is_settled());
    let Some(task) = unfinished.min_by_key(|task| (task.state != Some(Open), task.state == Some(Blocked)))
    else {
        return;
    };
    task.tell("Open questions for the person", &handoff["open_operator_questions"].words());
    task.tell("The last handoff advised", &handoff["recommended_first_action"].words());
}

struct Event<'a> {
    envelope: &'a Value,
    payload: &'a Value,
    kind: String,
    project: String,
}

impl<'a> Event<'a> {
    fn new(envelope: &'a Value) -> Self {
        let (payload, kind) = (&envelope["payload"], envelope["kind"].words());
        let named = payload["project_id"].said().filter(|_| kind.starts_with("project."));
        Self { envelope, payload, kind, project: named.unwrap_or_else(|| envelope["project"].words()) }
    }

    /// Ids restart in each project.
    fn id(&self, own: &str) -> String {
        format!("{}/{own}", self.project)
    }

    fn field(&self, name: &str) -> String {
        self.payload[name].words()
    }

    fn time(&self, field: &str) -> Option<Time> {
        self.payload[field].time().or_else(|| self.envelope["ts"].time())
    }

    /// The task that it names, or else the one whose executor wrote it.
    fn task(&self) -> Option<String> {
        let actor = self.envelope["actor"].words();
        let own = self.payload["task_id"].said().or_else(|| actor.strip_prefix("executor:").map(Into::into));
        own.map(|own| self.id(&own))
    }

    /// Its claim, if that held and Sprag can try it again.
    fn claim(&self) -> Option<Claim> {
        let claim = &self.payload["claim"];
        let (form, about) =
            claim["predicate"].as_object().filter(|_| claim["passed"] == true)?.iter().next()?;
        let claim = match form.as_str() {
            "file_exists" => Claim::Exists { path: about.words() },
            "file_absent" => Claim::Absent { path: about.words() },
            "file_sha256" => Claim::Hash { path: about["path"].words(), sha256: about["hash"].words() },
            "cmd_exit" => Claim::Exits {
                command: about["cmd"].words(),
                code: about["expect_code"].words().parse().unwrap_or(0),
                prints: about["expect_substring"].said(),
            },
            _ => return None,
        };
        claim.checked(None).ok()
    }
}

struct Replay<'a> {
    haul: &'a mut Haul,
    /// Where each track, task, note and loop is in the haul, by its kind and id.
    places: HashMap<(&'static str, String), usize>,
    strays: Vec<String>,
}

impl Replay<'_> {
    fn apply(&mut self, event: &Event) {
        let (subject, verb) = event.kind.rsplit_once('.').unwrap_or_default();
        let applied = match (subject, verb) {
            ("project", "activate" | "park" | "archive") => self.project(event, verb),
            ("task", "create" | "status" | "complete") => self.task(event, verb),
            ("loop", "open" | "close") => self.wait(event, verb),
            ("cycle", "open" | "close") => self.cycle(event, verb),
            ("backlog", "add" | "remove") => self.idea(event, verb),
            _ => self.note(event, subject, verb),
        };
        let id = event.envelope["id"].words();
        self.strays.extend(applied.is_none().then(|| id.clone()));
        if applied == Some(Kept::Whole) {
            return;
        }
        let mut said = event.payload.clone();
        let output = said.as_object_mut().and_then(|fields| fields.remove("content")).unwrap_or_default();
        self.haul.records.push(Happening {
            id,
            time: event.time("ts"),
            text: format!(
                "{} by {}: {}",
                event.kind,
                event.envelope["actor"].said().unwrap_or("executor".into()),
                said.words()
            ),
            detail: output.words(),
            task: event.task(),
            claim: event.claim(),
        });
    }

    fn place(&self, kind: &'static str, id: String) -> Option<usize> {
        self.places.get(&(kind, id)).copied()
    }

    fn track(&mut self, event: &Event) -> Option<usize> {
        if matches!(event.project.as_str(), "" | "_harness") {
            return None;
        }
        Some(*self.places.entry(("track", event.project.clone())).or_insert_with(|| {
            self.haul.tracks.push(Line {
                id: event.project.clone(),
                title: event.project.clone(),
                ..Line::default()
            });
            self.haul.tracks.len() - 1
        }))
    }

    fn project(&mut self, event: &Event, verb: &str) -> Option<Kept> {
        let at = self.track(event)?;
        let line = &mut self.haul.tracks[at];
        line.title = event.payload["name"].said().unwrap_or(line.title.clone());
        line.archived = verb == "archive";
        self.haul.active =
            if verb == "activate" { Some(at) } else { self.haul.active.filter(|it| *it != at) };
        Some(Kept::InPart)
    }

    fn task(&mut self, event: &Event, verb: &str) -> Option<Kept> {
        let id = event.id(&event.payload["task_id"].said()?);
        if verb == "create" {
            let front = &event.payload["frontmatter"];
            let mut tools = front["required_tools"].each();
            tools.retain(|tool| !GIVEN_TOOLS.contains(&Value::from(tool.as_str()).keyword().as_str()));
            let mut task = Task {
                id: id.clone(),
                track: self.track(event),
                title: event.field("title"),
                criteria: front["acceptance_criteria"].each(),
                after: front["depends_on"].each().iter().map(|own| event.id(own)).collect(),
                phase: front["phase_name"].said().unwrap_or_else(|| front["phase"].words()),
                risk: front["risk_level"].words().parse().unwrap_or_default(),
                read_only: front["read_only_pass"] == true,
                cites: self.cited(event, &front["consumes"].words()),
                tools,
                ..Task::default()
            };
            task.tell("Delivery", &front["delivery_mode"].words());
            // A task that is created again has been planned anew.
            match self.place("task", id.clone()) {
                Some(at) => self.haul.tasks[at] = task,
                None => {
                    self.places.insert(("task", id), self.haul.tasks.len());
                    self.haul.tasks.push(task);
                }
            }
            return Some(Kept::InPart);
        }
        let at = self.place("task", id)?;
        let task = &mut self.haul.tasks[at];
        match (verb, event.payload["to"].keyword().as_str()) {
            ("complete", _) | (_, "complete" | "completed") => task.set(Done, ""),
            (_, "in-progress") => task.set(Open, ""),
            (_, "blocked") => task.set(Blocked, event.field("reason")),
            (_, "failed") => task.set(Blocked, format!("Its retries were spent. {}", event.field("reason"))),
            _ => task.set(Planned, ""),
        }
        Some(Kept::InPart)
    }

    fn wait(&mut self, event: &Event, verb: &str) -> Option<Kept> {
        let id = event.id(&event.payload["loop_id"].said()?);
        if verb == "close" {
            let at = self.place("loop", id)?;
            self.haul.loops[at].closed = Some(event.field("resolution"));
            return Some(Kept::InPart);
        }
        let opened = event.time("opened_at");
        let days = event.field("stale_after_days").parse().unwrap_or(DEFAULT_WAIT_DAYS);
        let owner = Some(event.field("blocking_on")).filter(|on| on != "operator-word").unwrap_or_default();
        self.places.insert(("loop", id.clone()), self.haul.loops.len());
        let text = event.field("description");
        self.haul.loops.push(Wait {
            id,
            text,
            owner,
            opened,
            due: days_after(opened, days),
            ..Wait::default()
        });
        Some(Kept::Whole)
    }

    /// All of a project's cycles are rounds of one loop.
    fn cycle(&mut self, event: &Event, verb: &str) -> Option<Kept> {
        let id = event.id("cycle");
        let at = *self.places.entry(("loop", id.clone())).or_insert_with(|| {
            let text = format!("The next cycle of {}", event.project);
            self.haul.loops.push(Wait { id, text, opened: event.time("opened_at"), ..Wait::default() });
            self.haul.loops.len() - 1
        });
        let wait = &mut self.haul.loops[at];
        wait.every_days =
            event.field("cadence_days").parse().ok().filter(|days| *days > 0).or(wait.every_days);
        let days = wait.every_days.unwrap_or(DEFAULT_WAIT_DAYS);
        let named = event.payload["next_due"].time().filter(|_| verb == "close");
        wait.due = named.or_else(|| days_after(event.time("closed_at"), days));
        Some(Kept::InPart)
    }

    fn idea(&mut self, event: &Event, verb: &str) -> Option<Kept> {
        let id = event.payload["entry_id"].said()?;
        if verb == "remove" {
            self.haul.ideas.retain(|(known, _)| *known != id);
            return Some(Kept::InPart);
        }
        let priority = event.payload["priority"].said().map(|it| format!(" ({it} priority)"));
        self.haul.ideas.push((id, event.field("text") + &priority.unwrap_or_default()));
        Some(Kept::InPart)
    }
}

/// How much of an event became something of Sprag's. Unless all did, it is kept as a record too.
#[derive(Clone, Copy, PartialEq)]
enum Kept {
    Whole,
    InPart,
}

fn days_after(time: Option<Time>, days: i64) -> Option<Time> {
    time?.0.checked_add(SignedDuration::from_hours(days.clamp(0, 1_000_000) * 24)).ok().map(Time)
}
