//! Hypotheses: an argument makes one suspect, and only a run settles it.

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Note, NoteEvent, tag};
use crate::{
    Error, ErrorCode, Project, Result,
    evidence::{Evidence, Outcome},
    journal::{ANY, Subject},
    text,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum HypothesisState {
    Open,
    Suspect,
    Excluded,
    Confirmed,
}

impl HypothesisState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Suspect => "suspect",
            Self::Excluded => "excluded",
            Self::Confirmed => "confirmed",
        }
    }
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Hypothesis {
    pub note: Note,
    pub evidence: Option<Evidence>,
}

impl Project {
    pub fn judge_hypothesis(
        &self,
        id: &str,
        state: HypothesisState,
        evidence: Option<&str>,
        reason: Option<&str>,
    ) -> Result<Note> {
        use HypothesisState::*;
        let mut writer = self.writer()?;
        let note = self.current_note(id)?;
        let Some(present) = note.state else {
            let message = format!("{} is a note of the kind {}, not a hypothesis.", note.id, note.label());
            return Err(Error::new(ErrorCode::BadInput, message, "Supersede it, or withdraw it."));
        };
        let evidence = match (state, present) {
            (Excluded | Confirmed, _) => Some(self.settling_run(evidence)?),
            (_, Excluded | Confirmed) => {
                return Err(needs_evidence(format!(
                    "{} is {}, and an argument cannot undo that.",
                    note.id,
                    present.name()
                )));
            }
            _ => None,
        };
        let reason = text::optional("reason", reason)?;
        writer.add::<Note>(&note.id, NoteEvent::Judged { state, evidence, reason })?;
        self.commit_note(writer, &note.id)
    }

    /// A run that failed will do: failing may be just what settles the matter.
    fn settling_run(&self, typed: Option<&str>) -> Result<String> {
        let Some(typed) = typed.filter(|id| id.trim().to_lowercase().starts_with(Evidence::PREFIX)) else {
            return Err(needs_evidence(
                "Only evidence of something that ran can settle a hypothesis.".into(),
            ));
        };
        let evidence: Evidence = self.journal.reread(&self.journal.find::<Evidence>(typed)?.id)?;
        if evidence.run.outcome == Outcome::NoTests {
            return Err(needs_evidence(format!("{} ran no test, so it settles nothing.", evidence.id)));
        }
        Ok(evidence.id)
    }

    /// The latest `limit` in each state, those that are still live first.
    pub fn hypotheses(&self, limit: u32) -> Result<Vec<Hypothesis>> {
        use HypothesisState::*;
        let mut rows = Vec::new();
        for state in [Suspect, Open, Confirmed, Excluded] {
            for note in self.journal.tagged::<Note>(&tag::state(state), limit)? {
                let evidence = note.evidence.as_deref().map(|id| self.journal.get(id)).transpose()?.flatten();
                rows.push(Hypothesis { note, evidence });
            }
        }
        Ok(rows)
    }

    /// The runs to choose from, the newest first.
    pub fn recent_evidence(&self, limit: u32) -> Result<Vec<Evidence>> {
        self.journal.tagged(ANY, limit)
    }
}

fn needs_evidence(message: String) -> Error {
    let hint = "Run the test with `sprag verify -- COMMAND`, then name its id with --evidence. \
                An argument alone goes as far as `sprag note suspect ID`.";
    Error::new(ErrorCode::NeedsEvidence, message, hint)
}
