//! When to tell: once, again at most daily, and never in quiet hours.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp, ZonedDateTime, civil};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::Item;

const REPEAT: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Serialize, Deserialize, Type)]
#[serde(default, rename_all = "camelCase")]
pub struct AlertSettings {
    pub notify: bool,
    pub quiet_hours: Option<QuietHours>,
    /// A shell line of the person's own, run on each alert.
    pub command: String,
    /// Whether closing the window leaves Sprag in the tray.
    pub stay_in_tray: bool,
}

impl Default for AlertSettings {
    fn default() -> Self {
        Self { notify: true, quiet_hours: None, command: String::new(), stay_in_tray: true }
    }
}

/// Hours of the local day. They may span midnight.
#[derive(Clone, Copy, Serialize, Deserialize, Type)]
pub struct QuietHours {
    pub from: i8,
    pub until: i8,
}

impl QuietHours {
    fn cover(self, time: civil::Time) -> bool {
        let since_start = |hour: i8| (i32::from(hour) - i32::from(self.from)).rem_euclid(24);
        since_start(time.hour()) < since_start(self.until)
    }
}

/// When each item was last told. It is kept on disk, so that a restart repeats nothing.
pub struct Told {
    file: PathBuf,
    times: BTreeMap<String, Timestamp>,
}

impl Told {
    pub fn load(file: PathBuf) -> Self {
        let times = std::fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { file, times: times.unwrap_or_default() }
    }

    /// The items to tell now, which from here on count as told.
    pub fn news(&mut self, items: &[Item], settings: &AlertSettings, now: &ZonedDateTime) -> Vec<Item> {
        if settings.quiet_hours.is_some_and(|quiet| quiet.cover(now.time())) {
            return Vec::new();
        }
        let now = now.timestamp();
        self.times.retain(|_, told| now.duration_since(*told).abs() < REPEAT);
        // With its date in the key, a snoozed loop is news when it falls due again.
        let key = |item: &Item| format!("{} {}", item.id, item.due.unwrap_or_default().0);
        let news = Vec::from_iter(items.iter().filter(|item| !self.times.contains_key(&key(item))).cloned());
        if !news.is_empty() {
            self.times.extend(news.iter().map(|item| (key(item), now)));
            // At worst, a restart tells it once more.
            let _ = sprag_gates::tree::write_atomically(
                &self.file,
                &serde_json::to_vec(&self.times).unwrap_or_default(),
            );
        }
        news
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(id: &str) -> Item {
        Item { id: id.into(), ..Item::default() }
    }

    #[test]
    fn an_item_is_told_daily_outside_quiet_hours_across_restarts_and_sleep() {
        let folder = tempfile::tempdir().unwrap();
        let settings =
            AlertSettings { quiet_hours: Some(QuietHours { from: 22, until: 7 }), ..Default::default() };
        for (time, waiting, expected) in [
            ("01T21:00", "a", "a"),
            ("01T21:30", "a b", "b"),
            ("01T23:00", "a b c", ""),
            ("02T06:59", "a b c", ""),
            ("02T07:00", "a b c", "c"),
            ("02T21:10", "a b c", "a"),
            ("09T12:00", "a b c", "a b c"),
        ] {
            let now = format!("2027-03-{time}[UTC]").parse().unwrap();
            let items = Vec::from_iter(waiting.split(' ').map(item));
            let news = Told::load(folder.path().join("told.json")).news(&items, &settings, &now);
            assert_eq!(Vec::from_iter(news.into_iter().map(|it| it.id)).join(" "), expected, "{time}");
        }
    }
}
