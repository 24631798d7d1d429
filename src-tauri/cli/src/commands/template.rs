use std::path::PathBuf;

use serde_json::json;
use sprag_core::template::{self, AnsweredQuestion, Answers, StartOptions, TemplateView};
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::key::Key;
use crate::page::{Page, Tone};
use crate::{input, show};

/// Start a track from a template, answer its questions, or save one of your own
///
/// A template brings questions, packets with their criteria, and rules. `sprag init --template NAME`
/// also gives a new project the template's stages.
///
/// Examples:
///   sprag template list
///   sprag template show event-planning
///   sprag template start event-planning --answer date=2027-06-12
///   sprag template answer guests=80 budget=4000
///   sprag template save "Release checklist"
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// List the templates, your own first
    List,
    /// Show a template's questions and packets
    Show {
        /// Its name, or its .toml file
        name: String,
        /// Print the file, to copy and change
        #[arg(long)]
        source: bool,
    },
    /// Add a track from a template, and switch to it or ask the person to
    Start {
        /// Its name, or its .toml file
        name: String,
        #[command(flatten)]
        form: Form,
        #[command(flatten)]
        key: Key,
    },
    /// Answer the track's questions, or list them; changing an answer takes a person's signature
    Answer {
        /// An answer; a list's items have semicolons or commas between them
        #[arg(value_name = "NAME=TEXT", value_parser = pair)]
        answers: Vec<(String, String)>,
        /// Answers in a JSON or TOML file, or - for the standard input
        #[arg(long = "file", value_name = "FILE")]
        sheet: Option<PathBuf>,
        /// The track [default: the active one]
        #[arg(long)]
        track: Option<String>,
        #[command(flatten)]
        key: Key,
    },
    /// Keep a track's packets and rules as a template in your data folder
    Save {
        /// What to call it
        name: String,
        /// The track [default: the active one]
        #[arg(long)]
        track: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Form {
    /// An answer to one of the template's questions; the others may be answered later
    #[arg(long, value_name = "NAME=TEXT", value_parser = pair, requires = "name")]
    answer: Vec<(String, String)>,
    /// Answers in a JSON or TOML file, or - for the standard input
    #[arg(long, value_name = "FILE", requires = "name")]
    answers: Option<PathBuf>,
    /// The track's title [default: the template's]
    #[arg(long, value_name = "TEXT", requires = "name")]
    title: Option<String>,
}

impl Form {
    pub fn filled(self, template: String) -> Result<StartOptions> {
        Ok(StartOptions { template, title: self.title, answers: gathered(self.answers, self.answer)? })
    }
}

fn pair(typed: &str) -> Result<(String, String), String> {
    let (name, answer) = typed.split_once('=').ok_or("write it as NAME=TEXT")?;
    Ok((name.into(), answer.into()))
}

/// What is typed outranks the file.
fn gathered(file: Option<PathBuf>, typed: Vec<(String, String)>) -> Result<Answers> {
    let mut answers = Answers::new();
    if let Some(file) = file {
        let (name, bytes) = input::read(&file)?;
        answers = template::parse_answers(&name, &bytes)?;
    }
    answers.extend(typed);
    Ok(answers)
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let output = context.output;
    match args.verb.unwrap_or(Verb::List) {
        Verb::List => {
            let templates = template::list(&context.host());
            output.show(&json!({ "templates": templates }), |page| shelves(page, &templates))
        }
        Verb::Show { name, source } => {
            let found = template::find(&name, &context.host())?;
            let view = found.view();
            let answer = json!({ "template": view, "source": found.source() });
            output.show(&answer, |page| if source { page.text(found.source()) } else { outline(page, &view) })
        }
        Verb::Start { name, form, key } => {
            let change = context.project()?.start_template(&form.filled(name)?, key.named()?.as_ref())?;
            return super::track::show_change(context, &change);
        }
        Verb::Answer { answers, sheet, track, key } => {
            let answers = gathered(sheet, answers)?;
            let answered = context.project()?.answer(track.as_deref(), &answers, key.named()?.as_ref())?;
            output.show(&answered, |page| {
                questions(page, &answered.questions);
                if let Some(request) = &answered.request {
                    show::request_line(page.put(Tone::Plain, "Asked the person: "), request);
                }
                show::next(page, &answered.next);
            })?;
            return Ok(answered.ending());
        }
        Verb::Save { name, track } => {
            let path = context.project()?.save_template(&name, track.as_deref())?;
            output.show(&json!({ "path": path }), |page| page.line(format_args!("Saved {}.", path.display())))
        }
    }?;
    Ok(Exit::Fine)
}

fn shelves(page: &mut Page, templates: &[TemplateView]) {
    for shelf in templates.chunk_by(|one, other| one.group == other.group) {
        page.put(Tone::Strong, &shelf[0].group).end();
        page.table(shelf.iter().map(|it| {
            let (tone, about) =
                it.problem.as_ref().map_or((Tone::Plain, &it.summary), |why| (Tone::Bad, why));
            [(Tone::Accent, format!("  {:24}", it.name)), (tone, about.clone())]
        }));
    }
}

fn outline(page: &mut Page, template: &TemplateView) {
    page.put(Tone::Strong, &template.title).end();
    page.line(&template.summary);
    page.line(&template.rule);
    show::heading(page, "Questions");
    questions(page, &template.questions);
    for phase in &template.phases {
        show::heading(page, &phase.title);
        page.table(phase.packets.iter().map(|packet| {
            [
                (Tone::Plain, packet.title.clone()),
                (Tone::Faint, if packet.signed { "you sign" } else { "" }.into()),
            ]
        }));
    }
}

pub fn questions(page: &mut Page, questions: &[AnsweredQuestion]) {
    page.table(questions.iter().map(|it| {
        let choices = (!it.choices.is_empty()).then(|| format!(" ({})", it.choices.join(", ")));
        let answer = match (&it.answer, &it.default) {
            (Some(answer), _) => (Tone::Good, text::clip(&answer.trim_end().replace('\n', "; "), 60)),
            (None, Some(default)) => (Tone::Faint, text::clip(default, 60)),
            (None, None) if it.optional => (Tone::Faint, "optional".into()),
            (None, None) if it.later => (Tone::Faint, "found on the way".into()),
            (None, None) => (Tone::Warning, "needed".into()),
        };
        [
            (Tone::Accent, it.name.clone()),
            (Tone::Plain, format!("{}{}", it.ask, choices.unwrap_or_default())),
            answer,
        ]
    }));
}
