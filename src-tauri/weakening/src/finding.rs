//! What the report is made of.

use serde::{Deserialize, Serialize};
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
