use std::path::PathBuf;

use serde_json::json;
use sprag_core::packet::{PacketDraft, PacketOptions, PacketView, Record, Risk};
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};
use crate::{input, show};

/// Plan packets ahead, and look at any packet
///
/// `sprag run` takes the next planned packet that waits for no other.
///
/// Examples:
///   sprag packet add "Export as Markdown" --check "pytest -k export" --after p3fa9
///   sprag packet plan breakdown.json
///   sprag packet move p77e0 --before p3fa9
///   sprag packet list --ready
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
        #[command(flatten)]
        place: Place,
        /// Its track [default: the active one]
        #[arg(long, value_name = "TRACK")]
        track: Option<String>,
    },
    /// Plan a whole breakdown from a JSON or TOML file, or nothing if any of it is wrong
    ///
    /// {"packets": [
    ///   {"key": "store", "title": "Store notes", "checks": ["pytest -k store"]},
    ///   {"title": "Search notes", "after": ["store"], "risk": "elevated", "scope": ["src/**"]}
    /// ]}
    ///
    /// Also: detail, claims, confirm, phase, stage, tools, records, seals, readOnly.
    #[command(verbatim_doc_comment)]
    Plan {
        /// The file, or - for the standard input
        file: PathBuf,
        /// Their track [default: the active one]
        #[arg(long, value_name = "TRACK")]
        track: Option<String>,
    },
    /// Change a packet that has not been opened; lists are added to unless cleared
    ///
    /// An edit that asks less of the packet is the person's: without --key it files a request and exits 4.
    Edit {
        /// The packet's id
        id: String,
        /// A new title
        #[arg(long, value_name = "TEXT")]
        title: Option<String>,
        /// Empty this list first
        #[arg(long, value_name = "LIST")]
        clear: Vec<List>,
        #[command(flatten)]
        terms: Terms,
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        key: crate::key::Key,
    },
    /// Plan a finished packet again
    Reopen {
        /// The packet's id
        id: String,
        /// Why it no longer holds
        #[arg(required = true)]
        reason: Vec<String>,
    },
    /// Change a planned packet's place in the order
    Move {
        /// The packet's id
        id: String,
        /// The packet that it is to precede [default: it goes last]
        #[arg(long, value_name = "ID")]
        before: Option<String>,
    },
    /// List the packets in every state
    List {
        /// Only those that could be opened now
        #[arg(long)]
        ready: bool,
    },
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
    /// A note that the packet rests on
    #[arg(long, value_name = "ID")]
    cite: Vec<String>,
    /// Something that a person must confirm with their signature
    #[arg(long, value_name = "TEXT")]
    confirm: Vec<String>,
    /// Files that may change, from the project's root [default: all]
    #[arg(long, value_name = "GLOB")]
    scope: Vec<String>,
    /// No file may change
    #[arg(long, conflicts_with = "scope")]
    read_only: bool,
    /// How to go about it
    #[arg(long, value_name = "TEXT")]
    detail: Option<String>,
    /// standard, elevated, or critical, which a person signs off [default: standard]
    #[arg(long, value_name = "LEVEL")]
    risk: Option<Risk>,
    /// A tool that the agent must have
    #[arg(long, value_name = "TOOL")]
    needs: Vec<String>,
    /// What must be on record by its end: read-back for a change to an outside system, decision,
    /// anti-pattern, lesson, member or roll-up
    #[arg(long, value_name = "KIND")]
    records: Vec<Record>,
    /// A file that no other packet may change once this one is done
    #[arg(long, value_name = "FILE")]
    seal: Vec<String>,
}

