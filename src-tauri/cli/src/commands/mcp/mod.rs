mod jobs;
mod server;
mod tools;

use std::time::Duration;

use rmcp::ServiceExt;
use sprag_gates::config::parse_duration;

use crate::context::Context;
use crate::error::{Error, Exit, Result};
use jobs::Jobs;
use server::Server;

/// Serve Sprag's commands to an agent over MCP, on stdin and stdout
///
/// Each tool runs the command of its name and answers in the same words. None approves anything.
/// A call that takes too long for the agent goes on, and the same call picks up its result.
///
/// Examples:
///   sprag mcp
///   sprag -C ~/work/notes mcp --patience 20s
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Args {
    /// How long a call may take before it answers "still running"
    #[arg(long, value_name = "TIME", default_value = "45s", value_parser = parse_duration)]
    patience: Duration,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let failed = |cause: String| {
        Error::new(
            Exit::Tool,
            "mcp",
            format!("MCP failed: {cause}"),
            "An agent starts this command: see `sprag install`.",
        )
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.map_err(|cause| failed(cause.to_string()))?;
    let jobs = Jobs::new(&context.directory, context.host());
    let (signal, mut signalled) = tokio::sync::watch::channel(());
    let _listener = context.cancel.listen(move || signal.send_replace(()));
    let serve = async {
        let server = Server { jobs: jobs.clone(), patience: args.patience };
        let running = server.serve(rmcp::transport::stdio()).await.map_err(|cause| cause.to_string())?;
        running.waiting().await.map(drop).map_err(|cause| cause.to_string())
    };
    let served = runtime.block_on(async {
        tokio::select! {
            served = serve => served,
            _ = signalled.changed() => Ok(()),
        }
    });
    jobs.end_all();
    // A read of stdin cannot be broken off.
    runtime.shutdown_background();
    served.map(|()| Exit::Fine).map_err(failed)
}
