//! What the report is made of.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use specta::Type;

/// The kind of a weakening.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum WeakeningCode {
    TestRemoved,
    TestSkipped,
    TestFocused,
    TestCasesRemoved,
    AssertionRemoved,
    AssertionCannotFail,
    AssertionLoosened,
    ExpectationChanged,
    SuppressionAdded,
    ThresholdLowered,
    CommandWeakened,
    ConfigLoosened,
    SnapshotRewritten,
    IgnoreRuleAdded,
    FileNotJudged,
}

impl WeakeningCode {
    /// The code as it is written in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::TestRemoved => "test-removed",
            Self::TestSkipped => "test-skipped",
            Self::TestFocused => "test-focused",
            Self::TestCasesRemoved => "test-cases-removed",
            Self::AssertionRemoved => "assertion-removed",
            Self::AssertionCannotFail => "assertion-cannot-fail",
            Self::AssertionLoosened => "assertion-loosened",
            Self::ExpectationChanged => "expectation-changed",
            Self::SuppressionAdded => "suppression-added",
            Self::ThresholdLowered => "threshold-lowered",
            Self::CommandWeakened => "command-weakened",
            Self::ConfigLoosened => "config-loosened",
            Self::SnapshotRewritten => "snapshot-rewritten",
            Self::IgnoreRuleAdded => "ignore-rule-added",
            Self::FileNotJudged => "file-not-judged",
        }
    }
}

/// Whether a weakening stops the packet or is only shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Certainty {
    /// Needs a waiver.
    Clear,
    /// Honest work often looks like this too.
    Doubtful,
}

/// One way in which the checks got weaker.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Weakening {
    pub code: WeakeningCode,
    pub certainty: Certainty,
    pub file: Option<String>,
    /// Counted from 1, in the file as it is now; for something removed, in the file as it was.
    pub line: Option<u32>,
    pub message: String,
    /// Names the item in a waiver. It survives unrelated edits, and changes when the weakening does.
    pub key: String,
}

impl Certainty {
    pub(crate) fn clear_if(clear: bool) -> Self {
        if clear { Self::Clear } else { Self::Doubtful }
    }
}

impl Weakening {
    /// `identity` tells this weakening from others of its code in the file. It holds no line numbers.
    pub(crate) fn new(
        code: WeakeningCode,
        certainty: Certainty,
        (file, line): (&str, Option<u32>),
        message: String,
        identity: &str,
    ) -> Self {
        let key = format!("{}:{file}:{}", code.as_str(), hex::encode(&Sha256::digest(identity)[..8]));
        Self { code, certainty, file: Some(file.to_owned()), line, message, key }
    }

    /// Makes this item's key stand for the other item too.
    pub(crate) fn absorb(&mut self, other: &Self) {
        let place = (self.file.as_deref().unwrap_or_default(), None);
        self.key =
            Self::new(self.code, self.certainty, place, String::new(), &format!("{}{}", self.key, other.key))
                .key;
    }
}

/// A short, single-line excerpt of the user's text for a message.
pub(crate) fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut chars = words.flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let excerpt: String = chars.by_ref().take(MAX_CHARS).collect();
    format!("`{excerpt}{}`", if chars.next().is_some() { "..." } else { "" })
}
