//! Numbers and dates as people write them in a form or a spreadsheet.

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::{text, when};

/// Takes `1200`, `$1,200.50`, `1 200,50 €` and `30%`. A lone separator before three digits marks thousands.
pub fn number(written: &str) -> Result<f64, String> {
    let is_unit = |c: char| !c.is_ascii_digit() && !matches!(c, '-' | '.');
    let core = written.trim().trim_start_matches(is_unit).trim_end_matches(|c: char| !c.is_ascii_digit());
    let suffix =
        written.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default().trim().to_lowercase();
    // "5k" is no 5, and "(5)" may be a loss.
    let is_scaled = ["k", "m", "bn", "mn", "thousand", "million", "billion", ")"].contains(&suffix.as_str());
    let digits = core.replace([' ', '\u{a0}', '\u{202f}', '\''], "");
    let (whole, fraction) = match digits.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if fraction.len() != 3 || whole.trim_start_matches(['-', '0']).is_empty() => {
            (whole, fraction)
        }
        _ => (digits.as_str(), ""),
    };
    let number = format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok().filter(|_| !is_scaled);
    number.ok_or_else(|| format!("“{}” is not a plain number", text::clip(written, 40)))
}

pub fn is_date(written: &str) -> bool {
    written.parse::<Date>().is_ok() && written.contains('-')
}

/// A day with its year, so that it means the same whenever it is read.
pub fn date(written: &str) -> Result<Date, String> {
    if let Ok(date) = written.trim().parse() {
        return Ok(date);
    }
    if !written.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() == 4) {
        return Err(format!("“{}” is not a date with a year, such as 2027-03-31", text::clip(written, 40)));
    }
    let moment = when::parse(written, &Timestamp::UNIX_EPOCH.to_zoned_datetime(TimeZone::UTC));
    moment.map(|moment| moment.to_zoned_datetime(TimeZone::UTC).date()).map_err(|cause| cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_reads_the_same_in_any_country() {
        for written in ["1200.5", "$1,200.50", "1.200,50 €", "CHF 1'200.50", "1 200,5"] {
            assert_eq!(number(written), Ok(1200.5), "{written}");
        }
        assert_eq!(
            [number("1,200"), number("0.125"), number("-3"), number("30%")].map(Result::unwrap),
            [1200.0, 0.125, -3.0, 30.0]
        );
        assert!(["", "many", "5k", "10-20", "(40)"].iter().all(|written| number(written).is_err()));
    }

    #[test]
    fn a_date_needs_a_year_and_one_reading() {
        for written in
            ["2027-03-31", "31 March 2027", "Mar 31, 2027", "31.03.2027", "3/31/2027", "2027-03-31T09:00:00Z"]
        {
            assert_eq!(date(written), Ok(jiff::civil::date(2027, 3, 31)), "{written}");
        }
        assert!(date("03/04/2027").is_err() && date("tomorrow").is_err());
    }
}
