//! The command line's grammar: global options, and the commands from the registry.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::PathBuf;

use clap::builder::Styles;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};

use crate::commands::{self, Entry};

const EXIT_CODES: &str = "\
Exit codes:
  0  Fine
  1  The work or the input was judged and refused
  2  Usage or set-up
  3  A tool could not run or timed out: do not edit code
  4  Waiting for a person

Run `sprag help COMMAND` for a command's options and examples.";

pub struct Invocation {
    pub command: &'static Entry,
    pub matches: ArgMatches,
    pub directory: Option<PathBuf>,
    pub json: bool,
}

/// Defining every command costs more than most take to run, so the first try has only those that the
/// words name. Help and errors come from the whole grammar.
pub fn parse(words: &[OsString]) -> Result<Invocation, clap::Error> {
    let named = commands::all().filter(|entry| words.iter().any(|word| word == entry.name));
    let mut matches =
        root(named).try_get_matches_from(words).or_else(|_| grammar().try_get_matches_from(words))?;
    let (name, own) = matches.remove_subcommand().expect("a command is required");
    Ok(Invocation {
        command: commands::all().find(|entry| entry.name == name).expect("only listed commands parse"),
        matches: own,
        directory: matches.remove_one("directory"),
        json: matches.get_flag("json"),
    })
}

/// For words that did not parse. Those after `--` belong to another program.
pub fn asks_for_json(words: &[OsString]) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == "--json")
}

/// Every command, with an overview that lists them by topic.
pub fn grammar() -> Command {
    let root = root(commands::all());
    let styles = Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let width = commands::all().map(|entry| entry.name.len()).max().unwrap_or_default();
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (topic, entries) in commands::TOPICS.iter().filter(|(_, entries)| !entries.is_empty()) {
        let _ = writeln!(template, "\n{header}{topic}:{header:#}");
        let defined = entries.iter().filter_map(|entry| root.find_subcommand(entry.name));
        for command in defined.filter(|command| !command.is_hide_set()) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            let _ = writeln!(template, "  {literal}{name:width$}{literal:#}  {about}");
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    root.help_template(template).after_help(EXIT_CODES)
}

fn root(entries: impl Iterator<Item = &'static Entry>) -> Command {
    let global = |id| Arg::new(id).global(true).display_order(900);
    Command::new("sprag")
        .bin_name("sprag")
        .about("Keep long work by AI agents on its plan")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(
            global("directory")
                .short('C')
                .value_name("DIR")
                .value_parser(value_parser!(PathBuf))
                .value_hint(ValueHint::DirPath)
                .help("Run as if started in this folder"),
        )
        .arg(global("json").long("json").action(ArgAction::SetTrue).help("Print one JSON object"))
        .subcommands(entries.map(|entry| (entry.define)(Command::new(entry.name))))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_grammar_is_consistent() {
        super::grammar().debug_assert();
    }
}
