//! Files that people write by hand, in JSON or TOML.

use serde::de::DeserializeOwned;

use crate::{Error, ErrorCode, Result};

pub const MAX_BYTES: usize = 64 << 20;

/// The file's text, whichever way an editor or a shell saved it.
pub fn text(name: &str, bytes: &[u8]) -> Result<String> {
    if bytes.len() > MAX_BYTES {
        let message = format!("{name} is larger than {} MB.", MAX_BYTES >> 20);
        return Err(Error::new(ErrorCode::TooLarge, message, "Split it into several files."));
    }
    let text = crate::text::decode(bytes).ok_or_else(|| {
        Error::new(ErrorCode::BadInput, format!("{name} is not text."), "Save it as UTF-8.")
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// A TOML file may begin with a bracket too, but a name follows it.
pub fn is_json_list(text: &str) -> bool {
    text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']))
}

pub fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    let parsed = if text.trim_start().starts_with('{') || is_json_list(text) {
        serde_json::from_str(text).map_err(|cause| cause.to_string())
    } else {
        toml_edit::de::from_str(text).map_err(|cause| {
            let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("{} at line {}", cause.message(), before.matches('\n').count() + 1)
        })
    };
    parsed.map_err(|cause| {
        let message = format!("{name} cannot be read: {}.", crate::text::clip(&cause, 400));
        Error::new(ErrorCode::BadInput, message, "Correct it and try again. Nothing was recorded.")
    })
}
