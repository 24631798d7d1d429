//! Reads an argument as one of core's enums, so that its names stand in one place.

use serde::de::value::{Error, StrDeserializer};

pub fn named<T: serde::de::DeserializeOwned>(typed: &str) -> Result<T, String> {
    let name = typed.trim().to_lowercase().replace([' ', '_'], "-");
    T::deserialize(StrDeserializer::<Error>::new(&name)).map_err(|cause| {
        let cause = cause.to_string();
        cause.split_once(", ").map_or(cause.as_str(), |(_, expected)| expected).to_owned()
    })
}
