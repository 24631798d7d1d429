//! HyperWorker's hash chain. An event is hashed as Python would write it again.

use std::collections::BTreeMap;

use serde_json::{Value, value::RawValue};

use super::super::json::{self, Loose};
use crate::text;

/// The events that can be read, and what is wrong with the first bad one.
pub(super) fn verify(log: &str) -> (Vec<Value>, Option<String>) {
    let bare = |hash: &Value| hash.words().trim_start_matches("sha256:").to_owned();
    let (mut events, mut fault) = (Vec::new(), None);
    let mut previous = "0".repeat(64);
    for (number, line) in json::lines(log) {
        let Ok(event @ Value::Object(_)) = serde_json::from_str(line) else {
            let id = line.find("EV-").and_then(|at| line[at..].split('"').next());
            let id = id.map(|id| format!(" ({})", text::clip(id, 20))).unwrap_or_default();
            fault.get_or_insert(format!("line {number}{id} is not a JSON object"));
            continue;
        };
        let name = || format!("{} (line {number})", text::clip(&event["id"].words(), 40));
        if fault.is_none() && hash(line) != Some(bare(&event["hash"])) {
            fault = Some(format!("{} does not have the hash that it records", name()));
        } else if fault.is_none() && bare(&event["prev_hash"]) != previous {
            fault = Some(format!("{} does not follow from the line before it", name()));
        }
        previous = bare(&event["hash"]);
        events.push(event);
    }
    (events, fault)
}

fn hash(line: &str) -> Option<String> {
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(line).ok()?;
    fields.remove("hash");
    Some(sprag_log::hash(object(fields)?))
}

/// Rust orders strings by their UTF-8, which is the order of their code points.
fn object(fields: BTreeMap<String, &RawValue>) -> Option<String> {
    let field =
        |(name, value): (String, &RawValue)| Some(format!("{}:{}", Value::String(name), canonical(value)?));
    Some(format!("{{{}}}", fields.into_iter().map(field).collect::<Option<Vec<_>>>()?.join(",")))
}

/// Works on the text, since a parsed number may have lost digits or its point.
fn canonical(value: &RawValue) -> Option<String> {
    let text = value.get();
    Some(match text.as_bytes().first()? {
        b'{' => object(serde_json::from_str(text).ok()?)?,
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
            format!("[{}]", items.into_iter().map(canonical).collect::<Option<Vec<_>>>()?.join(","))
        }
        b'"' => Value::String(serde_json::from_str(text).ok()?).to_string(),
        b'-' | b'0'..=b'9' if text.contains(['.', 'e', 'E']) => float(text.parse().ok()?)?,
        _ if text == "-0" => "0".into(),
        _ => text.into(),
    })
}

fn float(number: f64) -> Option<String> {
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e')?;
    Some(match exponent.parse::<i32>().ok()? {
        -4..=15 if number.fract() == 0.0 => format!("{number:.1}"),
        -4..=15 => number.to_string(),
        exponent => format!("{digits}e{exponent:+03}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_written_as_python_writes_them() {
        let typed = r#"{"🌱": [2.00, 40, 0.00001, 15e15, 1e15, 0.0001, -0.0, -0, 1e100, 123456789012345678901],
                        "Ａ": "\u00e9\/\u001B\t", "Z": {"b": null, "a": true}}"#;
        let written = r#"{"Z":{"a":true,"b":null},"Ａ":"é/\u001b\t","🌱":[2.0,40,1e-05,1.5e+16,1000000000000000.0,0.0001,-0.0,0,1e+100,123456789012345678901]}"#;
        assert_eq!(canonical(serde_json::from_str(typed).unwrap()).unwrap(), written);
    }
}
