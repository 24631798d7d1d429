//! The protocol's side: listing, calling, progress and cancellation.

use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CancelledNotificationParam, ContentBlock,
    Implementation, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use sprag_agents::Agent;
use tokio::time::{Instant, sleep, sleep_until};

use super::jobs::{self, Jobs, State};
use super::tools::{Call, INSTRUCTIONS, TOOLS, Tool};
use crate::surroundings;

/// Some clients wait for as long as progress keeps coming.
const HEARTBEAT: Duration = Duration::from_secs(5);

pub struct Server {
    pub jobs: Jobs,
    pub patience: Duration,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("sprag", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(Tool::described).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("There is no tool {}.", request.name), None);
        let tool = TOOLS.iter().find(|tool| tool.name == request.name).ok_or_else(unknown)?;
        let (text, failed) = match tool.call(&request.arguments.unwrap_or_default()) {
            Ok(call) => self.follow(tool, call, &context).await,
            Err(problem) => (problem, true),
        };
        let result = if failed { CallToolResult::error } else { CallToolResult::success };
        Ok(result(vec![ContentBlock::text(text)]).into())
    }

    /// A client that runs out of time cancels too. That work goes on, for the next call to pick up.
    async fn on_cancelled(&self, notice: CancelledNotificationParam, _: NotificationContext<RoleServer>) {
        let reason = notice.reason.unwrap_or_default().to_lowercase();
        let timed_out = ["timeout", "timed out", "deadline"].iter().any(|words| reason.contains(words));
        if let Some(request) = notice.request_id.filter(|_| !timed_out) {
            self.jobs.cancel(&request);
        }
    }
}

impl Server {
    async fn follow(&self, tool: &Tool, call: Call, context: &RequestContext<RoleServer>) -> (String, bool) {
        let key = jobs::key(&call);
        let mut state = self.jobs.join(call, actor(context), context.id.clone());
        let deadline = Instant::now() + self.patience;
        let mut step = 0.0;
        loop {
            let now = state.borrow_and_update().clone();
            let doing = match now {
                State::Running(doing) => doing,
                State::Ended { text, failed } => {
                    self.jobs.collect(&key, &context.id);
                    return (text, failed);
                }
            };
            if let Some(token) = context.meta.get_progress_token() {
                step += 1.0;
                let progress = ProgressNotificationParam::new(token, step).with_message(&doing);
                let _ = context.peer.notify_progress(progress).await;
            }
            tokio::select! {
                Ok(()) = state.changed() => continue,
                () = sleep(HEARTBEAT) => continue,
                () = sleep_until(deadline) => {}
                () = context.ct.cancelled() => {}
            }
            self.jobs.leave(&key, &context.id);
            let advice =
                format!("Change no file. Call {} again in the same way to get the result.", tool.name);
            return (format!("Still running, with no verdict yet ({doing}).\nNext: {advice}"), false);
        }
    }
}

fn actor(context: &RequestContext<RoleServer>) -> String {
    let client = context.client_info().map(|client| client.name.to_lowercase()).unwrap_or_default();
    let agent = Agent::ALL.into_iter().map(Agent::name).find(|name| client.contains(name));
    agent.map_or_else(surroundings::actor, Into::into)
}
