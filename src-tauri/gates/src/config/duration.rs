//! Lengths of time as people write them.

use std::fmt;
use std::time::Duration;

use jiff::SignedDuration;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Result};

/// Reads `50ms`, `10m` or `1h30m`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let duration = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => text.trim().parse::<SignedDuration>().ok().and_then(|signed| signed.try_into().ok()),
    };
    duration.filter(|duration| !duration.is_zero()).ok_or_else(|| Error::BadDuration(text.to_owned()))
}

/// A time limit, stored as text such as `10m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, specta::Type)]
pub struct Timeout(#[specta(type = String)] pub Duration);

impl fmt::Display for Timeout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds = self.0.as_millis().max(1);
        let mut units = [(3_600_000, "h"), (60_000, "m"), (1000, "s")].into_iter();
        let (size, unit) = units.find(|(size, _)| milliseconds.is_multiple_of(*size)).unwrap_or((1, "ms"));
        write!(f, "{}{unit}", milliseconds / size)
    }
}

impl Serialize for Timeout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Timeout {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a length of time, such as \"10m\"")]
        enum Written {
            Text(String),
            Seconds(f64),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Text(text) => text,
            Written::Seconds(seconds) => seconds.to_string(),
        };
        parse_duration(&text)
            .map(Self)
            .map_err(|error| de::Error::custom(format!("{error}, such as \"10m\"")))
    }
}
