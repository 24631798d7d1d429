//! Claims: predicates about the world that can be tried again.
//!
//! A claim is tried as the command `sprag claim WORDS...`, which Sprag answers without starting a process.
//! So its result is evidence like any other, and serves criteria, axes and approvals alike.

mod compare;
pub(crate) mod document;
mod replay;
mod table;
mod test;
mod words;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::Command;

pub use self::replay::{ClaimOutcome, ClaimsAudit, TriedClaim};
pub use self::table::{CellTest, RowFilter, TableTest};
pub(crate) use self::test::sha256_of;
use crate::{
    Error, ErrorCode, Project, Result,
    evidence::{Runnable, Verified, VerifyOptions, can_fail},
    text,
};

/// Paths start at the project's root and stay inside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "is", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Claim {
    Exists {
        path: String,
    },
    Absent {
        path: String,
    },
    Hash {
        path: String,
        sha256: String,
    },
    /// Letter case and line breaks make no difference, here or to `Lacks`.
    Contains {
        path: String,
        text: String,
    },
    /// The file exists, and holds none of the phrases.
    Lacks {
        path: String,
        phrases: Vec<String>,
    },
    Words {
        path: String,
        min: u32,
        #[serde(default)]
        max: Option<u32>,
    },
    /// The Markdown file has these headings, each with something under it.
    Sections {
        path: String,
        headings: Vec<String>,
    },
    /// A table (CSV, TSV or Markdown) has at least `min` rows, and every row fills these columns.
    Rows {
        path: String,
        min: u32,
        #[serde(default)]
        columns: Vec<String>,
    },
    /// The folder holds at least `min` files that are not empty, at any depth.
    Files {
        path: String,
        min: u32,
    },
    Table {
        path: String,
        test: TableTest,
    },
    /// At most this share of the original's lines was changed.
    Edited {
        path: String,
        original: String,
        percent: u32,
    },
    /// The two share at most this much of their wording.
    Unlike {
        path: String,
        other: String,
        percent: u32,
    },
    /// A shell line.
    Exits {
        command: String,
        #[serde(default)]
        code: i32,
        #[serde(default)]
        prints: Option<String>,
    },
}

impl Claim {
    pub fn runs_a_command(&self) -> bool {
        matches!(self, Self::Exits { .. })
    }

    /// As a statement, for people.
    pub fn describe(&self) -> String {
        let quoted = |items: &[String]| Vec::from_iter(items.iter().map(|it| format!("“{it}”"))).join(", ");
        let count = |number: &u32, noun| text::count(*number as usize, noun);
        match self {
            Self::Exists { path } => format!("`{path}` exists"),
            Self::Absent { path } => format!("`{path}` does not exist"),
            Self::Hash { path, sha256 } => format!("`{path}` has the SHA-256 {sha256}"),
            Self::Contains { path, text } => format!("`{path}` contains “{text}”"),
            Self::Lacks { path, phrases } => format!("`{path}` never says {}", quoted(phrases)),
            Self::Words { path, min, max: None } => format!("`{path}` has at least {}", count(min, "word")),
            Self::Words { path, min, max: Some(max) } => format!("`{path}` has {min} to {max} words"),
            Self::Sections { path, headings } => {
                format!("`{path}` has text under the headings {}", quoted(headings))
            }
            Self::Rows { path, min, columns } => {
                let filled = (!columns.is_empty()).then(|| format!(", each with {}", quoted(columns)));
                format!(
                    "`{path}` has a table of at least {}{}",
                    count(min, "row"),
                    filled.unwrap_or_default()
                )
            }
            Self::Files { path, min } => format!("`{path}` holds at least {}", count(min, "file")),
            Self::Table { path, test } => test.describe(path),
            Self::Edited { path, original, percent } => {
                format!("`{path}` changes at most {percent}% of the lines of `{original}`")
            }
            Self::Unlike { path, other, percent } => {
                format!("`{path}` shares at most {percent}% of its wording with `{other}`")
            }
            Self::Exits { command, code, prints } => {
                let prints = prints.as_ref().map(|text| format!(" and prints “{text}”"));
                format!("`{command}` exits {code}{}", prints.unwrap_or_default())
            }
        }
    }

