use sprag_core::capture::Capture;
use sprag_core::loops::Loop;
use sprag_core::note::{CitationView, Note};
use sprag_core::{Time, text, when};

use crate::page::{Page, Tone};

const TEXT_BYTES: usize = 300;

/// What became of a note, to follow its text.
pub fn fate(note: &Note) -> String {
    match &note.superseded_by {
        Some(successor) => format!(" (superseded by {successor})"),
        None if !note.current => " (withdrawn)".into(),
        None if note.promoted => " (now a rule)".into(),
        None => String::new(),
    }
}

pub fn notes(page: &mut Page, notes: &[Note]) {
    page.table(notes.iter().map(|note| {
        let tags = String::from_iter(note.body.tags.iter().map(|tag| format!(" #{tag}")));
        let said = text::clip(&note.body.text, TEXT_BYTES) + &tags + &fate(note);
        [
            (Tone::Accent, note.id.clone()),
            (Tone::Faint, note.time.0.strftime("%F").to_string()),
            (Tone::Strong, note.label()),
            (if note.current { Tone::Plain } else { Tone::Faint }, said),
        ]
    }));
}

pub fn citations(page: &mut Page, citations: &[CitationView]) {
    page.table(citations.iter().map(|cited| {
        let state = if cited.stale { (Tone::Warning, "~ stale citation") } else { (Tone::Faint, "cites") };
        let said = text::clip(cited.text.as_deref().unwrap_or_default(), TEXT_BYTES);
        [(state.0, state.1.into()), (Tone::Accent, cited.id.clone()), (Tone::Plain, said)]
    }));
}

pub fn loops(page: &mut Page, loops: &[Loop], now: Time) {
    if loops.is_empty() {
        page.line("There are none.");
    }
    page.table(loops.iter().map(|it| {
        let state = match it.closed {
            Some(closed) => (Tone::Good, format!("closed {}", when::relative(closed.0, now.0))),
            None if it.due < now => {
                (Tone::Bad, format!("overdue: was due {}", when::relative(it.due.0, now.0)))
            }
            None => (Tone::Plain, format!("due {}", when::relative(it.due.0, now.0))),
        };
        let facts = [
            it.closed.is_none().then(|| it.due.to_string()),
            it.owner.as_ref().map(|owner| format!("waits on {owner}")),
            it.cycle.as_ref().map(|cycle| format!("recurs: {}", cycle.every)),
            it.resolution.as_deref().map(|resolution| text::clip(resolution, 100)),
        ];
        let facts = Vec::from_iter(facts.into_iter().flatten()).join(", ");
        [
            (Tone::Accent, it.id.clone()),
            state,
            (Tone::Plain, text::clip(&it.text, TEXT_BYTES)),
            (Tone::Faint, facts),
        ]
    }));
}

pub fn captures(page: &mut Page, captures: &[Capture]) {
    if captures.is_empty() {
        page.line("There are none.");
    }
    for Capture { id, path, captured, .. } in captures {
        page.put(Tone::Accent, id).put(Tone::Plain, format_args!(" {}", captured.name));
        match &captured.sent_to {
            Some(to) => page.put(Tone::Good, format_args!(" was sent to {to}, and checked there")),
            None => {
                page.put(Tone::Faint, format_args!(" is kept as {}", path.as_deref().unwrap_or_default()))
            }
        };
        page.put(Tone::Warning, if captured.masked { " (secrets masked)" } else { "" }).end();
        captured
            .summary
            .iter()
            .for_each(|summary| page.line(format_args!("  {}", text::clip(summary, TEXT_BYTES))));
    }
}
