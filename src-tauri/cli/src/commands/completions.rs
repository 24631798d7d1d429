use clap_complete::Shell;
use serde_json::json;

use crate::arguments;
use crate::context::Context;
use crate::error::{Exit, Result};

/// Print a script that completes commands in your shell
///
/// Examples:
///   sprag completions bash > ~/.local/share/bash-completion/completions/sprag
///   sprag completions fish > ~/.config/fish/completions/sprag.fish
///   sprag completions zsh > "${fpath[1]}/_sprag"
///   sprag completions powershell >> $PROFILE
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// The shell to write for
    shell: Shell,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut arguments::grammar(), "sprag", &mut script);
    let script = String::from_utf8_lossy(&script);
    context.output.show(&json!({ "script": script }), |page| page.text(&script))?;
    Ok(Exit::Fine)
}
