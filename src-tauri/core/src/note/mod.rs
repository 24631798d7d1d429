//! Notes: typed memory that is superseded, never deleted.

mod add;
mod citation;
mod hypothesis;
mod ledger;
mod relevance;
pub(crate) mod terms;

use serde::{Deserialize, Serialize};
use specta::Type;

pub use add::NewNote;
pub use citation::{Citation, CitationView, NoteDetail};
pub use hypothesis::{Hypothesis, HypothesisState};
pub use ledger::{Ledger, LedgerQuery};

use crate::{
    Error, ErrorCode, Origin, Result, Time,
    claim::Claim,
    journal::{Recorded, Searchable, Subject},
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum NoteKind {
    Decision,
    #[default]
    Finding,
    AntiPattern,
    Hypothesis,
    Constraint,
    Pattern,
    Friction,
    Correction,
}

impl NoteKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Decision => "decision",
            Self::Finding => "finding",
            Self::AntiPattern => "anti-pattern",
            Self::Hypothesis => "hypothesis",
            Self::Constraint => "constraint",
            Self::Pattern => "pattern",
            Self::Friction => "friction",
            Self::Correction => "correction",
        }
    }
}

impl std::str::FromStr for NoteKind {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let name =
            typed.trim().to_lowercase().replace(['_', ' '], "-").replace("antipattern", "anti-pattern");
        serde_json::from_value(name.into()).map_err(|_| {
            Error::new(
                ErrorCode::BadInput,
                format!("“{}” is no kind of note.", text::clip(typed, 60)),
                "Choose decision, finding, anti-pattern, hypothesis, constraint, pattern, friction or correction.",
            )
        })
    }
}

