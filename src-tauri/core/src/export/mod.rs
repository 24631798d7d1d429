//! `export`: a report for a client, an auditor or a pull request, or the whole log for a program.

mod html;
mod markdown;
mod outline;
mod report;

use serde::{Deserialize, Serialize};
use serde_json::json;
use specta::Type;

use crate::{Error, ErrorCode, Project, Result, Time, packet::Packet, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "ExportFormat", rename_all = "kebab-case")]
pub enum Format {
    Html,
    #[serde(alias = "md")]
    Markdown,
    Jsonl,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Markdown => "md",
            Self::Jsonl => "jsonl",
        }
    }
}

/// What a report is about. With nothing named, it is the whole project.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Type)]
#[serde(rename = "ExportSelection")]
pub struct Selection {
    pub stage: Option<String>,
    pub track: Option<String>,
    pub packets: Vec<String>,
}

/// Something that a report can be about.
#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "ExportChoice")]
pub struct Choice {
    /// `Stage`, `Track` or `Packet`.
    pub kind: String,
    pub id: String,
    pub title: String,
}

/// How many of the latest finished packets are offered.
const RECENT_PACKETS: u32 = 10;

impl Project {
    /// The stages so far, the tracks, and the packets that were finished last.
    pub fn export_choices(&self) -> Result<Vec<Choice>> {
        let choice = |kind: &str, id: &str, title: &str| Choice {
            kind: kind.into(),
            id: id.into(),
            title: text::clip(title, 80),
        };
        let standing = self.standing()?;
        let reached =
            standing.ladder.stages.iter().take(standing.ladder.position(&standing.stage).unwrap_or(0) + 1);
        let mut choices = Vec::from_iter(reached.map(|it| choice("Stage", &it.id, &it.title)));
        choices.extend(self.tracks()?.iter().map(|it| choice("Track", &it.id, &it.about.title)));
        let finished: Vec<Packet> = self.journal.tagged(Packet::ACCEPTED, RECENT_PACKETS)?;
        choices.extend(finished.iter().map(|it| choice("Packet", &it.id, &it.brief.title)));
        Ok(choices)
    }

    /// Runs and records nothing.
    pub fn export(&self, format: Format, selection: &Selection) -> Result<String> {
        match format {
            Format::Html => Ok(html::render(&self.report(selection)?)),
            Format::Markdown => Ok(markdown::render(&self.report(selection)?)),
            Format::Jsonl if *selection == Selection::default() => self.every_event(),
            Format::Jsonl => Err(Error::new(
                ErrorCode::Usage,
                "JSON Lines hold the whole log.",
                "Name no stage, track or packet, or choose another format.",
            )),
        }
    }

    /// The oldest first.
    fn every_event(&self) -> Result<String> {
        let mut lines = Vec::new();
        self.journal.walk_back(None, |link| {
            let line = json!({
                "entry": link.entry,
                "position": link.position,
                "time": Time(link.time),
                "actor": link.actor,
                "subject": link.event.subject,
                "parents": link.event.parents,
                "type": link.event.kind,
                "data": link.event.data.to_value(),
            });
            lines.push(format!("{line}\n"));
            Ok(true)
        })?;
        Ok(lines.into_iter().rev().collect())
    }
}
