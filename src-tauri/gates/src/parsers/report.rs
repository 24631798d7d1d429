//! What a parser makes of a command's output.

use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::place::Place;

/// Megabytes of short error lines would otherwise take many times their size in memory.
const MAX_FINDINGS: usize = 50_000;

/// One problem that a tool reported. Its JSON is hyperfixer's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, specta::Type)]
pub struct Finding {
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

impl Finding {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub(super) fn failed_test(name: &str, reason: &str) -> Self {
        let separator = if reason.is_empty() { "" } else { ": " };
        Self::new(format!("test failed: {name}{separator}{reason}"))
    }

    pub(super) fn at(self, place: Option<Place>) -> Self {
        let Some(Place { file, line, column }) = place else { return self };
        let file = file.strip_prefix("./").or(file.strip_prefix(".\\")).unwrap_or(file);
        Self { file: Some(file.to_owned()), line: Some(line), column, ..self }
    }

    pub(super) fn coded(self, code: Option<&str>) -> Self {
        Self { code: code.map(str::to_owned), ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct TestCounts {
    /// Tests that really executed, the failed ones included.
    pub ran: u32,
    pub failed: u32,
    /// Tests that prove nothing: skipped, left to do, or expected to fail.
    pub skipped: u32,
}

impl TestCounts {
    pub(super) const PASSED: Self = Self { ran: 1, failed: 0, skipped: 0 };
    pub(super) const FAILED: Self = Self { ran: 1, failed: 1, skipped: 0 };
    pub(super) const SKIPPED: Self = Self { ran: 0, failed: 0, skipped: 1 };

    /// `count` tests with the outcome that a runner calls `label`.
    pub(super) fn labelled(count: u32, label: &str) -> Option<Self> {
        let (ran, failed, skipped) = match label {
            "pass" | "passed" | "passing" | "xpassed" | "measured" => (count, 0, 0),
            "fail" | "failed" | "failing" | "cancelled" | "timed" => (count, count, 0),
            "skip" | "skipped" | "ignored" | "pending" | "todo" | "xfailed" | "expected" => (0, 0, count),
            "deselected" => (0, 0, 0),
            _ => return None,
        };
        Some(Self { ran, failed, skipped })
    }

    /// Reads a list such as `2 failed, 1 passed`. `None` if no item in it is about tests.
    pub(super) fn listed(list: &str) -> Option<Self> {
        Self::sum(list.split([',', ';', '|']).filter_map(|item| {
            let mut words = item.split_whitespace();
            Self::labelled(words.next()?.parse().ok()?, words.next()?)
        }))
    }

    /// `None` for no suites at all.
    pub(super) fn sum(suites: impl IntoIterator<Item = Self>) -> Option<Self> {
        suites.into_iter().reduce(Add::add)
    }
}

impl Add for TestCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            ran: self.ran.saturating_add(other.ran),
            failed: self.failed.saturating_add(other.failed),
            skipped: self.skipped.saturating_add(other.skipped),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// `None` when the output does not say how many tests ran, which is not the same as zero.
    pub tests: Option<TestCounts>,
}

impl FromIterator<Finding> for Report {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Self {
        Self { findings: findings.into_iter().take(MAX_FINDINGS).collect(), tests: None }
    }
}
