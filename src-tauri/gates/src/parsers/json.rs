//! JSON amid other output: Sprag's own findings, SARIF, and streams of one object a line.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Finding, Report, Run};

const MAX_VALUES: usize = 8;
/// A search for a closing bracket that fails has read all the rest, so few may fail.
const MAX_FAILED_SEARCHES: usize = 16;

/// The findings of the first JSON value in `output` that has any.
pub fn first_with_findings(output: &str, read: impl Fn(&Value) -> Vec<Finding>) -> Report {
    let values = bracketed(output).filter_map(|text| serde_json::from_str(text).ok()).take(MAX_VALUES);
    values.map(|value| read(&value)).find(|findings| !findings.is_empty()).into_iter().flatten().collect()
}

/// Each outermost stretch of `output` from a bracket or brace to its partner.
fn bracketed(output: &str) -> impl Iterator<Item = &str> {
    let mut unclosed = vec![false; output.len()];
    let (mut cursor, mut failures) = (0, 0);
    std::iter::from_fn(move || {
        while failures < MAX_FAILED_SEARCHES {
            let start = cursor + output[cursor..].find(['[', '{'])?;
            cursor = start + 1;
            if unclosed[start] {
                continue;
            }
            match partner(output.as_bytes(), start) {
                Ok(end) => {
                    cursor = end + 1;
                    return Some(&output[start..cursor]);
                }
                Err(still_open) => {
                    still_open.into_iter().for_each(|position| unclosed[position] = true);
                    failures += 1;
                }
            }
        }
        None
    })
}

/// Where the bracket at `start` closes, or else all of its kind that never do.
fn partner(bytes: &[u8], start: usize) -> Result<usize, Vec<usize>> {
    let (open, close) = if bytes[start] == b'[' { (b'[', b']') } else { (b'{', b'}') };
    let mut still_open = Vec::new();
    let mut quoted = false;
    let mut rest = bytes.iter().enumerate().skip(start);
    while let Some((position, &byte)) = rest.next() {
        match byte {
            b'"' => quoted = !quoted,
            b'\\' if quoted => _ = rest.next(),
            _ if quoted => {}
            _ if byte == open => still_open.push(position),
            _ if byte == close && still_open.pop() == Some(start) => return Ok(position),
            _ => {}
        }
    }
    Err(still_open)
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn position(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

/// The text that a tool's JSON mode wraps at `pointer`, in lines that start with `opening`.
pub fn unwrapped<'a>(output: &'a str, opening: &str, pointer: &str) -> Cow<'a, str> {
    if !output.contains(opening) {
        return Cow::Borrowed(output);
    }
    let mut text = String::new();
    for line in output.split_inclusive('\n') {
        match line.starts_with(opening).then(|| serde_json::from_str::<Value>(line)) {
            Some(Ok(event)) => text.extend(event.pointer(pointer).and_then(Value::as_str)),
            _ => text.push_str(line),
        }
    }
    Cow::Owned(text)
}

/// A list of findings, bare or under `findings`.
pub fn findings(run: &Run) -> Report {
    let finding = |item: &Value| {
        Some(Finding {
            file: item["file"].as_str().map(str::to_owned),
            line: position(&item["line"]),
            column: position(&item["column"]),
            ..Finding::new(item["message"].as_str()?).coded(item["code"].as_str())
        })
    };
    first_with_findings(run.output, |value| {
        items(value.get("findings").unwrap_or(value)).filter_map(finding).collect()
    })
}

pub fn sarif(run: &Run) -> Report {
    first_with_findings(run.output, |log| {
        let results = items(&log["runs"]).flat_map(|run| items(&run["results"]));
        let mut results: Vec<_> = results
            .filter(|result| result["kind"].as_str().is_none_or(|kind| kind == "fail"))
            .filter(|result| items(&result["suppressions"]).next().is_none())
            .collect();
        results.sort_by_key(|result| result["level"] != "error");
        results.into_iter().filter_map(sarif_result).collect()
    })
}

fn sarif_result(result: &Value) -> Option<Finding> {
    let location = &result["locations"][0]["physicalLocation"];
    let path = |uri: &str| match uri.starts_with("file://") {
        true => uri.to_owned(),
        false => percent_decode_str(uri).decode_utf8_lossy().into_owned(),
    };
    let rule = result["ruleId"].as_str();
    Some(Finding {
        file: location["artifactLocation"]["uri"].as_str().map(path),
        line: position(&location["region"]["startLine"]),
        column: position(&location["region"]["startColumn"]),
        ..Finding::new(result["message"]["text"].as_str().or(rule)?).coded(rule)
    })
}
