//! HyperWorker's typed artifacts, friction and corrections as notes.

use serde_json::Value;

use super::{
    super::{
        haul::Lesson,
        json::{Loose, label},
    },
    Event, Kept, Replay,
};
use crate::{
    note::{HypothesisState, NoteKind},
    rules::{Mode, NewRule, Policy, Resumer, RuleKind, Subagents},
};

/// Fields that have a place of their own in a note.
const PLACED: [&str; 10] = [
    "id",
    "artifact_id",
    "created_at",
    "title",
    "note",
    "description",
    "tags",
    "reverses",
    "status",
    "confidence",
];
const VALIDATED: &str = "validated";

impl Replay<'_> {
    pub(super) fn note(&mut self, event: &Event, subject: &str, verb: &str) -> Option<Kept> {
        let state = match event.payload["status"].keyword().as_str() {
            "open" => Some(HypothesisState::Open),
            "suspect" => Some(HypothesisState::Suspect),
            "excluded" => Some(HypothesisState::Excluded),
            _ => None,
        };
        let kind = match (subject, verb) {
            ("decision", _) => NoteKind::Decision,
            ("finding", _) if state.is_some() => NoteKind::Hypothesis,
            ("finding", _) => NoteKind::Finding,
            ("anti-pattern", _) => NoteKind::AntiPattern,
            ("operating-reality", _) => NoteKind::Constraint,
            ("friction", "log") => NoteKind::Friction,
            ("operator", "correction") => NoteKind::Correction,
            _ => return Some(Kept::InPart),
        };
        match verb {
            "add" | "log" | "correction" => {
                self.add_note(event, kind, state);
                return Some(Kept::Whole);
            }
            "supersede" => {
                let old = self.find_note(event, &event.field("old_id"))?;
                // The successor may be added only after this event.
                let by = event.payload["new_id"].said().map(|own| event.id(&own));
                self.haul.notes[old].superseded = Some((by, event.field("reason")));
            }
            "promote" => {
                let at = self.find_note(event, &event.field("artifact_id"))?;
                self.haul.notes[at].tags.push(VALIDATED.into());
            }
            _ => {}
        }
        Some(Kept::InPart)
    }

    fn add_note(&mut self, event: &Event, kind: NoteKind, state: Option<HypothesisState>) {
        let payload = event.payload;
        let own = [&payload["id"], &payload["artifact_id"], &event.envelope["id"]]
            .into_iter()
            .find_map(Loose::said);
        let (own, title) = (
            own.unwrap_or_default(),
            ["title", "note", "description"].iter().find_map(|it| payload[it].said()),
        );
        let id = event.id(&own);
        let rest =
            payload.as_object().into_iter().flatten().filter(|(name, _)| !PLACED.contains(&name.as_str()));
        let rest = rest.filter_map(|(name, value)| Some(format!("{}: {}", label(name), value.said()?)));
        let text = Vec::from_iter(title.into_iter().chain(rest)).join("\n— ");
        let mut tags = Vec::from_iter(payload["tags"].each().iter().map(|tag| tag.to_lowercase()));
        tags.extend((payload["confidence"] == VALIDATED).then(|| VALIDATED.into()));
        let mut cites = self.cited(event, &text);
        for reversed in payload["reverses"].each() {
            let Some(old) = self.find_note(event, &reversed) else { continue };
            let old = &mut self.haul.notes[old];
            cites.retain(|cited| *cited != old.id);
            old.superseded.get_or_insert((Some(id.clone()), String::new()));
        }
        for key in [id.clone(), own] {
            self.places.insert(("note", key), self.haul.notes.len());
        }
        let (time, task, claim) = (event.time("created_at"), event.task(), event.claim());
        self.haul.notes.push(Lesson {
            id,
            kind,
            text,
            tags,
            time,
            state,
            task,
            cites,
            claim,
            superseded: None,
        });
        if kind == NoteKind::Constraint {
            self.authority(event);
        }
    }

    /// In the event's own project, or else in the last that had such an id.
    fn find_note(&self, event: &Event, cited: &str) -> Option<usize> {
        let own = cited.trim_start_matches('[').split(['#', ']']).next()?;
        self.place("note", event.id(own)).or_else(|| self.place("note", own.into()))
    }

    /// The notes that a text cites, as `[DEC-007#a3f9c2b1e0f4]` or by the id alone.
    pub(super) fn cited(&self, event: &Event, text: &str) -> Vec<String> {
        let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '-');
        let ids =
            words.filter(|word| ["DEC-", "F-", "AP-", "OR-"].iter().any(|start| word.starts_with(start)));
        ids.filter_map(|own| Some(self.haul.notes[self.find_note(event, own)?].id.clone())).collect()
    }

    fn authority(&mut self, event: &Event) {
        let track = self.track(event);
        let asked = event.payload["authority"]["requires_approval"].each();
        self.haul.rules.extend(asked.into_iter().map(|action| (track, NewRule::new(RuleKind::Ask, action))));
        let delegation: &Value = &event.payload["delegation_policy"];
        if !delegation.is_object() || track != self.haul.active {
            return;
        }
        let stops = delegation["pause_on"].each();
        self.haul
            .rules
            .extend(stops.into_iter().map(|condition| (track, NewRule::new(RuleKind::Stop, condition))));
        self.haul.policy = Some(Policy {
            mode: serde_json::from_value(delegation["mode"].keyword().into())
                .unwrap_or(Mode::RunToCompletion),
            resume: match delegation["resume_authority"].keyword().as_str() {
                "agent-judgment" | "both" => Resumer::Anyone,
                _ => Resumer::Person,
            },
            subagents: match delegation["subagent_use"].keyword().as_str() {
                "never" => Subagents::Never,
                "aggressive" => Subagents::Freely,
                _ => Subagents::WhenHelpful,
            },
            ..Policy::default()
        });
    }
}
