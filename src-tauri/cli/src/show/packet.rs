use sprag_core::checks::GateRun;
use sprag_core::packet::{Briefed, CriterionState, CriterionView, Left, PacketView};
use sprag_core::text;
use sprag_gates::GateStatus;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};

pub fn packet_line(page: &mut Page, packet: &PacketView) {
    page.put(Tone::Accent, &packet.id).line(format_args!(" {}", text::clip(&packet.title, 200)));
}

pub fn criteria(page: &mut Page, criteria: &[CriterionView]) {
    page.table(criteria.iter().map(|criterion| {
        let (tone, mark) = match criterion.state {
            CriterionState::Proven => (Tone::Good, "✓"),
            CriterionState::Failing => (Tone::Bad, "✗"),
            CriterionState::Stale => (Tone::Warning, "~"),
            CriterionState::Claimed => (Tone::Warning, "?"),
            CriterionState::Untried => (Tone::Faint, "-"),
        };
        let note =
            if criterion.already_passed { "passed before the work, so it proves nothing new" } else { "" };
        let state = format!("{mark} {}", text::name_of(&criterion.state));
        [(tone, state), (Tone::Plain, text::clip(&criterion.text, 200)), (Tone::Faint, note.into())]
    }));
}

/// The gates that passed. The others are among the findings.
pub fn gates(page: &mut Page, gates: &[GateRun]) {
    for run in gates.iter().filter(|run| run.status == GateStatus::Pass) {
        let time = if run.cached { "cached".into() } else { format!("{} ms", run.duration_ms) };
        let tests = run.tests.map(|tests| format!(", {}", text::count(tests.ran as usize, "test")));
        page.put(Tone::Good, "✓ ").put(Tone::Plain, &run.gate);
        page.put(Tone::Faint, format_args!("  {time}{}", tests.unwrap_or_default())).end();
    }
}

pub fn briefed(context: &Context, briefed: &Briefed) -> Result<Exit> {
    if briefed.packet.is_some() {
        sprag_agents::hook::take_packet(&context.directory, &context.host());
    }
    context.output.show(briefed, |page| {
        if let Some(notice) = &briefed.notice {
            page.put(Tone::Warning, notice).end();
        }
        if let Some(request) = &briefed.request {
            page.put(Tone::Plain, "Asked the person: ");
            super::request_line(page, request);
        }
        let Some(briefing) = &briefed.briefing else {
            page.line("No packet is open.");
            return super::next(page, &briefed.next);
        };
        for line in briefing.lines() {
            page.put(if line.starts_with('#') { Tone::Strong } else { Tone::Plain }, line).end();
        }
    })?;
    Ok(briefed.ending())
}

pub fn left(context: &Context, verb: &str, left: &Left) -> Result<Exit> {
    context.output.show(left, |page| {
        match &left.request {
            Some(request) => super::request_line(page.put(Tone::Plain, "Asked the person: "), request),
            None => packet_line(page.put(Tone::Warning, format_args!("{verb} ")), &left.packet),
        }
        if let Some(waits_on) = &left.waits_on {
            page.put(Tone::Plain, "Opened the loop ")
                .put(Tone::Accent, &waits_on.id)
                .line(format_args!(", due {}.", waits_on.due));
        }
        super::next(page, &left.next);
    })?;
    Ok(if left.request.is_some() { Exit::Waiting } else { Exit::Fine })
}
