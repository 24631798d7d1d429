mod channel;
mod owner;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use semver::Version;
use serde_json::json;
use sprag_core::update::UpdateProblem;

use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::page::Tone;
use crate::surroundings;
use channel::Channel;

/// Replace this program with the newest release
///
/// The download must carry the signature of the key that this build was made with. If anything is
/// wrong, the installed version stays as it is. A copy that came with the app or from a package
/// manager is left to that. No other command uses the network.
///
/// Examples:
///   sprag update --check
///   sprag update
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// Only say whether there is a newer release
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let channel = Channel::of_this_build()?;
    let program = surroundings::program();
    let program = program.canonicalize().unwrap_or(program);
    let owner = owner::of(&program);
    if let Some(owner) = owner.as_ref().filter(|_| !args.check) {
        let message = format!("This copy of sprag belongs to {}, so it does not replace itself.", owner.name);
        return Err(Error::new(Exit::Usage, "managed-elsewhere", message, owner.advice));
    }

    let installed = Version::parse(env!("CARGO_PKG_VERSION")).expect("Cargo's versions are semantic");
    context.output.progress("Looking for a newer release");
    let release = channel.newest()?;
    let (latest, available) = (&release.version, release.version > installed);
    let updated = available && !args.check;
    if updated {
        let report =
            |bytes: usize| context.output.progress(format_args!("Downloading {latest}: {} MB", bytes >> 20));
        let bytes = channel.download(&release, report)?;
        replace(&program, &bytes).map_err(|cause| UpdateProblem::NotInstalled(cause.to_string()))?;
    }

    let answer = json!({
        "installed": installed.to_string(), "latest": latest.to_string(),
        "available": available, "updated": updated, "notes": release.notes,
    });
    context.output.show(&answer, |page| {
        if !available {
            return page
                .line(format_args!("sprag {installed} is up to date: the newest release is {latest}."));
        } else if updated {
            page.put(Tone::Good, "Updated").line(format_args!(" sprag from {installed} to {latest}."));
        } else {
            let advice = owner.as_ref().map_or("Run `sprag update`.", |owner| owner.advice);
            page.line(format_args!("sprag {latest} is out; this is {installed}. {advice}"));
        }
        release.notes.iter().filter(|notes| !notes.is_empty()).for_each(|notes| page.text(notes));
    })?;
    Ok(Exit::Fine)
}

/// The new program is tried first, since a build for a newer system would not start on this one.
fn replace(program: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = program.parent().unwrap_or(program);
    let mut fresh = tempfile::Builder::new()
        .prefix(".sprag-")
        .suffix(std::env::consts::EXE_SUFFIX)
        .tempfile_in(folder)?;
    fresh.write_all(bytes)?;
    fresh.as_file().set_permissions(program.metadata()?.permissions())?;
    fresh.as_file().sync_all()?;
    let fresh = fresh.into_temp_path();
    let trial = Command::new(&fresh).arg("version").stdin(Stdio::null()).output();
    if !trial.is_ok_and(|trial| trial.status.success()) {
        return Err(std::io::Error::other("it does not run on this system"));
    }
    // Windows cannot rename over a running program.
    if cfg!(windows) { self_replace::self_replace(&fresh) } else { Ok(fresh.persist(program)?) }
}
