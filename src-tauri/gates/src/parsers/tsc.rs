//! The TypeScript compiler.

use super::{Finding, Report};

pub fn read(output: &str) -> Report {
    Report { findings: output.lines().filter_map(|line| finding(line.trim())).collect(), tests: None }
}

fn finding(line: &str) -> Option<Finding> {
    let (place, rest) = line.split_once("error TS")?;
    let (number, message) = rest.split_once(": ")?;
    let mut finding = Finding { code: Some(format!("TS{number}")), ..Finding::new(message) };
    if !place.is_empty() {
        let (file, position) = place.strip_suffix("): ")?.rsplit_once('(')?;
        let (line, column) = position.split_once(',')?;
        finding.file = Some(file.to_owned());
        (finding.line, finding.column) = (line.parse().ok(), column.parse().ok());
    }
    Some(finding)
}
