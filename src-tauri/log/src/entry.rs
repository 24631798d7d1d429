//! An entry: one line of JSON, named by its hash, holding the events of one command.

use jiff::{Timestamp, tz::TimeZone};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, value::RawValue};
use sha2::{Digest, Sha256};

/// The newest format that this build reads, and the one that it writes.
pub const FORMAT: u32 = 1;

/// The largest entry that is written or read.
pub const MAX_ENTRY_BYTES: usize = 1 << 20;

/// SHA-256 in lower-case hex.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn is_hash(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// `BYTES` random bytes in hex, for nonces and ids.
pub fn random_hex<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system provides randomness");
    hex::encode(bytes)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub subject: String,
    /// The subject's latest entries when this event was written.
    pub parents: Vec<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub data: Data,
}

/// An event's JSON, kept as text until a fold asks for it. A tree of it would cost several times as much.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Data(pub String);

impl Data {
    /// Null if it is nested too deeply to be read.
    pub fn to_value(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

impl From<Value> for Data {
    fn from(value: Value) -> Self {
        Self(value.to_string())
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(&self.0).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer).map(|raw| Self(Box::<str>::from(raw).into()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Content {
    pub format: u32,
    pub nonce: String,
    pub time: Timestamp,
    /// One more than the greatest height seen, so that "later" survives a clock that jumps.
    pub height: u32,
    pub actor: String,
    /// The entries that no other entry of the writer's checkout had named yet.
    pub seen: Vec<String>,
    pub events: Vec<Event>,
}

/// Why a file of the log is not an entry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it is empty")]
    Empty,
    #[error("its bytes were changed, and no longer hash to its name")]
    Changed,
    #[error("it is larger than {MAX_ENTRY_BYTES} bytes")]
    TooLarge,
    #[error("it is not a well-formed entry: {0}")]
    Malformed(String),
    #[error("it belongs in the folder {0}")]
    Misplaced(String),
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    #[error("it has format {0}, which is newer than this Sprag")]
    Newer(u32),
}

/// Content whose bytes are known to match its hash.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub hash: String,
    pub line: String,
    pub content: Content,
}

impl Entry {
    pub fn seal(content: Content) -> Result<Self, Damage> {
        let line = serde_json::to_string(&content).map_err(malformed)?;
        if line.len() > MAX_ENTRY_BYTES {
            return Err(Damage::TooLarge);
        }
        Ok(Self { hash: hash(&line), line, content })
    }

    /// Reads the bytes of the file named `name`, with or without a line ending.
    pub fn open(name: &str, bytes: &[u8]) -> Result<Self, Damage> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
        if bytes.is_empty() {
            return Err(Damage::Empty);
        }
        if bytes.len() > MAX_ENTRY_BYTES {
            return Err(Damage::TooLarge);
        }
        if hash(bytes) != name {
            return Err(Damage::Changed);
        }
        let line = str::from_utf8(bytes).map_err(malformed)?;
        match serde_json::from_str::<Content>(line) {
            Ok(content) if content.format == FORMAT => {
                Ok(Self { hash: name.into(), line: line.into(), content })
            }
            // A later format may have any shape; only its number is promised.
            parsed => match serde_json::from_str::<Version>(line) {
                Ok(Version { format }) if format > FORMAT => Err(Damage::Newer(format)),
                _ => Err(parsed.map_or_else(malformed, |_| malformed("there is no format 0"))),
            },
        }
    }

    /// The folder that the entry belongs in.
    pub fn day(&self) -> String {
        day_of(self.content.time)
    }

    /// Every entry that this one names.
    pub fn links(&self) -> impl Iterator<Item = &String> {
        self.content.seen.iter().chain(self.content.events.iter().flat_map(|event| &event.parents))
    }
}

pub fn day_of(time: Timestamp) -> String {
    TimeZone::UTC.to_datetime(time).date().to_string()
}

fn malformed(cause: impl ToString) -> Damage {
    Damage::Malformed(cause.to_string())
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    pub fn entry(text: &str) -> Entry {
        let event = Event {
            subject: "n1".into(),
            parents: vec![],
            kind: "note.added".into(),
            data: Value::from(text).into(),
        };
        Entry::seal(Content {
            format: FORMAT,
            nonce: "00".into(),
            time: "2027-03-01T23:59:59Z".parse().unwrap(),
            height: 1,
            actor: "agent".into(),
            seen: vec![],
            events: vec![event],
        })
        .unwrap()
    }

    #[test]
    fn the_written_form_is_fixed() {
        assert_eq!(
            entry("a\nb").line,
            r#"{"format":1,"nonce":"00","time":"2027-03-01T23:59:59Z","height":1,"actor":"agent","seen":[],"events":[{"subject":"n1","parents":[],"type":"note.added","data":"a\nb"}]}"#
        );
    }

    #[test]
    fn a_newer_format_is_told_from_damage_whatever_its_shape() {
        let line = r#"{"format":2,"anything":true}"#;
        assert_eq!(Entry::open(&hash(line), line.as_bytes()), Err(Damage::Newer(2)));
        assert!(matches!(Entry::open(&hash("{}"), b"{}"), Err(Damage::Malformed(_))));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_reads_back_under_any_line_ending(text in any::<String>(), ending in prop::sample::select(vec!["", "\n", "\r\n"])) {
            let written = entry(&text);
            let bytes = format!("{}{ending}", written.line);
            prop_assert_eq!(Entry::open(&written.hash, bytes.as_bytes()), Ok(written));
        }

        #[test]
        fn any_changed_byte_is_noticed(at in any::<prop::sample::Index>(), flip in 1..=255u8) {
            let written = entry("text");
            let mut bytes = written.line.into_bytes();
            *at.get_mut(&mut bytes) ^= flip;
            prop_assert_eq!(Entry::open(&written.hash, &bytes), Err(Damage::Changed));
        }

        #[test]
        fn bytes_that_match_their_name_but_are_no_entry_are_refused(bytes in any::<Vec<u8>>()) {
            prop_assert!(Entry::open(&hash(&bytes), &bytes).is_err());
        }
    }
}
