//! Users' text: limits on the way in, and short forms on the way out.

use crate::{Error, ErrorCode, Result};

/// The most that a title, reason or note may hold.
pub const MAX_TEXT_BYTES: usize = 16 * 1024;

/// The text without its outer white space, if it says anything and is within the limit.
pub fn required(what: &str, text: &str) -> Result<String> {
    let text = text.trim();
    if text.is_empty() {
        return Err(Error::new(
            ErrorCode::BadInput,
            format!("The {what} is empty."),
            "Say it in a sentence.",
        ));
    }
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("The {what} is {} bytes long; the limit is {MAX_TEXT_BYTES}.", text.len());
        return Err(Error::new(
            ErrorCode::TooLarge,
            message,
            "Keep the detail in a file, and name the file here.",
        ));
    }
    Ok(text.into())
}

/// As `required`, for text that may be left out. Blank text counts as left out.
pub fn optional(what: &str, text: Option<&str>) -> Result<Option<String>> {
    text.filter(|text| !text.trim().is_empty()).map(|text| required(what, text)).transpose()
}

/// One line of at most `bytes`, ending in an ellipsis where it was cut.
pub fn clip(text: &str, bytes: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
        if line.len() > bytes {
            line.truncate(line.floor_char_boundary(bytes.saturating_sub('…'.len_utf8())));
            line.push('…');
            break;
        }
    }
    line
}

/// One line that Markdown shows as it was typed.
pub(crate) fn markdown(text: &str) -> String {
    let mut line = String::new();
    for letter in text.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        line.extend("\\`*~[<".contains(letter).then_some('\\'));
        line.push(letter);
    }
    line
}

/// Lower case with hyphens, for an id or a file's name.
pub fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    Vec::from_iter(lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("-")
}

/// The first few items, and how many more there are.
pub fn some_of<T: AsRef<str>>(items: &[T]) -> String {
    const SHOWN: usize = 5;
    let shown = items.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}

/// "1 packet", "2 packets".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What JSON calls a variant that holds no data.
pub fn name_of(variant: &impl serde::Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(Into::into)).unwrap_or_default()
}

/// Scripts in which a run of letters is not one word: Chinese and Japanese, Thai and its neighbours, and
/// Korean with its attached particles.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter as u32, 0xE00..=0xEFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x3040..=0x9FFF | 0xAC00..=0xD7A3 | 0x20000..=0x3FFFF)
}

/// A text file as editors save it: UTF-8, UTF-16 with its mark, or else Latin-1. None for a binary file.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            str::from_utf8(rest).map_or_else(|_| rest.iter().copied().map(char::from).collect(), Into::into)
        }
    };
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_keeps_whole_characters_within_the_limit() {
        assert_eq!(clip(" one\r\n two ", 7), "one two");
        assert_eq!(clip("메모를 추가한다", 11), "메모…");
    }
}
