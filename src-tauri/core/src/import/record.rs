//! Records: what another tool logged. They are history, and prove nothing.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Origin, Project, Result, Time,
    claim::Claim,
    journal::{ALL, Recorded, Subject},
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "ImportedRecord")]
pub struct Record {
    pub origin: Origin,
    /// By the other tool's clock.
    pub time: Option<Time>,
    pub text: String,
    pub detail: Option<String>,
    pub packet: Option<String>,
    /// The other tool found that it held.
    pub claim: Option<Claim>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum RecordEvent {
    #[serde(rename = "record.imported")]
    Imported(Record),
}

impl Record {
    pub(crate) const CLAIMS: &str = "claims";

    /// Whose word it is, and what it says.
    pub fn sentence(&self) -> String {
        let time = self.time.map(|time| format!(", {time}")).unwrap_or_default();
        format!("From {} ({}{time}): {}", self.origin.tool, self.origin.id, text::clip(&self.text, 600))
    }
}

impl Subject for Record {
    const PREFIX: &'static str = "i";
    const NOUN: &'static str = "record";
    type Event = RecordEvent;

    fn fold(_: &str, history: Vec<Recorded<RecordEvent>>) -> Option<Self> {
        let RecordEvent::Imported(record) = history.into_iter().next()?.event;
        Some(record)
    }

    fn tags(&self) -> Vec<String> {
        let claims = self.claim.as_ref().map(|_| Self::CLAIMS.into());
        [self.origin.tag()].into_iter().chain(self.packet.clone()).chain(claims).collect()
    }
}

impl Told for Record {
    fn tell(RecordEvent::Imported(record): RecordEvent, _: &Telling) -> Result<Option<Sentence>> {
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, record.sentence()).in_packet(record.packet)))
    }
}

impl Project {
    pub(crate) fn history_of(&self, packet: &str) -> Result<Vec<Record>> {
        let mut records: Vec<Record> = self.journal.tagged(packet, ALL)?;
        records.sort_by_key(|record| (record.time, record.origin.id.clone()));
        Ok(records)
    }
}