#[derive(clap::Args)]
struct Place {
    /// A packet that must be done first
    #[arg(long, value_name = "ID")]
    after: Vec<String>,
    /// A name that groups packets on the board
    #[arg(long, value_name = "NAME")]
    phase: Option<String>,
    /// The stage that it waits for, and that cannot be left without it
    #[arg(long, value_name = "STAGE")]
    stage: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum List {
    After,
    Checks,
    Claims,
    Confirm,
    Scope,
    Needs,
    Records,
    Seals,
}

impl Terms {
    fn add_to(self, options: &mut PacketOptions) {
        options.checks.extend(self.check);
        options.claims.extend(self.claim);
        options.cites.extend(self.cite);
        options.confirm.extend(self.confirm);
        options.scope.extend(self.scope);
        options.read_only |= self.read_only;
        options.detail = self.detail.or(options.detail.take());
        options.risk = self.risk.unwrap_or(options.risk);
        options.records.extend(self.records);
        options.seals.extend(self.seal);
        options.tools.extend(self.needs);
    }
}

impl From<Terms> for PacketOptions {
    fn from(terms: Terms) -> Self {
        let mut options = Self::default();
        terms.add_to(&mut options);
        options
    }
}

impl Place {
    fn add_to(self, options: &mut PacketOptions) {
        options.after.extend(self.after);
        options.phase = self.phase.or(options.phase.take());
        options.stage = self.stage.or(options.stage.take());
    }
}

impl List {
    fn clear(self, options: &mut PacketOptions) {
        match self {
            Self::After => options.after.clear(),
            Self::Checks => options.checks.clear(),
            Self::Claims => options.claims.clear(),
            Self::Confirm => options.confirm.clear(),
            Self::Scope => (options.scope, options.read_only) = (Vec::new(), false),
            Self::Records => options.records.clear(),
            Self::Seals => options.seals.clear(),
            Self::Needs => options.tools.clear(),
        }
    }
}

fn table(page: &mut Page, packets: &[PacketView]) {
    page.table(packets.iter().map(|it| {
        let state = if it.imported_done { "done (imported)" } else { it.state.name() };
        let risk = if it.risk == Risk::Standard { String::new() } else { text::name_of(&it.risk) };
        [
            (Tone::Accent, it.id.clone()),
            (Tone::Faint, state.into()),
            (Tone::Faint, text::clip(it.phase.as_deref().unwrap_or_default(), 24)),
            (Tone::Plain, text::clip(&it.title, 120)),
            (Tone::Warning, risk),
        ]
    }));
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let show_one = |verb: &str, packet: PacketView| {
        context.output.show(&json!({ "packet": packet }), |page| {
            show::packet_line(page.put(Tone::Plain, format_args!("{verb} ")), &packet)
        })
    };
    match args.verb {
        Verb::Add { title, terms, place, track } => {
            let mut draft = PacketDraft { title, options: terms.into(), ..PacketDraft::default() };
            place.add_to(&mut draft.options);
            show_one("Planned", project.packet(&project.add_packets(track.as_deref(), vec![draft])?.ids[0])?)
        }
        Verb::Plan { file, track } => {
            let (name, bytes) = input::read(&file)?;
            let planned = project.add_packets(track.as_deref(), PacketDraft::parse_all(&name, &bytes)?)?;
            let next = project.next()?;
            context.output.show(&json!({ "ids": planned.ids, "next": next }), |page| {
                let count = text::count(planned.ids.len(), "packet");
                page.line(format_args!("Planned {count}. `sprag packet list` shows them."));
                show::next(page, &next);
            })
        }
        Verb::Edit { id, title, clear, terms, place, key } => {
            let change = |draft: &mut PacketDraft| {
                draft.title = title.unwrap_or(std::mem::take(&mut draft.title));
                clear.iter().for_each(|list| list.clear(&mut draft.options));
                terms.add_to(&mut draft.options);
                place.add_to(&mut draft.options);
            };
            let edit = project.edit_packet(&id, change, key.named()?.as_ref())?;
            context.output.show(&edit, |page| match &edit.request {
                Some(request) => show::request_line(page.put(Tone::Plain, "Asked the person: "), request),
                None => show::packet_line(page.put(Tone::Plain, "Edited "), &edit.packet),
            })?;
            return Ok(edit.ending());
        }
        Verb::Reopen { id, reason } => show_one("Reopened", project.reopen_packet(&id, &reason.join(" "))?),
        Verb::Move { id, before } => show_one("Moved", project.move_packet(&id, before.as_deref())?),
        Verb::List { ready } => {
            let packets = if ready { project.ready_packets(u32::MAX)? } else { project.packets()? };
            context.output.show(&json!({ "packets": packets }), |page| {
                table(page, &packets);
                if packets.is_empty() {
                    page.line("There is no such packet yet. `sprag run` opens one.");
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
                page.text(packet.detail.as_deref().unwrap_or_default());
                let lists = [("After", &packet.after), ("Scope", &packet.scope), ("Needs", &packet.tools)];
                for (label, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
                    page.line(format_args!("{label}: {}", items.join(", ")));
                }
                show::gates(page, &packet.gates);
                show::criteria(page, &packet.criteria);
                show::citations(page, &packet.cites);
                show::findings(page, &packet.findings);
                show::weakened(page, &packet.noted);
                detail.history.iter().for_each(|record| page.put(Tone::Faint, record.sentence()).end());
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
