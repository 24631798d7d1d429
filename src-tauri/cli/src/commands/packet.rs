use serde_json::json;
use sprag_core::packet::PacketOptions;
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;
use crate::show;

/// Plan packets ahead, and look at any packet
///
/// `sprag run` takes the next planned packet that waits for no other.
///
/// Examples:
///   sprag packet add "Export as Markdown" --check "pytest -k export" --after p3fa9
///   sprag packet list
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Plan a packet
    Add {
        /// What it is to do
        title: String,
        #[command(flatten)]
        terms: Terms,
        /// A packet that must be done first
        #[arg(long, value_name = "ID")]
        after: Vec<String>,
    },
    /// List the packets in every state
    List,
    /// Show a packet's criteria, findings and evidence
    Show {
        /// The packet's id
        id: String,
    },
}

#[derive(clap::Args)]
pub struct Terms {
    /// A shell command that must pass; it is tried when the packet opens, and should fail then
    #[arg(long, value_name = "CMD")]
    check: Vec<String>,
    /// A claim that must hold, such as "words report.md 500"; see `sprag help claim`
    #[arg(long)]
    claim: Vec<sprag_core::claim::Claim>,
    /// Something that a person must confirm with their signature
    #[arg(long, value_name = "TEXT")]
    confirm: Vec<String>,
    /// Files that may change, from the project's root [default: all]
    #[arg(long, value_name = "GLOB")]
    scope: Vec<String>,
    /// No file may change
    #[arg(long, conflicts_with = "scope")]
    read_only: bool,
}

impl From<Terms> for PacketOptions {
    fn from(Terms { check, claim, confirm, scope, read_only }: Terms) -> Self {
        Self { checks: check, claims: claim, confirm, scope, read_only, ..Self::default() }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    match args.verb {
        Verb::Add { title, terms, after } => {
            let packet = project.add_packet(&title, &PacketOptions { after, ..terms.into() })?;
            context.output.show(&json!({ "packet": packet }), |page| {
                show::packet_line(page.put(Tone::Plain, "Planned "), &packet)
            })
        }
        Verb::List => {
            let packets = project.packets()?;
            context.output.show(&json!({ "packets": packets }), |page| {
                page.table(packets.iter().map(|it| {
                    [
                        (Tone::Accent, it.id.clone()),
                        (Tone::Faint, it.state.name().into()),
                        (Tone::Plain, text::clip(&it.title, 120)),
                    ]
                }));
                if packets.is_empty() {
                    page.line("There is no packet yet. `sprag run` opens one.");
                }
            })
        }
        Verb::Show { id } => {
            let detail = project.packet_detail(&id)?;
            context.output.show(&detail, |page| {
                let packet = &detail.packet;
                show::packet_line(page, packet);
                page.line(
                    format!(
                        "{} since {}. {}",
                        packet.state.name(),
                        packet.changed,
                        packet.reason.as_deref().unwrap_or_default()
                    )
                    .trim_end(),
                );
                show::gates(page, &packet.gates);
                show::criteria(page, &packet.criteria);
                show::findings(page, &packet.findings);
                show::weakened(page, &packet.noted);
                page.table(detail.evidence.iter().map(|it| {
                    let outcome = text::name_of(&it.run.outcome);
                    [
                        (Tone::Accent, it.id.clone()),
                        (Tone::Faint, outcome),
                        (Tone::Plain, it.run.runnable.shell_line()),
                    ]
                }));
            })
        }
    }?;
    Ok(Exit::Fine)
}
