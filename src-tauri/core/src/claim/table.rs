//! Claims about what a table's rows say, and how they square with other files.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use specta::Type;

/// The rows in which a column holds one of some values, or none of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RowFilter {
    pub column: String,
    pub negated: bool,
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "test", rename_all = "kebab-case")]
pub enum CellTest {
    Is {
        values: Vec<String>,
    },
    IsNot {
        values: Vec<String>,
    },
    Filled,
    Unique,
    /// Numbers, or dates.
    Between {
        low: String,
        high: String,
    },
    /// A cell on either side may list several values, with semicolons between them.
    In {
        table: String,
        column: String,
        having: Option<RowFilter>,
    },
    /// It stands in that file word for word.
    QuotedIn {
        file: String,
    },
    /// It stands word for word in the file that its row names in that column.
    QuotedFrom {
        column: String,
    },
    /// It names a file that is not empty.
    File,
    /// It names a file whose SHA-256 begins as that column says.
    Hashed {
        column: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "that", rename_all = "kebab-case")]
pub enum TableTest {
    Every {
        column: String,
        cell: CellTest,
        only: Option<RowFilter>,
    },
    Some {
        rows: RowFilter,
    },
    Total {
        column: String,
        max: String,
    },
    /// The column names every file in the folder.
    Lists {
        column: String,
        folder: String,
    },
}

fn any_of(values: &[String]) -> String {
    values.join(" or ")
}

impl RowFilter {
    fn read(words: &[String]) -> Option<Self> {
        let [column, verb, values @ ..] = words else { return None };
        let negated = ["is", "is-not"].iter().position(|known| known == verb)? == 1;
        (!values.is_empty()).then(|| Self { column: column.clone(), negated, values: values.into() })
    }

    fn words(&self) -> Vec<String> {
        let verb = if self.negated { "is-not" } else { "is" };
        [&[self.column.clone(), verb.into()], &self.values[..]].concat()
    }

    fn describe(&self) -> String {
        format!("{} is {}{}", self.column, if self.negated { "not " } else { "" }, any_of(&self.values))
    }

    pub(super) fn admits(&self, cell: &str) -> bool {
        let cell = super::document::plain(cell);
        self.values.iter().any(|value| super::document::plain(value) == cell) != self.negated
    }
}

/// The words before `keyword`, and the filter after it.
fn split_filter<'a>(words: &'a [String], keyword: &str) -> Option<(&'a [String], Option<RowFilter>)> {
    match words.iter().position(|word| word == keyword) {
        Some(at) => Some((&words[..at], Some(RowFilter::read(&words[at + 1..])?))),
        None => Some((words, None)),
    }
}

fn filter_words(keyword: &str, filter: &Option<RowFilter>) -> Vec<String> {
    filter.iter().flat_map(|filter| [vec![keyword.into()], filter.words()].concat()).collect()
}

impl CellTest {
    fn read(words: &[String]) -> Option<Self> {
        let (verb, rest) = words.split_first()?;
        Some(match (verb.as_str(), rest) {
            ("is", [_, ..]) => Self::Is { values: rest.into() },
            ("is-not", [_, ..]) => Self::IsNot { values: rest.into() },
            ("filled", []) => Self::Filled,
            ("unique", []) => Self::Unique,
            ("between", [low, high]) => Self::Between { low: low.clone(), high: high.clone() },
            ("in", _) => {
                let ([table, column], having) = split_filter(rest, "having")? else { return None };
                Self::In { table: table.clone(), column: column.clone(), having }
            }
            ("quoted-in", [file]) => Self::QuotedIn { file: file.clone() },
            ("quoted-from", [column]) => Self::QuotedFrom { column: column.clone() },
            ("file", []) => Self::File,
            ("hashed", [column]) => Self::Hashed { column: column.clone() },
            _ => return None,
        })
    }

    fn words(&self) -> Vec<String> {
        let (verb, rest) = match self.clone() {
            Self::Is { values } => ("is", values),
            Self::IsNot { values } => ("is-not", values),
            Self::Filled => ("filled", Vec::new()),
            Self::Unique => ("unique", Vec::new()),
            Self::Between { low, high } => ("between", vec![low, high]),
            Self::In { table, column, having } => {
                ("in", [vec![table, column], filter_words("having", &having)].concat())
            }
            Self::QuotedIn { file } => ("quoted-in", vec![file]),
            Self::QuotedFrom { column } => ("quoted-from", vec![column]),
            Self::File => ("file", Vec::new()),
            Self::Hashed { column } => ("hashed", vec![column]),
        };
        [vec![verb.into()], rest].concat()
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Self::Is { values } => format!("is {}", any_of(values)),
            Self::IsNot { values } => format!("is not {}", any_of(values)),
            Self::Filled => "is filled in".into(),
            Self::Unique => "is different".into(),
            Self::Between { low, high } => format!("is between {low} and {high}"),
            Self::In { table, column, having } => {
                let having = having.as_ref().map(|filter| format!(" whose {}", filter.describe()));
                format!("is listed under {column} in a row of `{table}`{}", having.unwrap_or_default())
            }
            Self::QuotedIn { file } => format!("stands word for word in `{file}`"),
            Self::QuotedFrom { column } => format!("stands word for word in the file named under {column}"),
            Self::File => "is the path of a file".into(),
            Self::Hashed { column } => format!("is the path of a file with the SHA-256 under {column}"),
        }
    }
}

impl TableTest {
    pub(super) fn read(kind: &str, words: &[String]) -> Option<Self> {
        Some(match (kind, words) {
            ("every", [column, rest @ ..]) => {
                let (cell, only) = split_filter(rest, "where")?;
                Self::Every { column: column.clone(), cell: CellTest::read(cell)?, only }
            }
            ("some", _) => Self::Some { rows: RowFilter::read(words)? },
            ("total", [column, max]) => Self::Total { column: column.clone(), max: max.clone() },
            ("lists", [column, folder]) => Self::Lists { column: column.clone(), folder: folder.clone() },
            _ => return None,
        })
    }

    pub(super) fn words(&self) -> (&'static str, Vec<String>) {
        match self.clone() {
            Self::Every { column, cell, only } => {
                ("every", [vec![column], cell.words(), filter_words("where", &only)].concat())
            }
            Self::Some { rows } => ("some", rows.words()),
            Self::Total { column, max } => ("total", vec![column, max]),
            Self::Lists { column, folder } => ("lists", vec![column, folder]),
        }
    }

    pub(super) fn describe(&self, path: &str) -> String {
        match self {
            Self::Every { column, cell, only } => {
                let only = only.as_ref().map(|filter| format!(", where {}", filter.describe()));
                format!("in `{path}` every {column} {}{}", cell.describe(), only.unwrap_or_default())
            }
            Self::Some { rows } => format!("`{path}` has a row whose {}", rows.describe()),
            Self::Total { column, max } => {
                format!("in `{path}` the column {column} adds up to {max} at most")
            }
            Self::Lists { column, folder } => {
                format!("`{path}` has the path of every file in `{folder}` under {column}")
            }
        }
    }

    /// The other file or folder that it names.
    pub(super) fn other_path_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Every {
                cell: CellTest::In { table: path, .. } | CellTest::QuotedIn { file: path },
                ..
            }
            | Self::Lists { folder: path, .. } => Some(path),
            _ => None,
        }
    }
}

/// The values that a cell lists.
pub(super) fn listed(cell: &str) -> HashSet<String> {
    cell.split(';').map(super::document::plain).filter(|value| !value.is_empty()).collect()
}
