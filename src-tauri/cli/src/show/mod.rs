//! The parts that several commands' answers share.

pub mod history;
mod memory;
mod packet;
mod request;
mod rules;

pub use memory::{captures, citations, fate, loops, notes};
pub use packet::{briefed, criteria, gates, left, packet_line};
pub use request::{approval, request_line, review};
pub use rules::{asked, changed, sitting};
use sprag_core::checks::Weakened;
use sprag_core::stage::{AxisState, Readiness};
use sprag_core::{Ending, Finding, Next, text};

use crate::page::{Page, Tone};

const OUTPUT_LINES_SHOWN: usize = 15;

pub fn heading(page: &mut Page, title: impl std::fmt::Display) {
    page.end();
    page.put(Tone::Strong, title).end();
}

/// Every answer ends with this.
pub fn next(page: &mut Page, next: &Next) {
    page.end();
    page.put(Tone::Accent, "Next: ").line(&next.text);
}

pub fn findings(page: &mut Page, findings: &[Finding]) {
    for (number, finding) in findings.iter().enumerate() {
        let (tone, mark) =
            if finding.ending() == Ending::Refused { (Tone::Bad, "✗ ") } else { (Tone::Warning, "! ") };
        page.put(tone, mark);
        if let Some(place) = finding.place().filter(|place| !finding.message.contains(place)) {
            page.put(Tone::Accent, place).put(Tone::Plain, "  ");
        }
        page.put(Tone::Plain, &finding.message)
            .put(Tone::Faint, format_args!(" ({})", text::name_of(&finding.code)))
            .end();
        output(page, finding.output.as_deref().unwrap_or_default());
        let repeated = findings.get(number + 1).is_some_and(|following| following.hint == finding.hint);
        if let Some(hint) = finding.hint.as_ref().filter(|_| !repeated) {
            page.line(format_args!("  {hint}"));
        }
    }
}

/// The end of what a command printed.
pub fn output(page: &mut Page, output: &str) {
    for line in output.lines().skip(output.lines().count().saturating_sub(OUTPUT_LINES_SHOWN)) {
        page.put(Tone::Faint, format!("  │ {line}").trim_end()).end();
    }
}

pub fn weakened(page: &mut Page, items: &[Weakened]) {
    for item in items {
        page.put(Tone::Warning, if item.clear { "! " } else { "? " });
        if let Some(file) = item.file.as_ref().filter(|file| !item.message.contains(*file)) {
            page.put(
                Tone::Accent,
                item.line.map_or_else(|| format!("{file}  "), |line| format!("{file}:{line}  ")),
            );
        }
        page.line(&item.message);
    }
}

pub fn readiness(page: &mut Page, rows: &[Readiness]) {
    page.table(rows.iter().map(|row| {
        let (tone, state) = match row.state {
            AxisState::Proven => (Tone::Good, "✓ proven"),
            AxisState::Stale => (Tone::Warning, "~ stale"),
            AxisState::Missing if row.review.is_some() => (Tone::Warning, "? claimed"),
            AxisState::Missing if row.evidence.is_some() => (Tone::Bad, "✗ failing"),
            AxisState::Missing => (Tone::Faint, "- missing"),
        };
        let detail = row.command.as_ref().or(row.note.as_ref()).map(|detail| text::clip(detail, 90));
        [(tone, state.into()), (Tone::Plain, row.axis.clone()), (Tone::Faint, detail.unwrap_or_default())]
    }));
}
