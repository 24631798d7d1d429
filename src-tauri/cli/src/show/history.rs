//! An audit's result.

use sprag_core::history::Audit;
use sprag_core::text;

use crate::error::Exit;
use crate::page::{Page, Tone};

/// `--json` has them all.
const LINES_SHOWN: usize = 50;

pub fn audit(page: &mut Page, audit: &Audit) {
    for (number, problem) in audit.problems.iter().enumerate().take(LINES_SHOWN) {
        page.put(Tone::Bad, "✗ ").put(Tone::Plain, &problem.message);
        page.put(Tone::Faint, format_args!(" ({})", text::name_of(&problem.code))).end();
        let following = audit.problems.get(number + 1).filter(|_| number + 1 < LINES_SHOWN);
        if following.is_none_or(|following| following.hint != problem.hint) {
            page.line(format_args!("  {}", problem.hint));
        }
    }
    more(page, audit.problems.len());
    if audit.ok {
        let entries =
            if audit.entries == 1 { "1 entry".into() } else { format!("{} entries", audit.entries) };
        let signatures = text::count(audit.signatures as usize, "signature");
        page.put(Tone::Good, "✓ ").line(format_args!("The log is intact: {entries}, {signatures}."));
    }
    for notice in &audit.notices {
        page.put(Tone::Faint, format_args!("  {notice}")).end();
    }
}

pub fn lines(page: &mut Page, lines: &[String]) {
    lines.iter().take(LINES_SHOWN).for_each(|line| page.line(line));
    more(page, lines.len());
}

fn more(page: &mut Page, total: usize) {
    if total > LINES_SHOWN {
        page.put(Tone::Faint, format_args!("And {} more, which --json lists.", total - LINES_SHOWN)).end();
    }
}

pub fn exit(audit: &Audit) -> Exit {
    if audit.ok { Exit::Fine } else { Exit::Refused }
}
