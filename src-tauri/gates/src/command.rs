//! A command as a project spells it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An array is argv, with no shell. A string runs in the platform's shell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, specta::Type)]
#[serde(untagged, expecting = "a command: a string, or an array of strings")]
pub enum Command {
    Argv(Vec<String>),
    Shell(String),
}

impl Command {
    pub fn argv<S: Into<String>>(words: impl IntoIterator<Item = S>) -> Self {
        Self::Argv(words.into_iter().map(Into::into).collect())
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Argv(words) => words.first().is_none_or(String::is_empty),
            Self::Shell(line) => line.trim().is_empty(),
        }
    }

    /// Everything that could name a program or a file, the words inside `sh -c "..."` included.
    pub fn words(&self) -> Vec<&str> {
        let (mut words, texts): (Vec<&str>, _) = match self {
            Self::Argv(argv) => (argv.iter().map(String::as_str).collect(), argv.as_slice()),
            Self::Shell(line) => (Vec::new(), std::slice::from_ref(line)),
        };
        for text in texts {
            words.extend(text.split(|c: char| c.is_whitespace() || "\"'`;&|()<>=".contains(c)));
            // A quoted name may hold spaces.
            for mark in ['"', '\''] {
                words.extend(text.split(mark).skip(1).step_by(2));
            }
        }
        let mut seen = std::collections::HashSet::new();
        words.retain(|word| !word.is_empty() && seen.insert(*word));
        words
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shell(line) => f.write_str(line),
            Self::Argv(words) => {
                let quoted: Vec<String> = words.iter().map(|word| quote(word)).collect();
                f.write_str(&quoted.join(" "))
            }
        }
    }
}

/// One word for a POSIX shell, quoted only when it has to be.
pub fn quote(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:=@%+,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn argv_is_shown_as_it_would_be_typed() {
        let command = Command::argv(["grep", "-q", "it's here", "", "src/a.rs"]);
        assert_eq!(command.to_string(), r"grep -q 'it'\''s here' '' src/a.rs");
    }

    #[test]
    fn words_reach_into_scripts_and_flags() {
        let command = Command::argv(["sh", "-c", "./a.sh&&lint --config=b.toml 'c d.txt'"]);
        for word in ["sh", "./a.sh", "lint", "b.toml", "c d.txt"] {
            assert!(command.words().contains(&word), "{word}");
        }
    }
}
