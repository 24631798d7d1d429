//! Turns what a tool printed into findings and test counts.

mod report;
mod tsc;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::report::{Finding, Report, TestCounts};
use crate::Command;

/// An output format. The first six are hyperfixer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Parser {
    Raw,
    Tsc,
    BunTest,
    FastCheck,
    EslintJson,
    FindingsJson,
    Cargo,
    CargoTest,
    Nextest,
    Pytest,
    Unittest,
    Ruff,
    Mypy,
    GoTest,
    GoVet,
    Vitest,
    Jest,
    Mocha,
    NodeTest,
    Deno,
    Eslint,
    Biome,
    Junit,
    Sarif,
    Tap,
    Generic,
}

/// Reads the findings and test counts in `output`, which `command` printed while it ran in `cwd`.
pub fn read(_parser: Option<Parser>, _command: &Command, output: &str, _cwd: &Path) -> Report {
    tsc::read(output)
}

/// The best guess at why a command failed, for the hint of a run that has no findings.
pub fn likely_cause(output: &str, _cwd: &Path) -> Option<Finding> {
    output.lines().map(str::trim).rfind(|line| !line.is_empty()).map(Finding::new)
}
