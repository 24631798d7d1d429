//! Captures: raw bytes kept by their hash, and files that were handed over.

mod send;

use std::{fs, io::Read, path::Path};

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Error, ErrorCode, Project, Result, Time,
    error::At,
    journal::{ANY, Recorded, Subject},
    project::{folder_name, read_up_to},
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

const BLOBS: &str = ".sprag/blobs";
/// A capture is committed, so it stays in the repository for good.
const MAX_BYTES: usize = 10 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "CaptureMedia", rename_all = "kebab-case")]
pub enum Media {
    Text,
    Png,
    Jpeg,
    Gif,
    Webp,
    Binary,
}

impl Media {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xFF, 0xD8, 0xFF, ..] => Self::Jpeg,
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Self::Gif,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::Webp,
            _ if text::decode(bytes).is_some() => Self::Text,
            _ => Self::Binary,
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Gif => "gif",
            Self::Webp => "webp",
            Self::Binary => "bin",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "CapturedBytes", rename_all = "camelCase")]
pub struct Captured {
    pub name: String,
    pub summary: Option<String>,
    pub sha256: String,
    pub bytes: u32,
    pub media: Media,
    /// Secrets were taken out, so these are not quite the bytes that were given.
    pub masked: bool,
    pub packet: Option<String>,
    /// Where the copy lies, for a file that was handed over. Sprag then keeps only its hash.
    pub sent_to: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum CaptureEvent {
    #[serde(rename = "capture.recorded")]
    Recorded(Captured),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Capture {
    pub id: String,
    pub time: Time,
    pub actor: String,
    /// Of its blob, from the project's root.
    pub path: Option<String>,
    #[serde(flatten)]
    pub captured: Captured,
}

impl Captured {
    fn blob(&self) -> Option<String> {
        let is_kept = self.sent_to.is_none() && sprag_log::is_hash(&self.sha256);
        is_kept.then(|| format!("{BLOBS}/{}.{}", self.sha256, self.media.extension()))
    }
}

impl Subject for Capture {
    const PREFIX: &'static str = "c";
    const NOUN: &'static str = "capture";
    type Event = CaptureEvent;

    fn fold(id: &str, history: Vec<Recorded<CaptureEvent>>) -> Option<Self> {
        let Recorded { time, actor, event: CaptureEvent::Recorded(captured), .. } =
            history.into_iter().next()?;
        Some(Self { id: id.into(), time, actor, path: captured.blob(), captured })
    }

    fn tags(&self) -> Vec<String> {
        Vec::from_iter(self.captured.packet.clone())
    }
}

impl Told for Capture {
    fn tell(CaptureEvent::Recorded(it): CaptureEvent, _: &Telling) -> Result<Option<Sentence>> {
        let summary =
            it.summary.map(|summary| format!(": {}", text::clip(&summary, 200))).unwrap_or_default();
        let (voice, text) = match it.sent_to {
            Some(to) => (Voice::Machine, format!("Sent {} to {to}, and checked it there{summary}", it.name)),
            None => (Voice::Claim, format!("Captured {}{summary}", it.name)),
        };
        Ok(Some(Sentence::new(voice, Tone::Plain, text).in_packet(it.packet)))
    }
}

impl Project {
    pub fn capture_file(&self, path: &Path, summary: Option<&str>) -> Result<Capture> {
        self.capture_from(&folder_name(path), open_file(path)?, summary)
    }

    /// Keeps all that `source` gives, with its secrets masked.
    pub fn capture_from(&self, name: &str, source: impl Read, summary: Option<&str>) -> Result<Capture> {
        let given = read_within(name, source, MAX_BYTES)?;
        let masked = match Media::of(&given) {
            Media::Text => self.privacy.mask_file(&given),
            _ => self.privacy.refuse_secret_within(&given).map(|()| None)?,
        };
        let bytes = masked.as_deref().unwrap_or(&given);
        let captured = Captured { masked: masked.is_some(), ..self.describe_bytes(name, bytes, summary)? };

        let mut writer = self.writer()?;
        let id = writer.start::<Capture>(CaptureEvent::Recorded(captured.clone()))?;
        let blob = self.root.join(captured.blob().expect("a capture of ours has a hash"));
        self.own_folder(BLOBS)?;
        if !fs::read(&blob).is_ok_and(|kept| kept == bytes) {
            send::draft_beside(&blob, bytes).and_then(|draft| Ok(draft.persist(&blob)?)).at(&blob)?;
        }
        writer.commit()?;
        self.journal.find(&id)
    }

    fn describe_bytes(&self, name: &str, bytes: &[u8], summary: Option<&str>) -> Result<Captured> {
        let summary = text::optional("summary", summary)?;
        summary.iter().try_for_each(|summary| self.privacy.refuse_secret(summary))?;
        Ok(Captured {
            name: self.privacy.clean(name),
            summary,
            sha256: sprag_log::hash(bytes),
            bytes: bytes.len() as u32,
            media: Media::of(bytes),
            masked: false,
            packet: self.own_packet().ok().flatten().map(|packet| packet.id),
            sent_to: None,
        })
    }

    /// The newest first: those of the given packets, or all.
    pub fn captures(&self, packets: Option<&[String]>, limit: u32) -> Result<Vec<Capture>> {
        let Some(packets) = packets else { return self.journal.tagged(ANY, limit) };
        let mut captures: Vec<Capture> = Vec::new();
        for packet in packets {
            captures.extend(self.journal.tagged(packet, limit)?);
        }
        captures.sort_by_key(|capture| std::cmp::Reverse(capture.time));
        captures.truncate(limit as usize);
        Ok(captures)
    }

    /// The kept bytes, checked against their hash.
    pub fn captured_bytes(&self, id: &str) -> Result<Vec<u8>> {
        let Capture { id, path, captured, .. } = self.journal.find(id)?;
        let blob = path.map(|path| self.root.join(path)).filter(|blob| blob.is_file());
        let bytes = blob.map(|blob| read_up_to(&blob, MAX_BYTES)).transpose()?.flatten();
        bytes.filter(|bytes| sprag_log::hash(bytes) == captured.sha256).ok_or_else(|| {
            let message = format!("The bytes of {id} are not in {BLOBS}, or were changed.");
            Error::new(ErrorCode::LogDamaged, message, "Restore them from git, or with `sprag repair`.")
        })
    }
}

fn open_file(path: &Path) -> Result<fs::File> {
    if !path.is_file() {
        let message = format!("There is no file {}.", path.display());
        return Err(Error::new(
            ErrorCode::NotFound,
            message,
            "Name one file; pack a folder into an archive first.",
        ));
    }
    fs::File::open(path).at(path)
}

fn read_within(name: &str, source: impl Read, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes).at(Path::new(name))?;
    if bytes.len() > limit {
        let message = format!("{name} is over the limit of {} MB.", limit >> 20);
        return Err(Error::new(ErrorCode::TooLarge, message, "Take the part that matters."));
    }
    if bytes.is_empty() {
        return Err(Error::new(
            ErrorCode::BadInput,
            format!("{name} is empty."),
            "Wait until it has been written.",
        ));
    }
    Ok(bytes)
}
