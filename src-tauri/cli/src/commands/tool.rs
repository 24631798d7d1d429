use std::path::PathBuf;

use serde_json::json;
use sprag_core::catalog::NewTool;
use sprag_core::text;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::page::Tone;

/// Keep single-file tools, pinned by hash and checked before each use
///
/// Briefings offer the catalog's tools, and `complete` refuses a packet that changed one without
/// pinning it again. A project needs no catalog.
///
/// Examples:
///   sprag tool add links tools/links.py --with python3 --does "Find dead links" --check "python3 tools/links.py --self-test"
///   sprag tool run links -- docs
///   sprag tool take links --from ../toolbox
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// List the tools
    List {
        /// Those of another project
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
    },
    /// Pin a file as a tool, or a new version of one, if its check passes
    Add {
        /// What to call it
        name: String,
        /// The file, in the project
        path: String,
        /// What it is for
        #[arg(long, value_name = "TEXT")]
        does: String,
        /// A shell command that fails if the tool does not work here
        #[arg(long, value_name = "CMD")]
        check: String,
        /// The program that runs the file [default: it runs by itself]
        #[arg(long, value_name = "PROGRAM")]
        with: Option<String>,
    },
    /// Copy a tool from another project, run its check, and pin it
    Take {
        /// The tool's name
        name: String,
        /// The project's folder
        #[arg(long, value_name = "DIR")]
        from: PathBuf,
    },
    /// Verify a tool's hash and run its check
    Check {
        /// The tool's name
        name: String,
    },
    /// Check a tool, then run it from the project's root
    Run {
        /// The tool's name
        name: String,
        /// What to pass it
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Take a tool out of the catalog; its file stays
    Remove {
        /// The tool's name
        name: String,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let project = context.project()?;
    let (verb, tool) = match args.verb {
        Verb::List { from } => {
            let tools = project.tools(from.as_deref())?;
            context.output.show(&json!({ "tools": tools }), |page| {
                page.table(tools.iter().map(|it| {
                    [
                        (Tone::Accent, it.tool.name.clone()),
                        (Tone::Plain, text::clip(&it.tool.does, 100)),
                        (Tone::Faint, it.tool.path.clone()),
                        (Tone::Bad, if it.intact { "" } else { "changed since it was pinned" }.into()),
                    ]
                }));
                if tools.is_empty() {
                    page.line("The catalog is empty. `sprag tool add` pins a tool.");
                }
            })?;
            return Ok(Exit::Fine);
        }
        Verb::Run { name, arguments } => {
            let run = project.run_tool(&name, &arguments)?;
            context.output.show(&run, |page| page.text(&run.output))?;
            return Ok(if run.exit_code == Some(0) { Exit::Fine } else { Exit::Refused });
        }
        Verb::Add { name, path, does, check, with } => {
            ("Pinned", project.pin_tool(&NewTool { name, path, does, check, with })?)
        }
        Verb::Take { name, from } => ("Pinned", project.take_tool(&name, &from)?),
        Verb::Check { name } => ("Checked", project.check_tool(&name)?),
        Verb::Remove { name } => ("Removed", project.remove_tool(&name)?),
    };
    context.output.show(&json!({ "tool": tool }), |page| {
        page.line(format_args!("{verb} {} ({}, SHA-256 {:.12}).", tool.name, tool.path, tool.sha256));
    })?;
    Ok(Exit::Fine)
}
