//! Tries a claim against the world as it is now.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    time::Instant,
};

use sha2::{Digest, Sha256};
use sprag_gates::{Command, parsers};

use super::{Claim, document};
use crate::{
    Project, Result,
    content::Content,
    evidence::{Outcome, Run, Runnable},
    project::read_up_to,
    text,
};

const MAX_TEXT_BYTES: usize = 32 << 20;

/// Why the claim does not hold.
pub(crate) type Verdict<T = ()> = std::result::Result<T, String>;

impl Project {
    /// The run of `sprag claim ...`.
    pub(crate) fn run_claim(&self, claim: Claim, runnable: &Runnable, content: &Content) -> Result<Run> {
        let started = Instant::now();
        let claim = claim.checked(runnable.cwd.as_deref())?;
        let (verdict, output) = match &claim {
            Claim::Exits { command, code, prints } => {
                let inner = Runnable { command: Command::Shell(command.clone()), ..runnable.clone() };
                let run = self.execute(&inner, content)?;
                let output = self.output_of(&run);
                let verdict = match prints {
                    _ if run.exit_code != Some(*code) || run.outcome == Outcome::NoTests => {
                        Err(format!("it {}", run.shortfall()))
                    }
                    Some(text) if !output.contains(text) => Err(format!("it did not print “{text}”")),
                    _ => Ok(()),
                };
                (verdict, run.tail)
            }
            _ => (self.try_on_files(&claim), String::new()),
        };
        let cause = verdict.err().map(|message| parsers::Finding {
            file: claim.clone().path_mut().cloned(),
            message,
            ..Default::default()
        });
        Ok(Run {
            runnable: Runnable { command: self.privacy.masked(&runnable.command), ..runnable.clone() },
            name: None,
            axis: None,
            packet: None,
            outcome: if cause.is_none() { Outcome::Passed } else { Outcome::Failed },
            exit_code: Some(cause.is_some().into()),
            duration_ms: u32::try_from(started.elapsed().as_millis()).unwrap_or(u32::MAX),
            tests: None,
            cause: cause.map(|cause| self.clean_cause(cause)),
            output_hash: sprag_log::hash(&output),
            tail: output,
            commit: content.commit()?,
            digest: content.digest.clone(),
            wrote: Vec::new(),
        })
    }

    pub(super) fn try_on_files(&self, claim: &Claim) -> Verdict {
        let require = |holds: bool, why: String| if holds { Ok(()) } else { Err(why) };
        match claim {
            Claim::Exists { path } => self.locate(path).map(drop),
            Claim::Absent { path } => {
                require(self.root.join(path).symlink_metadata().is_err(), format!("{path} exists"))
            }
            Claim::Hash { path, sha256 } => {
                let found =
                    sha256_of(&self.locate_file(path)?).map_err(|cause| format!("{path}: {cause}"))?;
                require(found == *sha256, format!("{path} has the SHA-256 {found}"))
            }
            Claim::Contains { path, text } => require(
                document::plain(&self.text_of(path)?).contains(&document::plain(text)),
                format!("{path} does not contain “{text}”"),
            ),
            Claim::Lacks { path, phrases } => {
                let text = document::plain(&self.text_of(path)?);
                let found = phrases.iter().find(|phrase| document::says(&text, &document::plain(phrase)));
                found.map_or(Ok(()), |phrase| Err(format!("{path} says “{phrase}”")))
            }
            Claim::Words { path, min, max } => {
                let words = document::word_count(&self.text_of(path)?);
                let range = *min as usize..=max.map_or(usize::MAX, |max| max as usize);
                require(range.contains(&words), format!("{path} has {}", text::count(words, "word")))
            }
            Claim::Sections { path, headings } => {
                let missing = document::missing_sections(&self.text_of(path)?, headings);
                require(missing.is_empty(), format!("{path} has no text under: {}", text::some_of(&missing)))
            }
            Claim::Rows { path, min, columns } => {
                let rows = document::filled_rows(path, &self.text_of(path)?, columns)
                    .map_err(|why| format!("{path} {why}"))?;
                require(rows >= *min as usize, format!("{path} has {}", text::count(rows, "row")))
            }
            Claim::Files { path, min } => {
                let files = count_files(self.locate(path)?, *min as usize);
                require(files >= *min as usize, format!("{path} holds {}", text::count(files, "file")))
            }
            Claim::Table { path, test } => self.try_table(path, test),
            Claim::Edited { path, original, percent } => self.try_edited(path, original, *percent),
            Claim::Unlike { path, other, percent } => self.try_unlike(path, other, *percent),
            Claim::Exits { .. } => unreachable!("a command is run, not read"),
        }
    }

    /// A claim from the log must not become a way to read the rest of the machine.
    pub(super) fn locate(&self, path: &str) -> Verdict<PathBuf> {
        let found =
            dunce::canonicalize(self.root.join(path)).map_err(|_| format!("{path} does not exist"))?;
        if found.starts_with(&self.root) {
            Ok(found)
        } else {
            Err(format!("{path} leads out of the project"))
        }
    }

    pub(crate) fn locate_file(&self, path: &str) -> Verdict<PathBuf> {
        Some(self.locate(path)?).filter(|found| found.is_file()).ok_or_else(|| format!("{path} is no file"))
    }

    pub(crate) fn text_of(&self, path: &str) -> Verdict<String> {
        let bytes = read_up_to(&self.locate_file(path)?, MAX_TEXT_BYTES).map_err(|error| error.message)?;
        match bytes.unwrap_or_default() {
            bytes if bytes.len() > MAX_TEXT_BYTES => {
                Err(format!("{path} is over {} MB", MAX_TEXT_BYTES >> 20))
            }
            bytes => text::decode(&bytes).ok_or_else(|| format!("{path} is not text")),
        }
    }
}

pub(crate) fn sha256_of(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (fs::File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            read => hasher.update(&buffer[..read]),
        }
    }
}

/// Stops at `enough`. Hidden files, such as `.gitkeep`, do not count.
fn count_files(folder: PathBuf, enough: usize) -> usize {
    let (mut count, mut folders) = (0, vec![folder]);
    while count < enough
        && let Some(folder) = folders.pop()
    {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            match entry.metadata() {
                Ok(it) if it.is_dir() => folders.push(entry.path()),
                Ok(it) if it.is_file() && it.len() > 0 => count += 1,
                _ => {}
            }
        }
    }
    count
}
