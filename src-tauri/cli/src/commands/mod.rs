//! The registry. A command is a module with an `Args` struct, whose doc comment is its help, and a
//! `run(Args, &Context) -> Result<Exit>`.

mod check;
mod completions;
mod doctor;
mod fix;
mod hint;
mod install;
mod uninstall;
mod version;

use clap::{ArgMatches, Command};

use crate::context::Context;
use crate::error::{Exit, Result};

pub struct Entry {
    pub name: &'static str,
    pub define: fn(Command) -> Command,
    pub run: fn(&mut ArgMatches, &Context) -> Result<Exit>,
}

macro_rules! command {
    ($name:literal, $module:ident) => {
        Entry {
            name: $name,
            define: <$module::Args as clap::Args>::augment_args,
            run: |matches, context| {
                $module::run(clap::FromArgMatches::from_arg_matches_mut(matches)?, context)
            },
        }
    };
}

/// In the order of `sprag --help`.
#[rustfmt::skip]
pub static TOPICS: &[(&str, &[Entry])] = &[
    ("Work", &[
    ]),
    ("Gates", &[
        command!("check", check),
        command!("fix", fix),
        command!("hint", hint),
    ]),
    ("Decisions", &[
    ]),
    ("Memory", &[
    ]),
    ("Planning", &[
    ]),
    ("Agents", &[
    ]),
    ("History", &[
    ]),
    ("Set-up", &[
        command!("install", install),
        command!("uninstall", uninstall),
        command!("doctor", doctor),
        command!("completions", completions),
        command!("version", version),
    ]),
];

pub fn all() -> impl Iterator<Item = &'static Entry> {
    TOPICS.iter().flat_map(|(_, entries)| *entries)
}
