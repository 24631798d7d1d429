//! Dates, durations and cadences as people type them.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::{Span, Timestamp, ToSpan, ZonedDateTime};

const MAX_CHARS: usize = 100;
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];

/// Why a text is no date or cadence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WhenError {
    #[error("{0:?} is not a date or time that Sprag can read")]
    Unreadable(String),
    #[error("{text:?} could mean {} or {}", readings[0], readings[1])]
    Ambiguous { text: String, readings: [Date; 2] },
    #[error("{0:?} does not say how often")]
    NoCadence(String),
}

impl WhenError {
    pub fn code(&self) -> &'static str {
        match self {
            WhenError::Unreadable(_) => "unreadable-date",
            WhenError::Ambiguous { .. } => "ambiguous-date",
            WhenError::NoCadence(_) => "unreadable-cadence",
        }
    }

    /// The way out.
    pub fn hint(&self) -> String {
        match self {
            WhenError::Unreadable(_) => "Try friday, tomorrow 9am, 3d, 1 Feb or 2027-02-01.".into(),
            WhenError::Ambiguous { readings: [one, other], .. } => format!("Write {one} or {other}."),
            WhenError::NoCadence(_) => "Try daily, weekly, monthly or a length such as 2w.".into(),
        }
    }
}

/// The moment that `text` names, past or future.
///
/// A day with no time means the end of that day where `now` is. A weekday or a date with no year is the
/// first such day from today on; `next friday` is the first one after today.
pub fn parse(text: &str, now: &ZonedDateTime) -> Result<Timestamp, WhenError> {
    let text = text.trim();
    let unreadable = || WhenError::Unreadable(text.chars().take(MAX_CHARS).collect());
    if text.chars().nth(MAX_CHARS).is_some() {
        return Err(unreadable());
    }
    if let Ok(timestamp) = text.parse() {
        return Ok(timestamp);
    }
    let local = |moment: DateTime| now.time_zone().to_timestamp(moment).map_err(|_| unreadable());
    if let Ok(pieces) = Pieces::parse(text)
        && let (Some(time), None) = (pieces.time(), pieces.time_zone_annotation())
    {
        return local(pieces.date().to_datetime(time));
    }
    let lower = text.to_lowercase().replace(',', " ");
    let is_filler = |word: &&str| matches!(*word, "on" | "at" | "by" | "until" | "the" | "of" | "this");
    let words: Vec<&str> = lower.split_whitespace().filter(|word| !is_filler(word)).collect();
    if let Some(span) = offset(&words) {
        return now.checked_add(span).map(|then| then.timestamp()).map_err(|_| unreadable());
    }
    let (words, time) = split_time(&words);
    let days = if words.is_empty() && time.is_some() { vec![now.date()] } else { days(words, now.date()) };
    match days[..] {
        [day] => local(day.to_datetime(time.unwrap_or(jiff::civil::time(23, 59, 59, 0)))),
        [one, other, ..] => Err(WhenError::Ambiguous { text: text.into(), readings: [one, other] }),
        [] => Err(unreadable()),
    }
}

/// How often something recurs: `daily`, `every 2 weeks`, `2w`.
pub fn cadence(text: &str) -> Result<Span, WhenError> {
    let text: String = text.trim().chars().take(MAX_CHARS).collect();
    let lower = text.to_lowercase();
    let span = match lower.strip_prefix("every ").unwrap_or(&lower).trim() {
        "hourly" => Some(1.hour()),
        "daily" => Some(1.day()),
        "weekly" => Some(1.week()),
        "fortnightly" | "fortnight" => Some(2.weeks()),
        "monthly" => Some(1.month()),
        "quarterly" | "quarter" => Some(3.months()),
        "yearly" | "annually" => Some(1.year()),
        length => length.parse().or_else(|_| format!("1 {length}").parse()).ok(),
    };
    span.filter(|span: &Span| span.is_positive()).ok_or(WhenError::NoCadence(text))
}

/// "3 days ago" or "in 2 hours", to the nearest unit.
pub fn relative(then: Timestamp, now: Timestamp) -> String {
    const DAY: u64 = 86_400;
    let ahead = then.as_second() - now.as_second();
    let seconds = ahead.unsigned_abs();
    if seconds < 45 {
        return if ahead > 0 { "in a moment" } else { "just now" }.into();
    }
    let rounded = |unit: u64| (seconds + unit / 2) / unit;
    let units = [
        ("minute", 60, 60),
        ("hour", 3600, 24),
        ("day", DAY, 14),
        ("week", 7 * DAY, 9),
        ("month", 30 * DAY, 12),
    ];
    let fitting = units.into_iter().find(|&(_, length, limit)| rounded(length) < limit);
    let (unit, count) =
        fitting.map_or(("year", rounded(365 * DAY)), |(unit, length, _)| (unit, rounded(length)));
    let plural = if count == 1 { "" } else { "s" };
    if ahead > 0 { format!("in {count} {unit}{plural}") } else { format!("{count} {unit}{plural} ago") }
}

