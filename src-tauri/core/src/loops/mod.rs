//! Loops: something waiting on someone, with a due date.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Project, Result, Time,
    journal::{ALL, Recorded, Subject},
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

/// How long a loop may wait when nobody says.
pub(crate) const DEFAULT_WAIT: jiff::SignedDuration = jiff::SignedDuration::from_hours(7 * 24);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum LoopEvent {
    #[serde(rename = "loop.opened")]
    Opened { text: String, due: Time, packet: Option<String> },
    #[serde(rename = "loop.closed")]
    Closed { resolution: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Loop {
    pub id: String,
    pub text: String,
    pub opened: Time,
    pub due: Time,
    /// The packet that it blocks.
    pub packet: Option<String>,
    pub closed: Option<Time>,
    pub resolution: Option<String>,
}

const OPEN: &str = "open";

impl Subject for Loop {
    const PREFIX: &'static str = "l";
    const NOUN: &'static str = "loop";
    type Event = LoopEvent;

    fn fold(id: &str, history: Vec<Recorded<LoopEvent>>) -> Option<Self> {
        let mut folded: Option<Self> = None;
        for Recorded { event, time, .. } in history {
            match (event, &mut folded) {
                (LoopEvent::Opened { text, due, packet }, None) => {
                    folded = Some(Self {
                        id: id.into(),
                        text,
                        opened: time,
                        due,
                        packet,
                        closed: None,
                        resolution: None,
                    });
                }
                (LoopEvent::Closed { resolution }, Some(open)) if open.closed.is_none() => {
                    (open.closed, open.resolution) = (Some(time), resolution);
                }
                _ => {}
            }
        }
        folded
    }

    fn tags(&self) -> Vec<String> {
        vec![if self.closed.is_none() { OPEN } else { crate::journal::turns::SETTLED }.into()]
    }
}

impl Told for Loop {
    fn tell(event: LoopEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let Some(it) = telling.project.journal.get::<Self>(telling.subject)? else { return Ok(None) };
        let text = match event {
            LoopEvent::Opened { packet: Some(_), .. } => return Ok(None),
            LoopEvent::Opened { text, .. } => format!("Opened a loop: {text}"),
            LoopEvent::Closed { .. } => format!("Closed the loop: {}", it.text),
        };
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, text).in_packet(it.packet)))
    }
}

impl Project {
    pub(crate) fn is_loop_open(&self, id: &str) -> Result<bool> {
        Ok(self.journal.get::<Loop>(id)?.is_some_and(|it| it.closed.is_none()))
    }

    /// The open loops that are past their date, the oldest first.
    pub fn overdue(&self) -> Result<Vec<Loop>> {
        let now = self.host.now();
        let mut loops: Vec<Loop> = self.journal.tagged(OPEN, ALL)?;
        loops.retain(|open| open.due < now);
        loops.sort_by_key(|open| open.due);
        Ok(loops)
    }
}
