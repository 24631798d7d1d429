//! Reading JSON that people and models wrote, in which a field may have any type.

use serde_json::Value;

use crate::{Error, ErrorCode, Result, Time};

pub(super) fn parse(name: &str, text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|cause| unreadable(name, cause))
}

pub(super) fn unreadable(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::BadInput,
        format!("{name} cannot be read: {cause}."),
        "Mend it. Nothing was imported.",
    )
}

/// Each line that is not blank, with its number.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

pub(super) trait Loose {
    /// As plain words; empty for null.
    fn words(&self) -> String;
    /// A list's items, or else the one value that stands in its place.
    fn items(&self) -> &[Value];

    fn said(&self) -> Option<String> {
        Some(self.words()).filter(|words| !words.is_empty())
    }

    fn each(&self) -> Vec<String> {
        self.items().iter().filter_map(Loose::said).collect()
    }

    /// In lower case, with `-` between its words.
    fn keyword(&self) -> String {
        self.words().to_lowercase().replace([' ', '_'], "-")
    }

    /// A moment without a zone is taken as UTC.
    fn time(&self) -> Option<Time> {
        let words = self.words();
        let forms = [words.clone(), format!("{words}Z"), format!("{words}T00:00:00Z")];
        forms.iter().find_map(|form| form.parse().ok()).map(Time)
    }
}

impl Loose for Value {
    fn words(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::String(text) => text.trim().into(),
            Self::Array(_) => self.each().join("; "),
            Self::Object(fields) => {
                let pair =
                    |(name, value): (&String, &Self)| Some(format!("{}: {}", label(name), value.said()?));
                Vec::from_iter(fields.iter().filter_map(pair)).join(", ")
            }
            // A spreadsheet or Python may have made the id 12 into 12.0.
            Self::Number(number) => number.to_string().trim_end_matches(".0").into(),
            Self::Bool(truth) => truth.to_string(),
        }
    }

    fn items(&self) -> &[Value] {
        match self {
            Self::Null => &[],
            Self::Array(items) => items,
            one => std::slice::from_ref(one),
        }
    }
}

pub(super) fn label(name: &str) -> String {
    name.replace('_', " ")
}
