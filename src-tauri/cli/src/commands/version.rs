use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};

/// Print Sprag's version
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Exit> {
    let version = env!("CARGO_PKG_VERSION");
    context.output.show(&json!({ "version": version }), |page| page.line(format_args!("sprag {version}")))?;
    Ok(Exit::Fine)
}