fn offset(words: &[&str]) -> Option<Span> {
    let length = match words {
        ["now"] => return Some(Span::new()),
        ["in", length @ ..] | [length @ .., "from", "now"] | length => length,
    };
    let text = match length {
        ["a" | "an" | "next", rest @ ..] => format!("1 {}", rest.join(" ")),
        ["last", unit] => format!("-1 {unit}"),
        _ => length.join(" "),
    };
    // jiff would read 10:30:00 as a length.
    text.parse().ok().filter(|_| !text.contains(':'))
}

/// Takes a time of day off either end of `words`.
fn split_time<'a>(words: &'a [&'a str]) -> (&'a [&'a str], Option<Time>) {
    let split = |length: usize| {
        let (day, time) = words.split_at(words.len().checked_sub(length)?);
        let last = time_of_day(&time.concat()).map(|time| (day, Some(time)));
        last.or_else(|| time_of_day(&words[..length].concat()).map(|time| (&words[length..], Some(time))))
    };
    let has_meridiem = words.iter().any(|word| matches!(*word, "am" | "pm"));
    split(if has_meridiem { 2 } else { 1 }).unwrap_or((words, None))
}

fn time_of_day(word: &str) -> Option<Time> {
    let word = if word == "noon" { "12:00" } else { word };
    ["%H:%M", "%H:%M:%S", "%I%p", "%I:%M%p"].into_iter().find_map(|format| Time::strptime(format, word).ok())
}

/// Which of `names` begins with `word`, counted from 1.
fn number_in(names: &[&str], word: &str) -> Option<i8> {
    let word = word.trim_end_matches('.');
    names
        .iter()
        .zip(1..)
        .find(|(name, _)| word.len() >= 3 && name.starts_with(word))
        .map(|(_, number)| number)
}

/// Every day that `words` could mean.
fn days(words: &[&str], today: Date) -> Vec<Date> {
    let weekday_of = |date: Date| date.weekday().to_monday_one_offset();
    let seek = |word: &str, from: i8, step: i8| {
        let weekday = number_in(&WEEKDAYS, word)?;
        let mut week = (from..from + 7).filter_map(|count| today.checked_add((count * step).days()).ok());
        week.find(|&date| weekday_of(date) == weekday)
    };
    let day = match words {
        ["today" | "tonight" | "eod"] => Some(today),
        ["tomorrow"] => today.tomorrow().ok(),
        ["yesterday"] => today.yesterday().ok(),
        ["next", weekday] => seek(weekday, 1, 1),
        ["last", weekday] => seek(weekday, 1, -1),
        [first, rest @ ..] => match number_in(&WEEKDAYS, first) {
            Some(_) if rest.is_empty() => seek(first, 0, 1),
            Some(weekday) => {
                return dates(rest, today).into_iter().filter(|&date| weekday_of(date) == weekday).collect();
            }
            None => return dates(words, today),
        },
        [] => None,
    };
    day.into_iter().collect()
}

fn dates(words: &[&str], today: Date) -> Vec<Date> {
    let parts = words.iter().flat_map(|word| word.split(['-', '/', '.'])).filter(|part| !part.is_empty());
    let parts: Vec<&str> = parts.collect();
    let number = |part: &str| {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| part.strip_suffix(end)).unwrap_or(part);
        digits.parse::<i8>().ok()
    };
    let date = |year: Option<&str>, month: &str, day: &str| {
        let (month, day) = (number_in(&MONTHS, month).or_else(|| number(month))?, number(day)?);
        match year {
            Some(year) => Date::new(year.parse().ok().filter(|_| year.len() == 4)?, month, day).ok(),
            // Up to eight years pass between leap days.
            None => (0..=8)
                .filter_map(|ahead| Date::new(today.year() + ahead, month, day).ok())
                .find(|&date| date >= today),
        }
    };
    let (year, one, other) = match parts[..] {
        [year, month, day]
            if year.len() == 4 && number(year).is_none() && year.starts_with(char::is_numeric) =>
        {
            return date(Some(year), month, day).into_iter().collect();
        }
        [one, other, year] => (Some(year), one, other),
        [one, other] => (None, one, other),
        _ => return Vec::new(),
    };
    let mut readings: Vec<Date> = date(year, one, other).into_iter().chain(date(year, other, one)).collect();
    readings.dedup();
    readings
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A Tuesday morning, five hours behind UTC in winter and four in summer.
    fn now() -> ZonedDateTime {
        let zone = jiff::tz::TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        "2027-01-05T15:00:00Z".parse::<Timestamp>().unwrap().to_zoned_datetime(zone)
    }

    #[test]
    fn dates_are_read_as_people_type_them() {
        #[rustfmt::skip]
        let cases: &[(&str, &[&str])] = &[
            ("2027-01-08T23:59:59", &["friday", " Fri ", "next friday", "this Friday", "by friday", "Fri, 8 Jan 2027"]),
            ("2027-01-05T23:59:59", &["today", "tuesday", "Jan 5"]),
            ("2027-01-12T23:59:59", &["next tues"]),
            ("2027-01-04T23:59:59", &["yesterday", "last monday"]),
            ("2028-01-04T23:59:59", &["Jan 4"]),
            ("2028-02-29T23:59:59", &["29 feb"]),
            ("2027-01-06T09:00:00", &["tomorrow 9am", "tomorrow at 9 AM", "9:00 tomorrow"]),
            ("2027-01-05T10:30:00", &["10:30", "10:30:00", "30m"]),
            ("2027-01-08T10:00:00", &["3d", "+3d", "in 3 days", "3 days from now", "3D"]),
            ("2027-01-19T10:00:00", &["2w"]),
            ("2027-04-05T10:00:00", &["90d", "3mo"]),
            ("2027-01-12T10:00:00", &["in a week", "next week"]),
            ("2027-01-05T14:00:30", &["4h 30s"]),
            ("2027-01-03T10:00:00", &["-2d", "2 days ago"]),
            ("2027-02-01T23:59:59", &["2027-02-01", "2027/02/01", "2027.2.1", "1 Feb 2027", "Feb 1", "February 1st, 2027", "01-Feb-2027"]),
            ("2027-02-13T23:59:59", &["13/02/2027", "2/13/2027", "13th of Feb", "13th Feb 2027"]),
            ("2027-02-02T23:59:59", &["02/02/2027"]),
            ("2027-02-01T17:30:00", &["2027-02-01 17:30", "2027-02-01T17:30", "Feb 1 5:30pm", "2027-02-01 5:30 pm", "2027-02-01T22:30:00Z", "2027-02-02T07:30:00+09:00"]),
        ];
        for (expected, texts) in cases {
            for text in *texts {
                let local = parse(text, &now()).map(|then| now().time_zone().to_datetime(then).to_string());
                assert_eq!(local.as_deref(), Ok(*expected), "{text}");
            }
        }
    }

    #[test]
    fn nothing_is_guessed() {
        let error = parse("01/02/2027", &now()).unwrap_err();
        assert_eq!(error.to_string(), "\"01/02/2027\" could mean 2027-01-02 or 2027-02-01");
        for text in [
            "",
            "soon",
            "3",
            "2027-02-30",
            "2027-13-01",
            "1/2/27",
            "Mon 8 Jan 2027",
            "friday 25:00",
            "99999y",
        ] {
            assert_eq!(parse(text, &now()), Err(WhenError::Unreadable(text.into())));
        }
    }

    #[test]
    fn cadences_are_positive_lengths() {
        for (text, span) in
            [("Daily", 1.day()), ("every week", 1.week()), ("monthly", 1.month()), ("2w", 2.weeks())]
        {
            assert_eq!(cadence(text).unwrap(), span.fieldwise());
        }
        for text in ["", "0d", "-1w", "biweekly"] {
            assert_eq!(cadence(text).unwrap_err(), WhenError::NoCadence(text.into()));
        }
    }

    #[test]
    fn distances_round_to_one_unit() {
        let now = now().timestamp();
        #[rustfmt::skip]
        let cases = [(-5, "just now"), (7190, "in 2 hours"), (-3590, "1 hour ago"), (-260_000, "3 days ago"), (30_000_000, "in 1 year")];
        for (seconds, expected) in cases {
            assert_eq!(relative(now + seconds.seconds(), now), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn any_day_is_read_back(ahead in -20_000..20_000i32) {
            let day = now().date() + ahead.days();
            for format in ["%F", "%Y/%-m/%-d", "%-d %b %Y", "%A, %B %d, %Y"] {
                let then = parse(&day.strftime(format).to_string(), &now()).unwrap();
                prop_assert_eq!(now().time_zone().to_datetime(then).date(), day);
            }
        }
    }
}
