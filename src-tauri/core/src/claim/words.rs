//! A claim as it is typed: `contains report.md "Next steps"`.

use std::str::FromStr;

use sprag_gates::Command;

use super::{Claim, TableTest};
use crate::{Error, ErrorCode, Result};

const PROGRAM: [&str; 2] = ["sprag", "claim"];

impl Claim {
    pub fn from_words(words: &[String]) -> Result<Self> {
        Self::read(words).ok_or_else(unreadable)
    }

    fn read(words: &[String]) -> Option<Self> {
        let [kind, first, rest @ ..] = words else { return None };
        let path = first.clone();
        Some(match (kind.as_str(), rest) {
            ("exists", []) => Self::Exists { path },
            ("absent", []) => Self::Absent { path },
            ("hash", [sha256]) => Self::Hash { path, sha256: sha256.clone() },
            ("contains", [_, ..]) => Self::Contains { path, text: rest.join(" ") },
            ("lacks", [_, ..]) => Self::Lacks { path, phrases: rest.into() },
            ("words", [min]) => Self::Words { path, min: min.parse().ok()?, max: None },
            ("words", [min, max]) => {
                Self::Words { path, min: min.parse().ok()?, max: Some(max.parse().ok()?) }
            }
            ("sections", [_, ..]) => Self::Sections { path, headings: rest.into() },
            ("rows", [min, columns @ ..]) => {
                Self::Rows { path, min: min.parse().ok()?, columns: columns.into() }
            }
            ("files", [min]) => Self::Files { path, min: min.parse().ok()? },
            ("exits", [command, prints @ ..]) if prints.len() < 2 => Self::Exits {
                command: command.clone(),
                code: first.parse().ok()?,
                prints: prints.first().cloned(),
            },
            ("edited", [original, percent]) => {
                Self::Edited { path, original: original.clone(), percent: percent.parse().ok()? }
            }
            ("unlike", [other, percent]) => {
                Self::Unlike { path, other: other.clone(), percent: percent.parse().ok()? }
            }
            _ => Self::Table { path, test: TableTest::read(kind, rest)? },
        })
    }

    fn words(&self) -> Vec<String> {
        let (kind, first, rest) = match self.clone() {
            Self::Exists { path } => ("exists", path, Vec::new()),
            Self::Absent { path } => ("absent", path, Vec::new()),
            Self::Hash { path, sha256 } => ("hash", path, vec![sha256]),
            Self::Contains { path, text } => ("contains", path, vec![text]),
            Self::Lacks { path, phrases } => ("lacks", path, phrases),
            Self::Words { path, min, max } => {
                ("words", path, [min].into_iter().chain(max).map(|number| number.to_string()).collect())
            }
            Self::Sections { path, headings } => ("sections", path, headings),
            Self::Rows { path, min, columns } => ("rows", path, [vec![min.to_string()], columns].concat()),
            Self::Files { path, min } => ("files", path, vec![min.to_string()]),
            Self::Table { path, test } => (test.words().0, path, test.words().1),
            Self::Edited { path, original, percent } => ("edited", path, vec![original, percent.to_string()]),
            Self::Unlike { path, other, percent } => ("unlike", path, vec![other, percent.to_string()]),
            Self::Exits { command, code, prints } => {
                ("exits", code.to_string(), [command].into_iter().chain(prints).collect())
            }
        };
        [kind.into(), first].into_iter().chain(rest).collect()
    }

    /// The line that reads back as this claim.
    pub fn line(&self) -> String {
        shlex::try_join(self.words().iter().map(String::as_str)).unwrap_or_default()
    }

    pub(super) fn command(&self) -> Command {
        Command::argv(PROGRAM.map(String::from).into_iter().chain(self.words()))
    }

    /// The claim that the command would try, if it is one.
    pub(crate) fn in_command(command: &Command) -> Option<Self> {
        let Command::Argv(argv) = command else { return None };
        argv.split_at_checked(PROGRAM.len())
            .filter(|(program, _)| *program == PROGRAM)
            .and_then(|(_, words)| Self::read(words))
    }
}

/// Words are split and quoted as in a POSIX shell.
impl FromStr for Claim {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        Self::from_words(&shlex::split(line).ok_or_else(unreadable)?)
    }
}

fn unreadable() -> Error {
    Error::new(
        ErrorCode::BadInput,
        "That is not a claim that Sprag can read.",
        "Write one of: exists PATH, absent PATH, hash PATH SHA256, contains PATH TEXT, lacks PATH PHRASE..., \
         words PATH MIN [MAX], sections PATH HEADING..., rows PATH MIN [COLUMN...], files FOLDER MIN, \
         exits CODE COMMAND [TEXT]. `sprag help claim` has those for tables.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_comes_back_from_its_command() {
        for line in [
            "exists a",
            "absent 'a b'",
            "hash a 00",
            "contains a two words",
            "lacks a x 'y z'",
            "words a 1",
            "words a 1 2",
            "sections a One Two",
            "rows a 3 Name",
            "files a 2",
            "every a Kind is x y where Done is-not no",
            "every a Id in b Key having Open is yes where Kind is x",
            "every a File hashed Sum",
            "some a Kind is x",
            "total a Cost 9",
            "lists a File b",
            "edited a b 30",
            "unlike a b 30",
            "exits 1 'make test' failed",
        ] {
            let claim: Claim = line.parse().unwrap();
            assert_eq!(Claim::in_command(&claim.command()), Some(claim));
        }
    }
}
