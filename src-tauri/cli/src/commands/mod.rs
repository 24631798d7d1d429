//! The registry. A command is a module with an `Args` struct, whose doc comment is its help, and a
//! `run(Args, &Context) -> Result<Exit>`.

mod advance;
mod approve;
mod approver;
mod audit;
mod backlog;
mod block;
mod capability;
mod capture;
mod check;
mod cite;
mod claim;
mod compact;
mod complete;
mod completions;
mod council;
mod cycle;
mod directive;
mod doctor;
mod drive;
mod drop;
mod export;
mod fix;
mod grant;
mod handoff;
mod hint;
mod hook;
mod import;
mod inbox;
mod init;
mod install;
mod later;
mod ledger;
mod loops;
mod mailbox;
mod man;
mod may;
mod mcp;
mod measure;
mod migrate;
mod note;
mod output;
mod packet;
mod policy;
mod program;
mod redact;
mod reject;
mod repair;
mod resume;
mod review;
mod rule;
mod run;
mod send;
mod share;
mod signature;
mod status;
mod suggestion;
mod template;
mod timeline;
mod tool;
mod track;
mod uninstall;
mod update;
mod verify;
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
        command!("status", status),
        command!("run", run),
        command!("resume", resume),
        command!("verify", verify),
        command!("claim", claim),
        command!("review", review),
        command!("complete", complete),
        command!("block", block),
        command!("drop", drop),
        command!("advance", advance),
    ]),
    ("Gates", &[
        command!("check", check),
        command!("fix", fix),
        command!("hint", hint),
    ]),
    ("Decisions", &[
        command!("inbox", inbox),
        command!("approve", approve),
        command!("reject", reject),
        command!("grant", grant),
        command!("approver", approver),
        command!("signature", signature),
    ]),
    ("Rules", &[
        command!("rule", rule),
        command!("measure", measure),
        command!("policy", policy),
        command!("directive", directive),
        command!("may", may),
        command!("council", council),
        command!("capability", capability),
    ]),
    ("Memory", &[
        command!("note", note),
        command!("ledger", ledger),
        command!("cite", cite),
        command!("loop", loops),
        command!("cycle", cycle),
        command!("handoff", handoff),
        command!("capture", capture),
        command!("send", send),
        command!("suggestion", suggestion),
        command!("mailbox", mailbox),
    ]),
    ("Planning", &[
        command!("packet", packet),
        command!("track", track),
        command!("later", later),
        command!("backlog", backlog),
        command!("template", template),
        command!("program", program),
        command!("share", share),
        command!("tool", tool),
    ]),
    ("Agents", &[
        command!("drive", drive),
        command!("mcp", mcp),
        command!("hook", hook),
    ]),
    ("History", &[
        command!("timeline", timeline),
        command!("output", output),
        command!("export", export),
        command!("audit", audit),
        command!("repair", repair),
        command!("redact", redact),
        command!("compact", compact),
        command!("migrate", migrate),
    ]),
    ("Set-up", &[
        command!("init", init),
        command!("import", import),
        command!("install", install),
        command!("uninstall", uninstall),
        command!("doctor", doctor),
        command!("completions", completions),
        command!("man", man),
        command!("update", update),
        command!("version", version),
    ]),
];

pub fn all() -> impl Iterator<Item = &'static Entry> {
    TOPICS.iter().flat_map(|(_, entries)| *entries)
}
