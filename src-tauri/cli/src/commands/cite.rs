use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::show;

/// Let a packet rest on notes
///
/// Its briefing then carries them, and it cannot complete once one is superseded. Citing the successor
/// replaces the old citation.
///
/// Examples:
///   sprag cite n4f2a n91c0
///   sprag cite --drop n4f2a
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The notes' ids
    #[arg(required = true, value_name = "ID")]
    notes: Vec<String>,
    /// The packet [default: the open one]
    #[arg(long, value_name = "ID")]
    packet: Option<String>,
    /// Stop citing notes that were withdrawn
    #[arg(long)]
    drop: bool,
}

pub fn run(Args { notes, packet, drop }: Args, context: &Context) -> Result<Exit> {
    let (project, packet) = (context.project()?, packet.as_deref());
    let packet = if drop { project.drop_citations(packet, &notes) } else { project.cite(packet, &notes) }?;
    context.output.show(&json!({ "packet": packet }), |page| {
        show::packet_line(page, &packet);
        show::citations(page, &packet.cites);
    })?;
    Ok(Exit::Fine)
}
