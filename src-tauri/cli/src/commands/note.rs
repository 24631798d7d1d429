use serde_json::json;
use sprag_core::note::{HypothesisState, NewNote, Note, NoteDetail, NoteKind};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::{Page, Tone};
use crate::show;

/// Write down what should not have to be found out again
///
/// A note is never edited or deleted: a newer one supersedes it. Briefings carry the notes that bear on
/// their packet.
///
/// Examples:
///   sprag note decision "Keep notes in SQLite: one file, and search comes free" --file src/store
///   sprag note decision "Move to Postgres" --supersedes n4f2a
///   sprag note hypothesis "The cache serves stale rows"
///   sprag note exclude n91c0 --evidence e77b1
#[derive(clap::Args)]
#[command(verbatim_doc_comment, subcommand_value_name = "KIND")]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// What was chosen, and why
    Decision(Content),
    /// What turned out to be so
    Finding(Content),
    /// What was tried and must not be again
    #[command(aliases = ["antipattern", "anti_pattern"])]
    AntiPattern(Content),
    /// A possible cause, to be tested
    Hypothesis(Content),
    /// A limit that the work must keep to
    Constraint(Content),
    /// A way of working that is worth repeating
    Pattern(Content),
    /// What slowed the work down
    Friction(Content),
    /// What the person had to put right
    Correction(Content),
    /// Mark a hypothesis as likely, on an argument
    Suspect(Verdict),
    /// Rule a hypothesis out, on evidence of something that ran
    Exclude(Verdict),
    /// Confirm a hypothesis, on evidence of something that ran
    Confirm(Verdict),
    /// Take a note out of force without a successor
    Withdraw {
        /// The note's id
        id: String,
        /// Why it no longer holds
        reason: Option<String>,
    },
    /// Make a rule of a note, so that every briefing carries it
    Promote {
        /// The note's id
        id: String,
    },
    /// Show a note, what it cites and what cites it
    Show {
        /// The note's id
        id: String,
    },
}

#[derive(clap::Args)]
struct Content {
    /// The note
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// A note that this one replaces
    #[arg(long, value_name = "ID")]
    supersedes: Vec<String>,
    /// A note that this one rests on
    #[arg(long, value_name = "ID")]
    cite: Vec<String>,
    /// A word to find it by
    #[arg(long)]
    tag: Vec<String>,
    /// Files that it bears on, from the project's root
    #[arg(long, value_name = "GLOB")]
    file: Vec<String>,
    /// A claim that must hold now, and that `audit --claims` tries again
    #[arg(long)]
    claim: Option<String>,
}

#[derive(clap::Args)]
struct Verdict {
    /// The hypothesis's id
    id: String,
    /// What speaks for it
    reason: Option<String>,
    /// The run that settles it, from `sprag verify` or `sprag claim`
    #[arg(long, value_name = "ID")]
    evidence: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let add = |kind, Content { text, supersedes, cite, tag, file, claim }| {
        project.add_note(NewNote { kind, text, tags: tag, files: file, cites: cite, supersedes, claim })
    };
    let judge = |state, Verdict { id, reason, evidence }| {
        project.judge_hypothesis(&id, state, evidence.as_deref(), reason.as_deref())
    };
    let note = match args.verb {
        Verb::Decision(content) => add(NoteKind::Decision, content),
        Verb::Finding(content) => add(NoteKind::Finding, content),
        Verb::AntiPattern(content) => add(NoteKind::AntiPattern, content),
        Verb::Hypothesis(content) => add(NoteKind::Hypothesis, content),
        Verb::Constraint(content) => add(NoteKind::Constraint, content),
        Verb::Pattern(content) => add(NoteKind::Pattern, content),
        Verb::Friction(content) => add(NoteKind::Friction, content),
        Verb::Correction(content) => add(NoteKind::Correction, content),
        Verb::Suspect(verdict) => judge(HypothesisState::Suspect, verdict),
        Verb::Exclude(verdict) => judge(HypothesisState::Excluded, verdict),
        Verb::Confirm(verdict) => judge(HypothesisState::Confirmed, verdict),
        Verb::Withdraw { id, reason } => project.withdraw_note(&id, reason.as_deref()),
        Verb::Promote { id } => project.promote_note(&id),
        Verb::Show { id } => {
            let detail = project.note_detail(&id)?;
            return context.output.show(&detail, |page| in_full(page, &detail)).map(|()| Exit::Fine);
        }
    }?;
    context.output.show(&json!({ "note": note }), |page| {
        show::notes(page, std::slice::from_ref(&note));
        if !note.body.supersedes.is_empty() {
            page.line(format_args!("It supersedes {}.", note.body.supersedes.join(", ")));
        }
    })?;
    Ok(Exit::Fine)
}

fn in_full(page: &mut Page, detail: &NoteDetail) {
    let Note { id, body, time, actor, reason, .. } = &detail.note;
    page.put(Tone::Accent, id).put(Tone::Strong, format_args!(" {}", detail.note.label()));
    page.put(Tone::Faint, format_args!(" by {actor} on {time}"))
        .put(Tone::Warning, show::fate(&detail.note))
        .end();
    page.text(&body.text);
    let cites = detail.cites.iter().map(|it| format!("{}{}", it.id, if it.stale { " (stale)" } else { "" }));
    let cited_by = detail.cited_by.iter().map(|it| &it.id).chain(detail.packets.iter().map(|it| &it.id));
    let run = detail.evidence.iter().map(|it| format!("{} `{}`", it.id, it.run.runnable.shell_line()));
    let facts = [
        ("Reason", reason.iter().cloned().collect()),
        ("Evidence", run.collect()),
        ("Claim", detail.claim.iter().cloned().collect()),
        ("Tags", body.tags.clone()),
        ("Files", body.files.clone()),
        ("Supersedes", body.supersedes.clone()),
        ("Cites", cites.collect()),
        ("Cited by", cited_by.cloned().collect::<Vec<_>>()),
    ];
    let facts = facts.into_iter().filter(|(_, items)| !items.is_empty());
    page.table(facts.map(|(label, items)| [(Tone::Faint, label.into()), (Tone::Plain, items.join(", "))]));
}
