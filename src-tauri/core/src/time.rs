//! A moment, as the log, JSON and the app all spell it.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use specta::Type;

/// RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(transparent)]
pub struct Time(#[specta(type = String)] pub Timestamp);

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.strftime("%Y-%m-%d %H:%M UTC").fmt(formatter)
    }
}
