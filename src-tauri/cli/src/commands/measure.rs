use serde_json::json;
use sprag_core::rules::{Better, NewRule, RuleKind};

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::OptionalKey;
use crate::named::named;
use crate::page::Tone;
use crate::show;

/// Hold a number, such as coverage, size or time, to "no worse"
///
/// The command's last line holds the number. `complete` and `advance` take it again, and refuse a value
/// that is worse than the best of any finished packet. `sprag rule remove` ends a measurement.
///
/// Examples:
///   sprag measure add coverage "coverage report --format=total" --better higher
///   sprag measure add bundle "wc -c < dist/app.js" --better lower --tolerance 2
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Take a measurement now, and hold later work to it
    Add {
        /// What is measured
        name: String,
        /// A shell command that prints the number
        command: String,
        /// lower or higher
        #[arg(long, value_parser = named::<Better>)]
        better: Better,
        /// How far it may fall behind the best value
        #[arg(long, value_name = "PERCENT")]
        tolerance: Option<f64>,
        #[command(flatten)]
        key: OptionalKey,
    },
    /// List the measurements, each with its best value
    List,
    /// Accept the present value though it is worse, or ask for that
    Reset {
        /// The measurement's name
        name: String,
        #[command(flatten)]
        key: OptionalKey,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let changed = match args.verb {
        Verb::Add { name, command, better, tolerance, key } => {
            let (command, better) = (Some(command), Some(better));
            let rule = NewRule { command, better, tolerance, ..NewRule::new(RuleKind::Measure, name) };
            project.add_rule(rule, key.open()?.as_ref())?
        }
        Verb::Reset { name, key } => project.reset_measure(&name, key.open()?.as_ref())?,
        Verb::List => {
            let measures = project.measures()?;
            context.output.show(&json!({ "measures": measures }), |page| {
                page.table(measures.iter().map(|it| {
                    [
                        (Tone::Accent, it.rule.id.clone()),
                        (Tone::Plain, format!("best {}", it.best)),
                        (Tone::Plain, it.rule.sentence()),
                    ]
                }));
                if measures.is_empty() {
                    page.line("Nothing is measured yet. See `sprag measure --help`.");
                }
            })?;
            return Ok(Exit::Fine);
        }
    };
    show::changed(context, "In force: ", &changed)
}
