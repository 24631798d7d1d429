use sprag_core::approval::Approval;
use sprag_core::request::{RequestReview, RequestState, RequestView};
use sprag_core::text;
use sprag_gates::tree::{FileDiff, LineKind};

use super::heading;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};

const FILES_SHOWN: usize = 30;

pub fn request_line(page: &mut Page, request: &RequestView) {
    page.put(Tone::Accent, &request.id).line(format_args!(" {}", request.title));
}

pub fn approval(context: &Context, approval: &Approval) -> Result<Exit> {
    context.output.show(approval, |page| {
        match approval.request.state {
            RequestState::Approved => page.put(Tone::Good, "Approved "),
            RequestState::Rejected => page.put(Tone::Warning, "Rejected "),
            RequestState::Waiting | RequestState::Withdrawn => page.put(Tone::Bad, "Nothing was signed for "),
        };
        request_line(page, &approval.request);
        super::findings(page, &approval.findings);
        super::next(page, &approval.next);
    })?;
    Ok(approval.ending())
}

pub fn review(page: &mut Page, review: &RequestReview, with_lines: bool) {
    let request = &review.request;
    request_line(page, request);
    page.line(&request.summary);
    page.put(
        Tone::Faint,
        format_args!("Asked by {} on {}; {}.", request.actor, request.filed, text::name_of(&request.state)),
    )
    .end();
    if let Some(decision) = &request.decision {
        page.line(
            format!(
                "Signed by {} on {}. {}",
                decision.by.fingerprint,
                decision.time,
                decision.why.as_deref().unwrap_or_default()
            )
            .trim_end(),
        );
    }
    if let Some(moved) = &review.moved {
        page.put(
            Tone::Warning,
            format_args!("Changed since it was filed: {}", text::some_of(&Vec::from_iter(moved.paths()))),
        )
        .end();
    }
    super::findings(page, &review.blockers);

    if !review.weakened.is_empty() {
        heading(page, "What got weaker");
        super::weakened(page, &review.weakened);
    }
    if !review.gates.is_empty() || !review.proofs.is_empty() {
        heading(page, "Commands");
        let gates = review.gates.iter().map(|gate| (format!("gate {}", gate.name), &gate.command));
        let proofs = review
            .proofs
            .iter()
            .map(|it| (text::some_of(if it.axes.is_empty() { &it.packets } else { &it.axes }), &it.command));
        page.table(
            gates.chain(proofs).map(|(role, command)| [(Tone::Plain, role), (Tone::Accent, command.clone())]),
        );
    }
    review.terms.ended.iter().for_each(|line| page.put(Tone::Bad, "- ").line(line));
    review.terms.begun.iter().for_each(|line| page.put(Tone::Good, "+ ").line(line));
    if let Some(scrutiny) = &review.scrutiny {
        super::rules::scrutiny(page, scrutiny);
    }
    review.reviews.iter().for_each(|claim| super::rules::claim(page, claim));
    let Some(diff) = review.diff.as_ref().filter(|diff| !diff.files.is_empty()) else { return };
    let total = diff.files.len() + diff.unlisted_files as usize;
    heading(page, format_args!("Changes in {}", text::count(total, "file")));
    let shown = if with_lines { diff.files.len() } else { FILES_SHOWN };
    for file in diff.files.iter().take(shown) {
        page.put(Tone::Plain, &file.path).put(Tone::Good, format_args!("  +{}", file.added));
        page.put(Tone::Bad, format_args!(" -{}", file.removed)).end();
        if with_lines {
            lines(page, file);
        }
    }
    if total > shown {
        page.put(Tone::Faint, format_args!("and {} more", total - shown)).end();
    }
}

fn lines(page: &mut Page, file: &FileDiff) {
    for hunk in &file.hunks {
        page.put(Tone::Faint, "@@").end();
        for line in &hunk.lines {
            let (tone, sign) = match line.kind {
                LineKind::Added => (Tone::Good, '+'),
                LineKind::Removed => (Tone::Bad, '-'),
                LineKind::Context => (Tone::Plain, ' '),
            };
            page.put(tone, format_args!("{sign}{}", line.text)).end();
        }
    }
}