    /// The claim in its stored form, unless it is malformed or could never fail. `cwd` is where its path starts.
    pub fn checked(mut self, cwd: Option<&str>) -> Result<Self> {
        let refuse = |code, why: &str| {
            Err(Error::new(code, format!("That claim {why}."), "`sprag help claim` lists the forms."))
        };
        let blank = |items: &[String]| items.iter().any(|item| item.trim().is_empty());
        match &mut self {
            Self::Hash { sha256, .. } => {
                *sha256 = sha256.trim().to_lowercase().trim_start_matches("sha256:").into();
                if !sprag_log::is_hash(sha256) {
                    return refuse(ErrorCode::BadInput, "needs a SHA-256 of 64 hex digits");
                }
            }
            Self::Contains { text, .. } | Self::Exits { prints: Some(text), .. }
                if text.trim().is_empty() =>
            {
                return refuse(ErrorCode::BadInput, "names no text");
            }
            Self::Lacks { phrases: items, .. } | Self::Sections { headings: items, .. }
                if items.is_empty() || blank(items) =>
            {
                return refuse(ErrorCode::BadInput, "names no text");
            }
            Self::Words { min, max: Some(max), .. } if *min > *max => {
                return refuse(ErrorCode::BadInput, "has a minimum above its maximum");
            }
            Self::Exits { command, code: 0, .. } if !can_fail(&Command::Shell(command.clone())) => {
                return refuse(ErrorCode::CannotFail, "cannot fail, so it would prove nothing");
            }
            _ => {}
        }
        if let Some(path) = self.path_mut() {
            *path = inside_project(cwd, path)?;
        }
        let other = match &mut self {
            Self::Table { test, .. } => test.other_path_mut(),
            Self::Edited { original: other, .. } | Self::Unlike { other, .. } => Some(other),
            _ => None,
        };
        if let Some(path) = other {
            *path = inside_project(cwd, path)?;
        }
        Ok(self)
    }

    fn path_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Exists { path }
            | Self::Absent { path }
            | Self::Hash { path, .. }
            | Self::Contains { path, .. }
            | Self::Lacks { path, .. }
            | Self::Words { path, .. }
            | Self::Sections { path, .. }
            | Self::Rows { path, .. }
            | Self::Table { path, .. }
            | Self::Edited { path, .. }
            | Self::Unlike { path, .. }
            | Self::Files { path, .. } => Some(path),
            Self::Exits { .. } => None,
        }
    }

    pub(crate) fn runnable(&self) -> Runnable {
        Runnable { command: self.command(), cwd: None, timeout: None }
    }
}

/// The path from the project's root, with forward slashes.
pub(crate) fn inside_project(cwd: Option<&str>, path: &str) -> Result<String> {
    let outside = || {
        let message = format!("A claim is about a file in the project, and “{path}” is none.");
        Error::new(ErrorCode::BadInput, message, "Give a relative path, or use a command: exits 0 COMMAND.")
    };
    if path.starts_with(['/', '\\']) || path.get(1..2) == Some(":") {
        return Err(outside());
    }
    let mut parts = Vec::new();
    for part in cwd.unwrap_or_default().split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop().ok_or_else(outside)?,
            name => parts.push(name),
        }
    }
    if parts.is_empty() { Err(outside()) } else { Ok(parts.join("/")) }
}

impl Project {
    /// A claim as the caller typed it, from the folder that they are in.
    pub(crate) fn admit_claim(&self, mut claim: Claim) -> Result<Claim> {
        self.privacy.refuse_secret(&claim.describe())?;
        let mut cwd = self.cwd.as_deref();
        if let Some(path) = claim.path_mut()
            && let Ok(within) = std::path::Path::new(path).strip_prefix(&self.root)
        {
            (*path, cwd) = (within.to_string_lossy().into(), None);
        }
        claim.checked(cwd)
    }

    /// Tries the claim, and records the result as evidence.
    pub fn claim(&self, claim: Claim, options: VerifyOptions) -> Result<Verified> {
        self.verify_runnable(self.admit_claim(claim)?.runnable(), options)
    }
}
