use serde_json::json;
use sprag_core::rules::{NewRule, RuleKind, RuleState, Tier};
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::OptionalKey;
use crate::named::named;
use crate::page::Tone;
use crate::show;

/// List, add or remove the rules that agents work under
///
/// Rules show in every briefing. Where two share a topic, the higher tier wins. Adding a rule is free.
/// Removing one, overruling one or giving leave is a request that a person signs (exit 4).
///
/// Kinds:
///   guidance   a sentence for the briefing
///   banned     a phrase that no change may add
///   fixed      a phrase that no change may reword or remove
///   stop       a condition under which the agent stops
///   ask        an action that it must ask for
///   careful    an action that it may take by the way back in --detail
///   allow      an action that it may take unasked
///   reviewer   a role on the council, heard through --command
///   standards  a file of your standards, pinned by its hash
///
/// Examples:
///   sprag rule add "Never log card numbers" --tier non-negotiable
///   sprag rule add --kind banned "guaranteed income" --path "site/**"
///   sprag rule add --kind ask "git push"
///   sprag rule add --kind reviewer security --command "claude -p"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Add a rule
    Add {
        /// The sentence, phrase, action, role or file
        text: String,
        /// What the text is
        #[arg(long, default_value = "guidance", value_parser = named::<RuleKind>)]
        kind: RuleKind,
        /// non-negotiable, scope, technical or style
        #[arg(long, default_value = "technical", value_parser = named::<Tier>)]
        tier: Tier,
        /// What it is about; rules on one topic conflict
        #[arg(long)]
        topic: Option<String>,
        /// The reason, what a reviewer looks for, or a careful action's way back
        #[arg(long, value_name = "TEXT")]
        detail: Option<String>,
        /// Files that a phrase applies to [default: all]
        #[arg(long, value_name = "GLOB")]
        path: Vec<String>,
        /// A reviewer's shell command, which gets the work on stdin
        #[arg(long, value_name = "CMD")]
        command: Option<String>,
        #[command(flatten)]
        key: OptionalKey,
    },
    /// List the rules, the highest tier first
    List,
    /// Remove a rule, or ask for that
    Remove {
        /// The rule's id
        id: String,
        #[command(flatten)]
        key: OptionalKey,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    match args.verb {
        Verb::Add { text, kind, tier, topic, detail, path, command, key } => {
            let rule = NewRule { tier, topic, detail, paths: path, command, ..NewRule::new(kind, text) };
            show::changed(context, "In force: ", &project.add_rule(rule, key.open()?.as_ref())?)
        }
        Verb::Remove { id, key } => {
            show::changed(context, "Removed ", &project.remove_rule(&id, key.open()?.as_ref())?)
        }
        Verb::List => {
            let rules = project.rules()?;
            context.output.show(&json!({ "rules": rules }), |page| {
                page.table(rules.iter().map(|it| {
                    let (tone, note) = match &it.standing {
                        RuleState::InForce => (Tone::Plain, String::new()),
                        RuleState::Overruled(other) => (Tone::Faint, format!(" (overruled by {other})")),
                        RuleState::Clashes(other) => (Tone::Bad, format!(" (clashes with {other})")),
                        RuleState::Dormant => (Tone::Faint, " (its track is not active)".into()),
                    };
                    [
                        (Tone::Accent, it.rule.id.clone()),
                        (Tone::Faint, text::name_of(&it.rule.tier)),
                        (tone, format!("{}{note}", it.sentence)),
                    ]
                }));
                if rules.is_empty() {
                    page.line("There is no rule yet. Add one with `sprag rule add TEXT`.");
                }
            })?;
            Ok(Exit::Fine)
        }
    }
}
