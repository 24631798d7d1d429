use sprag_core::approval::Arrival;
use sprag_core::stage::AxisState;
use sprag_core::status::Status;
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};
use crate::show;

const OVERDUE_SHOWN: usize = 10;

/// Show where the project stands, and the next action
///
/// Runs no check.
///
/// Examples:
///   sprag status
///   sprag status --json
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// One line, for a prompt or a status bar
    #[arg(long)]
    short: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let status = context.project()?.status()?;
    context
        .output
        .show(&status, |page| if args.short { short(page, &status) } else { full(page, &status) })?;
    Ok(Exit::Fine)
}

/// Of the stage's axes, or where there are none, of the track's packets.
fn proven(status: &Status) -> String {
    if status.readiness.is_empty() {
        let packets = status.track.packets;
        return format!("{}/{}", packets.done, packets.done + packets.unfinished());
    }
    let proven = status.readiness.iter().filter(|row| row.state == AxisState::Proven).count();
    format!("{proven}/{}", status.readiness.len())
}

fn short(page: &mut Page, status: &Status) {
    let parts = [
        (!status.overdue.is_empty()).then(|| format!("{} overdue", status.overdue.len())),
        (status.bad_entries > 0).then(|| "log damaged".into()),
        Some(format!("{} {}", status.title_of(&status.stage), proven(status))),
        status.packet.as_ref().map(|packet| format!("{} {}", packet.id, text::clip(&packet.title, 50))),
        (!status.requests.is_empty()).then(|| text::count(status.requests.len(), "request")),
        Some(format!("next: {}", text::name_of(&status.next.action))),
    ];
    page.line(Vec::from_iter(parts.into_iter().flatten()).join(" · "));
}

fn full(page: &mut Page, status: &Status) {
    for late in status.overdue.iter().take(OVERDUE_SHOWN) {
        page.put(Tone::Bad, "Overdue ").put(Tone::Accent, &late.id);
        page.put(Tone::Plain, format_args!(" {}", text::clip(&late.text, 200)))
            .put(Tone::Faint, format_args!(" (due {})", late.due))
            .end();
    }
    if status.overdue.len() > OVERDUE_SHOWN {
        page.line(format_args!("and {} more: `sprag loop list`", status.overdue.len() - OVERDUE_SHOWN));
    }
    if status.bad_entries > 0 {
        page.put(
            Tone::Bad,
            "The log has lost entries, or has some that cannot be trusted. Run `sprag audit`.",
        )
        .end();
    }
    page.put(Tone::Strong, &status.name)
        .put(Tone::Plain, format_args!(" is at {}", status.title_of(&status.stage)));
    page.put(
        Tone::Warning,
        match status.arrival {
            Arrival::Start | Arrival::Approved => "",
            Arrival::Unverified => " (unverified)",
            Arrival::SetByHand => " (set by hand)",
            Arrival::Unreviewed => " (unreviewed)",
        },
    );
    page.line(
        status
            .target
            .as_ref()
            .map(|target| format!(", with {} as its target", status.title_of(target)))
            .unwrap_or_default(),
    );
    if status.track.id != sprag_core::track::MAIN {
        let (title, packets) = (text::clip(&status.track.about.title, 120), status.track.packets);
        page.line(format_args!(
            "Track: {title}, {} of {} packets done",
            packets.done,
            packets.done + packets.unfinished()
        ));
    }
    for grant in &status.grants {
        page.line(format_args!(
            "It may advance by itself up to {} until {}.",
            status.title_of(&grant.up_to),
            grant.until
        ));
    }

    if !status.requests.is_empty() {
        show::heading(page, "Waiting for a person");
        status.requests.iter().for_each(|request| show::request_line(page, request));
    }
    if let Some(packet) = &status.packet {
        show::heading(page, "Open packet");
        show::packet_line(page, packet);
        show::criteria(page, &packet.criteria);
        show::citations(page, &packet.cites);
        show::findings(page, &packet.findings);
    }
    if !status.readiness.is_empty() {
        show::heading(page, format_args!("Readiness {}", proven(status)));
        show::readiness(page, &status.readiness);
    }
    show::next(page, &status.next);
}
