//! JUnit XML reports, printed one or several in a row.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::place::Place;
use super::text::summary;
use super::{Finding, Report, Run, TestCounts, javascript, python};

#[derive(Default)]
struct Case {
    name: String,
    file: Option<String>,
    line: Option<u32>,
    skipped: bool,
    /// The message of the failure, and its stack trace.
    failure: Option<(Option<String>, String)>,
}

pub fn read(run: &Run) -> Report {
    let Some(start) = run.output.find("<testsuite") else { return Report::default() };
    let mut reader = Reader::from_str(&run.output[start..]);
    reader.config_mut().expand_empty_elements = true;
    let (mut findings, mut outcomes) = (Vec::new(), Vec::new());
    let (mut case, mut in_failure, mut complete) = (Case::default(), false, false);
    loop {
        let text = match reader.read_event() {
            Ok(Event::Eof) | Err(_) => break,
            Ok(Event::Text(text)) => text.xml10_content(),
            Ok(Event::CData(text)) => text.xml10_content(),
            Ok(Event::GeneralRef(name)) => {
                unescape(&format!("&{};", name.xml10_content())).unwrap_or_default().into_owned().into()
            }
            Ok(Event::Start(tag)) => {
                match tag.name().as_ref() {
                    "testcase" => case = Case::new(&tag),
                    "skipped" => case.skipped = true,
                    "failure" | "error" if case.failure.is_none() => {
                        case.failure = Some((attribute(&tag, "message"), String::new()));
                        in_failure = true;
                    }
                    _ => {}
                }
                complete = false;
                continue;
            }
            Ok(Event::End(tag)) => {
                in_failure = false;
                complete = tag.name().as_ref().starts_with("testsuite");
                if tag.name().as_ref() == "testcase" {
                    outcomes.push(case.outcome());
                    findings.extend(std::mem::take(&mut case).finding(run));
                }
                continue;
            }
            Ok(_) => continue,
        };
        if let Some((_, trace)) = case.failure.as_mut().filter(|_| in_failure) {
            trace.push_str(&text);
        }
    }
    // A report that breaks off may have had its tests in the part that is missing.
    let counts = TestCounts::sum(outcomes).unwrap_or_default();
    Report { findings, tests: (complete || counts.ran > 0).then_some(counts) }
}

impl Case {
    fn new(tag: &BytesStart) -> Self {
        Self {
            name: attribute(tag, "name").unwrap_or_default(),
            file: attribute(tag, "file"),
            line: attribute(tag, "line").and_then(|line| line.parse().ok()),
            ..Self::default()
        }
    }

    fn outcome(&self) -> TestCounts {
        match (&self.failure, self.skipped) {
            (Some(_), _) => TestCounts::FAILED,
            (None, true) => TestCounts::SKIPPED,
            (None, false) => TestCounts::PASSED,
        }
    }

    fn finding(self, run: &Run) -> Option<Finding> {
        let (message, trace) = self.failure?;
        let reason = summary(message.as_deref().unwrap_or(&trace).lines());
        let place = javascript::own_frame(run, &trace).or_else(|| {
            let frames = trace.lines().filter_map(|line| {
                python::frame(line)
                    .or_else(|| Some(Place::leading(line.rsplit("panicked at ").next()?.trim())?.0))
            });
            frames
                .rev()
                .find(|place| place.file.contains('.') && !place.file.contains(' ') && run.folder.owns(place))
        });
        Some(
            Finding { file: self.file, line: self.line, ..Finding::failed_test(&self.name, &reason) }
                .at(place),
        )
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?;
    Some(value.split_whitespace().collect::<Vec<_>>().join(" "))
}