/// What a note says. It never changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "NoteBody")]
pub struct Body {
    pub kind: NoteKind,
    pub text: String,
    pub tags: Vec<String>,
    /// Globs of the files that it bears on.
    pub files: Vec<String>,
    pub cites: Vec<Citation>,
    pub supersedes: Vec<String>,
    /// It held when the note was written.
    pub claim: Option<Claim>,
    /// The packet that was open.
    pub packet: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum NoteEvent {
    #[serde(rename = "note.added")]
    Added(Box<Body>),
    /// Follows `note.added`. A hypothesis's state is the other tool's word, and has no evidence here.
    #[serde(rename = "note.imported")]
    Imported { origin: Origin, time: Option<Time>, state: Option<HypothesisState> },
    /// With no successor, it is withdrawn.
    #[serde(rename = "note.superseded")]
    Superseded { by: Option<String>, reason: Option<String> },
    #[serde(rename = "note.judged")]
    Judged { state: HypothesisState, evidence: Option<String>, reason: Option<String> },
    /// It became a rule.
    #[serde(rename = "note.promoted")]
    Promoted {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    pub id: String,
    #[serde(flatten)]
    pub body: Body,
    pub time: Time,
    pub actor: String,
    /// False once it is superseded or withdrawn.
    pub current: bool,
    pub superseded_by: Option<String>,
    /// Why it was withdrawn, or what speaks for a hypothesis's state.
    pub reason: Option<String>,
    /// Of a hypothesis.
    pub state: Option<HypothesisState>,
    /// The run that settled a hypothesis.
    pub evidence: Option<String>,
    pub promoted: bool,
    pub origin: Option<Origin>,
}

/// The tags of current notes.
pub(crate) mod tag {
    use super::{HypothesisState, NoteKind};

    pub const CLAIMS: &str = "claims";
    pub const TO_PROMOTE: &str = "to-promote";

    pub fn kind(kind: NoteKind) -> String {
        kind.name().into()
    }

    pub fn state(state: HypothesisState) -> String {
        state.name().into()
    }

    pub fn citing(note: &str) -> String {
        format!("cites:{note}")
    }

    pub fn in_packet(packet: &str) -> String {
        format!("packet:{packet}")
    }

    /// Its glob begins at exactly this path.
    pub fn at(path: &str) -> String {
        format!("at:{path}")
    }

    /// Its glob begins somewhere below this folder.
    pub fn below(folder: &str) -> String {
        format!("below:{folder}")
    }
}

impl Note {
    /// "decision", or "excluded hypothesis".
    pub fn label(&self) -> String {
        let kind = self.body.kind.name();
        self.state.map_or_else(|| kind.into(), |state| format!("{} {kind}", state.name()))
    }

    pub(crate) fn line(&self, bytes: usize) -> String {
        format!("{} {}: {}", self.id, self.label(), text::clip(&self.body.text, bytes))
    }

    fn apply(&mut self, event: NoteEvent) {
        use HypothesisState::*;
        match event {
            NoteEvent::Imported { origin, time, state } if self.origin.is_none() => {
                (self.origin, self.time) = (Some(origin), time.unwrap_or(self.time));
                self.state = self.state.and(state).or(self.state);
            }
            // Of two branches' successors the first is named. Both stay current.
            NoteEvent::Superseded { by, reason } if self.current => {
                (self.current, self.superseded_by) = (false, by);
                self.reason = reason.or(self.reason.take());
            }
            NoteEvent::Judged { state, evidence, reason } => {
                let holds = match state {
                    Open | Suspect => matches!(self.state, Some(Open | Suspect)),
                    Excluded | Confirmed => self.state.is_some() && evidence.is_some(),
                };
                if holds {
                    (self.state, self.evidence, self.reason) = (Some(state), evidence, reason);
                }
            }
            NoteEvent::Promoted {} => self.promoted = true,
            _ => {}
        }
    }
}

impl Subject for Note {
    const PREFIX: &'static str = "n";
    const NOUN: &'static str = "note";
    type Event = NoteEvent;

    fn fold(id: &str, history: Vec<Recorded<NoteEvent>>) -> Option<Self> {
        let mut note: Option<Self> = None;
        for Recorded { event, time, actor, .. } in history {
            match (&mut note, event) {
                (Some(note), event) => note.apply(event),
                (None, NoteEvent::Added(body)) => {
                    note = Some(Self {
                        id: id.into(),
                        state: (body.kind == NoteKind::Hypothesis).then_some(HypothesisState::Open),
                        body: *body,
                        time,
                        actor,
                        current: true,
                        superseded_by: None,
                        reason: None,
                        evidence: None,
                        promoted: false,
                        origin: None,
                    });
                }
                (None, _) => {}
            }
        }
        note
    }

    fn tags(&self) -> Vec<String> {
        let Body { kind, files, cites, claim, packet, .. } = &self.body;
        let mut tags = Vec::from_iter(self.origin.as_ref().map(Origin::tag));
        tags.extend(
            crate::program::shared_topics(&self.body.tags).next().map(|_| crate::program::SHARED.into()),
        );
        if !self.current {
            return tags;
        }
        tags.push(tag::kind(*kind));
        tags.extend(self.state.map(tag::state));
        tags.extend(claim.as_ref().map(|_| tag::CLAIMS.into()));
        tags.extend((*kind == NoteKind::Correction && !self.promoted).then(|| tag::TO_PROMOTE.into()));
        tags.extend(packet.as_deref().map(tag::in_packet));
        tags.extend(cites.iter().map(|cited| tag::citing(&cited.id)));
        for path in files.iter().map(|glob| relevance::fixed_part(glob)) {
            tags.extend(relevance::folders_above(&path).map(tag::below));
            tags.push(tag::at(&path));
        }
        tags
    }

    fn searchable(&self) -> Option<Searchable> {
        let Body { kind, text, tags, files, .. } = &self.body;
        let said = [text, &self.id].into_iter().chain(tags).chain(files).chain(&self.reason);
        let mut words = Vec::from_iter(said.map(|text| terms::indexed(text)));
        words.push(terms::facet("kind", kind.name()));
        words.push(terms::facet("is", if self.current { "current" } else { "superseded" }));
        words.extend(tags.iter().map(|tag| terms::facet("tag", tag)));
        Some(Searchable { time: self.time, words: words.join(" ") })
    }
}

impl Told for Note {
    fn tell(event: NoteEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let Some(note) = telling.project.journal.get::<Self>(telling.subject)? else { return Ok(None) };
        let said = text::clip(&note.body.text, 300);
        let (text, packet) = match event {
            NoteEvent::Added(body) => {
                let article = if body.kind == NoteKind::AntiPattern { "an" } else { "a" };
                (format!("Noted {article} {}: {said}", body.kind.name()), body.packet)
            }
            NoteEvent::Imported { .. } => return Ok(None),
            NoteEvent::Superseded { by: Some(_), .. } => (format!("Superseded: {said}"), None),
            NoteEvent::Superseded { by: None, .. } => (format!("Withdrew: {said}"), None),
            NoteEvent::Judged { state, .. } => (format!("Marked as {}: {said}", state.name()), None),
            NoteEvent::Promoted {} => return Ok(None),
        };
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, text).in_packet(packet)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{HypothesisState::*, *};

    fn event() -> impl Strategy<Value = NoteEvent> {
        let id = || prop::option::of("[ne][0-9]");
        prop_oneof![
            id().prop_map(|by| NoteEvent::Superseded { by, reason: None }),
            (prop::sample::select(vec![Open, Suspect, Excluded, Confirmed]), id())
                .prop_map(|(state, evidence)| NoteEvent::Judged { state, evidence, reason: None }),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_history_settles_a_hypothesis_without_evidence_or_revives_a_note(events in prop::collection::vec(event(), 0..8)) {
            let superseded = events.iter().any(|it| matches!(it, NoteEvent::Superseded { .. }));
            let added = NoteEvent::Added(Box::new(Body { kind: NoteKind::Hypothesis, ..Body::default() }));
            let record = |event| Recorded { entry: String::new(), parents: Vec::new(), time: Time::default(), actor: String::new(), event };
            let note = Note::fold("n1", [added].into_iter().chain(events).map(record).collect()).unwrap();
            prop_assert_eq!(note.current, !superseded);
            prop_assert!(matches!(note.state, Some(Open | Suspect)) || note.evidence.is_some());
        }
    }
}
